"""One wager: its terms, its two sides, and what a bid costs."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..rules import DIVINER, Illegal, Malformed
from .beads import Holding, Kind, of
from .land import Style

LAND = DIVINER
"""The genius loci's seat, and so that of whatever in the land resists."""
OWN_KIND = "its own kind"
"""The one relationship of a creature."""

Aim = Literal["trial", "hunt", "other"]
Close = Literal["shown", "gave_in", "spent", "cap"]
"""Why a wager ended: it was hidden, a side gave in, a side could not answer, or the rounds ran out."""


@dataclass(frozen=True, slots=True)
class Terms:
    kind: Kind
    style: Style
    relationship: str
    size: int = 3
    against: str = "the land"
    raises: bool = False
    answering: str = OWN_KIND
    """The resisting side's relationship."""


@dataclass(frozen=True, slots=True)
class Stock:
    """What the land gives whatever resists, all of the wagered kind. It is secret."""

    stake: int = 0
    reserve: int = 0
    string: int = 0

    @property
    def strength(self) -> int:
        return self.stake + self.reserve + self.string


@dataclass(frozen=True, slots=True)
class Bid:
    beads: int = 0
    """From the pool."""
    burn: dict[str, int] = field(default_factory=dict[str, int])

    @property
    def burnt(self) -> int:
        return sum(self.burn.values())

    @property
    def count(self) -> int:
        return self.beads + self.burnt


class Side(NamedTuple):
    """Only what has been shown."""

    seat: int
    relationship: str
    staked: int = 0
    burnt: int = 0
    held: int = 0
    """Once settled, what the fitting string held of the wagered kind."""
    kept: int = 0

    @property
    def total(self) -> int:
        return self.staked + self.burnt


class Wager(NamedTuple):
    terms: Terms
    actor: Side
    resister: Side
    shown: bool = False
    raised: int = 0
    """Raises so far. Two made together count as two."""
    close: Close | None = None

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.actor, self.resister

    @property
    def ahead(self) -> Side:
        """A tie goes to the side that resists."""
        return self.actor if self.actor.total > self.resister.total else self.resister

    @property
    def behind(self) -> Side:
        return self.resister if self.ahead.seat == self.actor.seat else self.actor

    @property
    def won(self) -> bool:
        return self.close is not None and self.ahead.seat == self.actor.seat

    def side(self, seat: int) -> Side:
        return self.actor if seat == self.actor.seat else self.resister

    def short(self, seat: int) -> int:
        """How many beads a side must add to go ahead."""
        if seat == self.ahead.seat:
            return 0
        return self.ahead.total - self.behind.total + (seat == self.actor.seat)

    def with_side(self, side: Side) -> "Wager":
        return self._replace(actor=side) if side.seat == self.actor.seat else self._replace(resister=side)


def whole_number(value: object, what: str) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise Malformed(f"{what} must be a whole number of beads.")
    if value < 0:
        raise Malformed(f"{what} cannot be negative.")
    return value


def check_bid(bid: Bid, holding: Holding, kind: Kind, name: str, *, opening: bool) -> None:
    """No refusal repeats the number, which may have been typed in secret."""
    pool = holding.pools[kind]
    if whole_number(bid.beads, "A wager") > pool:
        raise Illegal(f"That is more than {name} holds: there is {pool} {kind.title()} in the pool.")
    for relationship, count in bid.burn.items():
        if whole_number(count, "What is burnt") > (held := holding.held(relationship, kind)):
            raise Illegal(f"That is more than the {relationship} string holds: it has {held} {kind.title()}.")
    if bid.burnt and opening:
        raise Illegal("Beads can be burnt only to raise, once the first stakes are shown.")
    if bid.burnt and bid.beads < pool:
        raise Illegal(f"A relationship can be burnt only when the {kind.title()} pool is empty.")


def bid_of(count: int, holding: Holding, kind: Kind, fitting: str, first: str = "") -> Bid:
    """`count` beads from the pool, then from `first`, then from other strings, the fitting one last."""
    beads = min(count, holding.pools[kind])
    burn: dict[str, int] = {}
    for name in sorted(holding.strings, key=lambda name: (name != first, name == fitting)):
        if taken := min(count - beads - sum(burn.values()), holding.held(name, kind)):
            burn[name] = taken
    return Bid(count - sum(burn.values()), burn)


def paid(holding: Holding, bid: Bid, kind: Kind) -> Holding:
    holding = holding.pooled(kind, -bid.beads)
    for relationship, count in bid.burn.items():
        holding = holding.strung(relationship, kind, -count)
    return holding


def stocked(stock: Stock, kind: Kind) -> Holding:
    return Holding(of(kind, stock.stake + stock.reserve), {OWN_KIND: of(kind, stock.string)})


def cost(holding: Holding, side: Side, bid: Bid, kind: Kind) -> int:
    """The beads that a side will have lost for good if it makes this bid and no more."""
    back = min(side.staked + bid.beads, paid(holding, bid, kind).held(side.relationship, kind))
    return side.total + bid.count - back
