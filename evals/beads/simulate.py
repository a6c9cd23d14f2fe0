"""Plays whole journeys with the real engine, land and companions, and no words."""

from dataclasses import dataclass, field
from functools import cache
from random import Random

from stones.agents.beads import stakes, terms
from stones.agents.beads.companion import Companion
from stones.engine.beads import moves as m
from stones.engine.beads.game import RULES
from stones.engine.beads.journey import Journey, view
from stones.engine.beads.land import Amounts, Land, Relationship
from stones.engine.beads.wager import LAND, Wager
from stones.engine.rules import Words
from stones.prompts.beads import content
from stones.prompts.kinds import Place
from stones.prompts.library import Library
from stones.table.beads.begin import laid_out
from stones.table.setup import Difficulty, Setup

UNTOLD = Words("…", "oracle")
LIBRARY = Library()


@dataclass(frozen=True)
class Table:
    player: Companion = field(default_factory=Companion)
    size: int = 3
    days: int = 5
    difficulty: Difficulty = "normal"
    options: dict[str, str] = field(default_factory=dict)
    amounts: Amounts = field(default_factory=Amounts)


@dataclass(frozen=True)
class Struggle:
    wager: Wager
    player_broke: bool
    """The traveller's pool of that kind was empty at the end, before any beads came back."""
    creature_broke: bool
    meat: int | None
    """What a hunt brought. None if it was not one."""


@dataclass
class Played:
    land: str
    won: bool = False
    stranded: bool = False
    """Someone began a turn at a trial with all three pools empty."""
    dry: bool = False
    """Someone began a turn at a trial with too few beads in the pools to win any of its ways."""
    struggles: list[Struggle] = field(default_factory=list)


@cache
def _content() -> tuple[list[Land], list[Relationship], list[content.Traveller]]:
    return content.lands(LIBRARY), content.relationships(LIBRARY), content.travellers(LIBRARY)


def begun(table: Table, seed: int) -> m.Begin:
    lands, kin, cast = _content()
    land, party = lands[seed % len(lands)], Random(seed).sample(cast, table.size)
    players = tuple(one.character for one in party)
    setup = Setup("beads", Place(land.name), players, table.days, seed, "watch", options=table.options)
    own = {one.name.lower(): one.relationships for one in party}
    return laid_out(setup, LIBRARY, land, kin, own, table.amounts)


def play(table: Table, seed: int) -> Played:
    journey, _ = RULES.play(RULES.start, begun(table, seed))
    played, chance = Played(journey.known.land.name), Random(seed)
    while not (known := journey.known).outcome:
        if known.phase == "turn" and known.trial and known.turn:
            pools = known.holding(known.turn).pools
            played.stranded |= not pools.count
            played.dry |= all(pools[way.kind] <= known.amounts.band(way.size)[0] for way in known.trial.ways)
        for event in RULES.decide(journey, _command(journey, table, chance)):
            before, journey = journey, RULES.evolve(journey, event)
            if isinstance(event, m.Settled):
                played.struggles.append(_struggle(before, journey))
    played.won = known.outcome == "won"
    return played


def _command(journey: Journey, table: Table, chance: Random) -> m.Command:
    known = journey.known
    match known.phase:
        case "morning":
            return m.OpenDay(UNTOLD)
        case "dusk":
            return m.OpenEvening(UNTOLD)
        case "turn":
            return table.player.turn(view(journey, known.turn), chance)
        case "terms":
            proposed = terms.terms_with(known, known.deeds[-1])
            return m.Propose(*stakes.stocked(known, proposed, chance, table.difficulty), UNTOLD)
        case "stakes" | "raising":
            seat = known.bidders[0]
            return (stakes.answer if seat == LAND else table.player.bid)(view(journey, seat), chance)
        case _:
            return m.Tell(UNTOLD)


def _struggle(before: Journey, after: Journey) -> Struggle:
    deed = after.known.deeds[-1]
    assert deed.wager is not None
    kind = deed.wager.terms.kind
    meat = after.known.meat - before.known.meat if deed.aim == "hunt" else None
    return Struggle(
        deed.wager, not before.holding(deed.player).pools[kind], not before.creature.pools[kind], meat
    )
