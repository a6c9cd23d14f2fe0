"""What has been told so far, which is how a director knows its place after a restart."""

from collections.abc import Iterator
from typing import Any

from ...engine.coins import moves as m
from ...engine.coins.night import Night
from ...engine.devils import DEVILS, Devil
from ..record import Record

Part = tuple[m.Occasion, int | None, Devil | None]


def told(record: Record[Night]) -> set[Part]:
    return {(e.occasion, e.player, e.devil) for e in record.events if isinstance(e, m.Narrated)}


def prologue_left(record: Record[Night]) -> list[Part]:
    night = record.state
    if night.hour or night.ending:
        return []
    parts: list[Part] = [("opening", None, None)]
    parts.extend(("foretelling", seat, None) for seat in night.players)
    return _untold(record, parts)


def farewells_left(record: Record[Night]) -> list[Part]:
    """Those out of coins whom the story has not yet excused."""
    night = record.state
    return _untold(record, [("out", seat, None) for seat in night.players if not night.purse(seat)])


def ceremony_left(record: Record[Night]) -> list[Part]:
    parts: list[Part] = [("reason", None, devil) for devil in DEVILS]
    parts.append(("fates", None, None))
    parts.extend(("epilogue", seat, None) for seat in record.state.players)
    return _untold(record, parts)


def this_deed(record: Record[Night]) -> Iterator[Any]:
    """The events since the latest action, newest first."""
    for event in reversed(record.events):
        if isinstance(event, m.Acted):
            return
        yield event


def story_is_complete(record: Record[Night]) -> bool:
    """The humans have stopped acting, or it is late and the coins are spent."""
    night = record.state
    playing = record.humans.intersection(night.standing)
    if not playing or night.dawn_was_proposed or night.hour < 2 or night.hours - night.hour < 2:
        return False
    quiet = not any(deed.player in playing and deed.hour >= night.hour - 1 for deed in night.deeds)
    spent = night.hour >= 0.7 * night.hours and max(night.coins) <= 2
    return quiet or spent


def _untold(record: Record[Night], parts: list[Part]) -> list[Part]:
    done = told(record) if parts else set[Part]()
    return [part for part in parts if part not in done]
