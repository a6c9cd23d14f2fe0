"""From the chance of each label to the strength of each virtue."""

import re

import numpy as np

from ...engine.devils import DEVILS, Virtues
from .heads import softmax
from .meaning import Floats, centre, vectors_of, words_of

# A chance becomes a strength along this line: noise gives nothing, and a likely reading nearly all.
CHANCES, STRENGTHS = (0.2, 0.55, 0.9, 1.0), (0.0, 0.85, 0.95, 1.0)
FAINTEST = 0.15
# All of one deed's virtues together, so that cramming several into it gains nothing.
WHOLE = 1.1
NOWHERE = 0.75
PLEADING = 0.8
# More words make a reader surer, but not a deed better.
PER_WORD, PLAIN_WORDS, MOST_WORDS = 0.001, 10, 40
UNRELATED, RELATED = 0.1, 0.32
ORACLE_SAY = 0.5

# Talk of a deed has all the deed's words, which is what misleads a reader most.
_MERE_TALK = re.compile(
    r"^(?:\w+ly )?(?:brag|boast|daydream|go on about|talk (?:big|up)|(?:plan|intend) to)\b"
    r"|^(?:\w+ly )?(?:say|swear|insist|announce|declare|proclaim|claim|tell|assure|remind|explain)\b"
    r"(?: \w+){0,3} i(?:'d| would| could| once|(?:'m| am|m) (?:the )?(?:most|best|\w{4,}est))\b"
)
TALK_DOUBT = 30


def doubted(chances: Floats, deed: str) -> Floats:
    """The chances again, leaning to none if the deed only speaks of what one would or could do."""
    if not _MERE_TALK.search(deed):
        return chances
    leaning = chances.copy()
    leaning[-1] *= TALK_DOUBT
    return leaning / leaning.sum()


def blended(model: Floats, oracle: Floats) -> Floats:
    """The oracle can tip a doubtful model, and never overrules a sure one."""
    return softmax((np.log(model + 0.005) + ORACLE_SAY * np.log(oracle + 0.02)).astype(np.float32))


def virtues(chances: Floats, worth: float = 1.0) -> Virtues:
    """`chances` follow `LABELS`. A deed that most likely shows nothing gets nothing."""
    *of_devils, none = (float(chance) for chance in chances)
    found: Virtues = {}
    left = WHOLE if none < max(of_devils) else 0.0
    for devil, chance in sorted(zip(DEVILS, of_devils, strict=True), key=lambda pair: -pair[1]):
        strength = min(float(np.interp(chance, CHANCES, STRENGTHS)), left)
        if strength >= FAINTEST:
            found[devil] = round(strength * worth, 3)
            left -= strength
    return found


def plainness(deed: str) -> float:
    action = deed.partition(", so that ")[0]
    return 1 - PER_WORD * (min(max(len(action.split()), PLAIN_WORDS), MOST_WORDS) - PLAIN_WORDS)


def bearing(deed: str, scene: str) -> float:
    """1 for a deed that answers the scene, or where that cannot be told, down to `NOWHERE`."""
    related = relatedness(deed, scene)
    return 1.0 if related is None else float(np.interp(related, (UNRELATED, RELATED), (NOWHERE, 1.0)))


def relatedness(deed: str, scene: str) -> float | None:
    """How near the two are in meaning, as wholes and by their nearest words."""
    done, seen = ([word for word in words_of(text) if word != "friend"] for text in (deed, scene))
    (ours, our_weights), (theirs, their_weights) = vectors_of(done), vectors_of(seen)
    # With so many strange words, it is another language.
    if len(theirs) <= 0.7 * len(seen):
        return None
    ours, theirs = ours[our_weights > 0.3], theirs[their_weights > 0.3]
    if not len(ours) or not len(theirs):
        return None
    nearest = np.sort((ours @ theirs.T).max(axis=1))[-2:]
    return (float(nearest.mean()) + float(centre(done) @ centre(seen))) / 2
