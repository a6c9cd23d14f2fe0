"""How journeys and wagers go, by simulation. Run as `python -m evals.beads`."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from stones.engine.beads.land import Amounts

from .players import PLAYERS
from .simulate import Played, Struggle, Table, play

REPORTED = 200_000
"""The first seed reported on. The amounts were tuned on seeds below 1,000."""


def share(flags: Iterable[bool]) -> str:
    counted = list(flags)
    return f"{fmean(counted):.1%}" if counted else "-"


def mean(values: Iterable[float]) -> str:
    counted = list(values)
    return f"{fmean(counted):.1f}" if counted else "-"


def show(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def struggles(journeys: Iterable[Played]) -> list[Struggle]:
    """Escalating wagers against something that can raise."""
    every = (one for journey in journeys for one in journey.struggles)
    return [one for one in every if one.wager.terms.style == "escalating" and one.wager.terms.raises]


def lost(one: Struggle) -> int:
    return one.wager.actor.total - one.wager.actor.kept


class Report:
    def __init__(self, seeds: range) -> None:
        self._seeds = seeds
        self._played: dict[str, list[Played]] = {}

    def run(self, table: Table) -> list[Played]:
        if repr(table) not in self._played:
            self._played[repr(table)] = [play(table, seed) for seed in self._seeds]
        return self._played[repr(table)]

    def won(self, table: Table) -> str:
        return share(journey.won for journey in self.run(table))

    def balance(self) -> None:
        names = ("sensible", "always bids everything", "never offers")
        rows = (
            (
                size,
                *(self.won(Table(PLAYERS[name], size)) for name in names),
                share(journey.stranded for journey in self.run(Table(size=size))),
                share(journey.dry for journey in self.run(Table(size=size))),
            )
            for size in range(1, 9)
        )
        show("Journeys completed", ("players", *names, "stranded", "outmatched once"), rows)

    def lands(self) -> None:
        journeys = self.run(Table())
        names = sorted({journey.land for journey in journeys})
        rows = [(name, share(one.won for one in journeys if one.land == name)) for name in names]
        rows += [(f"all, {level}", self.won(Table(difficulty=level))) for level in ("easy", "hard")]
        show("By land and difficulty", ("land", "completed"), rows)

    def raises(self) -> None:
        def row(raises: str) -> Sequence[object]:
            table = Table(options={"raises": raises} if raises != "open" else {})
            fought = struggles(self.run(table))
            wins = [one.wager for one in fought if one.wager.won]
            return (
                raises,
                len(fought),
                share(one.wager.won for one in fought),
                mean((one.wager.raised + 1) // 2 for one in fought),
                mean(map(lost, fought)),
                mean(wager.actor.total - wager.resister.total for wager in wins),
                self.won(table),
            )

        head = ("raises", "wagers", "won", "rounds", "beads lost", "winning margin", "journeys")
        show("Open and hidden raises", head, map(row, ("open", "hidden")))

    def caps(self) -> None:
        def row(name: str, cap: str) -> Sequence[object]:
            table = Table(PLAYERS[name], options={"cap": cap} if cap != "none" else {})
            fought = struggles(self.run(table))
            return (
                name,
                cap,
                share(one.player_broke or one.creature_broke for one in fought),
                share(one.player_broke for one in fought),
                share(one.wager.close == "gave_in" for one in fought),
                share(one.wager.close == "cap" for one in fought),
                self.won(table),
            )

        head = ("players", "cap", "either pool empty", "traveller's empty", "gave in", "capped", "journeys")
        rows = (row(name, cap) for name in ("sensible", "never gives in") for cap in ("none", "2", "1"))
        show("Running until someone is broke", head, rows)

    def hunting(self) -> None:
        def row(prey: str) -> Sequence[object]:
            # A sensible traveller would leave prey that wagers everything, so this one always expects meat.
            table = Table(replace(PLAYERS["sensible"], meat=Amounts().spared), options={"prey": prey})
            hunts = [one for journey in self.run(table) for one in journey.struggles if one.meat is not None]
            return (
                prey,
                len(hunts),
                mean(one.meat or 0 for one in hunts),
                mean(map(lost, hunts)),
                share((one.meat or 0) > lost(one) for one in hunts),
                self.won(table),
            )

        head = ("prey wagers", "hunts", "meat", "Flesh lost", "paid", "journeys")
        never = ("(never hunting)", 0, "-", "-", "-", self.won(Table(PLAYERS["never hunts"])))
        show("Hunting", head, (row("some"), row("all"), never))


def main() -> None:
    parts = ("balance", "lands", "raises", "caps", "hunting")
    parser = argparse.ArgumentParser(prog="python -m evals.beads", description=__doc__)
    parser.add_argument("--journeys", type=int, default=360, help="for each cell")
    parser.add_argument("--first-seed", type=int, default=REPORTED)
    parser.add_argument("--only", choices=parts)
    flags = parser.parse_args()
    report = Report(range(flags.first_seed, flags.first_seed + flags.journeys))
    for part in [flags.only] if flags.only else parts:
        getattr(report, part)()


if __name__ == "__main__":
    main()
