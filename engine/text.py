"""Text from players and models, made safe to keep and to show."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .rules import MAX_PLAYERS, Malformed

MAX_TEXT = 400
MAX_TELLING = 2000
MAX_NAME = 24

_ESCAPES = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)")
# Controls, direction overrides and lone surrogates. Joiners stay: Persian and Indic scripts need them.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_FILLER = frozenset(
    "a an and again are as at be by for from her him his i in into is it its me more my of on once our "  # noqa: SIM905
    "she he so that the their them then they this to try up us we with "
    "another just now one some still time yet".split()
)


def clean(text: str) -> str:
    """One line with no escape codes or control characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNSEEN.sub("", _ESCAPES.sub("", text)))
    return " ".join(text.split())


def checked(text: str, what: str, limit: int = MAX_TEXT, *, required: bool = True) -> str:
    """Clean text, or `Malformed` naming `what` is empty or too long."""
    # Text far past the limit is refused unread.
    tidy = clean(text) if len(text) <= limit * 20 else text
    if len(tidy) > limit:
        raise Malformed(f"{what} is {len(tidy):,} characters long. The most is {limit:,}.")
    if required and not tidy:
        raise Malformed(f"{what} is empty.")
    return tidy


def fold(name: str) -> str:
    """A name without case or accents, for telling whether two are the same."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def checked_names(names: Iterable[str], least: int) -> tuple[str, ...]:
    """The names round a table, clean and all different."""
    tidy = tuple(checked(name, "A name", MAX_NAME) for name in names)
    if not least <= len(tidy) <= MAX_PLAYERS:
        raise Malformed(f"A table seats {least} to {MAX_PLAYERS} players, not {len(tidy)}.")
    folded = [fold(name) for name in tidy]
    for name in tidy:
        if folded.count(fold(name)) > 1:
            raise Malformed(f"Two players are called {name}. Give each a name of their own.")
    return tidy


@lru_cache(maxsize=4096)
def gist(text: str) -> frozenset[str]:
    """The words that carry a sentence, roughly stemmed."""
    words = re.findall(r"\w+", fold(text))
    return frozenset(re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word) for word in words if word not in _FILLER)


def likeness(one: str, other: str) -> float:
    """The share of the shorter text's gist that the longer has too, so padding hides no repeat."""
    return overlap(gist(one), gist(other))


def overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return 1.0 if a == b else len(a & b) / max(min(len(a), len(b)), 2)
