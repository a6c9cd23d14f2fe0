import json

from hosting import hosted, plan_for, until


async def heard_after_a_wager_of(count, home):
    """What the opponent and a watcher know once Ada has committed."""
    async with hosted(
        home, plan_for("Ada", "Bo", rules="beads", seed=1, options={"guide": "off"})
    ) as hosting:
        ada, bo = await hosting.seat_all()
        watcher = await hosting.guest()
        await ada.make("challenge", action="race to the far bank")
        await ada.make("wager", beads=str(count))
        await until(lambda: hosting.table.idle and bo.offered("wager"))
        for guest in (bo, watcher):
            await guest.send("nothing")  # its answer follows all the news
        known = [json.dumps([guest.story, guest.view | {"secret": ""}]) for guest in (bo, watcher)]
        await bo.make("wager", beads="5")
        return known, json.dumps(bo.story)


async def test_a_sealed_wager_changes_nothing_that_other_phones_receive(tmp_path):
    (low, low_shown), (high, high_shown) = [await heard_after_a_wager_of(n, tmp_path) for n in (2, 9)]
    assert low == high
    assert low_shown != high_shown


async def test_the_players_of_a_desk_see_nothing_of_the_diviners(tmp_path):
    async with hosted(tmp_path, plan_for("Ada", "Bo", mode="desk")) as hosting:
        ada, bo = await hosting.seat_all()
        table = hosting.table
        await ada.make("act", action="face the wolf although afraid", desired="it backs away")
        await until(lambda: any(passage["kind"] == "deed" for passage in bo.story))
        private = [panel.title for panel in table.sight(table.local).board.panels if panel.private]
        assert private
        assert not any(json.dumps(title) in "".join(bo.heard) for title in private)
        assert (await bo.send("line", {"line": "dawn"}))["type"] == "refused"
