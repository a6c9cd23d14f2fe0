import pytest
from hosting import HOST, hosted, plan_for, until

from stones.engine.rules import Refused
from stones.prompts.kinds import Care


async def test_guests_name_characters_and_the_host_adds_a_rival(tmp_path):
    async with hosted(tmp_path, plan_for("Kofi")) as hosting:
        ada, kofi = await hosting.guest(), await hosting.guest()
        await ada.make("sit", name=" Ada\x1b[31m ", about="a diver", who="self", pronouns="she")
        await kofi.make("claim")
        hosting.host.lobby.submit(HOST, "add_rival")
        hosting.begin()
        first, second, third = hosting.table.setup.players
        assert (first.name, first.as_self, third.human) == ("Kofi", False, False)
        assert (second.name, second.about, second.as_self, second.pronouns) == ("Ada", "a diver", True, "she")
        await until(lambda: "lobby" not in ada.view and "lobby" not in kofi.view)
        assert (kofi.view["seat"], ada.view["seat"]) == (1, 2)


async def test_playing_yourself_is_explained_before_you_sit(tmp_path):
    async with hosted(tmp_path, plan_for("Kofi")) as hosting:
        guest = await hosting.guest()
        for move in ("sit", "claim"):
            assert "foretell your death" in guest.offered(move)["fields"][-1]["notes"]["self"]


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({"name": "KÓFI"}, "already"),
        ({"name": " "}, "empty"),
        ({"name": "x" * 25}, "The most is 24"),
        ({"name": "Ada", "pronouns": "<b>"}, "choices"),
    ],
)
async def test_a_bad_character_is_refused(tmp_path, values, why):
    async with hosted(tmp_path, plan_for("Kofi")) as hosting:
        assert why in (await (await hosting.guest()).send("sit", values))["why"]
        assert len(hosting.host.lobby.chairs) == 1


async def test_a_seat_is_claimed_once_and_a_guest_has_one(tmp_path):
    async with hosted(tmp_path, plan_for("Kofi", "Wren")) as hosting:
        one, other = await hosting.guest(), await hosting.guest()
        await one.make("claim:1")
        assert (await other.send("claim:1"))["type"] == "refused"
        assert (await one.send("claim:2"))["type"] == "refused"
        assert (await one.send("begin"))["type"] == "refused"
        await one.make("stand")
        await other.make("claim:1")


async def test_a_ninth_guest_can_only_watch(tmp_path):
    async with hosted(tmp_path, plan_for(rivals=7)) as hosting:
        await (await hosting.guest()).make("sit", name="Ada")
        late = await hosting.guest()
        assert late.view["moves"] == []
        assert "full" in late.view["board"]["prompt"]


async def test_wishes_add_up_and_the_gentlest_tone_wins(tmp_path):
    async with hosted(tmp_path, plan_for(care=Care("grim", ("rats",)))) as hosting:
        ada, bo = await hosting.guest(), await hosting.guest()
        await ada.make("sit", name="Ada")
        await bo.make("sit", name="Bo")
        await ada.make("wish", tone="gentle", out="spiders, fire")
        await bo.make("wish", tone="eerie", off="drowning; fire")
        hosting.begin()
        assert hosting.table.setup.care == Care("gentle", ("fire", "rats", "spiders"), ("drowning",))


async def test_an_empty_table_cannot_begin_and_a_lone_guest_gets_a_rival(tmp_path):
    async with hosted(tmp_path, plan_for()) as hosting:
        with pytest.raises(Refused, match="Nobody has taken a seat"):
            hosting.begin()
        await (await hosting.guest()).make("sit", name="Ada")
        hosting.begin()
        assert [player.human for player in hosting.table.setup.players] == [True, False]


@pytest.mark.parametrize("changes", [{"rivals": 9}, {"rivals": -1}, {"hours": 0}])
async def test_an_impossible_plan_is_refused_before_anyone_is_invited(tmp_path, changes):
    with pytest.raises(Refused):
        async with hosted(tmp_path, plan_for(**changes)):
            pytest.fail("a lobby was opened")
