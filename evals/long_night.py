"""How long a turn takes on a model after a usual night's history, and after ten times as much.

python -m evals.long_night --model small [--turns 8]

A turn is a rival's deed, its tails and its reading. The oracle plays the histories, and both meet the same
troubles, turn about, so that the machine's moods fall on both alike.
"""

import argparse
import asyncio
import time
from dataclasses import replace
from itertools import cycle
from statistics import mean

from stones.agents.judge.reader import read_deed
from stones.agents.models.choice import Choice, storyteller_for
from stones.agents.models.storyteller import ORACLE, Storyteller
from stones.agents.story import diviner, rival
from stones.agents.story.scene import Scene
from stones.engine.devils import DEVILS, Devil

from .story.samples import LIBRARY, play

HOURS = (12, 120)


async def turn(teller: Storyteller, scene: Scene, devil: Devil) -> float:
    who, other = scene.players[:2]
    began = time.perf_counter()
    deed = await rival.attempt(teller, LIBRARY, scene, who, devil, other.name)
    await diviner.tails(teller, LIBRARY, scene, who, deed.action, deed.desired)
    await read_deed(teller, LIBRARY, deed.action, deed.desired, scene=scene.pressure)
    return time.perf_counter() - began


async def main(choice: Choice, turns: int) -> None:
    scenes = [(await play(ORACLE, 104, 3, hours)).scene for hours in HOURS]
    troubles = scenes[0].place.pressures
    seconds: list[list[float]] = [[], []]
    teller = storyteller_for(choice)
    try:
        await teller.start()
        await teller.settled()
        await turn(teller, scenes[0], "red")  # warms every prefix
        for number, devil in zip(range(turns), cycle(DEVILS)):
            # Whichever goes second finds the trouble already read, so they take that in turns.
            for which in (number % 2, 1 - number % 2):
                scene = replace(scenes[which], pressure=troubles[number % len(troubles)], seed=number)
                seconds[which].append(await turn(teller, scene, devil))
    finally:
        await teller.close()
    for hours, scene, taken in zip(HOURS, scenes, seconds, strict=True):
        print(f"after {hours} hours, {len(scene.said)} passages: {mean(taken):.1f} s a turn, of {len(taken)}")
    print(f"{mean(seconds[1]) / mean(seconds[0]):.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--base-url")
    parser.add_argument("--turns", type=int, default=8)
    arguments = parser.parse_args()
    asyncio.run(main(Choice(arguments.model, arguments.base_url), arguments.turns))
