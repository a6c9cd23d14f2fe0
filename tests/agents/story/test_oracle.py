import re
from dataclasses import replace

import pytest
from scenes import CAST, KOFI, LIBRARY, PLACES, SAM, chapel

from stones.agents.models.storyteller import ORACLE
from stones.agents.story import diviner, ledger, rival
from stones.agents.story.care import offends
from stones.agents.story.stage import Stage
from stones.engine.coins.overreach import overreach
from stones.engine.devils import DEVILS
from stones.engine.rules import Fact
from stones.prompts.kinds import Care, Place
from stones.prompts.library import Library


def lines(table):
    if isinstance(table, str):
        yield table
    else:
        for value in table.values() if isinstance(table, dict) else table:
            yield from lines(value)


@pytest.mark.parametrize("name", ["tails", "deeds", "night"])
def test_every_line_can_be_filled_even_in_a_bare_place(name):
    given = ("object", "friend", "place", "death", "sign", "fear", "fact", "devil", "water", "want", "it")
    for line in lines(LIBRARY.table(f"story/{name}.toml")):
        stage = Stage(LIBRARY, chapel(place=Place("Here")), who=KOFI, **dict.fromkeys(given, "it"))
        text = stage.fill(line)
        assert text, line
        assert not re.search(r"[{}]|\b(?:the|a) the\b", text), line
        assert not offends(text, Care(), LIBRARY), line


def test_no_deed_overreaches():
    for line in lines(LIBRARY.table("story/deeds.toml")["deeds"]):
        desired = Stage(LIBRARY, chapel(), who=KOFI, friend="Sam").fill(line).partition(" | ")[2]
        assert desired
        assert overreach(desired, ["Sam"]) is None, line


async def tails(scene=None, **options):
    return await diviner.tails(
        ORACLE, LIBRARY, scene or chapel(), SAM, "push the door open", "I get out", **options
    )


async def test_the_same_scene_gives_the_same_words_and_another_night_gives_others():
    assert await tails() == await tails()
    assert len({(await tails(chapel(seed=seed))).text for seed in range(8)}) >= 6


async def test_a_tails_leaves_a_fact_and_each_twist_and_retelling_differs():
    told = [await tails(twist=twist, again=again) for twist in diviner.TWISTS for again in range(6)]
    assert len({words.text for words in told}) == 18
    assert all(words.facts and words.told_by == "oracle" for words in told)


async def test_eight_foretold_at_once_get_eight_deaths():
    scene = chapel(players=tuple(CAST.values())[:8])
    told = [(who.name, (await diviner.foretell(ORACLE, LIBRARY, scene, who)).text) for who in scene.players]
    scene = replace(scene, foretold=tuple(told))
    assert len({ledger.death(scene, name) for name, _ in told} - {""}) == 8


async def test_the_warning_comes_late_in_the_night_and_the_epilogue_echoes_the_death():
    scene = chapel(foretold=(("Sam", "Sam will fall from the loft. Watch for a white moth."),))
    hours = [
        (await diviner.pressure(ORACLE, LIBRARY, replace(scene, hour=hour))).text for hour in range(1, 11)
    ]
    assert ["a white moth" in text for text in hours] == [False] * 9 + [True]
    for saved in (True, False):
        for dead in (True, False):
            ending = await diviner.epilogue(ORACLE, LIBRARY, scene, SAM, saved, ["green"], dead)
            assert "fall from the loft" in ending.text


async def test_a_thread_comes_back_once():
    thread = "The knocking under the pulpit has grown impatient."
    scene = chapel(facts=(Fact("thread", thread, "Sam"),))
    first = await diviner.pressure(ORACLE, LIBRARY, scene)
    second = await diviner.pressure(ORACLE, LIBRARY, replace(scene, hour=3, said=(first.text,)))
    assert thread in first.text
    assert thread not in second.text


async def test_the_hour_turns_to_whoever_has_been_left_out():
    for seed in range(6):
        assert "Kofi" in (await diviner.pressure(ORACLE, LIBRARY, chapel(spotlight="Kofi", seed=seed))).text


def test_what_is_lost_is_not_used_again():
    scene = chapel(facts=(Fact("fact", "The hymnal is broken.", "Sam"),))
    assert "the hymnal" in Stage(LIBRARY, chapel()).materials("things")
    assert "the hymnal" not in Stage(LIBRARY, scene).materials("things")


