"""Which work a night will want next."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...agents.story.scene import Attempt
from ...engine.coins.night import Deed, Night
from ...engine.rules import Words
from ..ahead import Job
from . import progress
from .jobs import Jobs
from .seats import Seats

if TYPE_CHECKING:
    from ..table import Table


class Foresight:
    def __init__(self, table: "Table[Night]", jobs: Jobs, seats: Seats) -> None:
        self._table, self._jobs, self._seats = table, jobs, seats
        self._reread: set[tuple[int, bool]] = set()

    @property
    def _night(self) -> Night:
        return self._table.record.state

    def jobs(self) -> list[Job[Any]]:
        if self._seats.skipping:
            return []
        upcoming = self._dawn() if self._night.ending else self._hours()
        again = [self._jobs.reading(deed, again=True) for deed in self.roughly_read()]
        return [*self._at_hand(), *upcoming, *again]

    def pressure(self) -> str:
        """The scene that this hour's deeds answer."""
        return "" if self._night.scene in self._table.record.struck else self._night.scene

    def roughly_read(self) -> list[Deed]:
        """What the oracle read and the model now could. Each gets a try in the night and one at dawn."""
        night = self._night
        if night.proposals or self._table.teller.model("judge") is None:
            return []
        rough = (reading.deed for reading in night.readings.values() if not reading.by_model)
        return [night.deeds[deed - 1] for deed in rough if (deed, bool(night.ending)) not in self._reread]

    def reread(self, deed: Deed) -> None:
        self._reread.add((deed.id, bool(self._night.ending)))

    def job_for(self, part: progress.Part) -> Job[Words] | None:
        match part:
            case ("opening", _, _):
                return self._jobs.opening()
            case ("foretelling", int(seat), _):
                return self._jobs.foretelling(seat)
            case ("out", int(seat), _):
                return self._jobs.out(seat)
            case ("epilogue", int(seat), _):
                return self._jobs.epilogue(seat)
            case ("reason", _, devil) if devil:
                return self._jobs.reason(devil, self._night.proposals[devil], self._night.picks[devil])
            case _:
                return None

    def _at_hand(self) -> Iterator[Job[Any]]:
        night, record = self._night, self._table.record
        if night.question:
            yield self._jobs.answer(night.question)
        # The telling is begun whatever the flip, so that no pause gives the flip away.
        if (deed := night.pending) and (night.phase != "telling" or deed.result == "tails"):
            yield replace(self._jobs.tails(deed), urgent=True)
        if (draft := self._seats.draft()) and (job := self._jobs.drafted_tails(draft)):
            yield replace(job, urgent=True)
        yield from (self._jobs.reading(deed) for deed in night.deeds if deed.id not in night.readings)
        parts = progress.farewells_left(record) + progress.prologue_left(record)
        yield from filter(None, map(self.job_for, parts))

    def _hours(self) -> Iterator[Job[Any]]:
        night = self._night
        to_act = night.to_act[1:] if night.pending else night.to_act
        yield from self._turns(to_act, night.hour, self.pressure())
        if night.hour < night.hours:
            pressure = self._jobs.pressure(night.hour + 1)
            yield pressure
            if words := self._table.ahead.peek(pressure.key):
                # A rival chooses its next devil only once it knows how this hour's deed went.
                unsettled = {
                    *night.to_act,
                    *(d.player for d in night.deeds[-2:] if d.id not in night.readings),
                }
                settled = [seat for seat in night.order(night.hour + 1) if seat not in unsettled]
                yield from self._turns(tuple(settled), night.hour + 1, words.text)
        if night.hour <= 1:
            yield self._jobs.warming()
        if seat := self._seats.likes_suggestions():
            yield self._jobs.suggestions(seat)

    def _turns(self, seats: tuple[int, ...], hour: int, pressure: str) -> Iterator[Job[Any]]:
        night, readings = self._night, list[Job[Any]]()
        # A telling for the next hour would push this hour's trouble out of the model's cache.
        too_soon = hour > night.hour and not self._table.record.humans.isdisjoint(night.to_act)
        for seat in seats:
            if seat in self._table.record.humans:
                continue
            job = self._jobs.attempt(seat, hour, pressure)
            yield job
            if isinstance(attempt := self._table.ahead.peek(job.key), Attempt):
                deed = Deed(0, hour, seat, attempt.action, attempt.desired, pressure)
                if not too_soon:
                    yield self._jobs.tails(deed)
                readings.append(self._jobs.reading(deed))
        yield from readings

    def _dawn(self) -> Iterator[Job[Any]]:
        night, record = self._night, self._table.record
        if night.proposals:
            yield from filter(None, map(self.job_for, progress.ceremony_left(record)))
            return
        silent = [seat for seat in night.players if seat not in night.last_words]
        yield from (self._jobs.last_words(seat) for seat in silent if seat not in record.humans)
        if len(night.readings) == len(night.deeds) and not self.roughly_read():
            for devil, proposal in night.leanings().items():
                yield self._jobs.reason(devil, proposal, proposal.pick)
