"""Beads, and the bowls and strings that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["flesh", "breath", "word"]
KINDS: tuple[Kind, ...] = ("flesh", "breath", "word")


@dataclass(frozen=True, slots=True)
class Beads:
    flesh: int = 0
    breath: int = 0
    word: int = 0

    def __getitem__(self, kind: Kind) -> int:
        return getattr(self, kind)

    def __add__(self, other: "Beads") -> "Beads":
        return Beads(self.flesh + other.flesh, self.breath + other.breath, self.word + other.word)

    def __sub__(self, other: "Beads") -> "Beads":
        return Beads(self.flesh - other.flesh, self.breath - other.breath, self.word - other.word)

    @property
    def count(self) -> int:
        return self.flesh + self.breath + self.word


NONE = Beads()


def of(kind: Kind, count: int) -> Beads:
    return Beads(**{kind: count})


def heap(piles: Iterable[Beads]) -> Beads:
    return sum(piles, NONE)


@dataclass(frozen=True, slots=True)
class Holding:
    """One person's beads, whether a player's or a creature's: three pools, and a string per relationship."""

    pools: Beads = NONE
    strings: dict[str, Beads] = field(default_factory=dict[str, Beads])

    @property
    def whole(self) -> Beads:
        return self.pools + heap(self.strings.values())

    def held(self, relationship: str, kind: Kind) -> int:
        return self.strings.get(relationship, NONE)[kind]

    def pooled(self, kind: Kind, count: int) -> "Holding":
        return Holding(self.pools + of(kind, count), self.strings)

    def strung(self, relationship: str, kind: Kind, count: int) -> "Holding":
        string = self.strings.get(relationship, NONE) + of(kind, count)
        return Holding(self.pools, {**self.strings, relationship: string})
