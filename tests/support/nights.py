"""Short ways to put a night of coins in a given state."""

from stones.engine.coins import moves as m
from stones.engine.coins.game import RULES
from stones.engine.rules import Words

NAMES = ("Ada", "Ben", "Cy", "Di", "Eve", "Flo", "Gus", "Hal")
ADA, BEN, CY = 1, 2, 3
STORM = m.OpenHour(Words("A storm breaks.", "oracle"))


def play(night, *commands):
    return RULES.play(night, *commands)[0]


def begun(players=3, hours=20, **more):
    return play(RULES.start, m.Begin(NAMES[:players], hours, ("red",), **more))


def opened(night):
    return play(night, STORM) if night.phase == "scene" else night


def flipped(night, face, action="hold the door"):
    night = opened(night)
    return play(night, m.Act(night.turn, action, "it stays shut"), m.Flip(face))


def told(night):
    by = "player" if night.deeds[-1].result == "heads" else "oracle"
    return play(night, m.Tell(Words("So it goes.", by)))


def turn(night, face="heads", tribute=None, action="hold the door"):
    return told(play(flipped(night, face, action), m.Tribute(tribute) if tribute else m.LetStand()))


def with_coins(night, *coins):
    return night._replace(coins=coins, vase=7 * len(coins) - sum(coins))


def weighed(night, *virtues):
    """Ends the night with its deeds read as given."""
    night = night if night.ending else play(night, m.CallDawn())
    return play(night, *(m.Read(deed, shown) for deed, shown in enumerate(virtues, 1)), m.Weigh())
