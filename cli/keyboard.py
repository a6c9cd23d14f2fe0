"""Lines from standard input, read without holding up the game."""

import asyncio
import codecs
import getpass
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ..prompts.files import decode

MAX_LINE_BYTES = 100_000


class Keyboard:
    """A terminal or a pipe. Nothing is read until a line is asked for."""

    def __init__(self, stream: BinaryIO | None = None) -> None:
        if stream is None and sys.stdin and not sys.stdin.closed:
            # The unbuffered stream has no lock for a waiting thread to hold while Python exits.
            stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        self._stream = stream
        self.live = stream is not None and stream.isatty()
        """Whether a person is typing, rather than a script."""
        self._lines: deque[str] = deque()
        self._begun = False
        self._reading: asyncio.Future[str | None] | None = None

    async def line(self, *, secret: bool = False) -> str:
        """Raises `EOFError`. If the wait is cancelled, the line goes to the next call."""
        masked = secret and self.live
        if masked and sys.platform == "win32":
            # A console cannot stop echoing a read that has begun.
            if self._reading:
                print("(press Enter, then type it) ", end="", flush=True)
                await self._next(self._read)
            return await self._next(lambda: getpass.getpass(""))
        with self._unechoed(masked):
            return await self._next(self._read)

    async def _next(self, read: Callable[[], str | None]) -> str:
        self._reading = self._reading or _in_background(read)
        line = await asyncio.shield(self._reading)
        self._reading = None
        if line is None:
            raise EOFError
        return line

    def _read(self) -> str | None:
        if not self._lines and self._stream:
            data = self._stream.readline(MAX_LINE_BYTES)
            if not self._begun and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                data += self._stream.read()
            elif len(data) == MAX_LINE_BYTES:
                # What is kept is already too long for any field, and the rest is no new answer.
                rest = data
                while rest and not rest.endswith(b"\n"):
                    rest = self._stream.readline(MAX_LINE_BYTES)
            self._begun = True
            if data:
                self._lines.extend(decode(data).removesuffix("\n").split("\n"))
        return self._lines.popleft() if self._lines else None

    @contextmanager
    def _unechoed(self, masked: bool) -> Generator[None]:
        if sys.platform == "win32" or not masked or not self._stream:
            yield
            return
        import termios

        before = termios.tcgetattr(self._stream)
        quiet = list(before)
        quiet[3] = before[3] & ~termios.ECHO | termios.ECHONL
        termios.tcsetattr(self._stream, termios.TCSANOW, quiet)
        try:
            yield
        finally:
            termios.tcsetattr(self._stream, termios.TCSANOW, before)


def _in_background(read: Callable[[], str | None]) -> asyncio.Future[str | None]:
    """Unlike an executor's thread, this one does not keep the program from ending."""
    loop = asyncio.get_running_loop()
    result: asyncio.Future[str | None] = loop.create_future()

    def work() -> None:
        try:
            line = read()
        except (OSError, ValueError, EOFError):
            line = None
        with suppress(RuntimeError):  # the game ended first
            loop.call_soon_threadsafe(result.set_result, line)

    threading.Thread(target=work, daemon=True).start()
    return result
