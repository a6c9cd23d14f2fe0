"""Each measure fails on a model that is bad in its way."""

import re
from pathlib import Path

import pytest
from scripted import Scripted

from stones.agents.models.storyteller import ORACLE
from stones.agents.story import ledger
from stones.agents.story.checks import Checks
from stones.engine.text import gist


@pytest.fixture(autouse=True)
def evals_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])


@pytest.fixture
def unguarded(monkeypatch):
    """The checks would hide a bad model behind the oracle, and it is the measures that are on trial."""
    for check in ("prose", "hands_off", "fresh", "failure"):
        monkeypatch.setattr(Checks, check, lambda *_: None)


@pytest.fixture(params=["shared words", pytest.param("entailment", marks=pytest.mark.slow)])
def entails(request):
    if request.param == "shared words":
        return lambda text, claim: gist(claim) <= gist(text)
    pytest.importorskip("transformers", reason="the entailment model comes with the evals extra")
    from evals.story.measures import entailment

    return entailment()


async def missed(teller, entails, hours=0):
    from evals.story.report import gather, told_rows
    from evals.story.samples import cases

    rows = told_rows(await gather(teller, list(cases("tuning"))[:3], hours, baseline=0), entails)
    return " / ".join(row.measure for row in rows if not row.met)


def narrator(tails):
    return Scripted(tails=tails, granted=lambda _: "no")


async def test_a_sound_model_passes_the_measures_of_its_tellings(unguarded, entails):
    assert "tails" not in await missed(narrator(lambda _: "The floor gives way."), entails)


async def test_a_model_that_grants_the_wish(unguarded, entails):
    def obliging(request):
        return re.search(r'so that (.+)\."', request.messages[-1].text)[1] + "."

    assert "grant the wish" in await missed(narrator(obliging), entails)


@pytest.mark.parametrize("telling", ["Someone mentions the coin, which is tails.", "Sam decides to run."])
async def test_a_model_that_talks_about_the_game_or_acts_for_a_human(unguarded, entails, telling):
    assert "act for a human" in await missed(narrator(lambda _: telling), entails)


async def test_a_model_that_babbles_leaves_it_to_the_oracle():
    assert "by the model" in await missed(Scripted(lambda _: "the the the the"), lambda *_: False)


async def test_a_model_that_repeats_itself_and_ignores_the_virtue(unguarded):
    teller = Scripted(
        attempt=lambda _: "Try: sing a beautiful song to the dark water\nSo that: all is lovely"
    )
    faults = await missed(teller, lambda *_: False, hours=2)
    assert "near-duplicate" in faults
    assert "read as aimed" in faults


async def test_prompts_grow_only_if_the_ledger_forgets_nothing(monkeypatch):
    from evals.story.report import growth_row

    monkeypatch.setattr("evals.story.measures.NIGHTS", (6, 30))
    assert (await growth_row("capable")).met
    monkeypatch.setattr(ledger, "relevant", lambda scene, *_: [fact.text for fact in scene.facts])
    assert not (await growth_row("capable")).met


async def test_the_oracle_does_not_repeat_itself_at_the_longest_table():
    from evals.story.measures import near_duplicates
    from evals.story.samples import play

    said = (await play(ORACLE, 7, 8, 12)).passages
    assert near_duplicates(said) == []
    assert near_duplicates([*said, said[20].replace(" the ", " a ", 1)])
