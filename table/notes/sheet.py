"""Reads a spreadsheet's rows: CSV, TSV or a Markdown table."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...engine.rules import Malformed
from ...engine.text import clean
from .chat import Said, messages, unmarked
from .columns import Columns, by_content, by_header
from .line import read_line
from .notes import Noted, Notes, words
from .players import declared, is_reserved
from .prose import read_said
from .roster import Roster, bare, could_be_name, is_diviner, key
from .toss import Toss, settle

_SHAPES = {
    "\t": "tab-separated rows",
    ",": "comma-separated rows",
    ";": "semicolon-separated rows",
    "|": "a table",
}
_NOTHING = words("no n none nobody na n/a nil null false 0 0.0 unknown ? tbd") | {"", "no one", "#n/a"}
_YES = words("yes y x true 1 1.0 ✓ ✔ ✅ paid tribute tributed")
_ANSWERED = {
    **dict.fromkeys(words("yes y true 1 1.0 ✓ ✔ ✅"), "heads"),
    **dict.fromkeys(words("no n false 0 0.0 ✗ ✘ ❌"), "tails"),
}
_DITTO = ('"', "''", "〃", "ditto", "same", "^")
_HEADER_WITHIN = 40


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))


def read_sheet(lines: list[str], given: Sequence[str]) -> Notes | None:
    """None if the lines are not rows."""
    tables = {mark: list(_rows(lines, mark)) for mark in _SHAPES if any(mark in line for line in lines)}
    for mark, rows in tables.items():
        for at, row in enumerate(rows[:_HEADER_WITHIN]):
            if columns := by_header(row.cells, [below.cells for below in rows[at + 1 : at + 200]]):
                if "message" in columns and "action" not in columns:
                    return read_said(_as_chat(rows[at + 1 :], columns), given)
                return _read(_SHAPES[mark], rows[:at], row, rows[at + 1 :], columns, given)
            if said := _by_player(row, rows[at + 1 :]) if at < 4 else None:
                return replace(read_said(said, given), shape="a column for each player")
    for mark, rows in tables.items():
        if columns := by_content([row.cells for row in rows], tight=_tight(lines, mark)):
            start = _first_deed(rows, columns)
            return _read(_SHAPES[mark], rows[:start], None, rows[start:], columns, given)
    return None


def _as_chat(rows: list[Row], columns: Columns) -> list[Said]:
    who, what = columns["player"], columns["message"]
    whole = (row for row in rows if len(row.cells) > max(who, what))
    return [Said(row.line, row.text, row.cells[who], row.cells[what], chat=True) for row in whole]


def _by_player(header: Row, rows: list[Row]) -> list[Said]:
    """The deeds of a grid with a row for each hour and a column for each player, if this is one."""
    corner, *names = header.cells
    named = [name for name in names if name]
    if key(corner) not in ("hour", "round", "turn") or len(named) < 2:
        return []
    if not all(could_be_name(name) and not is_reserved(name) for name in named):
        return []
    return [
        Said(row.line, cell, name, cell, hour=_hour(row.cells[0]))
        for row in rows
        for name, cell in zip(names, row.cells[1:], strict=False)
        if name and any(map(str.isalnum, cell))
    ]


def _hour(cell: str) -> int | None:
    found = re.fullmatch(r"\D*(\d{1,3})(?:\.0)?\D*", cell)
    return int(found[1]) if found else None


def _first_deed(rows: list[Row], columns: Columns) -> int:
    """Past a title, or a header in words that we do not know."""

    def cell(row: Row, column: str) -> str:
        return "".join(row.cells[columns[column] : columns[column] + 1]) if column in columns else ""

    return next(
        (at for at, row in enumerate(rows) if " " in cell(row, "action") or _face(cell(row, "flip"))), 0
    )


def _tight(lines: list[str], mark: str) -> bool:
    """Whether a program wrote the separators. People put a space after a comma."""
    marked = [line for line in lines if mark in line]
    return mark in "\t|" or 2 * sum(bool(re.search(rf"{mark}\S", line)) for line in marked) > len(marked)


def _rows(lines: list[str], mark: str) -> Iterator[Row]:
    def tidy(cells: list[str]) -> list[str]:
        return [clean(unmarked(cell)) for cell in cells]

    at = 0
    while at < len(lines):
        if not lines[at].strip(" ,;\t"):
            cells, used = [], 1
        elif mark == "|" and not lines[at].startswith('"'):
            cells, used = re.split(r"(?<!\\)\|", lines[at].strip().removeprefix("|")), 1
        else:
            cells, used = _record(lines[at : at + 20], mark)
        if any(map(str.isalnum, "".join(cells))):
            yield Row(at + 1, tidy(cells))
        at += used


def _record(lines: list[str], mark: str) -> tuple[list[str], int]:
    """One row and the lines that it takes. A quote that never closes must not swallow the rows below."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        closed = lines[0].count('"') % 2 == 0
        quoting = csv.QUOTE_MINIMAL if closed else csv.QUOTE_NONE
        return next(csv.reader(lines[:1], delimiter=mark, skipinitialspace=True, quoting=quoting)), 1


