"""What the storyteller offers a human Diviner: outcomes for a tails, places, openings and pressures."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from ...agents.models.storyteller import Storyteller
from ...agents.story import diviner
from ...agents.story.oracle import TWISTS
from ...agents.story.scene import Scene
from ...engine.devils import DEVILS
from ...engine.rules import Words
from ...prompts.content import places
from ...prompts.kinds import Character
from ...prompts.library import Library
from ..notes.line import attempted
from ..notes.speech import is_doing

_RETRIES = 4
_BASES = {"has": "have", "goes": "go", "does": "do", "ties": "tie", "unties": "untie", "lies": "lie"}


@dataclass(frozen=True)
class Idea:
    kind: str
    """Such as "A cost"."""
    words: Words
    lead: str = "> "
    """What goes before it in the desk's line."""


def as_attempt(action: str) -> str:
    """The storyteller takes a deed as it follows "I try to", so "holds the door" loses its s."""
    if (plain := re.sub(r"^[Ii] ", "", attempted(action))) != action:
        return plain
    verb, space, rest = action.partition(" ")
    verb = verb.lower()
    if not (is_doing(verb) and verb.endswith("s")):
        return action
    base = re.sub(r"ies$", "y", re.sub(r"(ss|sh|ch|x|zz)es$", r"\1", verb))
    return _BASES.get(verb, base if base != verb else verb[:-1]) + space + rest


async def outcomes(
    teller: Storyteller,
    library: Library,
    scene: Scene,
    who: Character,
    action: str,
    desired: str,
    count: int,
    had: Sequence[Idea] = (),
) -> AsyncIterator[Idea]:
    """Different tails for one deed: a cost, a danger, a turn in the story, and round again.

    `had` are the first few, if they were made earlier.
    """
    labels: dict[str, str] = library.table("desk/words.toml")["twists"]
    attempt = as_attempt(action)
    told = {idea.words.text for idea in had}
    scene = replace(scene, said=(*scene.said, *(idea.words.text for idea in had)))
    for number in range(len(had), count):
        twist = TWISTS[number % len(TWISTS)]
        for again in range(_RETRIES):
            words = await diviner.tails(
                teller, library, scene, who, attempt, desired, twist=twist, again=again
            )
            if words.text not in told or again == _RETRIES - 1:
                told.add(words.text)
                scene = replace(scene, said=(*scene.said, words.text))
                yield Idea(labels[twist], words)
                break


def some_places(library: Library, seed: int) -> list[Idea]:
    known = places(library)
    return [
        Idea(
            "Draws " + ", ".join(f"{devil} ({DEVILS[devil].drawn_to})" for devil in place.devils),
            Words(f"{place.name}. {place.description}", "oracle"),
        )
        for place in Random(seed).sample(known, min(3, len(known)))
    ]


async def an_opening(teller: Storyteller, library: Library, scene: Scene) -> list[Idea]:
    return [Idea("An opening", await diviner.opening(teller, library, scene))]


async def a_pressure(teller: Storyteller, library: Library, scene: Scene) -> list[Idea]:
    # A desk keeps no clock, so its pressures never speak of the last hour.
    hour = scene.hour + 1
    scene = replace(scene, hour=hour, hours=max(scene.hours, hour + 1))
    return [Idea("A pressure", await diviner.pressure(teller, library, scene), "scene: ")]
