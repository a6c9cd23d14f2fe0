"""Reads one deed for the virtues that it shows."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...engine.devils import DEVILS, Virtues
from ...engine.text import gist
from ...prompts.library import Library
from ..models.storyteller import Storyteller
from .veil import veiled


@dataclass(frozen=True)
class Reading:
    virtues: Virtues
    by_model: bool


async def read_deed(
    teller: Storyteller,
    library: Library,
    action: str,
    desired: str = "",
    *,
    scene: str = "",
    names: Iterable[str] = (),
) -> Reading:
    words = gist(veiled(action, desired, names))
    hits = {
        label: sum(bool(gist(cue)) and gist(cue) <= words for cue in cues.split(","))
        for label, cues in library.table("judge/cues.toml").items()
    }
    best = max(DEVILS, key=lambda devil: hits[devil])
    return Reading({best: 0.9} if hits[best] > hits["none"] else {}, by_model=False)
