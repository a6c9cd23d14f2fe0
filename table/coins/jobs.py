"""Each piece of model work in a night. A job's key says when an early result is still good."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from ...agents.judge.reader import Reading, read_deed
from ...agents.judge.reasons import reason
from ...agents.models.storyteller import ORACLE, Storyteller
from ...agents.story import diviner, rival
from ...agents.story.asking import capable
from ...agents.story.scene import Attempt, Scene
from ...agents.strategy import Strategy
from ...engine.coins import moves as m
from ...engine.coins.game import view
from ...engine.coins.night import Deed, Night
from ...engine.coins.overreach import overreach
from ...engine.devils import Devil, stirred
from ...engine.rules import Words
from ...engine.text import MAX_TEXT
from ...engine.verdict import Proposal
from ..ahead import HeadStart, Job, T
from .scene import scene_of

if TYPE_CHECKING:
    from ..table import Table


class Jobs:
    def __init__(self, table: "Table[Night]") -> None:
        self._table = table
        self._library = table.library
        self._who = table.setup.player

    @property
    def _night(self) -> Night:
        return self._table.record.state

    def scene(self) -> Scene:
        ready = self._table.ahead.ready()
        prepared = [result.text for result in ready if isinstance(result, Words)]
        prepared += [f"I try to {a.action}, so that {a.desired}." for a in ready if isinstance(a, Attempt)]
        return scene_of(self._table.record, prepared)

    def strategy(self, seat: int) -> Strategy:
        setup = self._table.setup
        return Strategy(view(self._night, seat), self._who(seat), setup.difficulty, setup.seed)

    def warming(self) -> Job[None]:
        return self._job("warming", "", lambda teller, scene: diviner.warm(teller, self._library, scene))

    def opening(self) -> Job[Words]:
        return self._job(
            "opening", "Night falls", lambda teller, scene: diviner.opening(teller, self._library, scene)
        )

    def foretelling(self, seat: int) -> Job[Words]:
        return self._job(
            ("foretelling", seat),
            "The Diviner looks into the water",
            lambda teller, scene: diviner.foretell(teller, self._library, scene, self._who(seat)),
        )

    def pressure(self, hour: int) -> Job[Words]:
        return self._job(
            ("pressure", hour, self._night.standing, len(self._table.record.struck)),
            "The hour turns",
            lambda teller, scene: diviner.pressure(teller, self._library, replace(scene, hour=hour)),
        )

    def attempt(self, seat: int, hour: int, pressure: str) -> Job[Attempt]:
        async def run(teller: Storyteller, scene: Scene) -> Attempt:
            night = self._night
            devil = self.strategy(seat).aim(hour)
            others = [other for other in night.order(hour) if other != seat]
            helped = sorted(others, key=lambda other: other not in self._table.record.humans)
            helping = night.name(helped[0]) if devil == "violet" and helped else None
            scene = replace(scene, hour=hour, pressure=pressure)
            attempt = await rival.attempt(teller, self._library, scene, self._who(seat), devil, helping)
            if not self._allowed(seat, attempt):
                attempt = await rival.attempt(ORACLE, self._library, scene, self._who(seat), devil, helping)
            return attempt

        return self._job(("attempt", seat, hour, pressure), f"{self._who(seat).name} is thinking", run)

    def suggestions(self, seat: int) -> Job[list[Attempt]]:
        async def run(teller: Storyteller, scene: Scene) -> list[Attempt]:
            ideas = await rival.suggestions(teller, self._library, scene, self._who(seat))
            return [idea for idea in ideas if self._allowed(seat, idea)]

        return self._job(("suggestions", seat, self._night.hour), "The Diviner thinks of three ways", run)

    def tails(self, deed: Deed, again: int = 0) -> Job[Words]:
        who = self._who(deed.player)

        def run(teller: Storyteller, scene: Scene) -> Awaitable[Words]:
            if deed.hour > scene.hour:
                scene = replace(scene, hour=deed.hour, pressure=deed.scene)
            return diviner.tails(teller, self._library, scene, who, deed.action, deed.desired, again=again)

        def holds(teller: Storyteller, told: Words) -> Awaitable[bool]:
            return diviner.denies(teller, self._library, self.scene(), who, deed.action, deed.desired, told)

        key = ("tails", deed.player, deed.hour, deed.action, again)
        job = self._job((*key, deed.desired), "The Diviner is telling it", run)
        return replace(job, head_start=HeadStart((*key, ""), holds)) if deed.desired else job

    def drafted_tails(self, draft: Deed) -> Job[Words] | None:
        """A small model is never shown the wish, so it can begin while that is still being typed."""
        if not capable(self._table.teller, "diviner"):
            return self.tails(draft._replace(desired=""))
        return self.tails(draft) if draft.desired else None

    def unseen(self, deed: Deed) -> Words:
        """The telling of a struck deed, which must not bring its words back."""
        text: str = self._library.table("coins/lines.toml")[f"unseen_{deed.result}"]
        return Words(text, "player" if deed.result == "heads" else "oracle")

    def heads(self, deed: Deed) -> Words:
        return diviner.heads(self._who(deed.player), deed.action, deed.desired)

    def reading(self, deed: Deed, again: bool = False) -> Job[Reading]:
        """The judge gets the player's own words and the scene: never the telling, nor a rival's aim."""
        names = self._night.names
        return Job(
            ("reading", deed.action, deed.desired, deed.scene, again),
            lambda teller: read_deed(
                teller, self._library, deed.action, deed.desired, scene=deed.scene, names=names
            ),
            "The devils listen",
        )

    async def impression(self, deed: Deed) -> Devil | None:
        """What anyone at the table could make of a deed's words, before the judge has read it."""
        return stirred((await self.reading(deed).run(ORACLE)).virtues)

    def read(self, deed: Deed, reading: Reading) -> m.Read:
        """The command that records a reading. An omen shows the first, and any that changes the devil."""
        devil = stirred(reading.virtues)
        omen = ""
        if devil and devil != deed.stirs and not self._night.ending:
            omen = diviner.omen(
                self._library, devil, self._night.name(deed.player), self._table.setup.seed + deed.id
            )
        return m.Read(deed.id, reading.virtues, reading.by_model, omen)

    def answer(self, question: m.Asked) -> Job[Words]:
        who = self._who(question.player)
        return self._job(
            ("answer", question, self._night.hour),
            "The Diviner considers",
            lambda teller, scene: diviner.answer(teller, self._library, scene, who, question.text),
        )

    def out(self, seat: int) -> Job[Words]:
        return self._job(
            ("out", seat),
            "The Diviner is telling it",
            lambda teller, scene: diviner.out(teller, self._library, scene, self._who(seat)),
        )

    def remark(self, seat: int, occasion: rival.Occasion, other: int) -> Job[Words]:
        who, name = self._who(seat), self._night.name(other)
        return self._job(
            ("remark", len(self._night.deeds)),
            f"{who.name} finds the words",
            lambda teller, scene: rival.remark(teller, self._library, scene, who, occasion, name),
        )

    def last_words(self, seat: int) -> Job[Words]:
        return self._job(
            ("last words", seat),
            f"{self._who(seat).name} finds the words",
            lambda teller, scene: rival.last_words(teller, self._library, scene, self._who(seat)),
        )

    def reason(self, devil: Devil, proposal: Proposal, pick: int | None) -> Job[Words]:
        night, setup = self._night, self._table.setup
        counted = proposal.deeds[pick] if pick else ()
        cited = [night.deeds[deed - 1] for deed in counted if not self._table.record.is_struck(deed)]
        deeds = tuple((deed.action, deed.result == "heads") for deed in cited)
        last_words = night.last_words.get(pick, "") if pick and self._first_to_pick(pick) == devil else ""
        as_proposed = pick == proposal.pick

        def name(player: int | None) -> str | None:
            return None if player is None else night.name(player)

        def run(teller: Storyteller) -> Awaitable[Words]:
            return reason(
                teller,
                self._library,
                devil,
                name(pick),
                deeds,
                leader=name(proposal.leader) if as_proposed else None,
                runner_up=name(proposal.runner_up) if as_proposed else None,
                close=as_proposed and proposal.close,
                tied=as_proposed and proposal.tied,
                last_words="" if last_words in self._table.record.struck else last_words,
                care=setup.care,
                seed=setup.seed,
            )

        return Job(
            ("reason", devil, pick, proposal.leader, deeds, last_words), run, f"{devil.title()} draws breath"
        )

    def epilogue(self, seat: int) -> Job[Words]:
        who, lives = self._who(seat), seat in self._night.lives
        devils: tuple[Devil, ...] = tuple(devil for devil, pick in self._night.picks.items() if pick == seat)

        def run(teller: Storyteller, scene: Scene) -> Awaitable[Words]:
            dead = any(
                (fact.kind, fact.text, fact.who) == ("wound", "dead", who.name) for fact in scene.facts
            )
            return diviner.epilogue(teller, self._library, scene, who, lives, devils, dead)

        return self._job(("epilogue", seat, devils), "The sun comes up", run)

    def _first_to_pick(self, player: int) -> Devil | None:
        """Only one devil answers a player's last words."""
        night = self._night
        picks = night.picks or {devil: proposal.pick for devil, proposal in night.leanings().items()}
        return next((devil for devil in picks if picks[devil] == player), None)

    def _allowed(self, seat: int, attempt: Attempt) -> bool:
        others = [name for other, name in enumerate(self._night.names, 1) if other != seat]
        fits = all(0 < len(part.strip()) <= MAX_TEXT for part in (attempt.action, attempt.desired))
        return fits and overreach(attempt.desired, others) is None

    def _job(self, key: Hashable, label: str, run: Callable[[Storyteller, Scene], Awaitable[T]]) -> Job[T]:
        """The scene is gathered when the work starts, so that it is as fresh as can be."""
        return Job(key, lambda teller: run(teller, self.scene()), label)
