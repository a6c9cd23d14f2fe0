"""A game as somebody's notes tell it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...engine.coins.moves import Ending, Face
from ...engine.rules import ToldBy

OTHER_FACE: dict[Face, Face] = {"heads": "tails", "tails": "heads"}


@dataclass
class Noted:
    """One deed. Whatever the notes do not say is None or empty."""

    line: int
    player: str
    action: str
    desired: str = ""
    flip: Face | None = None
    tribute: str | None = None
    tribute_line: int = 0
    hour: int | None = None
    scene: str = ""
    narration: str = ""
    told_by: ToldBy | None = None

    @property
    def result(self) -> Face | None:
        return OTHER_FACE[self.flip] if self.flip and self.tribute else self.flip


class Remark(NamedTuple):
    line: int
    why: str
    text: str = ""


@dataclass
class Notes:
    shape: str
    """What kind of file it was taken for."""
    unit: str = "line"
    """What the numbers in `Noted.line` and in remarks count."""
    title: str = ""
    players: tuple[str, ...] = ()
    deeds: list[Noted] = field(default_factory=list[Noted])
    ending: Ending | None = None
    skipped: list[Remark] = field(default_factory=list[Remark])
    guesses: list[Remark] = field(default_factory=list[Remark])
    """Readings that are likely but not certain."""
    problems: list[Remark] = field(default_factory=list[Remark])
    """Ambiguities and broken rules. Notes with any are not judged."""

    def skip(self, line: int, text: str, why: str) -> None:
        self.skipped.append(Remark(line, why, text))

    def guess(self, line: int, why: str) -> None:
        if all(why != earlier.why for earlier in self.guesses):
            self.guesses.append(Remark(line, why))

    def object(self, line: int, why: str) -> None:
        self.problems.append(Remark(line, why))


def words(text: str) -> frozenset[str]:
    """A vocabulary, written as one string."""
    return frozenset(text.split())
