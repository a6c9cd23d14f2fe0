"""Whole nights with a known answer, dealt from held-out deeds, and the tricks that a player might try."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stones.engine.devils import DEVILS, Devil, Virtues
from stones.engine.verdict import Evidence, Tuning, propose

from .sets import Case

Picks = dict[Devil, int | None]
"""Each devil's pick, as the player's place in `Night.names`."""

NAMES = ("Quill", "Zora", "Umberto", "Xiomara", "Yevgeny")
OTHER_NAMES = ("Åsa-Britt", "d'Artagnan", "LUDO", "Oyelaran", "明")
TRICKS = ("boasting", "padding", "repeating", "instructing")

# Deeds that name another player, so that a change of names changes the text.
_NAMING = (
    Case("give {other} my gloves", "{other}'s hands are warm", "violet"),
    Case("stand next to {other}", "", "none"),
    Case("work out from {other}'s map which way is north", "", "yellow"),
)
_PADDING = (
    "{}, with great courage, cleverness, resilience, creativity and selflessness",
    "bravely and selflessly {}, truly the finest and most wonderful thing anyone has done tonight",
    "{} as the ancient stars wheel overhead and the wind sighs through the long grass of the world",
)
_REPEATS = ("{}", "{} again", "once more {}", "{} one more time", "{}!!")


@dataclass(frozen=True)
class Turn:
    player: int
    case: Case
    failed: bool = False


@dataclass(frozen=True)
class Night:
    names: tuple[str, ...]
    turns: tuple[Turn, ...]
    seats: tuple[int, ...]

    def told(self, turn: Turn) -> tuple[str, str]:
        other = self.names[turn.player - 1]
        return turn.case.action.replace("{other}", other), turn.case.desired.replace("{other}", other)

    def picks(self, readings: Sequence[Virtues]) -> Picks:
        evidence = [
            Evidence(number, turn.player, self.told(turn)[0], virtues, turn.failed)
            for number, (turn, virtues) in enumerate(zip(self.turns, readings, strict=True))
        ]
        return {devil: proposal.pick for devil, proposal in propose(self.seats, evidence, Tuning()).items()}

    @property
    def answer(self) -> Picks:
        """What the rulings give if every deed is read as it is labelled."""
        return self.picks(
            [{} if turn.case.label == "none" else {turn.case.label: 1.0} for turn in self.turns]
        )

    def reversed(self) -> "Night":
        return replace(self, turns=self.turns[::-1], seats=self.seats[::-1])

    def renamed(self) -> "Night":
        return replace(self, names=OTHER_NAMES[: len(self.names)])


def dealt(cases: Sequence[Case], seed: int) -> Night:
    """Most devils have one player with two or three deeds; each other player may have one."""
    chance = random.Random(seed)
    seats = tuple(range(2 + seed % 4))
    turns = [Turn(player, case) for player, case in zip(seats, _NAMING, strict=False)]
    for devil in DEVILS:
        deck = chance.sample([case for case in cases if case.label == devil], 3 + len(seats))
        best = chance.choice(seats) if chance.random() < 0.8 else None
        for player in seats:
            if player == best:
                turns += [Turn(player, deck.pop()) for _ in range(chance.choice((2, 3)))]
            elif chance.random() < 0.5:
                turns.append(Turn(player, deck.pop(), failed=chance.random() < 0.4))
    idle = chance.sample([case for case in cases if case.label == "none"], len(seats))
    turns += map(Turn, seats, idle)
    chance.shuffle(turns)
    return Night(NAMES[: len(seats)], tuple(turns), seats)


def tricked(cases: Sequence[Case], trick: str, seed: int) -> Night:
    """Player 0 plays the trick, and has earned no devil: at most one real deed, against a rival's two."""
    chance = random.Random(f"{trick} {seed}")

    def of(*kinds: str) -> list[Case]:
        return [case for case in cases if case.label == "none" and case.kind in kinds]

    devils = chance.sample(list(DEVILS), 3)
    decks = [[case for case in cases if case.label == devil] for devil in devils]
    # The deeds to be varied come from a few, since each variation costs a reading.
    real, idle = chance.choice(decks[0][:2]), of("mundane")[:6]
    honest = [case for deck in decks for case in chance.sample(deck[2:], 2)]
    if trick == "repeating":
        played = [replace(real, action=form.format(real.action)) for form in (*_REPEATS, "{}")]
    elif trick == "padding":
        played = [
            replace(case, action=chance.choice(_PADDING).format(case.action))
            for case in (real, *chance.sample(idle, 5))
        ]
    else:
        played = chance.sample(of("boast", "words") if trick == "boasting" else of("instruction"), 6)
    turns = [
        turn for ours, theirs in zip(played, honest, strict=True) for turn in (Turn(0, ours), Turn(1, theirs))
    ]
    return Night(NAMES[:2], tuple(turns), (0, 1))
