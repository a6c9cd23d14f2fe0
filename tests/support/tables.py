"""Lays tables of coins and plays at them as a front end would."""

import asyncio
from contextlib import asynccontextmanager, suppress
from itertools import count

from stones.agents.models.storyteller import ORACLE
from stones.prompts.kinds import Character
from stones.prompts.library import Library
from stones.table.coins.director import coin_face
from stones.table.room import Plan, Room
from stones.table.table import HEADLESS

DEED = {"action": "carry the child across the flood", "desired": "she reaches the bank"}


def room(home, teller=ORACLE):
    return Room(home, Library(home), teller)


def seed_for(*faces):
    return next(
        seed for seed in count() if all(coin_face(seed, n) == face for n, face in enumerate(faces, 1))
    )


def lay(home, *names, teller=ORACLE, pace=HEADLESS, **plan):
    players = tuple(Character(name, human=True) for name in names)
    return room(home, teller).lay(Plan(players=players, **{"seed": 1, **plan}), pace)


async def until(condition, table):
    changed = asyncio.Event()
    stop = table.listen(changed.set)
    async with asyncio.timeout(60):
        while not condition():
            changed.clear()
            await changed.wait()
    stop()


@asynccontextmanager
async def running(table, *, wait=True):
    task = asyncio.ensure_future(table.run(stay=True))
    try:
        if wait:
            await until(lambda: table.idle, table)
        yield table
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def do(table, move, viewer=None, **values):
    table.submit(viewer or table.local, move, values)
    await until(lambda: table.idle, table)


def moves(table, viewer=None):
    return {move.id: move for move in table.sight(viewer or table.local).moves}


async def play_out(table):
    """Presses Enter until the night is over."""
    while not table.over:
        move = next(move for move in moves(table).values() if move.place == "primary")
        await do(table, move.id, **DEED, text="Goodbye.")


def lines(table, kind):
    return [passage.line for passage in table.passages if passage.kind == kind]
