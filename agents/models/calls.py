"""The call log: what was sent to a model and what came back, one line of JSON a call."""

import contextlib
import json
import time
from collections.abc import Generator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from ...engine.text import clean
from .faults import Fault
from .replies import tidy
from .storyteller import Request

MAX_BYTES = 4_000_000


@dataclass
class Call:
    time: str
    role: str
    job: str
    model: str
    sent: dict[str, Any]
    """The request's body. Keys travel in headers, which are never logged."""
    received: str = ""
    reasoning: str = ""
    probabilities: dict[str, float] | None = None
    finish: str = ""
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = None
    seconds: float = 0
    fault: str = ""

    @property
    def summary(self) -> str:
        outcome = self.fault or f"{self.tokens_in}+{self.tokens_out} tokens"
        return clean(f"{self.time[11:19]} {self.job} · {self.model} · {self.seconds:.1f} s · {outcome}")

    @property
    def transcript(self) -> str:
        """The whole call, safe to show in a terminal."""
        settings = dict(self.sent)
        parts = [(message["role"], message["content"]) for message in settings.pop("messages", ())]
        parts += [
            ("prompt", settings.pop("prompt", "")),
            ("settings", json.dumps(settings, ensure_ascii=False)),
            ("reasoning", self.reasoning),
            ("received", self.received),
            ("probabilities", json.dumps(self.probabilities) if self.probabilities else ""),
            ("fault", self.fault),
        ]
        text = "\n\n".join(f"── {title}\n{body}" for title, body in parts if body)
        return tidy(text)


@dataclass
class CallLog:
    home: Path | None
    _paths: list[Path] = field(init=False)

    def __post_init__(self) -> None:
        self._paths = [self.home / "calls.old.jsonl", self.home / "calls.jsonl"] if self.home else []

    @contextlib.contextmanager
    def record(self, request: Request, model: str, sent: dict[str, Any]) -> Generator[Call]:
        call = Call(datetime.now().isoformat(timespec="seconds"), request.role, request.job, model, sent)
        began = time.monotonic()
        try:
            yield call
        except BaseException as error:
            call.fault = str(error) if isinstance(error, Fault) else "Cancelled, or out of time."
            raise
        finally:
            call.seconds = round(time.monotonic() - began, 2)
            self._append(call)

    def latest(self, count: int) -> list[Call]:
        """Oldest first. Lines that cannot be read are passed over."""
        lines: list[bytes] = []
        for path in self._paths:
            with contextlib.suppress(OSError):
                lines += path.read_bytes().splitlines()
        calls: list[Call] = []
        for line in lines[-count:]:
            with contextlib.suppress(ValueError, TypeError):
                calls.append(Call(**json.loads(line)))
        return calls

    def _append(self, call: Call) -> None:
        if not self._paths:
            return
        older, path = self._paths
        with contextlib.suppress(OSError):  # a night must not stop for want of a log
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and path.stat().st_size > MAX_BYTES:
                path.replace(older)
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(json.dumps(asdict(call), ensure_ascii=False) + "\n")
