"""The Diviner on a capable model, which is told what is wanted and writes the whole passage."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, get_args

from ...engine.rules import Fact, FactKind, Words
from ...engine.text import clean
from ..models.storyteller import Reply, Request, Role, Storyteller, Unavailable
from . import ledger
from .asking import Unfit, ask_checked, capable, conversation
from .care import care_line, foreign
from .checks import Checks
from .scene import Scene
from .stage import Stage

_NOTE = re.compile(r"(?is)\W*?\bremember\W{0,3}\(?(\w+)?\)?\W{0,3}:\W*(.*)")
_KINDS: dict[str, FactKind] = {kind: kind for kind in get_args(FactKind)}


def translates(teller: Storyteller, role: Role, scene: Scene) -> bool:
    return foreign(scene.care) and capable(teller, role)


def quick(teller: Storyteller, role: Role, scene: Scene) -> bool:
    """Whether to ask while the table waits. A model on this machine is worth it only for another language."""
    return (capable(teller, role) and not teller.serial) or translates(teller, role, scene)


def request(stage: Stage, job: str, role: Role = "diviner", **values: Any) -> Request:
    """What stays the same all night comes first, so that a server can cache it."""
    scene = stage.scene
    system = stage.library.render(
        "story/setting.j2",
        place=scene.place,
        players=[replace(player, about=ledger.clipped(player.about, 25)) for player in scene.players],
        care=care_line(scene.care, stage.library),
    )
    moment = stage.library.render(
        "story/moment.j2",
        facts=ledger.relevant(scene, stage.who, " ".join(stage.about), 8),
        out=scene.out,
        struck=[ledger.clipped(passage, 40) for passage in scene.struck[-2:]],
        pressure=ledger.clipped(scene.pressure, 90),
    )
    messages = conversation(
        stage.library, f"story/{job}.j2", setting=system, moment=moment, who=stage.who, **values
    )
    return Request(role, job, messages, max_tokens=260, temperature=0.9, seed=stage.seed())


def checks(stage: Stage) -> Checks:
    return Checks(stage.library, stage.scene, " ".join(stage.about), english=not foreign(stage.scene.care))


async def tell(
    teller: Storyteller,
    stage: Stage,
    job: str,
    most: int,
    also: Callable[[str], Awaitable[None]] | None = None,
    *,
    fated: bool = False,
    **values: Any,
) -> Words | None:
    """At most `most` sentences, with the fact that the model noted. A fate may say what anyone does."""
    guard = replace(checks(stage), declared=values.get("action", ""))
    if fated:
        players = tuple(replace(player, human=False) for player in stage.scene.players)
        guard = replace(guard, scene=replace(stage.scene, players=players))

    async def vet(reply: Reply) -> Words:
        note = _NOTE.search(reply.text.replace("*", ""))
        body = re.split(r"(?i)\**\bremember\W{0,3}\(?\w*\)?\W{0,3}:", reply.text)[0]
        text = guard.passage(body, most, finished=reply.finished or note is not None)
        if also:
            await also(text)
        return Words(text, "model", _noted(stage, guard, note) if reply.finished else ())

    return await ask_checked(teller, stage.library, request(stage, job, **values), vet)


async def tails(
    teller: Storyteller, stage: Stage, action: str, desired: str, twist: str, earlier: str
) -> Words | None:
    async def denied(text: str) -> None:
        checks(stage).failure(text, desired)
        wish = desired or action
        messages = conversation(stage.library, "story/granted.j2", who=stage.who, wish=wish, telling=text)
        try:
            reply = await teller.ask(Request("diviner", "granted", messages, max_tokens=12, temperature=0))
        except Unavailable:
            raise Unfit("It could not be checked.") from None
        said = re.search(r"(?i)(?P<no>\b(?:no|not)\b|n['’]t)|\byes\b|\bcame true\b", reply.text)
        # In another language this is the only check, so an unclear answer is not good enough.
        granted = said["no"] is None if said else foreign(stage.scene.care)
        if granted:
            raise Unfit(f"It grants what was wanted ({wish}). That must not happen.")

    material = stage.slot({"cost": "thing", "danger": "threat"}.get(twist, "fixture"))
    return await tell(
        teller,
        stage,
        "tails",
        3,
        denied,
        action=action,
        desired=desired,
        twist=twist,
        material=material,
        earlier=earlier,
    )


def _noted(stage: Stage, guard: Checks, note: re.Match[str] | None) -> tuple[Fact, ...]:
    """A bad note is dropped; it is no reason to lose a good telling."""
    if note is None:
        return ()
    try:
        text = guard.passage(ledger.clipped(clean(note[2]), 24).rstrip(".") + ".", 1)
    except Unfit:
        return ()
    return (Fact(_KINDS.get((note[1] or "").lower(), "thread"), text, stage.who.name if stage.who else None),)
