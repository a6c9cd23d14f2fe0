"""What only the Diviner sees: how the devils lean, and who has been left in the shade."""

from collections import Counter
from collections.abc import Callable, Mapping

from ...agents.judge.reader import Reading
from ...engine.coins.night import Deed, Night
from ...engine.devils import DEVILS, Devil
from ...engine.verdict import Evidence, Proposal, devils_needed, propose
from ..chronicle import closeness
from ..coins.describe import names_of
from ..shown import Panel, Pile, Row

PIPS = 3
"""A leader with all of them has reached the bar."""
_QUOTED = 48


def leanings(night: Night, reading: Callable[[Deed], Reading | None]) -> Mapping[Devil, Proposal]:
    """Where the devils would stand if dawn came now, counting the deed in the air."""
    evidence = [
        Evidence(
            deed.id,
            deed.player,
            deed.action,
            read.virtues if read else {},
            deed.result == "tails",
            deed.sunk_by,
        )
        for deed in night.deeds
        if deed.flip
        for read in [reading(deed)]
    ]
    return propose(night.players, evidence, night.tuning)


def evidence(night: Night, proposal: Proposal, seat: int, struck: set[int | None], most: int = 3) -> str:
    """A player's deeds that count with one devil."""

    def quoted(deed: Deed) -> str:
        action = deed.action if len(deed.action) <= _QUOTED else f"{deed.action[:_QUOTED].rsplit(' ', 1)[0]}…"
        return f"deed {deed.id}" + ("" if deed.id in struck else f" “{action}”") + f" ({deed.result})"

    return "; ".join(quoted(night.deeds[number - 1]) for number in proposal.deeds[seat][:most])


def leaning_panel(
    night: Night, proposals: Mapping[Devil, Proposal], struck: set[int | None], at: Devil | None
) -> Panel:
    rows: list[Row] = []
    for devil, proposal in proposals.items():
        about = [
            f"{DEVILS[devil].virtue.title()}. The bar is {proposal.bar:.2f}.",
            closeness(proposal, names_of(night)),
        ]
        about += [
            f"{night.name(seat)} {favour:.2f}: {evidence(night, proposal, seat, struck)}"
            for seat, favour in sorted(proposal.favour.items(), key=lambda pair: -pair[1])
            if favour
        ]
        text, piles = "tied" if proposal.tied else "", ()
        if night.proposals:
            pick = night.picks[devil]
            text = (night.name(pick) if pick else "nobody") + (" (yours)" if devil in night.overrides else "")
        elif proposal.leader:
            rival = (
                f", {night.name(proposal.runner_up)} close" if proposal.close and proposal.runner_up else ""
            )
            text = night.name(proposal.leader) + rival
            piles = (
                Pile("favour", min(int(PIPS * proposal.favour[proposal.leader] / proposal.bar), PIPS), PIPS),
            )
        rows.append(Row(devil, text, piles, devil=devil, active=devil == at, about="\n".join(about)))
    title = "Picks" if night.proposals else "Leanings"
    return Panel(f"{title}: win {devils_needed(len(night.names))}", tuple(rows), private=True)


def spotlight_panel(night: Night) -> Panel:
    """Those who have done least come first."""
    counts = Counter(deed.player for deed in night.deeds)
    last = {deed.player: deed.id for deed in night.deeds}
    rows: list[Row] = []
    for seat in sorted(night.standing, key=lambda seat: (counts[seat], last.get(seat, 0))):
        waited = len(night.deeds) - last.get(seat, 0)
        shaded = waited > len(night.standing) or counts[seat] + 2 <= max(counts.values(), default=0)
        text = f"{counts[seat]} deed{'' if counts[seat] == 1 else 's'}" + (", overdue" if shaded else "")
        about = (
            f"Last acted in deed {last[seat]} of {len(night.deeds)}."
            if seat in last
            else "Has not acted yet."
        )
        rows.append(Row(night.name(seat), text, seat=seat, active=shaded, about=about))
    return Panel("Spotlight", tuple(rows), private=True)
