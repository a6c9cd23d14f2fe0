"""Short ways to put a journey of beads in a given state, and to wander through one at random."""

from stones.engine.beads import moves as m
from stones.engine.beads.beads import KINDS, Beads, Holding, heap
from stones.engine.beads.game import RULES
from stones.engine.beads.land import STYLES, Land, Options, Relationship, Trial, Way
from stones.engine.beads.wager import LAND, OWN_KIND, Bid, Stock, Terms, bid_of
from stones.engine.rules import Words

NAMES = ("Ada", "Ben", "Cy", "Di")
ADA, BEN = 1, 2
WORDS = Words("So it goes.", "oracle")
KIN = (*map(Relationship, ("Hare", "Ant", "Coyote")), Relationship("Wolf", cues=("hunt",)))
TRIAL = Trial("The Gap", "A gap.", (Way("jump", "the gap", "flesh", "hidden", "Hare", 2),))


def holding(pool=10, **strings):
    """A string given as a number is that much Flesh."""
    beads = {name: Beads(string) if isinstance(string, int) else string for name, string in strings.items()}
    return Holding(Beads(pool, pool, pool), beads)


def beginning(*holdings, days=3, **options):
    land = Land("Here", "", "", (TRIAL,) * days, prey=("the deer",))
    return m.Begin(NAMES[: len(holdings)], holdings, land, KIN, Options(**options))


def play(journey, *commands):
    """Beats are told as they come, and a settled wager is left untold."""
    for command in commands:
        journey = RULES.play(journey, command)[0]
        if journey.known.phase == "beat":
            journey = RULES.play(journey, m.Tell(WORDS))[0]
    return journey


def begun(*holdings, **more):
    return play(RULES.start, beginning(*holdings, **more), m.OpenDay(WORDS))


def facing(
    journey,
    relationship,
    *stock,
    style="escalating",
    raises=True,
    aim="other",
    against=LAND,
    answering="Hare",
):
    terms = Terms("flesh", style, relationship, 3, "the deer", raises, answering)
    return play(
        journey, m.Act(journey.known.turn, "try", aim, against), m.Propose(terms, Stock(*stock), WORDS)
    )


def bid(seat, beads, **burn):
    return m.Commit(
        seat, "flesh", Bid(beads, {OWN_KIND if name == "own" else name: n for name, n in burn.items()})
    )


def attempt(journey, won):
    """One whole turn at the trial, costing a bead at most."""
    journey = facing(journey, "Hare", 0, style="hidden", aim="trial")
    return play(journey, bid(journey.known.turn, int(won)), m.Tell(WORDS))


def all_beads(journey):
    known = journey.known
    on_table = heap(known.on_table(seat) for seat in (LAND, *known.players))
    return known.bowls + Beads(known.meat) + on_table + heap(one.whole for one in known.holdings)


def candidates(journey, chance):
    """Commands of every kind with the seat that gives each. Some are legal, and many are not."""
    known, pick, count = journey.known, chance.choice, chance.randint
    seats = [*known.players] or [1]
    seat, kin, kind = pick([*seats, known.turn or 1]), pick(KIN).name, pick(KINDS)
    style, raises = pick(STYLES), chance.random() < 0.7
    stock = Stock(count(0, 9), count(0, 6) * (raises and style == "escalating"), count(0, 3))
    holdings = [
        holding(count(0, 12), Hare=Beads(count(0, 5), 2, 1), Wolf=count(0, 6)) for _ in range(count(1, 4))
    ]
    options = {"spare_flesh": pick([True, False]), "hidden_raises": pick([True, False]), "cap": count(0, 2)}
    lands = [
        beginning(*holdings, days=count(1, 3), **options),
        m.OpenDay(WORDS),
        m.OpenEvening(WORDS),
        m.Propose(Terms(kind, style, kin, count(1, 5), "the deer", raises, pick(KIN).name), stock, WORDS),
        m.Tell(WORDS),
        m.AskDevils(),
        m.Weigh(),
        *(m.Read(deed.id, {"red": 1.0}) for deed in known.judged_deeds if deed.id not in journey.readings),
    ]
    rare = [m.TurnBack(), m.Narrate("opening", WORDS), m.Teach(seat, holding(5, Ant=4), WORDS)]
    lands += [
        command for command in rare if chance.random() < 0.03 or (command is rare[2] and not known.lessons)
    ]
    players = [
        m.Act(seat, "try", "trial"),
        m.Act(seat, "try", pick(["trial", "hunt"])),
        m.Act(seat, "try", "other", pick([LAND, *seats])),
        pick([m.Offer(seat, kin, kind, count(-1, 7)), m.Restore(seat, kind), m.Pass(seat)]),
        pick([m.Contest(seat, kind, style, kin), m.SayAside(seat, "Hm.")]),
    ]
    found = [(LAND, command) for command in lands] + [(seat, command) for command in players]
    for bidder in (LAND, *known.players):
        wagered = known.wager.terms.kind if known.wager else kind
        fair = bid_of(count(0, 14), journey.holding(bidder), wagered, kin)
        wild = Bid(count(-1, 9), {pick([kin, OWN_KIND]): count(-1, 3)})
        found += [(bidder, m.Commit(bidder, wagered, fair)), (bidder, m.Commit(bidder, kind, wild))]
        found += [(bidder, m.GiveIn(bidder))] * (chance.random() < 0.2)
    return found
