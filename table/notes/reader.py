"""Reads a game from notes of any shape, and holds it to the rules."""

import re
from collections.abc import Sequence

from ...engine.coins.night import COINS
from ...engine.rules import MAX_PLAYERS, MIN_PLAYERS, Malformed
from ...engine.text import MAX_TELLING, checked_names
from ...prompts.files import BadFile, decode
from .exports import read_chronicle, read_export
from .notes import Notes, Remark
from .prose import read_prose
from .sheet import read_sheet

MAX_BYTES = 2_000_000
MAX_LINES = 10_000
MAX_LINE = 5_000
MAX_DEEDS = 2_000
_MAX_BLANK = 10 * MAX_LINES
"""A spreadsheet can leave many empty rows."""
_PROBLEMS_SHOWN = 10
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF10, 0xFF5B) if chr(wide).isalnum()}
"""Full-width letters and digits, as an East Asian keyboard types them."""
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or document in its own format",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or document in its own format",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_notes(data: bytes, source: str, players: Sequence[str] = ()) -> Notes:
    """`source` names the file in errors, and `players` settles who played. Raises `BadFile`."""
    if len(players) == 1:
        raise Malformed("--player names everyone who played, so give it once for each of two or more.")
    given = checked_names(players, MIN_PLAYERS) if players else ()
    try:
        notes = _in_any_shape(_text(data), given)
        _check_rules(notes)
        if notes.problems:
            raise BadFile(_listed(source, notes))
        _check_table(notes)
    except Malformed as error:
        raise BadFile(f"{source}: {error}") from None
    notes.skipped.sort()
    return notes


def where(source: str, notes: Notes, remark: Remark) -> str:
    return f"{source}, {notes.unit} {remark.line}: {remark.why}"


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise Malformed(f"It is larger than the limit of {MAX_BYTES:,} bytes.")
    if kind := next((kind for mark, kind in _NOT_TEXT.items() if data.startswith(mark)), None):
        raise Malformed(f"This is {kind}. Save it as plain text or CSV.")
    text = decode(data)
    if len(re.findall("[\x00-\x08\x0e-\x19\ufffd]", text[:4000])) > max(len(text[:4000]) / 20, 8):
        raise Malformed("This is not a text file. Save the notes as plain text or CSV.")
    if re.match(r"\s*<(?:!doctype html|html)\b", text, re.I):
        raise Malformed("This is a web page. Save it as plain text, or export the night as md or json.")
    if not text.strip():
        raise Malformed("It is empty.")
    text = re.sub(r"\x1b\[[0-9;]*m", "", text).translate(_NARROW)
    # A code fence is blanked and not removed, so that line numbers stay true.
    return re.sub(r"(?m)^ *(?:```|~~~)\w* *$|[\x00\ufeff]", "", text.replace("\u2028", "\n"))


def _in_any_shape(text: str, given: Sequence[str]) -> Notes:
    if notes := read_chronicle(text, given):
        return notes
    lines = text.rstrip().split("\n")
    if len(lines) > _MAX_BLANK or sum(bool(line.strip(" ,;\t")) for line in lines) > MAX_LINES:
        raise Malformed(f"It has more than the limit of {MAX_LINES:,} lines.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise Malformed(f"Line {number} is longer than the limit of {MAX_LINE:,} characters.")
    if notes := read_export(lines, given):
        return notes
    # Reading closely is slow, and too many flips can be counted at a glance.
    _check_count(len(re.findall(r"(?im)(?:\b(?:heads|tails)|[(\[,;] ?[ht])[ )\].,;!]{0,4}$", text)))
    return read_sheet(lines, given) or read_prose(lines, given)


def _check_count(deeds: int) -> None:
    if deeds > MAX_DEEDS:
        raise Malformed(f"It has {deeds:,} deeds or so, and the limit is {MAX_DEEDS:,}.")


def _check_rules(notes: Notes) -> None:
    _check_count(len(notes.deeds))
    coins = dict.fromkeys(notes.players, COINS)
    spent: dict[str, str] = {}
    for deed in notes.deeds:
        name, payer, paid_at = deed.player, deed.tribute, deed.tribute_line
        if len(deed.action) + len(deed.desired) > MAX_TELLING:
            notes.object(deed.line, f"The deed is longer than the limit of {MAX_TELLING:,} characters.")
        if name in spent:
            notes.object(deed.line, f"{name} acts with no coins left, having paid the last at {spent[name]}.")
        elif spent and len(spent) >= len(coins) - 1:
            notes.object(deed.line, f"{name} acts after the night has ended: nobody else has coins left.")
        if payer is None:
            continue
        if payer == name and deed.flip == "heads":
            why = f"{name} cannot tribute to turn their own heads to tails."
            notes.object(paid_at, f"{why} If another player paid, name them; if it fell tails, say so.")
        elif payer != name and deed.flip == "tails":
            notes.object(paid_at, f"{payer} cannot tribute to turn another player's tails to heads.")
        elif payer in spent:
            notes.object(
                paid_at, f"{payer} has no coins left to tribute, having paid the last at {spent[payer]}."
            )
        else:
            coins[payer] -= 1
            if not coins[payer]:
                spent[payer] = f"{notes.unit} {paid_at}"
    if spent and len(spent) >= len(coins) - 1:
        notes.ending = "coins"


def _check_table(notes: Notes) -> None:
    if not notes.deeds:
        first = "".join(
            f" {notes.unit.title()} {s.line} was skipped: {s.why}." for s in sorted(notes.skipped)[:3]
        )
        raise Malformed(
            f"No deeds were found. Write one to a line, as in “Noor: holds the door (heads)”.{first}"
        )
    if not MIN_PLAYERS <= len(notes.players) <= MAX_PLAYERS:
        found = ", ".join(notes.players[: MAX_PLAYERS + 4])
        raise Malformed(
            f"A table seats {MIN_PLAYERS} to {MAX_PLAYERS} players, and the notes seem to have "
            f"{len(notes.players)}: {found}. Say who played with --player NAME, once for each."
        )
    try:
        checked_names(notes.players, MIN_PLAYERS)
    except Malformed as error:
        raise Malformed(f"{error} Say who played with --player NAME, once for each.") from None


def _listed(source: str, notes: Notes) -> str:
    lines = [where(source, notes, problem) for problem in sorted(notes.problems)[:_PROBLEMS_SHOWN]]
    more = len(notes.problems) - len(lines)
    return "\n".join([*lines, *([f"And {more} more."] if more else [])])
