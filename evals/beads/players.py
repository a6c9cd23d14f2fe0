"""Ways to play that the sensible companion is compared with."""

from dataclasses import dataclass
from random import Random

from stones.agents.beads.companion import Companion
from stones.engine.beads import moves as m
from stones.engine.beads.journey import View
from stones.engine.beads.wager import bid_of


@dataclass(frozen=True)
class AllIn(Companion):
    """Chooses turns sensibly, and then wagers the whole pool every time."""

    def bid(self, view: View, chance: Random) -> m.Commit | m.GiveIn:
        wager, holding, seat = view.known.wager, view.holding, view.seat
        assert wager and holding and seat
        if wager.shown:
            return super().bid(view, chance)
        return m.Commit(
            seat, wager.terms.kind, bid_of(holding.pools[wager.terms.kind], holding, wager.terms.kind, "")
        )


@dataclass(frozen=True)
class Stubborn(Companion):
    """Never gives in, and burns strings if it must: the player whom the commenters had in mind."""

    def bid(self, view: View, chance: Random) -> m.Commit | m.GiveIn:
        wager, holding, seat = view.known.wager, view.holding, view.seat
        assert wager and holding and seat
        sensible = super().bid(view, chance)
        if isinstance(sensible, m.Commit):
            return sensible
        kind = wager.terms.kind
        return m.Commit(seat, kind, bid_of(wager.short(seat), holding, kind, wager.side(seat).relationship))


PLAYERS = {
    "sensible": Companion(),
    "always bids everything": AllIn(),
    "never offers": Companion(offers=False),
    "never hunts": Companion(meat=0),
    "never gives in": Stubborn(),
}
