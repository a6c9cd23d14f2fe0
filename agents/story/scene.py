"""What the Diviner and the rivals know of the story when they speak."""

from dataclasses import dataclass, field

from ...engine.rules import Fact
from ...prompts.kinds import Care, Character, Place


@dataclass(frozen=True)
class Scene:
    place: Place
    players: tuple[Character, ...] = ()
    care: Care = field(default_factory=Care)
    hour: int = 0
    """The hour being told, from 1. It is 0 before the night begins."""
    hours: int = 10
    pressure: str = ""
    """The latest trouble that the Diviner has brought."""
    foretold: tuple[tuple[str, str], ...] = ()
    """Each name with its foretold death."""
    out: tuple[str, ...] = ()
    """Names of those with no coins."""
    spotlight: str | None = None
    """Whoever the story has dwelt on least."""
    facts: tuple[Fact, ...] = ()
    """Every fact of the night, oldest first. The ledger picks the few that a prompt needs."""
    said: tuple[str, ...] = ()
    """Every passage so far or already prepared, oldest first, so that none comes twice."""
    struck: tuple[str, ...] = ()
    """Passages struck by an X-card, to steer away from."""
    seed: int = 0
    """The night's seed. The oracle gives the same words for the same scene."""


@dataclass(frozen=True)
class Attempt:
    """An action and its desired outcome, as they follow "I try to" and "so that"."""

    action: str
    desired: str
    by_model: bool = False
