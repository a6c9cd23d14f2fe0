"""What a rival wants, worked out from its own seat's view: omens and coins, never the judge's numbers."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..engine.coins.game import View
from ..engine.devils import DEVILS, Devil
from ..engine.verdict import devils_needed
from ..prompts.kinds import Character, Difficulty, Temperament

OMEN_WORTH = 0.9
"""What a rival supposes any deed to be worth, since omens give no numbers."""
OUT_OF_REACH = 6.0
LEAST_PRICE = 0.35
"""A coin is never free, so nobody dumps theirs in the last hour."""


@dataclass(frozen=True)
class Skill:
    whim: float
    """How often it follows its nature and not its plan."""
    doubt: float
    """How far it misjudges what a tribute is worth."""
    habit: float
    """How much nearer its own leanings look than they are."""


SKILLS: dict[Difficulty, Skill] = {
    "easy": Skill(whim=0.65, doubt=0.5, habit=1.0),
    "normal": Skill(whim=0.2, doubt=0.2, habit=0.4),
    "hard": Skill(whim=0.0, doubt=0.0, habit=0.05),
}
THRIFT: dict[Temperament, float] = {
    "steady": 1.0,
    "hoarder": 2.2,
    "grudge": 1.0,
    "helper": 1.0,
    "gambler": 0.45,
}


class Strategy:
    """One rival's thoughts at one moment. The same view and seed always give the same choice."""

    def __init__(self, view: View, who: Character, difficulty: Difficulty, seed: int) -> None:
        assert view.seat is not None
        self._view, self._who, self._me = view, who, view.seat
        self._skill = SKILLS[difficulty]
        self._seed = f"{seed}:{view.seat}"
        self._deeds_left = view.hours - view.hour + (view.phase == "turn" and view.seat in view.to_act)
        if view.phase in ("tribute", "flip", "telling"):
            self._deeds_left += view.seat in view.to_act[1:]
        players = len(view.names)
        self._bar = view.tuning.bar(players, players * view.hours)
        self._needed = devils_needed(players)
        self._worths: dict[Devil, dict[int, list[float]]] = {devil: {} for devil in DEVILS}
        for deed in view.deeds:
            if deed.stirs:
                worth = OMEN_WORTH * (view.tuning.failed if deed.result == "tails" else 1)
                self._worths[deed.stirs].setdefault(deed.player, []).append(worth)

    def aim(self, hour: int) -> Devil:
        """The devil to court in an hour."""
        chance = random.Random(f"{self._seed}:aim:{hour}")
        if chance.random() < self._skill.whim:
            return chance.choice([*DEVILS, *self._leanings * 3])
        ranked = self._ranked()
        for devil in ranked[: self._needed]:
            if self._distance(devil) > 0:
                return devil
        # Safe for now: shore up a narrow lead, or else court one devil more.
        narrow = [
            devil for devil in ranked[: self._needed] if self._lead(devil) < 0.4 and self._gain(devil) > 0.1
        ]
        return next(iter(narrow or [devil for devil in ranked if self._distance(devil) > 0] or ranked))

    def tributes(self, shows: Devil | None) -> bool:
        """Whether to pay for the deed in the air, which looks to this rival as if it `shows` that devil."""
        deed = self._view.deeds[-1]
        worth = self._rescue(shows) if deed.player == self._me else self._sinking(deed.player, shows)
        doubt = random.Random(f"{self._seed}:tribute:{deed.id}").uniform(-1, 1) * self._skill.doubt
        return worth > 0 and worth * (1 + doubt) >= self._price()

    def bears_grudge(self, player: int) -> bool:
        """A grudge is repaid twice over, and then let go."""
        sinks = [(deed.sunk_by, deed.player) for deed in self._view.deeds]
        owed = 2 * sinks.count((player, self._me)) - sinks.count((self._me, player))
        return self._who.temperament == "grudge" and owed > 0

    def _rescue(self, devil: Devil | None) -> float:
        if devil is None or self._gain(devil) < 0.1:
            return 0.0
        planned = devil in self._ranked()[: self._needed]
        if self._distance(devil) > 0:
            reachable = self._distance(devil) <= self._deeds_left + 1
            return (1.0 if planned else 0.6) if reachable else 0.0
        return 0.6 if self._lead(devil) < 0.4 else 0.0

    def _sinking(self, player: int, devil: Devil | None) -> float:
        if self.bears_grudge(player):
            return 1.3
        if devil is None or not (mine := self._favour(devil, self._me)) or self._distance(devil) > 1:
            return 0.0
        if self._favour(devil, player, [OMEN_WORTH]) + 0.5 * bool(self._deeds_left) < mine:
            return 0.0
        # A helper would rather not, and violet is watching.
        scruple = 0.5 if self._who.temperament == "helper" else 1.0
        return scruple * (1.0 if devil in self._ranked()[: self._needed] else 0.55)

    def _price(self) -> float:
        coins = self._view.coins[self._me - 1]
        # The last coin also costs every deed still to come.
        need = 0.3 * self._deeds_left + 0.35 if coins == 1 else 0.4 * self._deeds_left / coins
        return max(need * THRIFT[self._who.temperament], LEAST_PRICE)

    @property
    def _leanings(self) -> tuple[Devil, ...]:
        return ("violet", *self._who.leanings) if self._who.temperament == "helper" else self._who.leanings

    def _ranked(self) -> list[Devil]:
        """Nearest first."""
        taste = random.Random(f"{self._seed}:taste")

        def cost(devil: Devil) -> float:
            habit = self._skill.habit * (devil in self._leanings)
            calling = 1.0 * (devil == "violet" and self._who.temperament == "helper")
            return self._distance(devil) - 0.3 * self._lead(devil) - habit - calling + taste.random() * 0.1

        return sorted(DEVILS, key=cost)

    def _favour(self, devil: Devil, player: int, more: Sequence[float] = ()) -> float:
        worths = sorted([*self._worths[devil].get(player, ()), *more], reverse=True)
        return sum(worth * weight for worth, weight in zip(worths, self._view.tuning.best, strict=False))

    def _gain(self, devil: Devil) -> float:
        return self._favour(devil, self._me, [OMEN_WORTH]) - self._favour(devil, self._me)

    def _best_other(self, devil: Devil) -> float:
        others = (player for player in self._worths[devil] if player != self._me)
        return max((self._favour(devil, player) for player in others), default=0.0)

    def _lead(self, devil: Devil) -> float:
        return self._favour(devil, self._me) - self._best_other(devil)

    def _distance(self, devil: Devil) -> float:
        """How many more good deeds would win a devil, as things stand."""
        target = max(self._bar, self._best_other(devil) + 0.01)
        steps = range(len(self._view.tuning.best) + 1)
        enough = (step for step in steps if self._favour(devil, self._me, [OMEN_WORTH] * step) >= target)
        return next(enough, OUT_OF_REACH)
