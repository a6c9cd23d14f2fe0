"""The Diviner with no model: lines from `prompts/story/`, filled from the place."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Literal

from ...engine.devils import DEVILS, Devil
from ...engine.rules import Fact, Words
from ...engine.text import fold, gist
from ...prompts.content import MATERIALS
from ...prompts.kinds import Character
from ...prompts.library import Library
from . import ledger
from .care import any_of
from .checks import sentences
from .person import capital, fragment, stopped
from .scene import Scene
from .stage import Stage, joined, mentions

Twist = Literal["cost", "danger", "turn"]
TWISTS: tuple[Twist, ...] = ("cost", "danger", "turn")

_OBJECT = re.compile(
    r"(?i)\w+ (?:open |up |down )?the ((?:[a-z-]+ ){0,2}?[a-z-]+)(?=$|,| (?:with|to|from|into|onto|in|on|"
    r"off|out|up|down|under|over|across|against|at|by|for|and|open|shut|closed|free|"
    r"loose|back|aside|away|apart|before|until|while)\b)"
)
_YES_OR_NO = "is|are|was|were|am|do|does|did|can|could|will|would|has|have|had|should|may|might|any"


def opening(library: Library, scene: Scene) -> Words:
    stage = Stage(library, scene, "opening", place=scene.place.name)
    night = stage.table("night")
    seen = " ".join(filter(stage.welcome, sentences(stopped(scene.place.description))))
    view = Words(seen, "oracle") if seen else stage.pick(night["bare"])
    return joined(view, stage.pick(night["arrivals"]))


def foretell(library: Library, scene: Scene, who: Character) -> tuple[Stage, Words]:
    """Dealt by seat, so that no two are alike even when all are told at once."""
    stage = Stage(library, scene, "foretell", who=who)
    night = stage.table("night")
    names = [player.name for player in scene.players]
    seat = names.index(who.name) if who.name in names else stage.seed()

    def dealt(*piles: Sequence[str]) -> list[str]:
        deck: list[str] = []
        for pile in piles:
            deck += [line for line in Random(scene.seed).sample(pile, len(pile)) if stage.welcome(line)]
        cut = seat % max(len(deck), 1)
        return deck[cut:] + deck[:cut]

    deaths = filter(None, map(stage.fill, dealt(scene.place.deaths, night["deaths"])))
    stage.slots |= {"death": next(deaths, "die"), "sign": next(iter(dealt(night["signs"])), "")}
    return stage, _or_plain(stage, stage.pick(*([line] for line in dealt(night["foretellings"]))), "foretell")


def trouble(stage: Stage) -> Words:
    """What goes wrong this hour. A place lists its troubles from least to worst, and they come roughly so."""
    scene = stage.scene
    own = scene.place.pressures
    due = (scene.hour - 0.5) / max(scene.hours, 1) * len(own)
    order = sorted(range(len(own)), key=lambda index: abs(index - due) + stage.random.uniform(0, 3))
    told = stage.pick(*([own[index]] for index in order), stage.table("night")["troubles"])
    return _or_plain(stage, told, "trouble")


def aftermath(stage: Stage) -> Words:
    """What follows the trouble: something comes back, and the hour turns to somebody."""
    scene, night = stage.scene, stage.table("night")
    parts: list[Words] = []
    for fact in ledger.loose_ends(scene)[:3]:
        if fact.kind == "fact":
            recall = stage.aside(name=fact.who or "", fact=_midsentence(fact.text, scene).rstrip("."))
            # "It backs away" meant something only at the time.
            clear = fact.text.startswith(("The ", fact.who or "The "))
            back = recall.pick(night["recalls"]) if clear and scene.hour % 2 else Words("", "oracle")
        else:
            back = Words(stopped(fact.text), "oracle")
        if back.text and stage.welcome(back.text):
            parts.append(back)
            break
    if doomed := doom(stage):
        warned = stage.aside(who=doomed, sign=sign(stage, doomed.name))
        parts.append(warned.pick(night["dooms"] if "sign" in warned.slots else night["dooms_plain"]))
    elif stage.who:
        personal: list[str] = night["fears"] if stage.who.fear and not stage.who.human else []
        stage.slots["fear"] = _midsentence(stage.who.fear, scene).rstrip(".")
        parts.append(stage.pick([*night["spotlights"], *night["ties"], *personal]))
    if scene.hour == scene.hours:
        parts = [*parts[-1:], stage.pick(night["last_hour"])]
    return joined(*parts)


def doom(stage: Stage) -> Character | None:
    """Whose foretold death draws near this hour. Each has a turn, in the second half of the night."""
    scene = stage.scene
    marked = [player for player in scene.players if ledger.foretelling(scene, player.name)]
    Random(scene.seed).shuffle(marked)
    late = scene.hours - scene.hours // 2
    left = scene.hours - scene.hour
    step = max(late // max(len(marked), 1), 1)
    if not 0 <= left < late or left % step or left // step >= len(marked):
        return None
    doomed = marked[left // step]
    return None if doomed.name in scene.out else doomed


def sign(stage: Stage, name: str) -> str:
    foretold = ledger.foretelling(stage.scene, name)
    return next((sign for sign in stage.table("night")["signs"] if sign in foretold), "")


def hour_stage(library: Library, scene: Scene) -> Stage:
    present = [player for player in scene.players if player.name not in scene.out]
    turn = present[scene.hour % len(present)] if present else None
    who = next((player for player in present if player.name == scene.spotlight), turn)
    return Stage(library, scene, "pressure", len(scene.struck), who=who)


def tails_stage(
    library: Library, scene: Scene, who: Character, action: str, desired: str, key: object
) -> Stage:
    found = _OBJECT.match(fragment(action))
    about = (f"{action} {desired}", scene.pressure)
    stage = Stage(
        library, scene, action, key, who=who, about=about, object=f"the {found[1]}" if found else ""
    )
    stage.shunned = desired
    return stage


def tails(
    library: Library, scene: Scene, who: Character, action: str, desired: str, twist: Twist, again: int
) -> Words:
    told = Words("", "oracle")
    # A retelling counts the earlier ones as heard, even if the table has already dropped them.
    for telling in range(max(again - 20, 0), again + 1):
        stage = tails_stage(library, scene, who, action, desired, (twist, telling))
        told = joined(failure(stage, action), stage.pick(stage.table("tails")["twists"][twist]))
        scene = replace(scene, said=(*scene.said, told.text))
    return told


def failure(stage: Stage, action: str) -> Words:
    table = stage.table("tails")
    deed = re.sub(r"^\w+ly ", "", fragment(action))
    # The longest match wins, so that "take the blow" is not read as taking something.
    longest = 0
    fitting: list[str] = []
    for kind in table["kinds"].values():
        if (found := any_of(kind.get("verbs", "")).match(deed)) and found.end() > longest:
            longest, fitting = found.end(), kind.get("fails", [])
    return _or_plain(stage, stage.pick(fitting, table["fails"]), "failure")


def answer_stage(library: Library, scene: Scene, who: Character, question: str) -> tuple[Stage, str]:
    """With the kind of answer. Chance says yes or no, as a model would say yes to everything."""
    stage = Stage(library, scene, "answer", sorted(gist(question)), who=who, about=(scene.pressure,))
    asked = fold(question).replace("’", "'").strip(" \"'")
    if re.match(rf"(?:{_YES_OR_NO})(?:n'?t)?\b", asked):
        if re.match(r"(?:is|are) there|any|(?:can|do) (?:i|we) (?:see|find|spot)", asked):
            here = (phrase for kind in MATERIALS for phrase in getattr(scene.place, kind))
            sought = re.split(r" (?:in|on|near|behind|under|by|to|from|for|inside|out|of|with) ", asked)[0]
            if it := next((phrase for phrase in here if mentions(sought, phrase)), None):
                stage.slots["it"] = it
                return stage, "present"
            return stage, "there" if stage.random.random() < 0.7 else "no"
        return stage, "yes" if stage.random.random() < 0.6 else "no"
    if re.search(r"\bhow (?:many|much|far|deep|high|big|old|wide|tall|long|bad)\b", asked):
        return stage, "much"
    found = re.search(r"\b(where|who|why|when|how)\b", asked)
    return stage, found[1] if found else "what"


def answer(stage: Stage, kind: str) -> Words:
    return _or_plain(stage, stage.pick(stage.table("night")["answers"][kind]), "answer")


def fate_stage(library: Library, scene: Scene, who: Character, key: str) -> Stage:
    stage = Stage(library, scene, key, who=who, about=(ledger.foretelling(scene, who.name), scene.pressure))
    want = re.fullmatch(r"(?i)to (.+?)\.?", who.want)
    known = {"death": ledger.death(scene, who.name), "sign": sign(stage, who.name), "want": want and want[1]}
    stage.slots |= {name: value for name, value in known.items() if value}
    return stage


def dies(stage: Stage) -> bool:
    """Whether going out is death. Nobody dies early on a gentle night, or when playing themselves."""
    spared = stage.who is None or stage.who.as_self
    return (
        not spared and stage.random.random() < {"gentle": 0, "eerie": 0.3, "grim": 0.6}[stage.scene.care.tone]
    )


def out(stage: Stage, dead: bool) -> Words:
    return _or_plain(
        stage, stage.pick(stage.table("night")["dead" if dead else "gone"]), "dead" if dead else "gone"
    )


def fate(stage: Stage, saved: bool, devils: Sequence[Devil], dead: bool) -> Words:
    """The part of an epilogue that states the verdict, which is never left to the small model."""
    table = stage.table("night")["epilogue"]
    lines: list[str] = table[
        ("returned" if dead else "spared") if saved else "stays_dead" if dead else "taken"
    ]
    echoes = [line for line in lines if "{death}" in line]
    parts = [_or_plain(stage, stage.pick(echoes, lines), "saved" if saved else "dead")]
    if devils:
        devil = stage.random.choice(list(devils))
        stage.slots |= {"devil": devil, "water": DEVILS[devil].water}
        parts.append(stage.pick(table["devils"][devil] if saved else table["too_few"]))
    return joined(*parts)


def afterwards(stage: Stage, saved: bool) -> Words:
    table = stage.table("night")["epilogue"]
    return stage.pick(table["wants" if saved else "unmet"], table["lives" if saved else "traces"])


def omen(library: Library, devil: Devil, name: str, seed: int) -> str:
    """A sign of which devil stirred, and toward whom. Nearby seeds give different signs."""
    table = library.table("story/omens.toml")
    signs, leanings = table["signs"][devil], table["leanings"]
    leaning: str = leanings[(seed * 3 + seed // (len(signs) * 4)) % len(leanings)]
    return f"{signs[seed % len(signs)]} {leaning.replace('{Devil}', capital(devil)).replace('{name}', name)}"


def remembered(question: str, told: str) -> Fact:
    return Fact("fact", f"{capital(question.rstrip('?.! '))}? {told}")


def _midsentence(text: str, scene: Scene) -> str:
    named = any(text.startswith(player.name) for player in scene.players)
    return text if named else text[:1].lower() + text[1:]


def _or_plain(stage: Stage, told: Words, key: str) -> Words:
    """The barest words, for when the table's wishes rule out every line."""
    if told.text:
        return told
    return Words(stage.fill(stage.table("night")["plain"][key]) or "…", "oracle")
