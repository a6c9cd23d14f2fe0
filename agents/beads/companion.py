"""How an AI traveller wagers, offers and rests. It works from a view, so it knows what a person would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from ...engine.beads import moves as m
from ...engine.beads.beads import KINDS, Holding
from ...engine.beads.journey import Known, View
from ...engine.beads.land import Trial, Way
from ...engine.beads.wager import Wager, bid_of, cost
from .terms import hunt_way, ways_today

Turn = m.Act | m.Offer | m.Restore

PRICES = {"gambler": 0.035, "hoarder": 0.06, "grudge": 0.04}
"""What a bead is worth to each temperament, as a share of a won wager."""
LAST_PRICE = 0.001


@lru_cache(maxsize=8192)
def odds(band: tuple[int, int], hidden: bool, pool: int, held: int, price: float) -> tuple[float, float, int]:
    """The chance of winning, the beads it should cost, and the most to bid, for the best use of a pool."""
    low, high = band
    strengths = range(low, high + 1)

    def outlook(bid: int) -> tuple[float, float, int]:
        spent = [bid if hidden else min(strength + 1, bid) for strength in strengths]
        loss = sum(max(beads - held, 0) for beads in spent) / len(strengths)
        return sum(bid > strength for strength in strengths) / len(strengths), loss, bid

    return max(
        map(outlook, range(min(pool, high + 1) + 1)), key=lambda one: (one[0] - price * one[1], one[2])
    )


@dataclass(frozen=True)
class Companion:
    price: float = 0.05
    offers: bool = True
    meat: int | None = None
    """The Flesh that it expects from a hunt, if not what the table's options promise."""

    def turn(self, view: View, chance: Random) -> Turn:
        known, seat = view.known, view.seat
        assert seat is not None
        if known.trial and (way := self._way_now(known, seat, ways_today(known), chance)):
            return m.Act(seat, way.action)
        if self._hunt_pays(known, seat):
            return m.Act(seat, hunt_way(known).action, "hunt")
        return self.rest(known, seat)

    def rest(self, known: Known, seat: int) -> m.Offer | m.Restore:
        """The offering or restoring act that leaves the road ahead looking best."""
        road = known.land.trials[known.day - bool(known.trial) :]
        return max(self._rests(known, seat, road), key=lambda rest: self._prospect(known, rest[1], road))[0]

    def bid(self, view: View, chance: Random) -> m.Commit | m.GiveIn:
        known, seat, holding, wager = view.known, view.seat, view.holding, view.known.wager
        assert seat is not None and holding is not None and wager is not None
        kind, side, price = wager.terms.kind, wager.side(seat), self._price_now(known)
        pool, held = holding.pools[kind], holding.held(side.relationship, kind)
        if not wager.shown:
            return m.Commit(
                seat, kind, bid_of(self._opening(known, wager, pool, held, chance), holding, kind, "")
            )
        short = wager.short(seat)
        # Where the other side answers in the same breath or has the last word, the bare minimum never wins.
        margin = self._margin(known, wager, seat) if known.sealing or _last_round(known, wager) else 0
        bid = bid_of(max(min(short + margin, pool), short), holding, kind, side.relationship)
        more = cost(holding, side, bid, kind) - cost(holding, side, bid_of(0, holding, kind, ""), kind)
        if short and (more + 2 * bid.burnt) * price > self._hope(known, wager, seat, pool + bid.burnt):
            return m.GiveIn(seat)
        return m.Commit(seat, kind, bid)

    def _opening(self, known: Known, wager: Wager, pool: int, held: int, chance: Random) -> int:
        if known.deeds[-1].against:
            return min(pool, held + chance.randint(0, 2))
        band = known.amounts.band(wager.terms.size)
        if wager.terms.style == "hidden":
            return max(odds(band, True, pool, held, self._price_now(known))[2], min(held, pool))
        return min(pool, max(held, band[0]))

    def _margin(self, known: Known, wager: Wager, seat: int) -> int:
        if known.deeds[-1].against:
            return 1
        unseen = known.amounts.band(wager.terms.size)[1] - wager.resister.total
        wanted = unseen if _last_round(known, wager) else (unseen + 1) // 2
        return max(wanted - max(wager.side(seat).total - wager.resister.total - 1, 0), 0)

    def _hope(self, known: Known, wager: Wager, seat: int, reach: int) -> float:
        """The chance that the other side runs out first."""
        if known.deeds[-1].against:
            return 0.5
        if not wager.terms.raises:
            return 1.0
        low, high = known.amounts.band(wager.terms.size)
        strengths = range(max(low, wager.resister.total), max(high, wager.resister.total) + 1)
        return sum(wager.side(seat).total + reach > strength for strength in strengths) / len(strengths)

    def _price_now(self, known: Known) -> float:
        if known.deeds[-1].aim != "trial":
            return self.price * 2
        if known.day == known.days:
            return LAST_PRICE
        return self.price / 2 if known.slack <= 0 else self.price

    def _outlook(self, known: Known, way: Way, pool: int, held: int) -> tuple[float, float, int]:
        return odds(known.amounts.band(way.size), way.style == "hidden", pool, held, self.price)

    def _best(self, known: Known, seat: int, ways: Sequence[Way]) -> tuple[float, float, Way]:
        holding = known.holding(seat)

        def rated(way: Way) -> tuple[float, float, Way]:
            held = holding.held(way.relationship, way.kind)
            win, loss, _ = self._outlook(known, way, holding.pools[way.kind], held)
            return win - self.price * loss, win, way

        return max(map(rated, ways), key=lambda one: one[0])

    def _way_now(self, known: Known, seat: int, ways: Sequence[Way], chance: Random) -> Way | None:
        worth, win, way = self._best(known, seat, chance.sample(ways, len(ways)))
        if known.slack <= 0:
            may_lose = known.day < known.days and sum(known.results) + known.days - known.day >= known.needed
            return None if may_lose and win < 0.2 else way
        if seat not in known.to_act[1:]:
            better = sum(self._best(known, other, ways)[0] > worth for other in known.to_act[1:])
            return way if win > 0 and better < known.missing else None
        return way if win >= 0.7 else None

    def _hunt_pays(self, known: Known, seat: int) -> bool:
        if known.evening or known.meat or known.day == known.days:
            return False
        way, holding, amounts = hunt_way(known), known.holding(seat), known.amounts
        win, loss, _ = self._outlook(known, way, holding.pools.flesh, holding.held(way.relationship, "flesh"))
        meat = amounts.spared * known.options.spare_flesh if self.meat is None else self.meat
        hungry = any(one.pools.flesh < amounts.pool(len(known.names)).flesh for one in known.holdings)
        return hungry and win * meat * (1 - amounts.by_night / amounts.meal) > loss + 2 * amounts.by_day

    def _rests(
        self, known: Known, seat: int, road: Sequence[Trial]
    ) -> Iterator[tuple[m.Offer | m.Restore, Holding]]:
        holding = known.holding(seat)
        for kind in sorted(KINDS, key=lambda kind: holding.pools[kind]):
            yield m.Restore(seat, kind), holding.pooled(kind, known.restores(kind)[0])
        if self.offers:
            for way in {(way.relationship, way.kind): way for one in road for way in one.ways}.values():
                name, kind = way.relationship, way.kind
                most = min(known.amounts.offering, holding.pools[kind])
                for beads in sorted({most, (most + 1) // 2} - {0}):
                    after = holding.pooled(kind, -beads).strung(name, kind, beads)
                    yield m.Offer(seat, name, kind, beads), after

    def _prospect(self, known: Known, holding: Holding, road: Sequence[Trial]) -> float:
        """The wins to expect from one wager a trial, if each day's rests go where they are needed."""
        pools: dict[str, float] = {kind: holding.pools[kind] for kind in KINDS}
        rested = total = 0.0
        spare = 0.0
        for left, trial in zip(range(len(road) - 1, -1, -1), road, strict=True):
            # Beads are worth keeping only while there is a trial left to spend them on.
            price, spare = self.price if left else LAST_PRICE, sum(pools.values())
            options: list[tuple[float, float, float, float, str]] = []
            for way in trial.ways:
                lacking = min(max(known.amounts.band(way.size)[1] + 1 - pools[way.kind], 0), rested)
                held = holding.held(way.relationship, way.kind)
                band, pool = known.amounts.band(way.size), round(pools[way.kind] + lacking)
                win, loss, _ = odds(band, way.style == "hidden", pool, held, price)
                options.append((win - price * loss - self.price * lacking / 2, win, loss, lacking, way.kind))
            worth, _, loss, lacking, kind = max(options)
            pools[kind] += lacking - loss
            rested += known.amounts.by_night + known.amounts.by_day / 2 - lacking
            total += worth
        return round(total + self.price / 2 * spare, 6)


def _last_round(known: Known, wager: Wager) -> bool:
    """Whether the cap lets the other side answer this raise, and nobody answer that."""
    return wager.terms.raises and wager.raised + 2 == 2 * known.options.cap


def companion_for(temperament: str) -> Companion:
    return Companion(PRICES.get(temperament, Companion.price))