def _read(
    shape: str, above: list[Row], header: Row | None, rows: list[Row], columns: Columns, given: Sequence[str]
) -> Notes:
    notes = Notes(shape)
    names, listing = declared(list(messages([row.text for row in above])))
    for at, row in enumerate(above, 1):
        if at in listing or row.text.lower().startswith("sep="):
            continue
        if notes.title:
            notes.skip(row.line, row.text, "above the table")
        else:
            notes.title = row.text.lstrip("# ")
    if header and (missing := {"player", "action"} - columns.keys()):
        found = ", ".join(filter(None, header.cells))
        notes.object(
            header.line, f"No column holds the {' or the '.join(sorted(missing))}. There are: {found}."
        )
        return notes
    if header:
        rows = [row for row in rows if [*map(key, row.cells)] != [*map(key, header.cells)]]
        rows = [_mended(row, len(header.cells), columns, notes) for row in rows]

    def cell(row: Row, column: str) -> str:
        at = columns.get(column, columns.get(f"{column}?", len(row.cells)))
        text = row.cells[at] if at < len(row.cells) else ""
        return text if column in columns else _ANSWERED.get(key(text), text)

    actors = [bare(cell(row, "player")) for row in rows if cell(row, "action")]
    actors = [name for name in actors if name and not _is_label(name) and key(name) not in _DITTO]
    roster = Roster(given or names) if given or names else Roster.gathered(actors)
    if not roster.fixed:
        payers = (bare(cell(row, "tribute")) for row in rows if cell(row, "action"))
        roster = Roster.gathered([*actors, *(name for name in payers if _is_new_payer(name, roster))])
    notes.players = roster.names
    for row in rows:
        try:
            _read_row(row, lambda column, row=row: cell(row, column), roster, notes, settled=bool(given))
        except Malformed as error:
            notes.object(row.line, str(error))
    return notes


def _is_label(name: str) -> bool:
    return is_diviner(name) or key(name) in ("total", "totals", "note", "notes", "scene", "break")


def _is_new_payer(name: str, roster: Roster) -> bool:
    """Someone who pays but never acts is a player too."""
    if not name.isalpha() or key(name) in _NOTHING | _YES | {"self", "own"} or is_reserved(name):
        return False
    try:
        return not Toss().hear(name, roster) and Roster(roster.names).find(name) is None
    except Malformed:
        return False


def _mended(row: Row, width: int, columns: Columns, notes: Notes) -> Row:
    """Puts together an action that a comma without quotes has split."""
    extra, at, coin = (
        len(row.cells) - width,
        columns["action"],
        columns.get("flip", columns.get("result", -1)),
    )
    if extra <= 0:
        return row
    if coin > at and not _face(row.cells[coin]):
        shift = next((n for n in range(1, extra + 1) if _face(row.cells[coin + n])), 0)
    else:
        shift = extra if coin < at == width - 1 and row.cells[-1] else 0
    if not shift:
        return row
    notes.guess(
        row.line, f"The row has too many cells, so “{row.cells[at + 1]}” is taken as part of the action."
    )
    return Row(
        row.line, [*row.cells[:at], ", ".join(row.cells[at : at + shift + 1]), *row.cells[at + shift + 1 :]]
    )


