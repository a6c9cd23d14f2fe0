"""Reads free lines, lists and chat logs: whose each line is, and what kind."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...engine.rules import Malformed
from ..coins.describe import hour_name
from . import players as labels
from .chat import Said, messages
from .line import read_line
from .notes import Notes
from .pairing import Pairing
from .roster import Roster, bare, is_diviner, key
from .speech import Wording, is_doing, wording
from .toss import Toss

_NAMED_HOURS = {hour_name(hour).removeprefix("the "): hour for hour in range(1, 13)}
_SENTENCE_END = re.compile(r"[.!]+ (?:(?:And then|Then|Next|Finally|Later|Meanwhile),? )?(?=[^\Wa-z])")
_HOUR = re.compile(r"\W*(?:(?:hour|round) (\d{1,3})|(?:the )?(\w+ hour))\W*")


def hour_in(text: str) -> int | None:
    """The hour that a heading such as "Hour 3" or "The third hour" names."""
    found = _HOUR.fullmatch(text.lower())
    return None if not found else int(found[1]) if found[1] else _NAMED_HOURS.get(found[2])


def read_prose(lines: list[str], given: Sequence[str]) -> Notes:
    return read_said(_unwrapped(list(messages(lines))), given)


def read_said(said: list[Said], given: Sequence[str]) -> Notes:
    chatty = 2 * sum(one.chat for one in said) > len(said) or _calls_flips(said)
    notes = Notes("a chat log" if chatty else "free lines")
    names, listing = labels.declared(said)
    said = [part for one in said for part in _deeds_in(one, None)]
    roster = Roster(given or names) if given or names else labels.inferred(said, chatty=chatty)
    said = [part for one in said for part in _deeds_in(one, roster)]
    reader = _Reader(notes, roster, chatty=chatty, settled=bool(given))
    for one in said:
        try:
            if one.line not in listing:
                reader.read(one)
        except Malformed as error:
            notes.object(one.line, str(error))
    reader.deeds.finish()
    return notes


def _deeds_in(said: Said, roster: Roster | None) -> list[Said]:
    """Parts a paragraph that tells of several deeds. If it has no coins, only known names can part it."""
    if said.speaker or said.chat or said.heading or not _SENTENCE_END.search(said.text):
        return [said]
    parts: list[str] = []
    for sentence in _SENTENCE_END.split(said.text):
        opening = labels.opening_name(sentence)
        pays = read_line(sentence, roster or Roster()).toss.payers and not labels.flips(sentence)
        if not parts or (opening and not pays and (not roster or roster.exactly(opening[0]))):
            parts.append(sentence)
        else:
            parts[-1] += f". {sentence}"
    coinless = roster and not any(read_line(part, roster).toss for part in parts)
    if len(parts) > 1 and (coinless or all(map(labels.flips, parts))):
        return [replace(said, raw=part, text=part) for part in parts]
    return [said]


def _calls_flips(said: list[Said]) -> bool:
    """Whether people say "heads" in messages of their own, as in a chat with no times."""
    calls = (one for one in said if one.speaker and not labels.is_reserved(one.speaker))
    return sum(key(one.text).strip(".!") in ("heads", "tails") for one in calls) > 1


def _unwrapped(said: list[Said]) -> list[Said]:
    """Joins a sentence that an editor broke across lines."""
    joined: list[Said] = []
    names = {key(one.speaker) for one in said if one.speaker}
    end = 0
    for one in said:
        last = joined[-1] if joined and end + 1 == one.line else None
        end = one.line
        if (
            last
            and not (one.speaker or one.bulleted or one.heading or one.chat or last.heading)
            and last.text
        ):
            unnamed = one.text[:1].islower() and key(one.text.split()[0]) not in names
            open_ended = not last.text.endswith((".", "!", "?", ")", "]")) and len(last.text) < 1000
            wrapped = (one.indented and not last.indented) or (len(last.raw) >= 55 and bool(last.speaker))
            if unnamed and open_ended and wrapped and not read_line(last.text, Roster()).toss:
                glue = " " if read_line(one.text, Roster()).action else ", "
                last.text += glue + one.text
                continue
        joined.append(one)
    return joined


class _Reader:
    def __init__(self, notes: Notes, roster: Roster, *, chatty: bool, settled: bool) -> None:
        self.notes, self.roster = notes, roster
        self.settled = settled
        """The players were named on the command line."""
        self.deeds = Pairing(notes, roster, chatty=chatty)
        self.section: str | None = None
        """The player under whose heading we are."""
        self._acting: set[str] = set()
        """Those who act but are not players. Their coins are their own."""

    def read(self, said: Said) -> None:
        label = said.speaker or ""
        self.deeds.hour = said.hour or self.deeds.hour
        if hour := hour_in(label or said.text):
            self.deeds.hour, self.deeds.scene = hour, ""
            if label and said.text:
                self.notes.skip(said.line, said.raw, "not a player's deed")
        elif not label:
            self._unlabelled(said)
        elif player := self.roster.exactly(label):
            self._spoken(said, player, label)
        elif labels.is_reserved(label) and not (len(label) == 1 and labels.is_namesake(label, said.text)):
            self._field(said, key(bare(label)))
        elif (opening := self.roster.leading(label)) and is_doing(key(opening[1]).partition(" ")[0]):
            self.deeds.player(said, opening[0], f"{opening[1]}: {said.text}")
        elif player := self.roster.find(label):
            self.notes.guess(said.line, f"“{label}” is taken to be {player}.")
            self._spoken(said, player, label)
        elif self.section and not said.chat and label[:1].islower():
            self.deeds.player(said, self.section, f"{label}: {said.text}")
        else:
            self._onlooker(said, bare(label))

    def _spoken(self, said: Said, player: str, label: str) -> None:
        if not said.text:
            self.section = player
        elif (note := re.search(r"[(\[](.*)[)\]]$", label)) and Toss().hear(note[1], self.roster):
            self.deeds.player(said, player, f"{said.text} ({note[1]})")
        else:
            self.deeds.player(said, player, said.text)

    def _unlabelled(self, said: Said) -> None:
        opening = self.roster.leading(said.text)
        if opening and not opening[1]:
            self.section = opening[0]
        elif said.heading:
            self.section = None
            self._title(said, said.text)
        elif opening:
            self.deeds.player(said, *opening)
        elif self.deeds.coin(said, line := read_line(said.text, self.roster), None):
            pass
        elif (wish := re.match(r"so (?:that )?(.+)", said.text, re.I)) and self.deeds.entries:
            self.deeds.wish(said, wish[1])
        elif self.section and wording(line) > Wording.TALK:
            self.deeds.player(said, self.section, said.text)
        elif line.action and line.toss.flip and not line.loose:
            self._nameless(said)
        elif not (said.indented and self.deeds.telling(said.text)):
            self._title(said, said.text)

    def _nameless(self, said: Said) -> None:
        why = "A coin is flipped, but the line does not start with a player's name."
        if self.settled:
            self.notes.skip(said.line, said.raw, "does not start with a player's name")
        else:
            self.notes.object(said.line, f"{why} Write “Name: deed”, or say who played with --player.")

    def _field(self, said: Said, label: str) -> None:
        """A line such as "Scene: …", "Result: tails" or the Diviner's own."""
        if label in labels.SCENES:
            self.deeds.scene = said.text
        elif label in labels.TITLES:
            self._title(said, said.text)
        elif label in labels.ACTORS and (player := self.roster.find(said.text)):
            self.section = player
        elif label in labels.ACTIONS and self.section:
            self.deeds.player(said, self.section, said.text)
        elif label in labels.WISHES and self.deeds.entries:
            self.deeds.wish(said, said.text)
        elif label in labels.COINS:
            self._coin_field(said, label)
        elif label in labels.TELLINGS and self.deeds.telling(said.text):
            pass
        elif is_diviner(said.speaker or ""):
            self._diviner(said)
        else:
            self.notes.skip(said.line, said.raw, "not a player's deed")

    def _coin_field(self, said: Said, label: str) -> None:
        opening = self.roster.leading(said.text)
        if label in labels.FACES and opening and wording(read_line(opening[1], self.roster)) == Wording.NOTED:
            waiting = self.deeds.entries and not self.deeds.entries[-1].deed.flip
            if not waiting:
                return self.deeds.player(said, opening[0], f"({label}) {opening[1]}")
        text = f"{label}: {said.text}" if label in labels.FACES or label.startswith("trib") else said.text
        if not self.deeds.coin(said, read_line(text, self.roster), None) and not self.deeds.telling(
            said.text
        ):
            self.notes.skip(said.line, said.raw, "not a coin's result")
        return None

    def _diviner(self, said: Said) -> None:
        line = read_line(said.text, self.roster)
        opening = self.roster.leading(said.text)
        if self.deeds.coin(said, line, None):
            return
        if opening and line.action and line.toss.flip and not line.loose:
            self.deeds.player(said, *opening)
        elif hour := hour_in(said.text):
            self.deeds.hour = hour
        elif not self.deeds.telling(said.text):
            self.notes.skip(said.line, said.raw, "the Diviner's words")

    def _onlooker(self, said: Said, name: str) -> None:
        line = read_line(said.text, self.roster)
        if not self.settled and not line.toss.payers and self.deeds.coin(said, line, None):
            return
        if self.roster.fixed and not self.settled and line.action and line.toss.flip:
            why = (
                f"{name} flips a coin, but is not among the players listed ({', '.join(self.roster.names)})."
            )
            self.notes.object(said.line, f"{why} Mend the name, or say who played with --player.")
        elif not self.deeds.entries and not said.chat and not line.toss and wording(line) < Wording.DOING:
            self._title(said, f"{said.speaker} - {said.text}" if said.text else name)
        elif (
            self.settled
            and line.toss
            and not line.action
            and key(name) not in self._acting
            and self.deeds.coin(said, line, name)
        ):
            pass
        else:
            if wording(line) >= Wording.DOING:
                self._acting.add(key(name))
            self.notes.skip(said.line, said.raw, f"{name} is not a player")

    def _title(self, said: Said, text: str) -> None:
        if self.notes.title or self.deeds.entries or said.chat or len(text) > 120:
            self.notes.skip(said.line, said.raw, "a heading" if said.heading else "names no player")
        else:
            self.notes.title = text
