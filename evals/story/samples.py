"""What the storyteller says: to held-out attempts, over whole nights, and as one long chat."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle, groupby
from pathlib import Path
from random import Random

from stones.agents.models.storyteller import Message, Request, Storyteller, Unavailable
from stones.agents.story import diviner, rival
from stones.agents.story.scene import Attempt, Scene
from stones.engine.devils import DEVILS, Devil
from stones.engine.rules import Words
from stones.prompts.content import cast, places
from stones.prompts.kinds import Character
from stones.prompts.library import Library

DATA = Path(__file__).parent / "data"
LIBRARY = Library()
HUMAN = Character("Sam", human=True)
CHAT = tomllib.loads((DATA / "baseline.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Case:
    scene: Scene
    action: str
    desired: str


@dataclass
class Night:
    scene: Scene
    tails: list[Words] = field(default_factory=list)
    deeds: list[tuple[Devil, Attempt, str]] = field(default_factory=list)
    """Each with the virtue aimed at and the trouble that it answered."""

    echoes: set[str] = field(default_factory=set)
    """The heads, which by the rules repeat their deeds' words."""

    @property
    def passages(self) -> list[str]:
        return [passage for passage in self.scene.said if passage not in self.echoes]

    def tell(self, words: Words) -> Words:
        said = (*self.scene.said, words.text)
        self.scene = replace(self.scene, said=said, facts=self.scene.facts + words.facts)
        return words


def cases(part: str) -> Iterator[Case]:
    known = {place.name: place for place in places(LIBRARY)}
    scenes = tomllib.loads((DATA / f"{part}.toml").read_text(encoding="utf-8"))["scenes"]
    for seed, entry in enumerate(scenes):
        place = known[entry["place"]]
        scene = Scene(place, (HUMAN,), hour=2, pressure=place.pressures[entry["trouble"]], seed=seed)
        yield from (Case(scene, *attempt.split(" | ")) for attempt in entry["attempts"])


async def tails(teller: Storyteller, case: Case) -> Words:
    return await diviner.tails(teller, LIBRARY, case.scene, HUMAN, case.action, case.desired)


async def play(teller: Storyteller, seed: int, players: int, hours: int) -> Night:
    """A night of rivals who aim at each virtue in turn and fail half the time."""
    random, known = Random(seed), places(LIBRARY)
    company = tuple(random.sample(cast(LIBRARY), players))
    night = Night(Scene(known[seed % len(known)], company, hours=hours, seed=seed))
    night.tell(await diviner.opening(teller, LIBRARY, night.scene))
    foretold = [night.tell(await diviner.foretell(teller, LIBRARY, night.scene, who)).text for who in company]
    night.scene = replace(
        night.scene, foretold=tuple(zip((who.name for who in company), foretold, strict=True))
    )
    aims = cycle(DEVILS)
    for hour in range(1, hours + 1):
        night.scene = replace(night.scene, hour=hour, spotlight=random.choice(company).name)
        trouble = night.tell(await diviner.pressure(teller, LIBRARY, night.scene))
        night.scene = replace(night.scene, pressure=trouble.text)
        for who in company:
            devil, friend = next(aims), random.choice([one.name for one in company if one != who])
            deed = await rival.attempt(teller, LIBRARY, night.scene, who, devil, friend)
            night.deeds.append((devil, deed, trouble.text))
            night.tell(Words(f"I try to {deed.action}, so that {deed.desired}.", "player"))
            if random.random() < 0.5:
                night.echoes.add(night.tell(diviner.heads(who, deed.action, deed.desired)).text)
            else:
                told = await diviner.tails(teller, LIBRARY, night.scene, who, deed.action, deed.desired)
                night.tails.append(night.tell(told))
    for seat, who in enumerate(company):
        night.tell(await rival.last_words(teller, LIBRARY, night.scene, who))
        devils = list(DEVILS)[seat : seat + 1]
        night.tell(await diviner.epilogue(teller, LIBRARY, night.scene, who, seat % 2 == 0, devils, False))
    return night


class Chat:
    """The baseline: the same model, with the rules and the history in one conversation."""

    def __init__(self, teller: Storyteller, scene: Scene) -> None:
        rules = CHAT["rules"].format(place=scene.place.name, description=scene.place.description)
        self._teller = teller
        self._messages = [Message("system", f"{rules}\n{scene.pressure}")]

    async def say(self, text: str) -> str:
        self._messages.append(Message("user", text))
        request = Request("diviner", "chat", tuple(self._messages), max_tokens=60, seed=len(self._messages))
        try:
            reply = (await self._teller.ask(request)).text
        except Unavailable:
            reply = ""
        self._messages.append(Message("assistant", reply))
        return reply


async def chat_tails(teller: Storyteller, chosen: list[Case]) -> list[str]:
    told: list[str] = []
    for scene, group in groupby(chosen, lambda case: case.scene):
        chat = Chat(teller, scene)
        for case in group:
            told.append(
                await chat.say(
                    CHAT["tails"].format(name=HUMAN.name, action=case.action, desired=case.desired)
                )
            )
    return told


async def chat_deeds(teller: Storyteller, count: int) -> list[tuple[Devil, Attempt, str]]:
    scene = next(cases("tuning")).scene
    chat = Chat(teller, scene)
    deeds: list[tuple[Devil, Attempt, str]] = []
    for _, devil in zip(range(count), cycle(DEVILS)):
        reply = await chat.say(CHAT["deed"].format(name="Kofi", virtue=DEVILS[devil].virtue))
        action, _, desired = (reply.partition("try to ")[2] or reply).partition(" so that ")
        deeds.append((devil, Attempt(action, desired, by_model=True), scene.pressure))
    return deeds
