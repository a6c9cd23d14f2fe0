import pytest
from scenes import KOFI, LIBRARY, SAM, chapel
from scripted import Scripted

from stones.agents.models.storyteller import ORACLE
from stones.agents.story import diviner, rival
from stones.agents.story.care import checks_off, offends
from stones.engine.devils import DEVILS
from stones.engine.rules import Fact
from stones.prompts.kinds import Care


@pytest.mark.parametrize(
    ("text", "care", "topic"),
    [
        ("Its entrails spill out.", Care(tone="grim"), "gore"),
        ("A scream comes from below.", Care(), None),
        ("A scream comes from below.", Care(tone="gentle"), "harsh harm"),
        ("A cobweb sways.", Care(keep_out=("no spiders please",)), "no spiders please"),
        ("The Clown waves.", Care(off_screen=("clowns",)), "clowns"),
        ("The boy falls.", Care(keep_out=("harm to children",)), "harm to children"),
        ("The crate rattles.", Care(keep_out=("rats",)), None),
        ("大きな蜘蛛がいる。", Care(keep_out=("蜘蛛",)), "蜘蛛"),
        ("The bell tolls.", Care(keep_out=("", " ", "(")), None),
    ],
)
def test_what_offends(text, care, topic):
    assert offends(text, care, LIBRARY) == topic


def test_the_table_is_told_when_its_language_turns_checks_off():
    assert "French" in checks_off(Care(language="French"))
    assert (
        checks_off(Care(language="English"))
        is checks_off(Care(language="en-GB"))
        is checks_off(Care())
        is None
    )


async def everything(teller, scene):
    told = [
        await diviner.opening(teller, LIBRARY, scene),
        await diviner.foretell(teller, LIBRARY, scene, SAM),
        await diviner.pressure(teller, LIBRARY, scene),
        await diviner.tails(teller, LIBRARY, scene, SAM, "swim across", "I get over"),
        await diviner.answer(teller, LIBRARY, scene, SAM, "what is down there?"),
        await diviner.out(teller, LIBRARY, scene, SAM),
        await diviner.epilogue(teller, LIBRARY, scene, SAM, False, [], False),
        await rival.last_words(teller, LIBRARY, scene, KOFI),
    ]
    deeds = [await rival.attempt(teller, LIBRARY, scene, KOFI, devil) for devil in DEVILS]
    return [words.text for words in told] + [f"{deed.action} {deed.desired}" for deed in deeds]


@pytest.mark.parametrize("seed", range(6))
async def test_the_oracle_keeps_a_topic_out_even_of_a_place_that_is_full_of_it(seed):
    scene = chapel(care=Care(keep_out=("drowning", "snakes")), seed=seed, hour=seed + 1)
    for text in await everything(ORACLE, scene):
        assert text.strip()
        assert "drown" not in text.lower()
        assert " eel" not in text.lower()


@pytest.mark.parametrize("name", ["small", "large"])
async def test_the_tables_wishes_reach_every_prompt(name):
    teller = Scripted(name=name)
    await everything(teller, chapel(care=Care("gentle", ("wasps",), ("surgery",), "French")))
    assert len({request.job for request in teller.requests}) >= (4 if name == "small" else 9)
    for request in teller.requests:
        system = request.messages[0].text
        assert all(word in system for word in ("gentle", "wasps", "surgery"))
        assert ("French" in system) == (name == "large")


async def test_after_an_x_card_the_story_steers_away():
    struck = "The great eel drags the ferryman under."
    for seed in range(12):
        facts = (Fact("thread", "The great eel has the ferryman.", "Sam"),)
        scene = chapel(struck=(struck,), seed=seed, hour=seed + 1, hours=12, facts=facts)
        trouble = await diviner.pressure(ORACLE, LIBRARY, scene)
        failure = await diviner.tails(ORACLE, LIBRARY, scene, SAM, "run", "I get away")
        assert "great eel" not in (trouble.text + failure.text).lower()
