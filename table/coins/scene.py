"""Gathers what the agents may know of the story."""

from collections import Counter
from collections.abc import Iterable

from ...agents.story.scene import Scene
from ...engine.coins.night import Night
from ..record import Record

_STORY = ("scene", "foretelling", "deed", "telling", "aside", "answer", "omen", "last_words", "epilogue")


def scene_of(record: Record[Night], prepared: Iterable[str] = ()) -> Scene:
    """Built from the passages, so that what was struck is forgotten and what was edited is true."""
    night, setup = record.state, record.setup
    passages = [passage for passage in record.passages if not passage.struck]
    pressures = (
        passage.text for passage in reversed(passages) if passage.kind == "scene" and not passage.seat
    )
    return Scene(
        place=setup.place,
        players=setup.players,
        care=setup.care,
        hour=night.hour,
        hours=night.hours,
        pressure=next(pressures, "") if night.hour else "",
        foretold=tuple(
            (night.name(passage.seat), passage.text)
            for passage in passages
            if passage.kind == "foretelling" and passage.seat
        ),
        out=tuple(night.name(seat) for seat in night.players if not night.purse(seat)),
        spotlight=_least_seen(record),
        facts=tuple(fact for passage in passages for fact in passage.facts),
        said=(*(passage.text for passage in passages if passage.kind in _STORY), *prepared),
        struck=tuple(record.struck),
        seed=setup.seed,
    )


def _least_seen(record: Record[Night]) -> str | None:
    """Being named in a scene counts as much as a deed. Humans come first in a tie."""
    night = record.state
    seen = Counter(deed.player for deed in night.deeds)
    scenes = [passage.text for passage in record.passages if passage.kind == "scene"]
    for seat in night.standing:
        seen[seat] += sum(night.name(seat) in scene for scene in scenes)
    ranked = sorted(night.standing, key=lambda seat: (seen[seat], seat not in record.humans))
    return night.name(ranked[0]) if ranked else None