def _face(cell: str) -> bool:
    return bool(read_line(cell, Roster()).toss.flip) and len(cell) < 8


def _read_row(row: Row, cell: Callable[[str], str], roster: Roster, notes: Notes, *, settled: bool) -> None:
    who, action = cell("player"), cell("action")
    tossed = any(key(cell(column)) not in _NOTHING for column in ("flip", "result"))
    if not action or (_is_label(who) and not roster.exactly(who)):
        if tossed and roster.exactly(who):
            raise Malformed(f"{who} flips a coin, but the action is empty.")
        return notes.skip(row.line, row.text, "not a player's deed" if action else "no action")
    if notes.deeds and (key(who) in _DITTO or (not who and tossed)):
        who = notes.deeds[-1].player
        notes.guess(row.line, f"“{action}” names no player, and is taken to be {who}'s, like the row above.")
    if (player := roster.find(who)) is None:
        if tossed and not settled:
            raise Malformed(f"{f'{who} is not one of the players' if who else 'The deed has no player'}.")
        return notes.skip(row.line, row.text, f"{who} is not a player" if who else "names no player")
    if not roster.exactly(who):
        notes.guess(row.line, f"“{who}” is taken to be {player}.")

    line = read_line(action, roster, coins=not tossed)
    if (cell("desired") and not line.toss) or not line.action:
        line.action, line.desired = action, ""
    desired = "" if key(cell("desired")).strip("-–— ") in _NOTHING else cell("desired")
    deed = Noted(row.line, player, line.action, desired or line.desired, scene=cell("scene"))
    deed.hour = _hour(cell("hour"))
    toss = line.toss
    flip, result = (_coin(cell(column), roster) for column in ("flip", "result"))
    payers = [*toss.payers, *flip.payers, *result.payers]
    toss.flip, toss.result = (
        flip.flip or toss.flip,
        flip.result or result.result or result.flip or toss.result,
    )
    toss.payers = _payers(cell("tribute"), player, toss, roster) or list(dict.fromkeys(payers))
    if not toss.flip and (toss.payers or result.result):
        # A lone "result" may be the coin as it fell or as it ended. Who paid settles which.
        toss.flip, toss.result = (result.flip, toss.result) if result.flip and result.result else (None, None)
    settle(deed, toss, player, row.line, roster, notes)
    if toss.result and deed.tribute and deed.result != toss.result:
        raise Malformed(
            f"A tribute turns {deed.flip} to {deed.result}, but the result is given as {toss.result}."
        )
    if narration := cell("narration"):
        deed.narration, deed.told_by = narration, "diviner"
    return notes.deeds.append(deed)


def _coin(cell: str, roster: Roster) -> Toss:
    line = read_line(
        cell.replace("/", " ") if len(cell) == 3 and cell[1] == "/" and key(cell) != "n/a" else cell, roster
    )
    if not line.toss and key(cell).strip("-–—. ") not in _NOTHING:
        raise Malformed(f"“{cell}” is not a coin's result. Write heads or tails, H or T, or nothing.")
    return line.toss


def _payers(cell: str, actor: str, toss: Toss, roster: Roster) -> list[str]:
    typed, loosely = key(cell).strip("-–—. "), Roster(roster.names)
    if name := roster.exactly(cell.rstrip(".")):
        return [name]
    if typed in _NOTHING:
        return []
    if typed in ("self", "own", "me"):
        return [actor]
    if typed in _YES:
        others = [name for name in roster.names if name != actor]
        if toss.flip == "tails":
            return [actor]
        if toss.flip == "heads" and len(others) == 1:
            return others
        if not toss.flip and toss.result == "heads":
            return [actor]
        raise Malformed(f"The tribute is marked “{cell}”, which does not say who paid it. Write their name.")
    if named := [roster.exactly(found) or found for found in roster.mention.findall(typed)]:
        return read_line(cell, roster).toss.payers or list(dict.fromkeys(named))
    return read_line(cell, roster).toss.payers or [loosely.find(cell) or cell]
