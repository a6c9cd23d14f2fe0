"""A running desk that a test types at."""

import asyncio
from contextlib import asynccontextmanager

from stones.agents.models.storyteller import ORACLE
from stones.prompts.kinds import Character
from stones.prompts.library import Library
from stones.table.chronicle import chronicle
from stones.table.room import Plan, Room
from stones.table.table import Pace


class Desk:
    def __init__(self, table):
        self.table = table

    @property
    def night(self):
        return self.table.record.state

    @property
    def board(self):
        return self.table.sight(self.table.local).board

    @property
    def deeds(self):
        return chronicle(self.table.record)["deeds"]

    @property
    def story(self):
        return [passage.line for passage in self.table.passages]

    def moves(self, viewer=None):
        return {move.id: move for move in self.table.sight(viewer or self.table.local).moves}

    async def rest(self):
        async with asyncio.timeout(20):
            while not (self.table.idle or self.table.over):
                await asyncio.sleep(0)

    async def do(self, move, viewer=None, **values):
        self.table.submit(viewer or self.table.local, move, values)
        await self.rest()

    async def do_now(self, move, **values):
        """Does not wait for the storyteller."""
        self.table.submit(self.table.local, move, values)
        await asyncio.sleep(0.01)

    async def type(self, *lines):
        for line in lines:
            await self.do("line", line=line)

    async def amend(self, **values):
        await self.do(next(move for move in self.moves() if move.startswith("amend")), **values)


@asynccontextmanager
async def desk_at(home, names=("Mara", "Teo", "Zoë"), coins="real", teller=ORACLE, save=None):
    room, pace = Room(home, Library(), teller), Pace(beats=0)
    players = tuple(Character(name, human=True) for name in names)
    plan = Plan(mode="desk", players=players, seed=5, options={"coins": coins})
    table = room.reopen(save, pace) if save else room.lay(plan, pace)
    running = asyncio.ensure_future(table.run(stay=True))
    try:
        desk = Desk(table)
        await desk.rest()
        yield desk
    finally:
        if running.done():
            running.result()
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
