"""An OpenAI-compatible service on loopback that behaves, or misbehaves, as a test asks.

A behaviour is an async function of the HTTP request and its JSON body that returns the response.
"""

import asyncio
import json
import math

from aiohttp import web


class FakeService:
    """Each chat request takes the next of `script`, and then `usual`."""

    def __init__(self, usual=None, models=("teller-1",)):
        self.usual = usual or says("The rope snaps.")
        self.models = models
        self.script = []
        self.bodies = []
        self.headers = []
        self.hung_up = asyncio.Event()
        self.port = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    async def __aenter__(self):
        """Entered again, it returns on the same port."""
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self._chat)
        app.router.add_get("/v1/models", self._list)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _list(self, request):
        self.headers.append(request.headers)
        return web.json_response({"data": [{"id": name} for name in self.models]})

    async def _chat(self, request):
        self.bodies.append(body := await request.json())
        self.headers.append(request.headers)
        try:
            return await (self.script.pop(0) if self.script else self.usual)(request, body)
        except (asyncio.CancelledError, ConnectionError):
            self.hung_up.set()
            raise


def delta(content=None, finish=None, logprobs=None, **more):
    return {
        "choices": [{"delta": {"content": content, **more}, "finish_reason": finish, "logprobs": logprobs}]
    }


def logprobs(*tokens):
    """Each token is its text, or the chances of its rivals with the chosen one first."""
    tops = [token if isinstance(token, dict) else {token: 1} for token in tokens]
    listed = [[{"token": text, "logprob": math.log(chance)} for text, chance in top.items()] for top in tops]
    return {"content": [top[0] | {"top_logprobs": top} for top in listed]}


def streams(*events, forever=None, drop=False):
    """Sends each event, as JSON unless it is bytes. Then it repeats `forever`, drops the line, or ends."""

    def framed(event):
        return event if isinstance(event, bytes) else f"data: {json.dumps(event)}\n\n".encode()

    async def behave(request, _body):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for event in events:
            await response.write(framed(event))
        while forever:
            await response.write(framed(forever))
            await asyncio.sleep(0.002)
        if drop:
            request.transport.close()
        return response

    return behave


def says(text, finish="stop", usage=None):
    """A sound reply, with the oddities of real streams: a ping, a null delta and a chunk with no choices."""
    pieces = [delta(text[start : start + 5]) for start in range(0, len(text), 5)]
    counted = {"choices": [], "usage": usage or {"prompt_tokens": 30, "completion_tokens": 10}}
    ending = delta(finish=finish), counted, b"data: [DONE]\n\n"
    return streams(b": ping\n\n", delta(role="assistant"), *pieces, *ending)


def answers(status, content, **headers):
    """A plain response: HTML if the content is text, and otherwise JSON."""

    async def behave(_request, _body):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        if isinstance(content, str):
            return web.Response(status=status, text=content, content_type="text/html", headers=named)
        return web.json_response(content, status=status, headers=named)

    return behave


def fails(status, message, **fields):
    return answers(status, {"error": {"message": message, **fields}})


def when(condition, then, otherwise=None):
    async def behave(request, body):
        return await (then if condition(body) else otherwise or says("The rope snaps."))(request, body)

    return behave


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
