"""How the land turns a size into beads, and how its creatures raise."""

from dataclasses import replace
from random import Random

from ...engine.beads import moves as m
from ...engine.beads.journey import Known, View
from ...engine.beads.wager import LAND, OWN_KIND, Stock, Terms, bid_of

COWED = 0.15
"""The chance that a creature gives in, for each bead past the first that it is behind."""
LOATH = 0.3
"""And the more, if it would have to burn."""


def stocked(known: Known, terms: Terms, chance: Random, difficulty: str = "normal") -> tuple[Terms, Stock]:
    """Beads for something of this size, and the terms with the size that is true if the land has too few."""
    draws = [chance.randint(*known.amounts.band(terms.size)) for _ in range(2)]
    strength = {"easy": min(draws), "hard": max(draws)}.get(difficulty, draws[0])
    strength = min(strength, known.bowls[terms.kind])
    terms = replace(terms, size=known.amounts.size_of(strength, terms.size))
    if not (terms.raises and terms.style == "escalating"):
        return terms, Stock(strength)
    string = chance.randint(0, strength // 3)
    stake = round((strength - string) * chance.uniform(0.4, 0.9))
    return terms, Stock(stake, strength - string - stake, string)


def answer(view: View, chance: Random) -> m.Commit | m.GiveIn:
    """A creature raises boldly, and may be cowed by a bold raise. It is slow to burn its own kin's string."""
    wager, holding = view.known.wager, view.holding
    assert wager is not None and holding is not None
    kind, short = wager.terms.kind, wager.short(LAND)
    pool = holding.pools[kind]
    if short and chance.random() < min(COWED * (short - 1), 0.6) + (LOATH if short > pool else 0):
        return m.GiveIn(LAND)
    count = chance.randint(max(short, (pool + 1) // 2), pool) if short <= pool else holding.whole[kind]
    return m.Commit(LAND, kind, bid_of(count, holding, kind, OWN_KIND))
