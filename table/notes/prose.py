"""Reads free lines, lists and chat logs, where a deed and its coin may be on different lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.rules import Malformed
from . import players as labels
from .chat import Said, messages
from .line import Line, read_line, trimmed
from .notes import Noted, Notes
from .roster import Roster, bare, is_diviner, key
from .speech import Wording, wording
from .toss import Toss, settle

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_HOUR = re.compile(rf"\W*(?:(?:hour|round) (\d{{1,3}})|(?:the )?({'|'.join(_ORDINALS)}) hour)\W*")
_REACH = 8
"""How many lines back a coin may belong."""


def hour_in(text: str) -> int | None:
    """The hour that a heading such as "Hour 3" or "The third hour" names."""
    found = _HOUR.fullmatch(text.lower())
    return None if not found else int(found[1]) if found[1] else _ORDINALS.index(found[2]) + 1


@dataclass
class _Entry:
    """A player's line. It is a deed if it gets a coin, or is worded as one."""

    said: Said
    deed: Noted
    wording: Wording
    loose: bool = False


def read_prose(lines: list[str], given: Sequence[str]) -> Notes:
    said = _unwrapped(list(messages(lines)))
    chatty = 2 * sum(one.chat for one in said) > len(said) or _calls_flips(said)
    notes = Notes("a chat log" if chatty else "free lines")
    names, listing = labels.declared(said)
    roster = Roster(given or names) if given or names else labels.inferred(said, chatty=chatty)
    reader = _Reader(notes, roster, chatty=chatty, settled=bool(given))
    for one in said:
        try:
            if one.line not in listing:
                reader.read(one)
        except Malformed as error:
            notes.object(one.line, str(error))
    reader.finish()
    return notes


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
        self.chatty, self.settled = chatty, settled
        self.entries: list[_Entry] = []
        self.flipped: list[_Entry] = []
        self.section: str | None = None
        """The player under whose heading we are."""
        self.hour: int | None = None
        self.scene = ""

    def read(self, said: Said) -> None:
        label = said.speaker or ""
        self.hour = said.hour or self.hour
        if hour := hour_in(label or said.text):
            self.hour, self.scene = hour, ""
            if label and said.text:
                self.notes.skip(said.line, said.raw, "not a player's deed")
        elif not label:
            self._unlabelled(said)
        elif player := self.roster.exactly(label):
            self._spoken(said, player, f"{label[len(bare(label)) :]} {said.text}".strip(), label)
        elif labels.is_reserved(label):
            self._field(said, key(bare(label)))
        elif (opening := self.roster.leading(label)) and opening[1].islower() and not said.chat:
            self._player(said, opening[0], f"{opening[1]}: {said.text}")
        elif player := self.roster.find(label):
            self.notes.guess(said.line, f"“{label}” is taken to be {player}.")
            self._spoken(said, player, said.text, label)
        elif self.section and not said.chat and label[:1].islower():
            self._player(said, self.section, f"{label}: {said.text}")
        else:
            self._onlooker(said, bare(label))

    def finish(self) -> None:
        doing = [entry for entry in self.entries if entry.deed.flip or entry.wording >= Wording.DOING]
        flips_noted = 2 * len(self.flipped) >= len(doing) > 0
        least = Wording.UNSURE
        if self.chatty and doing:
            least = Wording.NOTED if flips_noted else Wording.DOING
        for entry in self.entries:
            if entry.deed.flip or entry.wording >= least:
                self.notes.deeds.append(entry.deed)
            else:
                why = "no coin was flipped for it" if entry.wording == Wording.DOING else "table talk"
                self.notes.skip(entry.said.line, entry.said.raw, why)
        self.notes.players = self.roster.names

    def _spoken(self, said: Said, player: str, text: str, label: str) -> None:
        if not said.text:
            self.section = player
        elif (note := re.search(r"[(\[](.*)[)\]]$", label)) and Toss().hear(note[1], self.roster):
            self._player(said, player, f"{said.text} ({note[1]})")
        else:
            self._player(said, player, said.text)

    def _unlabelled(self, said: Said) -> None:
        opening = self.roster.leading(said.text)
        if opening and not opening[1]:
            self.section = opening[0]
        elif said.heading:
            self.section = None
            self._title(said, said.text)
        elif opening:
            self._player(said, *opening)
        elif self._coin(said, line := read_line(said.text, self.roster), None):
            pass
        elif (wish := re.match(r"so (?:that )?(.+)", said.text, re.I)) and self.entries:
            self._wish(said, wish[1])
        elif self.section and wording(line) > Wording.TALK:
            self._player(said, self.section, said.text)
        elif line.action and line.toss.flip and not line.loose:
            self._nameless(said)
        elif not (said.indented and self._telling(said.text)):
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
            self.scene = said.text
        elif label in labels.TITLES:
            self._title(said, said.text)
        elif label in labels.ACTORS and (player := self.roster.find(said.text)):
            self.section = player
        elif label in labels.ACTIONS and self.section:
            self._player(said, self.section, said.text)
        elif label in labels.WISHES and self.entries:
            self._wish(said, said.text)
        elif label in labels.COINS:
            self._coin_field(said, label)
        elif label in labels.TELLINGS and self._telling(said.text):
            pass
        elif is_diviner(said.speaker or ""):
            self._diviner(said)
        else:
            self.notes.skip(said.line, said.raw, "not a player's deed")

    def _coin_field(self, said: Said, label: str) -> None:
        opening = self.roster.leading(said.text)
        if label in labels.FACES and opening and wording(read_line(opening[1], self.roster)) == Wording.NOTED:
            waiting = self.entries and not self.entries[-1].deed.flip
            if not waiting:
                return self._player(said, opening[0], f"({label}) {opening[1]}")
        text = f"{label}: {said.text}" if label in labels.FACES or label.startswith("trib") else said.text
        if not self._coin(said, read_line(text, self.roster), None) and not self._telling(said.text):
            self.notes.skip(said.line, said.raw, "not a coin's result")
        return None

    def _diviner(self, said: Said) -> None:
        line = read_line(said.text, self.roster)
        opening = self.roster.leading(said.text)
        if self._coin(said, line, None):
            return
        if opening and line.action and line.toss.flip and not line.loose:
            self._player(said, *opening)
        elif hour := hour_in(said.text):
            self.hour = hour
        elif not self._telling(said.text):
            self.notes.skip(said.line, said.raw, "the Diviner's words")

    def _onlooker(self, said: Said, name: str) -> None:
        line = read_line(said.text, self.roster)
        if not self.settled and not line.toss.payers and self._coin(said, line, None):
            return
        if self.roster.fixed and not self.settled and line.action and line.toss.flip:
            why = (
                f"{name} flips a coin, but is not among the players listed ({', '.join(self.roster.names)})."
            )
            self.notes.object(said.line, f"{why} Mend the name, or say who played with --player.")
        elif not self.entries and not said.chat and not line.toss and wording(line) < Wording.DOING:
            self._title(said, f"{said.speaker} - {said.text}" if said.text else name)
        elif (
            self.settled
            and line.toss
            and not line.action
            and not self._has_acted(name)
            and self._coin(said, line, name)
        ):
            pass
        else:
            self._strangers_act(name, line)
            self.notes.skip(said.line, said.raw, f"{name} is not a player")

    _acting: frozenset[str] = frozenset()

    def _has_acted(self, name: str) -> bool:
        return key(name) in self._acting

    def _strangers_act(self, name: str, line: Line) -> None:
        if wording(line) >= Wording.DOING:
            self._acting |= {key(name)}

    def _title(self, said: Said, text: str) -> None:
        if self.notes.title or self.entries or said.chat or len(text) > 120:
            self.notes.skip(said.line, said.raw, "a heading" if said.heading else "names no player")
        else:
            self.notes.title = text

    def _wish(self, said: Said, text: str) -> None:
        line, entry = read_line(text, self.roster), self.entries[-1]
        entry.deed.desired = entry.deed.desired or ", so ".join(filter(None, [line.action, line.desired]))
        self._settle(entry, line, entry.deed.player, said)

    def _telling(self, text: str) -> bool:
        """Takes words that follow a tails as what happened instead."""
        deed = self.flipped[-1].deed if self.flipped else None
        later = self.entries[-1] if self.entries else None
        if not deed or not later or deed.result != "tails" or deed.narration or text.endswith("?"):
            return False
        if later.deed is not deed and later.wording >= Wording.DOING:
            return False
        deed.narration, deed.told_by = text, "diviner"
        return True

    def _player(self, said: Said, player: str, text: str) -> None:
        line = read_line(text, self.roster)
        if not line.action and line.after and line.toss.flip and not self._waiting(player):
            rest = read_line(line.after, self.roster, coins=False)
            if wording(rest) >= Wording.DOING:  # the coin was written first
                line.action, line.desired, line.after = rest.action, rest.desired, ""
        if line.toss and self.chatty and line.action and wording(line) < Wording.DOING:
            if not line.toss.flip or self._waiting(player):  # "oh come on, tails"
                line.action = ""
        if self._coin(said, line, player):
            return
        last = self.entries[-1] if self.entries else None
        if last and last.deed.player == player and (wish := re.match(r"so that (.+)", text, re.I)):
            return self._wish(said, wish[1])
        deed = Noted(said.line, player, line.action, line.desired, hour=self.hour, scene=self.scene)
        worded = (
            Wording.TALK if text.startswith("(") and text.endswith(")") and not line.toss else wording(line)
        )
        self.entries.append(_Entry(said, deed, worded, line.loose))
        return self._settle(self.entries[-1], line, player, said)

    def _waiting(self, player: str | None) -> _Entry | None:
        """The likeliest line to be waiting for its coin."""
        lines: list[_Entry] = []
        for entry in reversed(self.entries[-_REACH * 2 :]):
            if player in (None, entry.deed.player):
                if entry.deed.flip and not (entry.loose and not lines):
                    break
                lines.append(entry)
        best = max(lines[:_REACH], key=lambda entry: min(entry.wording, Wording.DOING), default=None)
        return best if best and best.wording > Wording.TALK else None

    def _coin(self, said: Said, line: Line, speaker: str | None) -> bool:
        """Gives a line that is only about a coin to the deed that it belongs to."""
        toss = line.toss
        if line.action or not toss:
            return False
        last = self.flipped[-1] if self.flipped else None
        entry = (
            self._waiting(toss.named or speaker) if toss.flip or (toss.result and not toss.payers) else None
        )
        if entry and entry.loose:
            whole = read_line(entry.said.text, self.roster, coins=False)
            if (
                toss.flip
                and not toss.payers
                and self.chatty
                and trimmed(whole.desired or whole.action).endswith("s")
            ):
                entry.deed.action, entry.deed.desired, entry.deed.flip = whole.action, whole.desired, None
                self.flipped.remove(entry)
            entry.loose = False
        if not entry and toss.flip and not toss.payers and (open_ := self._waiting(None)):
            entry = open_ if open_.wording >= Wording.DOING else None
        if not entry and toss.payers:
            entry = self._paid_for(toss, speaker)
        elif not entry and last and (toss.declined or toss.result):
            entry = last
        if not entry:
            if toss.payers:
                self.notes.object(said.line, "A tribute is paid, but no deed comes before it.")
            elif not (
                last and toss.flip == last.deed.result and (not line.after or self._telling(line.after))
            ):
                self.notes.skip(said.line, said.raw, "a coin with no deed before it")
            return True
        if toss.payers == [""] and toss.named not in (None, entry.deed.player):
            toss.payers = [toss.named or ""]
        offered = (
            toss.payers and entry.deed.flip == "heads" and entry.deed.tribute and speaker != entry.deed.player
        )
        if self.chatty and offered and speaker and toss.payers == [""]:
            self.notes.skip(said.line, said.raw, f"{entry.deed.tribute} had already paid for that flip")
        else:
            self._settle(entry, line, speaker or entry.deed.player, said)
        return True

    def _paid_for(self, toss: Toss, speaker: str | None) -> _Entry | None:
        """The deed that a tribute on a line of its own turns."""
        payer = toss.payers[0] or speaker
        recent = self.flipped[-1:-4:-1]
        latest = next((e for e in reversed(self.entries) if e.deed.flip or e.wording >= Wording.DOING), None)
        if toss.named and (theirs := next((e for e in recent if e.deed.player == toss.named), None)):
            return theirs
        if not self.chatty or not recent:
            return latest or (self.entries[-1] if self.entries else None)
        # People type over each other, so the flip meant may be the one before the last.
        meant = recent[0].deed
        if (meant.player == payer) != (meant.flip == "tails") and len(recent) > 1:
            own = recent[1].deed
            if own.player == payer and own.result == "tails" and not own.tribute and not own.narration:
                return recent[1]
        return recent[0]

    def _settle(self, entry: _Entry, line: Line, speaker: str, said: Said) -> None:
        deed, had_flip = entry.deed, entry.deed.flip
        settle(deed, line.toss, speaker, said.line, self.roster, self.notes)
        if deed.flip and not had_flip:
            self.flipped.append(entry)
        if re.search(r"\btribut", line.after, re.I):
            self.notes.guess(said.line, f"No tribute was read in “{line.after}”. Write “Name tributes”.")
        elif line.after and deed.result == "tails" and not deed.narration and not (said.chat and speaker):
            deed.narration, deed.told_by = line.after, "diviner"
