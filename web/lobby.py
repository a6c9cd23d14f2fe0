"""Before a hosted game: guests take seats and say what they want kept out, and the host begins."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, cast, get_args

from ..engine.rules import MAX_PLAYERS, Illegal, Malformed
from ..engine.text import MAX_NAME, checked, fold
from ..prompts.kinds import Care, Character, Pronouns, Tone
from ..table.game import Offer, game_named
from ..table.room import Plan, Room
from ..table.shown import Board, Field, Move, Panel, Passage, Row, Sight, Values, Viewer
from ..table.table import Pace, Table

MAX_TOPICS = 12
TONES: tuple[Tone, ...] = get_args(Tone)
"""The gentlest first."""
AS_SELF = (
    "The story will name you and put you in danger. A night of coins will foretell your death and may tell "
    "it, and devils will judge what you did. No past is invented for you, and the X-card strikes anything."
)
_WHO = Field(
    "who",
    "Who are you playing?",
    "choice",
    "invented",
    choices=(("invented", "Someone invented"), ("self", "Myself")),
    notes={"self": AS_SELF},
)


@dataclass(eq=False)
class Chair:
    id: int
    character: Character
    guest: str | None = None
    named: bool = False
    """The host named it in advance, so it stays when its guest leaves."""


def take(offers: list[Offer], move: str, values: Values) -> None:
    """Makes one of some offered moves, as a table would."""
    offer = next((offer for offer in offers if offer.move.id == move), None)
    if offer is None:
        raise Illegal("That cannot be done now.")
    filled = {field.name: values.get(field.name, field.default) for field in offer.move.fields}
    for field in offer.move.fields:
        if field.choices and filled[field.name] not in dict(field.choices):
            raise Malformed(f"That is not one of the choices for “{field.label}”.")
    offer.take(filled)


class Lobby:
    """To the host's screen it looks like a table: it has passages, a sight and moves."""

    idle = True

    def __init__(self, room: Room, plan: Plan, pace: Pace, begun: Callable[[Table[Any]], None]) -> None:
        self.room, self.plan, self.pace, self._begun = room, plan, pace, begun
        self.game = game_named(plan.rules)
        self.places = list(self.game.places(room.library))
        self.place = plan.place or random.Random(plan.seed).choice(self.places)
        if self.place not in self.places:
            self.places.insert(0, self.place)
        self._ids = count(1)
        self.chairs = [Chair(next(self._ids), player, named=True) for player in plan.players]
        self.rivals = plan.rivals or 0
        self.wishes: dict[str, Care] = {}
        self.unattended = False
        """Nobody is at the host's keyboard, so any seated guest may begin."""
        self.extras: list[Callable[[Viewer], list[Offer]]] = []
        self.passages: list[Passage] = []
        self.table: Table[Any] | None = None
        self._listeners: list[Callable[[], object]] = []
        # A plan that can never be played is refused now, not once everyone has gathered.
        spare = max(self.rivals, self.game.least_players - len(plan.players)) if self.rivals >= 0 else -1
        room.lay(replace(plan, mode="host", place=self.place, rivals=spare), pace, saved=False)
        self.note(f"{self.place.name}. {self.place.description}")

    @property
    def begun(self) -> bool:
        return self.table is not None

    @property
    def title(self) -> str:
        return self.game.title

    @property
    def description(self) -> str:
        return self.place.description

    @property
    def care(self) -> Care:
        """Everyone's wishes together. The gentlest tone wins, and the order says nothing of who asked."""
        wishes = [self.plan.care, *self.wishes.values()]
        out = {topic for wish in wishes for topic in wish.keep_out}
        off = {topic for wish in wishes for topic in wish.off_screen} - out
        tone = min((wish.tone for wish in wishes), key=TONES.index)
        return replace(self.plan.care, tone=tone, keep_out=tuple(sorted(out)), off_screen=tuple(sorted(off)))

    @property
    def care_line(self) -> str:
        care = self.care
        topics = (("Kept out", care.keep_out), ("Off screen", care.off_screen))
        return " ".join([f"Tone: {care.tone}.", *(f"{how}: {', '.join(of)}." for how, of in topics if of)])

    @property
    def seats(self) -> dict[str, int]:
        return {chair.guest: seat for seat, chair in enumerate(self.chairs, 1) if chair.guest}

    def listen(self, listener: Callable[[], object]) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def notify(self) -> None:
        for listener in list(self._listeners):
            listener()

    def sight(self, viewer: Viewer) -> Sight:
        return self._sight(self._host_offers(viewer), "Begin when everyone has a seat.")

    def submit(
        self, viewer: Viewer, move: str, values: Values | None = None, moment: str | None = None
    ) -> None:
        take(self._host_offers(viewer), move, values or {})
        self.notify()

    def guest_sight(self, guest: str) -> Sight:
        prompt = "Take a seat, or stay and watch." if self._has_room else "The table is full. You can watch."
        if guest in self.seats:
            prompt = f"{'Begin' if self.unattended else 'The host begins'} when everyone is here."
        return self._sight(self.guest_offers(guest), prompt)

    def guest_offers(self, guest: str) -> list[Offer]:
        if guest in self.seats:
            wish = self.wishes.get(guest, Care(self.plan.care.tone))
            leave = Move("stand", "Give up my seat")
            offers = [
                Offer(_wishing(wish), partial(self._wish, guest)),
                Offer(leave, lambda _: self.unseat(guest)),
            ]
            return [self._beginning(), *offers] if self.unattended else offers
        free = [chair for chair in self.chairs if chair.character.human and not chair.guest]
        offers = [
            Offer(claiming(chair.id, chair.character), partial(self._claim, guest, chair)) for chair in free
        ]
        if self._has_room:
            pronouns = tuple((word, word) for word in get_args(Pronouns))
            form = (
                Field("name", "Name"),
                Field("about", "In a line", hint="a ferry pilot who cannot swim", required=False),
                Field("pronouns", "Spoken of as", "choice", "they", choices=pronouns),
                _WHO,
            )
            move = Move(
                "sit",
                "Take a new seat" if free else "Take a seat",
                "",
                form,
                place="beside" if free else "primary",
            )
            offers.append(Offer(move, partial(self._sit, guest)))
        return offers

    def unseat(self, guest: str) -> None:
        chair = self.chairs[self.seats[guest] - 1]
        chair.guest = None
        if not chair.named:
            self.chairs.remove(chair)
        self.wishes.pop(guest, None)
        self.note(f"{chair.character.name} leaves the table.")

    @property
    def _has_room(self) -> bool:
        return len(self.chairs) + self.rivals < MAX_PLAYERS

    def _sight(self, offers: list[Offer], prompt: str) -> Sight:
        def state(chair: Chair) -> str:
            return "seated" if chair.guest else "not here yet" if chair.character.human else "AI"

        rows = [
            Row(
                chair.character.name,
                state(chair),
                seat=seat,
                active=bool(chair.guest),
                about=chair.character.about,
            )
            for seat, chair in enumerate(self.chairs, 1)
        ]
        rows += [Row("A rival", "AI")] * self.rivals
        board = Board("Gathering", panels=(Panel("At the table", tuple(rows)),), prompt=prompt)
        return Sight(self.place.name, "lobby", board, tuple(offer.move for offer in offers), voice="")

    def _host_offers(self, viewer: Viewer) -> list[Offer]:
        if self.table:
            return []
        offers = [self._beginning()]
        if self._has_room and self.plan.mode != "desk":
            offers.append(Offer(Move("add_rival", "Add an AI rival", "a"), partial(self._rivals, 1)))
        if self.rivals:
            offers.append(Offer(Move("drop_rival", "One rival fewer", "d"), partial(self._rivals, -1)))
        choices = tuple((str(number), place.name) for number, place in enumerate(self.places))
        where = Field("place", "Where", "choice", str(self.places.index(self.place)), choices=choices)
        offers.append(Offer(Move("place", "Choose the place", "p", (where,)), self._move_to))
        return offers + [offer for extra in self.extras for offer in extra(viewer)]

    def _beginning(self) -> Offer:
        return Offer(Move("begin", "Begin", place="primary"), self._begin)

    def _begin(self, _: Values) -> None:
        if not any(chair.character.human for chair in self.chairs):
            raise Illegal("Nobody has taken a seat yet.")
        short = max(self.game.least_players - len(self.chairs), 0) if self.plan.mode != "desk" else 0
        players = tuple(chair.character for chair in self.chairs)
        plan = replace(
            self.plan, players=players, rivals=max(self.rivals, short), place=self.place, care=self.care
        )
        self.table = self.room.lay(plan, self.pace)
        self._begun(self.table)

    def _rivals(self, more: int, _: Values) -> None:
        self.rivals += more
        self.note(f"AI rivals: {self.rivals}.")

    def _move_to(self, values: Values) -> None:
        self.place = self.places[int(values["place"])]
        self.note(f"{self.place.name}. {self.place.description}")

    def _sit(self, guest: str, values: Values) -> None:
        name = checked(values["name"], "The name", MAX_NAME)
        if any(fold(name) == fold(chair.character.name) for chair in self.chairs):
            raise Malformed(f"There is already a {name} at the table.")
        about = checked(values["about"], "The line about you", required=False)
        character = Character(name, about, human=True, pronouns=cast(Pronouns, values["pronouns"]))
        self.chairs.append(Chair(next(self._ids), character))
        self._claim(guest, self.chairs[-1], values)

    def _claim(self, guest: str, chair: Chair, values: Values) -> None:
        chair.guest = guest
        chair.character = replace(chair.character, as_self=values["who"] == "self")
        self.note(f"{chair.character.name} takes a seat.")

    def _wish(self, guest: str, values: Values) -> None:
        self.wishes[guest] = Care(cast(Tone, values["tone"]), _topics(values["out"]), _topics(values["off"]))
        self.note(self.care_line)

    def note(self, text: str) -> None:
        """For the host alone."""
        self.passages.append(Passage("note", text, id=str(len(self.passages))))


def claiming(seat: int, character: Character) -> Move:
    who = replace(_WHO, default="self" if character.as_self else "invented")
    return Move(f"claim:{seat}", f"I am {character.name}", fields=(who,))


def _wishing(wish: Care) -> Move:
    tones = tuple((tone, tone.title()) for tone in TONES)
    form = (
        Field("tone", "Tone", "choice", wish.tone, "The gentlest wish at the table wins.", tones),
        Field("out", "Keep out", default=", ".join(wish.keep_out), hint="spiders, illness", required=False),
        Field("off", "Keep off screen", default=", ".join(wish.off_screen), hint="drowning", required=False),
    )
    return Move("wish", "Set the tone and limits", fields=form, note="nobody is told whose they are")


def _topics(text: str) -> tuple[str, ...]:
    parts = re.split(r"[,;，、]", checked(text, "The list of topics", required=False))
    topics = tuple(checked(part, "A topic", 60) for part in parts if part.strip())
    if len(topics) > MAX_TOPICS:
        raise Malformed(f"That is {len(topics)} topics. The most is {MAX_TOPICS}.")
    return topics
