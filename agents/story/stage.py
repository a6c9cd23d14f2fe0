"""Fills the oracle's lines from the place, and picks ones that the night has not heard."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from random import Random
from typing import Any, get_args

from ...engine.rules import Fact, FactKind, Words
from ...engine.text import gist, likeness
from ...prompts.content import MATERIALS
from ...prompts.kinds import Character
from ...prompts.library import Library
from .care import offends
from .person import PRONOUNS, capital
from .scene import Scene

_SLOT = re.compile(r"\{(\w+)\}")
_LOSS = re.compile(r"(.+?) is (?:lost|broken)")
_SLOTS = {
    *(kind.removesuffix("s") + copy for kind in MATERIALS for copy in ("", "2")),
    *PRONOUNS["they"],
    *("name", "other", "friend", "keepsake", "fear", "want", "place", "object", "it", "fact"),
    *("death", "sign", "devil", "water"),
}
_ACTORS = {"threat", "hazard", "stranger"}
_KINDS: dict[str, FactKind] = {kind: kind for kind in get_args(FactKind)}
_REMEMBERED = 400
"""Passages. Further back than any night of ordinary length goes, and it bounds the work in a longer one."""


class Stage:
    """One telling's materials. A slot such as `{thing}` keeps its value for the whole telling."""

    def __init__(
        self,
        library: Library,
        scene: Scene,
        *key: object,
        who: Character | None = None,
        about: Sequence[str] = (),
        **slots: str,
    ) -> None:
        """`key` tells this telling from others in the scene. What `about` mentions is used first."""
        self.library, self.scene, self.who, self.about = library, scene, who, about
        self.random = Random(repr((scene.seed, scene.hour, who.name if who else "", key)))
        self.slots = {name: value for name, value in slots.items() if value}
        if who:
            self.slots |= PRONOUNS[who.pronouns] | {"name": who.name}
            if who.keepsake and not self._gone(f"{who.name}'s {who.keepsake}"):
                self.slots["keepsake"] = who.keepsake
        self.last = ""
        """The sentence before, whose nouns need not be given in full again."""
        self.shunned = ""
        """Something that no line may resemble: the wish, in a failure."""

    def aside(self, who: Character | None = None, **slots: str) -> "Stage":
        """A stage for one sentence about somebody else."""
        return Stage(self.library, self.scene, self.seed(), who=who, about=self.about, **slots)

    def table(self, name: str) -> dict[str, Any]:
        return self.library.table(f"story/{name}.toml")

    def seed(self) -> int:
        return self.random.randrange(2**30)

    def welcome(self, text: str) -> bool:
        """Whether the table's wishes and its X-cards allow this."""
        return (
            not offends(text, self.scene.care, self.library)
            and not any(likeness(text, struck) >= 0.5 for struck in self.scene.struck)
            and not any(mentions(text, phrase) for phrase in self._struck_out)
        )

    @cached_property
    def _struck_out(self) -> list[str]:
        """The dangers that an X-card has struck along with its passage."""
        dangers = (*self.scene.place.threats, *self.scene.place.hazards)
        return [one for one in dangers if any(mentions(passage, one) for passage in self.scene.struck[-3:])]

    def pick(self, *choices: Iterable[str], fresh: bool = False) -> Words:
        """The least worn line, filled in; from the first list that has a fresh one. Empty if none is allowed.

        A line may end in `=> kind: text`, which is the fact that it leaves in the ledger.
        With `fresh`, a line that has been used is never picked.
        """
        ranked: list[tuple[int, int, int, float, str]] = []
        for rank, lines in enumerate(choices):
            ranked += [
                (self.wear(line), rank, self._strays(line), self.random.random(), line) for line in lines
            ]
        best: tuple[float, Words, dict[str, str]] | None = None
        before = self.slots
        for wear, *_, line in sorted(ranked):
            if wear and fresh:
                break
            self.slots = dict(before)
            words = self._told(line)
            if words is None or not self.welcome(words.text):
                continue
            if self.shunned and likeness(_own_text(line), self.shunned) > 0.5:
                continue
            if not wear:
                self.last = words.text
                return words
            # Every line has been used, so find the one whose new filling is furthest from its old one.
            new = gist(words.text)
            echo = max(self._echoes(new), default=0) / max(len(new), 1) + wear / 10
            if best is None or echo < best[0]:
                best = echo, words, self.slots
        self.slots = best[2] if best else before
        return best[1] if best else Words("", "oracle")

    def wear(self, line: str) -> int:
        """How many passages have used this line."""
        own = _own_words(line)
        return sum(shared >= 0.85 * len(own) for shared in self._echoes(own))

    def _echoes(self, words: frozenset[str]) -> Iterable[int]:
        """How many of these words each passage has, for those that have any."""
        return Counter(chain.from_iterable(self._heard_in.get(word, ()) for word in words)).values()

    @cached_property
    def _heard_in(self) -> dict[str, list[int]]:
        passages: dict[str, list[int]] = {}
        for number, passage in enumerate(self.scene.said[-_REMEMBERED:]):
            for word in gist(passage):
                passages.setdefault(word, []).append(number)
        return passages

    def fill(self, line: str) -> str | None:
        """None if the line needs something that this scene lacks."""
        names = [name.lower() for name in _SLOT.findall(line)]
        for name in set(names) - _SLOTS:
            self.library.complain(
                f"There is no slot called {{{name}}}, so this line is left out: {line[:60]}"
            )
        if not all(self.slot(name) for name in names):
            return None

        def value(found: re.Match[str]) -> str:
            text = self.slots[found[1].lower()]
            return capital(text) if found[1][0].isupper() else text

        return _SLOT.sub(value, line)

    def slot(self, name: str) -> str:
        if name not in self.slots:
            options = [
                option for option in self._options(name.rstrip("2")) if option not in self.slots.values()
            ]
            self.random.shuffle(options)
            if not options:
                return ""
            self.slots[name] = min(options, key=self._distance)
        return self.slots[name]

    def materials(self, kind: str) -> list[str]:
        """The place's own, or its world's where it has too few that the table allows."""
        place = self.scene.place
        own = [phrase for phrase in getattr(place, kind) if self._usable(phrase)]
        if len(own) >= (2 if kind in {"things", "spots"} else 1):
            return own
        spare = self.table("sites")["worlds"][place.world or "present"][kind]
        return list(dict.fromkeys(own + [phrase for phrase in spare if self._usable(phrase)]))

    def _usable(self, phrase: str) -> bool:
        struck = any(mentions(passage, phrase) for passage in self.scene.struck)
        return not struck and not self._gone(phrase) and not offends(phrase, self.scene.care, self.library)

    def _gone(self, phrase: str) -> bool:
        return phrase.lower() in self._lost

    @cached_property
    def _lost(self) -> set[str]:
        found = (_LOSS.match(fact.text) for fact in self.scene.facts[-_REMEMBERED:])
        return {loss[1].lower() for loss in found if loss}

    def _options(self, name: str) -> list[str]:
        if name == "other":
            absent = {*self.scene.out, self.who.name if self.who else ""}
            return [player.name for player in self.scene.players if player.name not in absent]
        return self.materials(f"{name}s") if f"{name}s" in MATERIALS else []

    def _distance(self, option: str) -> int:
        return next((rank for rank, text in enumerate(self.about) if mentions(text, option)), len(self.about))

    @cached_property
    def _in_play(self) -> set[str]:
        """The kinds of slot that the moment has already put on stage."""
        place = self.scene.place
        named = (
            kind
            for kind in MATERIALS
            for one in getattr(place, kind)
            if self._distance(one) < len(self.about)
        )
        return {kind.removesuffix("s") for kind in named}

    def _strays(self, line: str) -> int:
        """0 for a line that takes up what the moment is about, up to 3 for one that drags someone else in."""
        if not self.about:
            return 0
        kinds = {name.lower() for name in _SLOT.findall(_shown(line))}
        if (kinds & _ACTORS) - self._in_play:
            return 3
        if kinds & self._in_play & _ACTORS:
            return 0
        return self.random.choice((0, 1, 1)) if kinds & (self._in_play | {"object"}) else 2

    def _familiar(self, text: str) -> str:
        """The little weeding robot is just "the robot" the second time."""
        for name, phrase in self.slots.items():
            long = re.fullmatch(r"the (?:[\w'-]+ )+([\w-]+)", phrase)
            if long and f"{name.rstrip('2')}s" in MATERIALS and not re.search(r" (?:of|in) ", phrase):
                # From the second letter, so that a capital is kept.
                head, found, rest = ("", "", text) if phrase[1:] in self.last else text.partition(phrase[1:])
                text = head + found + rest.replace(phrase[1:], f"he {long[1]}")
        return text

    def _told(self, line: str) -> Words | None:
        template, _, note = line.partition(" => ")
        kind, _, fact = note.partition(": ")
        text, remembered = self.fill(template), self.fill(fact)
        if text is None or remembered is None:
            return None
        text = self._familiar(text)
        if kind not in _KINDS or not remembered:
            return Words(text, "oracle")
        return Words(text, "oracle", (Fact(_KINDS[kind], remembered, self.who.name if self.who else None),))


def mentions(text: str, phrase: str) -> bool:
    """Whether a text names a thing, if only by its last word: "the bell" for "the great bell"."""
    head = gist(phrase.split(" of ")[0].split(" in ")[0].rsplit(" ", 1)[-1])
    return bool(head) and head <= gist(text)


def joined(*parts: Words) -> Words:
    """Several parts as one passage, which is the model's if any part is."""
    return Words(
        " ".join(part.text for part in parts if part.text),
        "model" if any(part.told_by == "model" for part in parts) else "oracle",
        tuple(fact for part in parts for fact in part.facts),
    )


@lru_cache(maxsize=2048)
def _own_words(line: str) -> frozenset[str]:
    return gist(_own_text(line))


def _own_text(line: str) -> str:
    return _SLOT.sub(" ", _shown(line).replace("}'s", "}"))


def _shown(line: str) -> str:
    return line.partition(" => ")[0]
