"""What the embedded model and a service have in common."""

from abc import ABC, abstractmethod

from .storyteller import Reply, Request


class Backend(ABC):
    """One model. Its methods raise `Fault`, and the teller decides what follows."""

    name: str
    serial: bool = True
    doing: str = "loading"
    """What `load` is busy with."""
    progress: float | None = None
    remark: str = ""
    """Something to tell the user that did not stop the model from loading."""

    @property
    def thinks(self) -> bool:
        """Whether it has been seen to reason before it answers."""
        return False

    @abstractmethod
    async def load(self) -> None:
        """Makes the model ready, at first or after an outage."""

    @abstractmethod
    async def ask(self, request: Request) -> Reply: ...

    async def hidden_state(self, request: Request) -> list[float] | None:
        return None

    @abstractmethod
    async def close(self) -> None: ...
