"""What a rival does and says. Code has chosen the virtue already; this finds the deed."""

import asyncio
import json
import re
from dataclasses import replace
from typing import Literal

from ...engine.devils import DEVILS, Devil
from ...engine.rules import Words
from ...engine.text import MAX_TEXT, clean, likeness
from ...prompts.kinds import Character
from ...prompts.library import Library
from ..models.storyteller import Reply, Request, Storyteller
from . import ledger, prompted, steered
from .asking import Unfit, ask_checked, capable
from .checks import Checks, shortened
from .person import fragment
from .scene import Attempt, Scene
from .stage import Stage

Occasion = Literal["sinks", "sunk", "rescues"]

_WORD = '" " [a-zA-Z\'-]+'


async def attempt(
    teller: Storyteller,
    library: Library,
    scene: Scene,
    who: Character,
    devil: Devil,
    helping: str | None = None,
) -> Attempt:
    """A deed that answers the hour's trouble and shows this devil's virtue."""
    stage = _stage(library, scene, who, devil, helping)
    if capable(teller, "rival"):
        made = await _prompted(teller, stage, devil)
    else:
        made = await _steered(teller, stage, devil)
        made = made and _in_character(stage, made)
    return made or _in_character(stage, _oracle(stage, devil))


async def suggestions(teller: Storyteller, library: Library, scene: Scene, who: Character) -> list[Attempt]:
    """Three deeds for three virtues. Someone is waiting, so a model on this machine is not asked."""
    deal = Stage(library, scene, "suggestions", len(scene.said), who=who)
    devils: list[Devil] = deal.random.sample(list(DEVILS), 3)
    stages: list[tuple[Stage, Devil]] = [(_stage(library, scene, who, one, None), one) for one in devils]
    made: list[Attempt | None] = [None] * len(stages)
    if prompted.quick(teller, "rival", scene):
        made = await asyncio.gather(*(_prompted(teller, stage, devil) for stage, devil in stages))
    return [one or _oracle(stage, devil) for one, (stage, devil) in zip(made, stages, strict=True)]


async def remark(
    teller: Storyteller, library: Library, scene: Scene, who: Character, occasion: Occasion, other: str
) -> Words:
    """One of the rival's own lines, at once. The text is empty when they have nothing new to say."""
    stage = Stage(library, scene, occasion, len(scene.said), who=who, other=other)
    told = stage.pick(getattr(who, occasion), stage.table("deeds")["remarks"][occasion], fresh=True)
    if told.text and prompted.translates(teller, "rival", scene):
        return await _spoken(teller, stage, "remark", 2, line=told.text) or told
    return told


async def last_words(teller: Storyteller, library: Library, scene: Scene, who: Character) -> Words:
    stage = Stage(library, scene, "last words", who=who)
    told = stage.pick(who.last_words, stage.table("deeds")["remarks"]["last_words"])
    if capable(teller, "rival"):
        return await _spoken(teller, stage, "last_words", 3, sample=told.text) or told
    return told


def attempt_request(teller: Storyteller, stage: Stage, devil: Devil) -> Request:
    if capable(teller, "rival"):
        done = [ledger.clipped(passage, 25) for passage in stage.scene.said[-4:]]
        friend = stage.slots.get("friend", "") if devil == "violet" else ""
        return prompted.request(stage, "attempt", "rival", nature=DEVILS[devil], friend=friend, done=done)
    asked = steered.request(stage, "attempt", "rival", situation=steered.situation(stage))
    # Left to itself, the model ends a selfless deed with what the doer gets out of it.
    hinge = f", so that {stage.slots.get('friend', '') if devil == 'violet' else ''}".rstrip()
    grammar = f'root ::= ({_WORD}){{2,14}} {json.dumps(hinge, ensure_ascii=False)} ({_WORD}){{2,14}} "."'
    return replace(asked, max_tokens=36, grammar=grammar)


def _stage(library: Library, scene: Scene, who: Character, devil: Devil, helping: str | None) -> Stage:
    stage = Stage(library, scene, "attempt", devil, who=who, about=(scene.pressure,))
    stage.slots["friend"] = helping or stage.slot("stranger")
    return stage


def _oracle(stage: Stage, devil: Devil) -> Attempt:
    table = stage.table("deeds")
    line = stage.pick(table["deeds"][devil]).text or table["plain"][devil]
    action, _, desired = line.rpartition(" | ")
    return Attempt(action or desired, desired)


def _in_character(stage: Stage, made: Attempt) -> Attempt:
    """Now and then a rival's habit shows, and each habit only once a night."""
    if (
        stage.who is None
        or len(made.action.split()) > 12
        or "," in made.action
        or stage.random.random() < 0.4
    ):
        return made
    habit = stage.pick(stage.who.habits, fresh=True).text
    return replace(made, action=f"{made.action}, {habit}") if habit else made


async def _steered(teller: Storyteller, stage: Stage, devil: Devil) -> Attempt | None:
    if teller.model("rival") is None:
        return None
    start = stage.pick(stage.table("deeds")["starts"][devil]).text
    opening = stage.library.render("story/small/deed.j2", start=start)
    checks = Checks(stage.library, stage.scene, f"{start} {stage.slots['friend']}")

    def vet(reply: Reply) -> Attempt:
        action, desired = _halves(start + reply.text.removeprefix(opening))
        desired = shortened(desired, checks.prose, keep=10, whole=desired.endswith("."))
        checks.deed(action.removeprefix(start), desired)
        return _vetted(checks, action, desired)

    asked = replace(attempt_request(teller, stage, devil), opening=opening)
    return await ask_checked(teller, stage.library, asked, vet) if start else None


async def _prompted(teller: Storyteller, stage: Stage, devil: Devil) -> Attempt | None:
    def vet(reply: Reply) -> Attempt:
        found = re.search(r"(?is)try\W*:(.+?)\n\W*so that\W*:([^\n]+)", reply.text.replace("*", ""))
        if found is None or not reply.finished:
            raise Unfit('Write two lines, one beginning "Try:" and one beginning "So that:".')
        return _vetted(prompted.checks(stage), found[1], found[2])

    return await ask_checked(teller, stage.library, attempt_request(teller, stage, devil), vet)


def _halves(deed: str) -> tuple[str, str]:
    action, mark, desired = clean(deed).partition(", so that ")
    if not mark:
        raise Unfit("It does not say what it is for.")
    return action, desired


def _vetted(checks: Checks, action: str, desired: str) -> Attempt:
    action, desired = (fragment(clean(half).strip('"“” ')) for half in (action, desired))
    if not (action and desired) or max(len(action), len(desired)) > MAX_TEXT // 2:
        raise Unfit("Each line must be one short phrase.")
    checks.prose(f"{action}; {desired}")
    checks.fresh(f"{action} {desired}")
    if likeness(action, desired) > 0.75:
        raise Unfit("The outcome only repeats the action.")
    if checks.english and (found := checks.words("overreach").search(desired)):
        raise Unfit(f'"{found[0]}" asks too much. Want one small thing, here and now.')
    return Attempt(action, desired, by_model=True)


async def _spoken(teller: Storyteller, stage: Stage, job: str, most: int, **values: str) -> Words | None:
    def vet(reply: Reply) -> Words:
        return Words(
            prompted.checks(stage).passage(reply.text, most, finished=reply.finished, spoken=True), "model"
        )

    return await ask_checked(teller, stage.library, prompted.request(stage, job, "rival", **values), vet)
