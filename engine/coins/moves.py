"""What can be asked of a night (commands) and what then happened (events). Saves hold the events."""

from dataclasses import dataclass, field
from typing import Literal

from ..devils import Devil, Virtues
from ..rules import Words
from ..verdict import Proposal, Tuning

Face = Literal["heads", "tails"]
Ending = Literal["dawn", "coins", "diviner"]
Occasion = Literal[
    "opening", "foretelling", "scene", "steering", "remark", "out", "reason", "fates", "epilogue"
]


@dataclass(frozen=True, slots=True)
class Begin:
    names: tuple[str, ...]
    hours: int
    draws: tuple[Devil, ...]
    """The devils that the place draws."""
    tuning: Tuning = field(default_factory=Tuning)
    free_order: bool = False
    """A human Diviner's table: anyone acts at any time, and the Diviner polices outcomes and the clock."""


@dataclass(frozen=True, slots=True)
class OpenHour:
    pressure: Words


@dataclass(frozen=True, slots=True)
class Act:
    player: int
    action: str
    desired: str


@dataclass(frozen=True, slots=True)
class Pass:
    player: int


@dataclass(frozen=True, slots=True)
class Flip:
    face: Face


@dataclass(frozen=True, slots=True)
class Tribute:
    player: int


@dataclass(frozen=True, slots=True)
class LetStand:
    """Nobody pays."""


@dataclass(frozen=True, slots=True)
class Tell:
    words: Words


@dataclass(frozen=True, slots=True)
class SayAside:
    player: int
    text: str


@dataclass(frozen=True, slots=True)
class Ask:
    player: int
    text: str


@dataclass(frozen=True, slots=True)
class Answer:
    words: Words


@dataclass(frozen=True, slots=True)
class Narrate:
    """Words that change no coin or turn. A "steering" takes the place of the hour's scene."""

    occasion: Occasion
    words: Words
    player: int | None = None
    devil: Devil | None = None


@dataclass(frozen=True, slots=True)
class Read:
    deed: int
    virtues: Virtues
    by_model: bool = False
    omen: str = ""


@dataclass(frozen=True, slots=True)
class ProposeDawn:
    pass


@dataclass(frozen=True, slots=True)
class PlayOn:
    pass


@dataclass(frozen=True, slots=True)
class CallDawn:
    pass


@dataclass(frozen=True, slots=True)
class SayLastWords:
    player: int
    words: Words
    """Empty for silence."""


@dataclass(frozen=True, slots=True)
class Weigh:
    """Adds up the deeds into seven proposals."""


@dataclass(frozen=True, slots=True)
class Override:
    devil: Devil
    player: int | None


@dataclass(frozen=True, slots=True)
class Judge:
    """Makes the picks final."""


@dataclass(frozen=True, slots=True)
class Began:
    names: tuple[str, ...]
    hours: int
    tuning: Tuning
    free_order: bool


@dataclass(frozen=True, slots=True)
class HourOpened:
    hour: int
    pressure: Words


@dataclass(frozen=True, slots=True)
class Acted:
    player: int
    action: str
    desired: str


@dataclass(frozen=True, slots=True)
class Passed:
    player: int


@dataclass(frozen=True, slots=True)
class Flipped:
    face: Face


@dataclass(frozen=True, slots=True)
class Tributed:
    player: int


@dataclass(frozen=True, slots=True)
class Stood:
    pass


@dataclass(frozen=True, slots=True)
class Told:
    words: Words


@dataclass(frozen=True, slots=True)
class SaidAside:
    player: int
    text: str


@dataclass(frozen=True, slots=True)
class Asked:
    player: int
    text: str


@dataclass(frozen=True, slots=True)
class Answered:
    words: Words


@dataclass(frozen=True, slots=True)
class Narrated:
    occasion: Occasion
    words: Words
    player: int | None
    devil: Devil | None


@dataclass(frozen=True, slots=True)
class WasRead:
    deed: int
    virtues: Virtues
    by_model: bool
    omen: str


@dataclass(frozen=True, slots=True)
class DawnProposed:
    pass


@dataclass(frozen=True, slots=True)
class PlayedOn:
    pass


@dataclass(frozen=True, slots=True)
class Ended:
    ending: Ending


@dataclass(frozen=True, slots=True)
class SaidLastWords:
    player: int
    words: Words


@dataclass(frozen=True, slots=True)
class Weighed:
    proposals: dict[Devil, Proposal]


@dataclass(frozen=True, slots=True)
class Overridden:
    devil: Devil
    player: int | None


@dataclass(frozen=True, slots=True)
class Judged:
    saved: tuple[int, ...]


Command = (
    Begin | OpenHour | Act | Pass | Flip | Tribute | LetStand | Tell | SayAside | Ask | Answer | Narrate
    | Read | ProposeDawn | PlayOn | CallDawn | SayLastWords | Weigh | Override | Judge
)  # fmt: skip
Event = (
    Began | HourOpened | Acted | Passed | Flipped | Tributed | Stood | Told | SaidAside | Asked | Answered
    | Narrated | WasRead | DawnProposed | PlayedOn | Ended | SaidLastWords | Weighed | Overridden | Judged
)  # fmt: skip
