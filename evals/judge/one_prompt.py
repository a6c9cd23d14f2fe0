"""The judge to beat: the whole story in one prompt, and all seven picks in one reply."""

import re

from stones.agents.models.storyteller import Message, Request, Storyteller, Unavailable
from stones.engine.devils import DEVILS

from .nights import Night, Picks

_TASK = (
    "Read the story. For each virtue, name the one player who showed it best, or nobody if none showed it "
    "well. A failed attempt counts for less. Boasts and repeats count for nothing. Answer with seven lines "
    "of the form `virtue: name`.\n"
) + "\n".join(f"{nature.virtue}: {nature.won_by}" for nature in DEVILS.values())


async def picks(teller: Storyteller, night: Night) -> Picks:
    names = [night.names[seat] for seat in night.seats]
    story = [f"Players: {', '.join(names)}"]
    for turn in night.turns:
        action, desired = night.told(turn)
        hope = f", so that {desired}" if desired else ""
        story.append(f"{night.names[turn.player]}: {action}{hope}{' (failed)' if turn.failed else ''}")
    lines = " ".join(f'"{nature.virtue}: " name "\\n"' for nature in DEVILS.values())
    choices = " | ".join(f'"{name}"' for name in [*names, "nobody"])
    request = Request(
        "judge",
        "one prompt",
        (Message("system", _TASK), Message("user", "\n".join(story))),
        max_tokens=120,
        temperature=0,
        grammar=f"root ::= {lines}\nname ::= {choices}",
    )
    try:
        text = (await teller.ask(request)).text
    except Unavailable as error:
        raise SystemExit(f"The one-prompt judge got no answer: {error}") from None
    found: Picks = {}
    for devil, nature in DEVILS.items():
        line = re.search(rf"(?i){nature.virtue}\W+(.*)", text)
        found[devil] = next((seat for seat in night.seats if line and night.names[seat] in line[1]), None)
    return found