async def test_an_answer_becomes_a_fact_and_stands():
    first = await diviner.answer(ORACLE, LIBRARY, chapel(), SAM, "is there a ladder?")
    later = chapel(hour=5, facts=first.facts, said=(first.text,))
    assert first.facts == (Fact("fact", f"Is there a ladder? {first.text}"),)
    assert (await diviner.answer(ORACLE, LIBRARY, later, KOFI, "Is there a ladder")).text == first.text


async def test_what_the_place_has_is_there_when_asked_for():
    for seed in range(6):
        told = await diviner.answer(ORACLE, LIBRARY, chapel(seed=seed), SAM, "Is there an organ?")
        assert told.text.startswith("Yes")


@pytest.mark.parametrize(
    ("who", "tone", "deaths"),
    [(SAM, "grim", {True, False}), (SAM, "gentle", {False}), (replace(SAM, as_self=True), "grim", {False})],
)
async def test_going_out_is_sometimes_death(who, tone, deaths):
    told = [await diviner.out(ORACLE, LIBRARY, chapel(seed=seed, care=Care(tone)), who) for seed in range(15)]
    assert {Fact("wound", "dead", "Sam") in words.facts for words in told} == deaths


def test_omens_name_the_devil_and_the_player_and_vary():
    omens = {diviner.omen(LIBRARY, "green", "{Devil}", seed) for seed in range(30)}
    assert len(omens) == 30
    assert all("Green" in omen and "{Devil}" in omen and not re.search(r"\d", omen) for omen in omens)


async def test_a_selfless_deed_helps_the_one_named():
    for seed in range(20):
        deed = await rival.attempt(ORACLE, LIBRARY, chapel(seed=seed), KOFI, "violet", "Sam")
        assert "Sam" in deed.action


async def test_three_suggestions_differ():
    assert len({idea.action for idea in await rival.suggestions(ORACLE, LIBRARY, chapel(), SAM)}) == 3


async def test_a_rival_uses_their_own_lines_first_and_falls_silent_before_repeating():
    said = []
    for _ in range(14):
        said.append((await rival.remark(ORACLE, LIBRARY, chapel(said=tuple(said)), KOFI, "sunk", "Sam")).text)
    spoken = list(filter(None, said))
    assert set(said[:4]) == {line.replace("{other}", "Sam") for line in KOFI.sunk}
    assert len(set(spoken)) == len(spoken) < 14


@pytest.mark.parametrize(
    ("text", "name", "world", "devils", "spot"),
    [
        (
            "an abandoned train station",
            "An abandoned train station",
            "present",
            ("orange", "blue"),
            "the underpass",
        ),
        ("a dragon's cave, deep in the hills", "A dragon's cave", "fantasy", ("red", "indigo"), "the shaft"),
        ("Haunted colony on Mars", "Haunted colony on Mars", "planet", ("violet",), "the airlock"),
    ],
)
async def test_a_typed_place_is_read_and_furnished(text, name, world, devils, spot):
    found = await diviner.survey(ORACLE, LIBRARY, text)
    assert (found.place.name, found.place.world, found.place.devils, found.twist) == (
        name,
        world,
        devils,
        None,
    )
    assert spot in found.place.spots


@pytest.mark.parametrize("text", ["my kitchen", "a bakery that is not haunted", "台所", "", "x" * 50_000])
async def test_a_place_that_draws_no_devil_is_offered_a_twist_and_can_be_played(text):
    found = await diviner.survey(ORACLE, LIBRARY, text)
    assert found.twist in found.place.description
    assert len(found.place.devils) == 1
    assert 0 < len(found.place.name) <= 60
    assert len((await diviner.pressure(ORACLE, LIBRARY, chapel(place=found.place))).text) > 60


async def test_a_users_line_with_an_unknown_slot_is_reported_and_passed_over(tmp_path):
    (tmp_path / "prompts/story").mkdir(parents=True)
    (tmp_path / "prompts/story/night.toml").write_text('arrivals = ["{Wombat} waits.", "Mind {spot}."]')
    library = Library(tmp_path)
    for seed in range(6):
        assert " Mind the " in (await diviner.opening(ORACLE, library, chapel(seed=seed))).text
    assert "{wombat}" in library.problems[0]


def test_the_shipped_places_and_rivals_are_whole():
    assert len(PLACES) >= 12 <= len(CAST)
    assert {devil for place in PLACES.values() for devil in place.devils} == set(DEVILS)
    assert {place.world for place in PLACES.values()} == {"fantasy", "present", "planet"}
    assert all(len(place.pressures) >= 12 and len(place.deaths) >= 4 for place in PLACES.values())
    assert all(one.want and one.fear and one.voice and one.leanings and one.sinks for one in CAST.values())
    assert len({one.temperament for one in CAST.values()}) == 5
