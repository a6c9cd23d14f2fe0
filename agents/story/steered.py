"""The Diviner on a small model, which follows no instructions but finishes a sentence well.

Code begins each sentence and the model ends it. The model writes to "you", so that it never handles a name
or guesses a pronoun, and the sentence is turned into the third person afterwards.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...engine.rules import Words
from ..models.storyteller import Reply, Request, Role, Storyteller, Unavailable
from . import ledger
from .asking import Unfit, ask_checked, conversation
from .care import care_line
from .checks import Checks, sentences, shortened
from .person import capital, first_person, fragment, second_person, third_person
from .stage import Stage, joined, mentions

SENTENCE = 'root ::= " " [a-zA-Z] [a-zA-Z ,\'-]+ "."'
_LONGEST = 24
"""Words in a sentence."""
_SHORTEST = 15
"""Characters in a sentence."""
_SIMILE = re.compile(r"(\S+?),? like an? [^,]+\.$")
_NEEDS_ITS_LIKE = re.compile(
    r"(?:look|sound|smell|taste|feel)s?|is|are|shaped|just|more|\w+'(?:s|re)|\w+thing"
)
_LATELY = 20
"""Passages."""
_GRANTED = 0.7
"""The small model leans toward yes, so even odds mean nothing."""


def request(stage: Stage, job: str, role: Role = "diviner", **values: Any) -> Request:
    care = care_line(stage.scene.care, stage.library, translate=False)
    place = ledger.clipped(stage.scene.place.name, 10)
    messages = conversation(stage.library, f"story/small/{job}.j2", care=care, place=place, **values)
    return Request(
        role, job, messages, 22, temperature=0.7, stop=("\n",), seed=stage.seed(), grammar=SENTENCE
    )


def situation(stage: Stage) -> str:
    """The hour's trouble without what follows it. It is the same all hour, so it is read once."""
    names = [player.name for player in stage.scene.players]
    first, *rest = sentences(stage.scene.pressure)[:2] or sentences(stage.scene.place.description)[:1] or [""]
    return ledger.clipped(
        " ".join([first, *(one for one in rest if not any(name in one for name in names))]), 40
    )


async def finish(
    teller: Storyteller,
    stage: Stage,
    asked: Request,
    lead: str,
    start: str,
    also: Callable[[str], None] | None = None,
) -> tuple[str, str] | None:
    """The sentence that `start` begins, as written and as shown. The model reads `lead` before it."""
    checks = Checks(stage.library, stage.scene, " ".join(stage.about))
    opening = f"{lead} {start}".strip()

    def shown(sentence: str) -> str:
        return capital(third_person(first_person(sentence), stage.who) if stage.who else sentence)

    def passes(sentence: str) -> None:
        if len(sentence.split()) > _LONGEST:
            raise Unfit("It is too long.")
        text = shown(sentence)
        checks.prose(text)
        checks.hands_off(
            text, [player.name for player in stage.scene.players] + [stage.slots.get("name", "")]
        )
        checks.plain(sentence, start)
        checks.fresh(text)
        if also:
            also(text)

    def vet(reply: Reply) -> tuple[str, str]:
        written = sentences(f"{start} {' '.join(reply.text.removeprefix(opening).split())}") or [""]
        keep = max(len(start) + 3, _SHORTEST)
        sentence = shortened(written[0], passes, keep=keep, whole=written[0].endswith("."))
        # The model would liken everything to something, so it may only when nobody has for a while.
        if any(" like a" in passage for passage in (*stage.scene.said[-_LATELY:], lead)):
            sentence = _without_simile(sentence, keep)
        return sentence, shown(sentence)

    return await ask_checked(teller, stage.library, replace(asked, opening=opening), vet)


def _without_simile(sentence: str, keep: int) -> str:
    found = _SIMILE.search(sentence)
    if found is None or found.end(1) < keep or _NEEDS_ITS_LIKE.fullmatch(found[1]):
        return sentence
    return f"{sentence[: found.end(1)]}."


def tails_request(stage: Stage) -> Request:
    return request(stage, "tails", situation=situation(stage))


def granted_request(stage: Stage, telling: str, desired: str) -> Request:
    wish = ledger.clipped(third_person(desired, stage.who) if stage.who else desired, 24)
    messages = conversation(stage.library, "story/small/granted.j2", telling=telling, wish=wish)
    return Request("diviner", "granted", messages, 1, temperature=0, probabilities=True)


def second_guesses(teller: Storyteller) -> bool:
    """Only the built-in model's odds have been calibrated."""
    return teller.model("diviner") == "small"


async def denies(teller: Storyteller, stage: Stage, telling: str, action: str, desired: str) -> bool:
    """Whether a failure keeps clear of the wish: by its words, and then in the model's own opinion."""
    try:
        Checks(stage.library, stage.scene).blind_failure(telling, action, desired)
        if not (desired and second_guesses(teller)):
            return True
        odds = (await teller.ask(granted_request(stage, telling, desired))).probabilities or {}
    except (Unfit, Unavailable):
        return False
    yes, no = (sum(p for token, p in odds.items() if token.strip().lower() == word) for word in ("yes", "no"))
    return yes <= _GRANTED * (yes + no)


async def tails(teller: Storyteller, stage: Stage, action: str, desired: str, twist: str) -> Words | None:
    """The model never sees the wish while it writes, and takes up the sentence after "but"."""
    checks = Checks(stage.library, stage.scene)
    asked, table = tails_request(stage), stage.table("tails")
    lead = stage.library.render(
        "story/small/lead.j2", action=second_person(ledger.clipped(fragment(action), 24))
    )

    def fails(text: str) -> None:
        checks.blind_failure(text, action, desired)

    failure = await finish(teller, stage, asked, lead, table["but"], fails)
    if failure is None:
        return None
    thwarted = failure[1]
    starts: list[str] = table["starts"][twist]
    # Whoever spoiled the attempt does not open the next sentence as well.
    for actor in ("threat", "hazard", "stranger", "fixture", "thing"):
        if mentions(thwarted, stage.slot(actor)):
            starts = [line for line in starts if not line.lower().startswith(f"{{{actor}}}")]
    stage.last = thwarted
    start = stage.pick(starts)
    change = start.text and await finish(teller, stage, asked, f"{lead} {failure[0]}", start.text, fails)
    if not change:
        # Half of this is the oracle's, so the model is not given the credit.
        told = stage.pick(table["twists"][twist])
        return replace(told, text=f"{thwarted} {told.text}".strip())
    return joined(Words(thwarted, "model"), Words(change[1], "model", start.facts))


async def pressure(teller: Storyteller, stage: Stage, trouble: str) -> Words | None:
    """One more sentence of the hour's trouble."""
    start = stage.pick(stage.table("night")["starts"]["pressure"]).text
    told = start and await finish(teller, stage, request(stage, "pressure"), trouble, start)
    return Words(told[1], "model") if told else None


async def answer(teller: Storyteller, stage: Stage, question: str, kind: str) -> Words | None:
    start = stage.pick(stage.table("night")["starts"].get(kind, [])).text
    fact = ledger.relevant(stage.scene, None, question, 1)
    asked = request(
        stage, "answer", situation=situation(stage), facts=fact, question=ledger.clipped(question, 24)
    )
    told = await finish(teller, stage, asked, "", start)
    return Words(told[1], "model") if told else None
