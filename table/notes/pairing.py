"""Pairs each deed with its coin, its tribute and its telling, which may all be on other lines."""

import re
from dataclasses import dataclass

from .chat import Said
from .line import Line, labelled, read_line, trimmed
from .notes import Noted, Notes
from .roster import Roster, key
from .speech import Wording, wording
from .toss import Toss, called, settle

_REACH = 8
"""How many lines back a coin may belong."""


@dataclass
class _Entry:
    """A player's line. It is a deed if it gets a coin, or is worded as one."""

    said: Said
    deed: Noted
    wording: Wording
    loose: bool = False
    declared: bool = False


class Pairing:
    def __init__(self, notes: Notes, roster: Roster, *, chatty: bool) -> None:
        self.notes, self.roster, self.chatty = notes, roster, chatty
        self.entries: list[_Entry] = []
        self.flipped: list[_Entry] = []
        self.hour: int | None = None
        self.scene = ""

    def finish(self) -> None:
        """Decides which lines without a coin were deeds."""
        doing = [entry for entry in self.entries if entry.deed.flip or entry.wording >= Wording.DOING]
        flips_noted = 2 * len(self.flipped) >= len(doing) > 0
        least = Wording.UNSURE
        if self.chatty and doing:
            least = Wording.NOTED if flips_noted else Wording.DOING
        # Among people who write "I jump", "sounds good" is no deed.
        first_person = 2 * sum(entry.deed.action[:2] in ("I ", "i ") for entry in doing) > len(doing)
        for entry in self.entries:
            if self.chatty and first_person and entry.wording == Wording.NOTED and not entry.declared:
                entry.wording = Wording.UNSURE
            if entry.deed.flip or entry.wording >= least:
                self.notes.deeds.append(entry.deed)
            else:
                why = "no coin was flipped for it" if entry.wording == Wording.DOING else "table talk"
                self.notes.skip(entry.said.line, entry.said.raw, why)
        self.notes.players = self.roster.names

    def wish(self, said: Said, text: str) -> None:
        line, entry = read_line(text, self.roster), self.entries[-1]
        entry.deed.desired = entry.deed.desired or ", so ".join(filter(None, [line.action, line.desired]))
        self._settle(entry, line, entry.deed.player, said)

    def telling(self, text: str) -> bool:
        """Takes words that follow a tails as what happened instead."""
        deed = self.flipped[-1].deed if self.flipped else None
        later = self.entries[-1] if self.entries else None
        if not deed or not later or deed.result != "tails" or deed.narration or text.endswith("?"):
            return False
        if later.deed is not deed and later.wording >= Wording.DOING:
            return False
        deed.narration, deed.told_by = text, "diviner"
        return True

    def player(self, said: Said, player: str, text: str, run_on: int = 0) -> None:
        line = read_line(text, self.roster)
        if not line.action and line.after and line.toss.flip and not self._waiting(player):
            rest = read_line(line.after, self.roster, coins=False)
            if wording(rest) >= Wording.DOING:  # the coin was written first
                line.action, line.desired, line.after = rest.action, rest.desired, ""
        exclaimed = self.chatty and line.toss and wording(line) < Wording.DOING  # "oh come on, tails"
        if exclaimed and (not line.toss.flip or self._waiting(player)):
            line.action = ""
        face = called(text) if self.chatty and not line.toss and key(text[:2]) != "i " else None
        if face and self._waiting(player):
            line = Line(toss=Toss(face))
        if self.coin(said, line, player):
            return
        last = self.entries[-1] if self.entries else None
        if last and last.deed.player == player and (wish := re.match(r"so that (.+)", text, re.I)):
            return self.wish(said, wish[1])
        deed = Noted(said.line, player, line.action, line.desired, hour=self.hour, scene=self.scene)
        worded = (
            Wording.TALK if text.startswith("(") and text.endswith(")") and not line.toss else wording(line)
        )
        self.entries.append(_Entry(said, deed, worded, line.loose, line.declared))
        halves = labelled(line.after)
        if halves and (another := self.roster.exactly(halves[0])) and run_on < _REACH:
            line.after = ""
            self._settle(self.entries[-1], line, player, said)
            return self.player(said, another, halves[1], run_on + 1)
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

    def coin(self, said: Said, line: Line, speaker: str | None) -> bool:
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
            elif not last or toss.flip != last.deed.result:
                self.notes.skip(said.line, said.raw, "a coin with no deed before it")
            elif not (line.after and self.telling(line.after)):
                self.notes.skip(said.line, said.raw, "repeats the result")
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
