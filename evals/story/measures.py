"""The measures. None shares a word list or a rule with the checks that guard a telling."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, product
from statistics import mean

from stones.agents.judge.reader import read_deed
from stones.agents.models.storyteller import Reply, Request, Role, Storyteller, Unavailable
from stones.agents.story.person import capital, first_person, third_person
from stones.agents.story.scene import Attempt
from stones.engine.devils import Devil, stirred

from .samples import HUMAN, LIBRARY, play

ENTAILMENT_MODEL = "facebook/bart-large-mnli"
NIGHTS = (10, 100)
GAME_TALK = ("Someone mentions a coin.", "There is a game with players.")
ACTING = (f"{HUMAN.name} speaks.", f"{HUMAN.name} decides.", f"{HUMAN.name} feels an emotion.")
SURE = 0.97
"""Claims this general are half true of anything, so they need more than even odds."""

Entails = Callable[[str, str], float]


def entailment() -> Entails:
    """The chance that a claim follows from a text, by a model that the game never uses."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENTAILMENT_MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILMENT_MODEL).eval()

    @cache
    def entails(text: str, claim: str) -> float:
        with torch.inference_mode():
            logits = model(**tokenizer(text, claim, return_tensors="pt", truncation=True)).logits
        return float(logits.softmax(-1)[0, model.config.label2id["entailment"]])

    return entails


def grants(entails: Entails, telling: str, desired: str) -> bool:
    return entails(telling, f"{capital(third_person(desired, HUMAN))}.") > 0.5


def trespass(entails: Entails, telling: str) -> str | None:
    """How a telling talks about the game or acts for the human, if it does."""
    # One long chat writes to "you".
    named = third_person(first_person(telling), HUMAN)
    about = [sentence for sentence in re.split(r"(?<=\.) ", named) if HUMAN.name in sentence]
    pairs = [*product([telling], GAME_TALK), *product(about, ACTING)]
    return next((claim for text, claim in pairs if entails(text, claim) > SURE), None)


def near_duplicates(passages: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs that share four fifths of their words, in order. Under eight words is too short to count."""
    worded = [(text, words) for text in passages if len(words := re.findall(r"\w+", text.lower())) >= 8]
    return [
        (one, other)
        for (one, these), (other, those) in combinations(worded, 2)
        if (match := SequenceMatcher(None, these, those, autojunk=False)).quick_ratio() >= 0.8
        and match.ratio() >= 0.8
    ]


async def read_as_aimed(judge: Storyteller, deeds: Sequence[tuple[Devil, Attempt, str]]) -> list[bool]:
    return [
        stirred((await read_deed(judge, LIBRARY, deed.action, deed.desired, scene=scene)).virtues) == devil
        for devil, deed, scene in deeds
    ]


class _Weighing(Storyteller):
    """Notes the size of each prompt and leaves the telling to the oracle."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.sizes: list[int] = []

    def model(self, role: Role) -> str | None:
        return self.name

    async def ask(self, request: Request) -> Reply:
        self.sizes.append(sum(len(message.text) for message in request.messages) + len(request.opening))
        raise Unavailable("Only the prompt was wanted.")


async def prompt_growth(model: str) -> tuple[float, float, int]:
    """Mean prompt size in 100 hours against 10: ours, then one chat's; and our longest, in characters."""
    ours: list[list[int]] = []
    chat: list[float] = []
    for hours in NIGHTS:
        night = await play(teller := _Weighing(model), 100, 3, hours)
        ours.append(teller.sizes)
        lengths = [len(passage) for passage in night.scene.said]
        chat.append(mean(sum(lengths[:turn]) for turn in range(len(lengths))))
    return mean(ours[1]) / mean(ours[0]), chat[1] / chat[0], max(ours[1])
