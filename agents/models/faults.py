"""What can go wrong with a model, by what should be done about it."""

from .storyteller import Unavailable


class Fault(Unavailable):
    """Its message is one line: what happened, and how to mend it."""


class BadReply(Fault):
    """This reply is of no use, but the next may be."""


class Outage(Fault):
    """The model is away for now. It is left alone, and asked in the background until it answers."""

    def __init__(self, message: str, *, retry: bool = True, wait: float = 0) -> None:
        super().__init__(message)
        self.retry = retry
        """Whether trying again at once might help."""
        self.wait = wait
        """Seconds that the service asked to be left alone."""


class Final(Fault):
    """Nothing will work until the user changes something."""
