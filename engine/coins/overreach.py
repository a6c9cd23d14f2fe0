"""The house limit on heads: a desired outcome binds the story and nothing else."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..text import fold

_COLOUR = "(?:red|orange|yellow|green|blue|indigo|violet)"
_FAVOURS = r"(?:picks?|chooses?|saves?|favou?rs?|spares?|selects?|votes?|loves?|prefers?)"
_NOT_STORY = (
    (
        r"\bcoins? back\b|\b(?:regain|recover|refill|restore)s? (?:\w+ ){0,3}coins?\b"
        r"|\bcoins?\b.{0,30}\bvase\b"
        r"|\b(?:gain|lose|get|have)s? (?:\w+ )?(?:\d+|more|extra|another|all \w+|seven) coins?\b"
        r"|\b(?:gain|lose)s? (?:\w+ ){1,2}coins?\b|\b(?:flips?|coins?) (?:\w+ ){0,3}(?:heads|tails)\b",
        "It cannot move or turn the coins.",
    ),
    (
        r"\b(?:the )?(?:night|game) (?:ends|is over|is done)\b|\bend(?:s|ing)? the (?:night|game)\b"
        r"|(?<!until )(?<!till )(?<!before )(?<!when )(?<!until the )(?<!before the )(?<!when the )"
        r"\b(?:dawn (?:comes|breaks|arrives)|sun (?:rises|comes up))\b|\bwin the game\b|^i win\W*$",
        "It cannot end the night.",
    ),
    (
        rf"\bdevils? (?:\w+ ){{0,2}}{_FAVOURS}\b|(?:^|\band ){_COLOUR} (?:will |must )?{_FAVOURS}\b"
        rf"|\b(?:saved|picked|chosen|spared) by (?:\w+ ){{0,3}}(?:devils?|{_COLOUR})\b"
        r"|\bwin (?:\w+ ){0,3}devils?\b",
        "It cannot decide for a devil. Show the virtue in what you do.",
    ),
)
_CHOOSES = (
    "agrees?|decides?|chooses?|obeys?|surrenders?|confess(?:es)?|promises?|refuses?|forgives?|tributes?"
    "|gives? up|(?:gives?|hands?) me|follows? my|falls? in love|does (?:what|as) i|must|has to"
)
_STOPPED = (
    r"dies?|drowns?|(?:is|are|gets?) (?:dead|killed|knocked out|unconscious|paraly[sz]ed|out of the game)"
    r"|falls? (?:dead|unconscious)|(?:cannot|can't|can never|can no longer) (?:act|move|play|do anything)"
    r"|(?:lose|skip|miss)(?:e?s)? (?:\w+ ){1,2}turns?"
)


def overreach(desired: str, others: Iterable[str]) -> str | None:
    """Why an outcome asks too much, or None. `others` are the other players' names. Knows English only."""
    text = fold(desired).replace("’", "'")
    return next((why for pattern, why in _limits(tuple(others)) if pattern.search(text)), None)


@lru_cache(maxsize=64)
def _limits(others: tuple[str, ...]) -> list[tuple[re.Pattern[str], str]]:
    names = "|".join([*(re.escape(fold(name)) for name in others), "everyone else", "my rivals"])
    who = rf"(?<!\w)(?<!before )(?<!if )(?<!nor )(?:{names}) (?:will |finally |now )?"
    limits = (
        *_NOT_STORY,
        (rf"{who}(?:{_CHOOSES})\b", "It cannot make another player's choices."),
        (rf"{who}(?:{_STOPPED})\b", "It cannot stop another player from acting."),
    )
    return [(re.compile(pattern), why) for pattern, why in limits]
