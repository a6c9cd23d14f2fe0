"""The AI Diviner. Each telling comes from the best voice at hand, and from the oracle if that one fails."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...engine.devils import DEVILS, Devil
from ...engine.rules import Fact, Words
from ...engine.text import gist
from ...prompts.kinds import Character
from ...prompts.library import Library
from ..models.storyteller import Storyteller, Unavailable
from . import ledger, oracle, prompted, rival, steered
from .asking import capable
from .care import foreign
from .ledger import heads
from .oracle import TWISTS, Twist, omen
from .person import fragment
from .scene import Scene
from .stage import Stage, joined
from .survey import Survey, survey

__all__ = [
    "TWISTS",
    "Survey",
    "Twist",
    "answer",
    "denies",
    "epilogue",
    "foretell",
    "heads",
    "omen",
    "opening",
    "out",
    "pressure",
    "survey",
    "tails",
    "warm",
]

OPENING_SECONDS = 10


async def opening(teller: Storyteller, library: Library, scene: Scene) -> Words:
    told = oracle.opening(library, scene)
    if not prompted.quick(teller, "diviner", scene):
        return told
    stage = Stage(library, scene, "opening")
    return await _soon(prompted.tell(teller, stage, "opening", 4, fated=True), scene) or told


async def foretell(teller: Storyteller, library: Library, scene: Scene, who: Character) -> Words:
    stage, told = oracle.foretell(library, scene, who)
    if not prompted.quick(teller, "diviner", scene):
        return told
    values: dict[str, Any] = {"death": stage.slots["death"], "sign": stage.slots["sign"]}
    return await _soon(prompted.tell(teller, stage, "foretell", 3, fated=True, **values), scene) or told


async def pressure(teller: Storyteller, library: Library, scene: Scene) -> Words:
    """The trouble for `scene.hour`."""
    stage = oracle.hour_stage(library, scene)
    trouble = oracle.trouble(stage)
    stage.about = (trouble.text,)
    aftermath = oracle.aftermath(stage)
    if capable(teller, "diviner"):
        doomed, threads = oracle.doom(stage), ledger.loose_ends(scene)
        told = await prompted.tell(
            teller,
            stage,
            "pressure",
            4,
            idea=trouble.text,
            invites=[DEVILS[devil].won_by for devil in stage.random.sample(list(DEVILS), 3)],
            other=stage.slot("other"),
            thread=threads[0].text if threads else "",
            doom=ledger.clipped(ledger.foretelling(scene, doomed.name), 60) if doomed else "",
            lateness=scene.hour / max(scene.hours, 1),
        )
        return told or joined(trouble, aftermath)
    detail = await steered.pressure(teller, stage.aside(), trouble.text)
    return joined(trouble, *([detail] if detail else []), aftermath)


async def tails(
    teller: Storyteller,
    library: Library,
    scene: Scene,
    who: Character,
    action: str,
    desired: str,
    twist: Twist | None = None,
    again: int = 0,
) -> Words:
    """What happens instead. `again` counts retellings, each of which differs from those before."""
    action, desired = fragment(action), fragment(desired)
    if twist is None:
        twist = TWISTS[(Stage(library, scene, action, who=who).seed() + again) % len(TWISTS)]
    if capable(teller, "diviner"):
        stage = oracle.tails_stage(library, scene, who, action, desired, (twist, again))
        earlier = ledger.clipped(scene.said[-1], 60) if again and scene.said else ""
        if told := await prompted.tails(teller, stage, action, desired, twist, earlier):
            return told
    else:
        for draw in range(2):
            stage = oracle.tails_stage(library, scene, who, action, desired, (twist, again, desired, draw))
            if (told := await steered.tails(teller, stage, action, desired, twist)) is None:
                break
            if await steered.denies(teller, stage, told.text, action, desired):
                return told
    return oracle.tails(library, scene, who, action, desired, twist, again)


async def denies(
    teller: Storyteller,
    library: Library,
    scene: Scene,
    who: Character,
    action: str,
    desired: str,
    told: Words,
) -> bool:
    """Whether a tails that was told before its wish was known will do."""
    stage = Stage(library, scene, "denies", who=who)
    return await steered.denies(teller, stage, told.text, fragment(action), fragment(desired))


async def answer(teller: Storyteller, library: Library, scene: Scene, who: Character, question: str) -> Words:
    """The answer is a fact of the scene, so the same question in the same hour gets the same answer."""
    stage, kind = oracle.answer_stage(library, scene, who, question)
    for fact in reversed(ledger.standing(scene)[-8:]):
        asked, mark, answered = fact.text.partition("? ")
        if mark and fact.who is None and gist(asked) == gist(question):
            return Words(answered, "oracle")
    if capable(teller, "diviner"):
        stage.about = (question, scene.pressure)
        leaning = {"yes": "yes", "there": "yes", "present": "yes", "no": "no"}.get(kind, "")
        told = await prompted.tell(teller, stage, "answer", 2, question=question, leaning=leaning)
    else:
        told = await steered.answer(teller, stage, question, kind)
    told = told or oracle.answer(stage, kind)
    return replace(told, facts=(oracle.remembered(question, told.text),))


async def out(teller: Storyteller, library: Library, scene: Scene, who: Character) -> Words:
    """Why someone with no coins acts no more. If they are dead, the facts have a wound that says so."""
    stage = oracle.fate_stage(library, scene, who, "out")
    dead = oracle.dies(stage)
    told = oracle.out(stage, dead)
    if capable(teller, "diviner"):
        foretold = ledger.clipped(ledger.foretelling(scene, who.name), 60)
        values: dict[str, Any] = {"dead": dead, "idea": told.text, "foretold": foretold}
        told = await prompted.tell(teller, stage, "out", 2, fated=dead, **values) or told
    return replace(told, facts=(Fact("wound", ledger.DEAD, who.name),)) if dead else told


async def epilogue(
    teller: Storyteller,
    library: Library,
    scene: Scene,
    who: Character,
    saved: bool,
    devils: Sequence[Devil],
    dead: bool,
) -> Words:
    stage = oracle.fate_stage(library, scene, who, "epilogue")
    if capable(teller, "diviner"):
        told = await prompted.tell(
            teller,
            stage,
            "epilogue",
            4,
            fated=True,
            saved=saved,
            dead=dead,
            devils=[(devil, DEVILS[devil]) for devil in devils],
            foretold=ledger.clipped(ledger.foretelling(scene, who.name), 60),
        )
        if told:
            return told
    return joined(oracle.fate(stage, saved, devils, dead), oracle.afterwards(stage, saved))


async def warm(teller: Storyteller, library: Library, scene: Scene) -> None:
    """Has a model on this machine read the fixed part of each prompt, the most urgent first."""
    if not teller.serial or not scene.players:
        return
    stage = Stage(library, scene, "warm", who=scene.players[0])
    if capable(teller, "diviner"):
        blank = dict.fromkeys(("action", "desired", "twist", "material", "earlier"), "")
        requests = [prompted.request(stage, "tails", **blank)]
    else:
        requests = [steered.tails_request(stage), steered.request(stage, "pressure")]
        if steered.second_guesses(teller):
            requests.insert(1, steered.granted_request(stage, "", ""))
    if any(not player.human for player in scene.players):
        requests.insert(1, rival.attempt_request(teller, stage, "red"))
    for request in requests:
        if teller.model(request.role):
            with suppress(Unavailable):
                await teller.ask(replace(request, max_tokens=1, grammar=None))


async def _soon(telling: Awaitable[Words | None], scene: Scene) -> Words | None:
    try:
        return await asyncio.wait_for(telling, None if foreign(scene.care) else OPENING_SECONDS)
    except TimeoutError:
        return None
