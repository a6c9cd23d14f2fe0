"""Works out what a sheet's columns hold, from their names or else from their cells."""

import re
from collections.abc import Callable

from .line import labelled, read_line
from .roster import Roster, bare, could_be_name, key
from .toss import FACES

Columns = dict[str, int]

# The first pattern to fit a column's name decides it. A role with "?" is answered yes or no.
_NAMES = {
    "tribute": r".*\btribut\w*.*|(?:coin )?(?:paid|spent|turned|sunk)(?: by)?|who paid|payer",
    "desired": r".*\b(?:desired?|wants?|wanted|wish|goal|intent\w*|intended|hoped?|hopes|aim"
    r"|so that|stakes?)\b.*",
    "flip": r"(?:\w+ )?(?:flip|toss|roll)(?:ped)?(?: result)?|coin(?: result| face| side)?"
    r"|face|h t|heads (?:or )?tails",
    "flip?": r"(?:got |flipped )?heads",
    "result?": r"success(?:ful)?|succeeded|worked|did it work",
    "result": r"(?:final |end )?(?:result|outcome)|final",
    "narration": r"narration|telling|what happen\w+(?: instead)?|instead|consequences?",
    "player": r"(?:player|character|char|pc)s?(?: name)?|name|who|actor|person"
    r"|speaker|author|user(?:name)?|by",
    "action": r"(?:\w+ )?(?:action|deed|attempt)s?(?: \w+)?|what(?: they \w+)?|does|did|tries(?: to)?|move"
    r"|description|event|act|(?:i )?try to",
    "message": r"message|content|text|msg",
    "scene": r"scene|pressure|situation",
    "hour": r"hour|round",
}


def by_header(header: list[str], rows: list[list[str]]) -> Columns | None:
    """None if these cells are not a header."""
    columns: Columns = {}
    for at, cell in enumerate(header):
        name = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", key(cell)))) if len(cell) < 40 else ""
        role = next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, name)), None)
        if role == "result" and _share(rows, at, _is_coin) < 0.5:
            role = "narration" if name != "outcome" or _has_wish(header) else "desired"
        # Of "Tribute?" and "Tribute paid by", the names say more.
        if role and (role not in columns or (role == "tribute" and re.search(r"\b(?:by|who|payer)\b", name))):
            columns[role] = at
    if {"player", "message"} <= columns.keys() and "action" not in columns:
        if not {"flip", "result"} & columns.keys():
            return columns
        columns["action"] = columns["message"]
    if "player" in columns and "action" not in columns:
        free = [at for at in range(len(header)) if at not in columns.values()]
        wordy = [at for at in free if _share(rows, at, lambda cell: cell.count(" ") > 1) > 0.5]
        if wordy and len(columns) > 1:
            columns["action"] = wordy[0]
    if "action" in columns and not {"flip", "result", "flip?", "result?"} & columns.keys():
        # Coins under a name that we do not know must not be lost, or every tails would count as done.
        free = (at for at in range(min(len(header), 20)) if at not in columns.values())
        if (coin := next((at for at in free if _share(rows, at, _is_face) > 0.9), None)) is not None:
            columns["flip"] = coin
    core = {"player", "action"} & columns.keys()
    short = all(len(cell) < 40 for cell in header)
    return columns if len(core) == 2 or (core and short and len(columns) > 2) else None


def by_content(rows: list[list[str]], *, tight: bool) -> Columns | None:
    """For rows with no header that we know. None if they look more like sentences with commas in."""
    full = [row for row in rows if sum(map(bool, row)) > 1]
    if len(full) < 2 or len(full) < 0.7 * len(rows):
        return None
    places = range(min(max(map(len, full)), 20))
    coin = next((at for at in places if _share(full, at, _is_coin) > 0.7), None)
    filled = [at for at in places if at != coin and _filled(full, at) > 0.8 * len(full)]
    names = [at for at in filled if _share(full, at, _is_name) > 0.8 and len(_values(full, at)) <= 12]
    player = max(names, key=lambda at: (len(_values(full, at)) > 1, _filled(full, at), -at), default=None)
    paying = [at for at in places if at != coin and _share(full, at, _is_tribute) > 0.5]
    wordy = [at for at in places if at not in (coin, player, *paying) and _share(full, at, _is_wordy) > 0.6]
    if not tight and (coin is None or _share(full, coin, _is_coin) < 1 or _filled(full, coin) < len(rows)):
        return None
    if player is None or not wordy:
        return None
    if _share(full, wordy[0], _is_face) > 0.15:
        return None  # a chat log with tabs in
    columns = {"player": player, "action": wordy[0]}
    if len(wordy) > 1:
        columns["desired"] = wordy[1]
    if coin is not None:
        columns["flip"] = coin
        players = _values(full, player)
        payers = (at for at in places if at not in columns.values() and _filled(full, at))
        tribute = next(
            (at for at in payers if _share(full, at, lambda c: key(c) in players or _is_tribute(c)) > 0.5),
            None,
        )
        if tribute is not None:
            columns["tribute"] = tribute
    return columns


def _has_wish(header: list[str]) -> bool:
    return any(re.fullmatch(_NAMES["desired"], key(cell).replace("_", " ")) for cell in header)


def _share(rows: list[list[str]], at: int, test: Callable[[str], bool]) -> float:
    """Of a column's filled cells."""
    cells = [row[at] for row in rows if at < len(row) and any(map(str.isalnum, row[at]))]
    return sum(map(test, cells)) / len(cells) if cells else 0.0


def _filled(rows: list[list[str]], at: int) -> int:
    return sum(at < len(row) and bool(row[at]) for row in rows)


def _values(rows: list[list[str]], at: int) -> set[str]:
    return {key(row[at]) for row in rows if at < len(row) and row[at]}


def _is_coin(cell: str) -> bool:
    line = read_line(cell, Roster())
    return bool(line.toss.flip or line.toss.result) and not line.action


def _is_face(cell: str) -> bool:
    return key(cell).strip("!.") in FACES


def _is_tribute(cell: str) -> bool:
    line = read_line(cell, Roster())
    return bool(line.toss.payers) and not line.action


def _is_name(cell: str) -> bool:
    return could_be_name(bare(cell)) and cell.count(" ") < 2 and not labelled(cell)


def _is_wordy(cell: str) -> bool:
    return " " in cell and sum(map(str.isalpha, cell)) > len(cell) / 2
