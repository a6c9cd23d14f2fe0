"""Reads what people type into the forms. No refusal repeats it, since it may have been typed in secret."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeVar

from ...engine.beads.beads import KINDS, Kind
from ...engine.rules import Malformed
from ...engine.text import MAX_TEXT, clean, fold

Choice = TypeVar("Choice", bound=str)

_COLOURS: dict[str, Kind] = {"red": "flesh", "blue": "breath", "green": "word", "words": "word"}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = re.compile(r"([-+−–]?) ?(\d{1,9}|[a-z]+)(?:[.,]0{1,2})?(?: ?([a-z]+))?(?: beads?)?\.?")
_LEAD_IN = re.compile(
    r"(?i)^(?:i (?:will |want to )?(?:try (?:to|and) |attempt to )?|i'll (?:try to )?|try to )"
)


def beads(text: str, kind: Kind, what: str = "A wager", *, every: int | None = None) -> tuple[int, Kind]:
    """A count and its kind, from "4", "4 flesh" or "four beads". `every` is what "all" means."""
    found = (
        _COUNT.fullmatch(unicodedata.normalize("NFKC", fold(clean(text[:40])))) if len(text) <= 40 else None
    )
    sign, number, word = found.groups("") if found else ("", "", "")
    counts = {name: count for count, name in enumerate(_NUMBERS)} | {"none": 0, "all": every}
    count = int(number) if number.isdecimal() else counts.get(number)
    named = {"": kind, "bead": kind, "beads": kind} | {one: one for one in KINDS} | _COLOURS
    if count is None or word not in named:
        raise Malformed(f"{what} must be a whole number of beads.")
    if count and sign not in ("", "+"):
        raise Malformed(f"{what} cannot be negative.")
    return count, chosen(named[word], KINDS, "The kind of bead")


def action(text: str) -> str:
    """People often type the form's own lead-in again."""
    return _LEAD_IN.sub("", clean(text)) if len(text) <= 2 * MAX_TEXT else text


def chosen(text: str, choices: Sequence[Choice], what: str) -> Choice:
    wanted = fold(clean(text[:MAX_TEXT]))
    for choice in choices:
        if fold(choice) == wanted:
            return choice
    raise Malformed(f"{what} is one of {', '.join(choices)}.")
