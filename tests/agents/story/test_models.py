"""What happens to a model's replies, good and bad."""

import pytest
from scenes import KOFI, LIBRARY, SAM, chapel
from scripted import Scripted

from stones.agents.models.storyteller import ORACLE, Reply
from stones.agents.story import diviner, rival
from stones.agents.story.asking import capable
from stones.agents.story.scene import Attempt
from stones.engine.rules import Fact, Words
from stones.prompts.kinds import Care

GOOD = "The pew splits along its grain. The crypt stairs go under, one by one."


async def tails(teller, scene=None):
    return await diviner.tails(
        teller,
        LIBRARY,
        scene or chapel(),
        SAM,
        "wedge my pew under the sluice",
        "the water stops rising",
        "danger",
    )


def small(*endings):
    """Finishes each sentence that it is handed with the next ending, and then with the last."""
    left = list(endings)
    return Scripted(lambda request: request.opening + (left.pop(0) if left[1:] else left[0]), name="small")


@pytest.mark.parametrize(
    ("name", "able"),
    [
        ("small", False),
        ("llama3.2:1b", False),
        ("qwen2.5-0.5B", False),
        ("standard", True),
        ("Qwen3-30B-A3B", True),
    ],
)
def test_which_models_are_trusted_with_instructions(name, able):
    assert capable(Scripted(name=name), "diviner") is able


async def test_a_good_telling_is_shown_and_its_note_is_remembered():
    told = await tails(Scripted(tails=f"{GOOD}\n**Remember (thread):** The crypt is flooded.", granted="No."))
    assert (told.text, told.told_by) == (GOOD, "model")
    assert told.facts == (Fact("thread", "The crypt is flooded.", "Sam"),)


@pytest.mark.parametrize(
    "bad",
    [
        "The pew holds, and the water stops rising.",
        "The coin shows tails, so the pew breaks.",
        "The pew breaks. Sam decides to run for the tower.",
        'The pew breaks. "Help!" Sam shouts.',
        'The pew breaks. "Help!" cries Sam.',
        "The pew breaks, and terror fills Sam.",
        "The pew breaks, forcing Sam to flee.",
        "The pew breaks and you go under.",
        "The pew breaks, and the gander hisses.",
        "The pew breaks and the pew breaks and the pew breaks.",
        "The pew breaks, spilling the ferryman's entrails.",
        "<think>It has to fail.</think> The pew breaks.",
        "Nothing happens at all.",
        "The pew falls and knocks Sam unconscious.",
        "The pew strikes Sam's head and knocks them unconscious.",
        "Sure! The pew breaks.",
        Reply("The pew breaks and the", finished=False),
        "",
    ],
)
async def test_a_bad_telling_is_repaired_once_and_then_left_to_the_oracle(bad):
    mended = Scripted(tails=[bad, GOOD], granted=lambda _: "no")
    assert (await tails(mended)).text == GOOD
    assert mended.requests[1].messages[-1].text.startswith("That will not do")
    stubborn = Scripted(tails=lambda _: bad, granted=lambda _: "no")
    assert (await tails(stubborn)).told_by == "oracle"
    assert len(stubborn.requests) == 2


@pytest.mark.parametrize(
    "fine",
    [
        "Sam slips, and the pew floats off.",
        "Sam is thrown against the font.",
        "Sam wedges the pew in, and it splits.",
        "The water does not stop rising.",
    ],
)
async def test_things_may_happen_to_a_human(fine):
    assert (await tails(Scripted(tails=fine, granted="No"))).text == fine


async def test_a_wish_granted_in_another_language_is_caught_by_asking():
    teller = Scripted(tails=["L'eau cesse de monter.", "Le banc se brise."], granted=["Yes", "No"])
    assert (await tails(teller, chapel(care=Care(language="French")))).text == "Le banc se brise."


@pytest.mark.parametrize(
    ("verdict", "language", "teller"),
    [
        ("Answer: No", None, "model"),
        ("The hope did not come true.", None, "model"),
        ("It came true.", None, "oracle"),
        ("Yes, no doubt.", None, "oracle"),
        ("Hard to say.", None, "model"),
        ("Hard to say.", "French", "oracle"),
    ],
)
async def test_a_wordy_verdict_on_the_wish_is_understood(verdict, language, teller):
    model = Scripted(tails=lambda _: GOOD, granted=lambda _: verdict)
    assert (await tails(model, chapel(care=Care(language=language)))).told_by == teller


async def test_a_telling_that_was_told_already_is_refused():
    assert (await tails(Scripted(tails=lambda _: GOOD), chapel(said=(GOOD,)))).told_by == "oracle"


async def test_a_cut_off_last_sentence_is_dropped():
    assert (await tails(Scripted(tails=Reply(f"{GOOD} And th", finished=False), granted="no"))).text == GOOD


async def test_the_small_model_never_sees_the_wish_and_its_sentences_are_put_in_the_third_person():
    teller = small(" the wood snaps and throws you backward.", " shakes the last candle loose.")
    told = await tails(teller)
    assert told.text.startswith("But the wood snaps and throws Sam backward. ")
    assert (told.told_by, len(told.facts)) == ("model", 1)
    assert teller.requests[0].opening == "You try to wedge your pew under the sluice, but"
    assert "stops rising" not in repr([request for request in teller.requests if request.job == "tails"])


async def test_the_small_models_ramble_is_cut_where_it_goes_wrong():
    told = await tails(
        small(" the rotten wood snaps, and you feel a wave of despair.", " shakes a candle loose.")
    )
    assert told.text.startswith("But the rotten wood snaps. ")


async def test_a_telling_that_is_half_the_oracles_is_not_credited_to_the_model():
    told = await tails(small(" the rotten wood snaps.", " you decide to flip a coin."))
    assert told.text.startswith("But the rotten wood snaps. ")
    assert told.told_by == "oracle"


async def test_a_rivals_deed_is_split_into_action_and_outcome():
    teller = Scripted("Try: I try to lash the pews together.\nSo that: the gate is braced.")
    made = await rival.attempt(teller, LIBRARY, chapel(), KOFI, "blue")
    assert made == Attempt("lash the pews together", "the gate is braced", by_model=True)


@pytest.mark.parametrize(
    "bad", ["I build a raft.", "Try: sing\nSo that: the blue devil picks me", "Try: \nSo that: "]
)
async def test_a_bad_deed_is_left_to_the_oracle(bad):
    made = await rival.attempt(Scripted(lambda _: bad), LIBRARY, chapel(), KOFI, "blue")
    assert made.action
    assert not made.by_model


@pytest.mark.parametrize(("last", "kept"), [("the crypt", True), ("theDrownedChapel", False)])
async def test_a_deed_whose_words_are_run_together_is_refused(last, kept):
    teller = small(f" raft for {last}, so that we float away.")
    assert (await rival.attempt(teller, LIBRARY, chapel(), KOFI, "blue")).by_model is kept


async def test_a_capable_model_surveys_and_furnishes_a_typed_place():
    teller = Scripted("**devils:** blue, violet\nthings: a tiller, ropes, lamp\nspots: the cabin")
    place = (await diviner.survey(teller, LIBRARY, "my uncle's narrowboat")).place
    assert (place.devils, place.things) == (("blue", "violet"), ("the tiller", "the lamp"))
    assert place.threats


async def test_the_night_opens_without_waiting_for_a_model_on_this_machine():
    teller = Scripted(name="standard")
    teller.serial = True
    await diviner.opening(teller, LIBRARY, chapel())
    await diviner.foretell(teller, LIBRARY, chapel(), SAM)
    assert teller.requests == []


@pytest.mark.parametrize("name", ["small", "standard"])
async def test_warming_reads_the_prefix_that_the_real_request_has(name):
    teller = Scripted(name=name)
    teller.serial = True
    await diviner.warm(teller, LIBRARY, chapel(hour=0, pressure=""))
    await tails(teller)
    warmed, real = teller.requests[0], teller.requests[-1]
    assert (warmed.job, warmed.max_tokens, warmed.messages[:-1]) == (real.job, 1, real.messages[:-1])


async def test_a_short_ending_of_a_long_beginning_is_enough():
    told = await tails(small(" the rotten wood snaps.", " the wall."))
    assert (told.told_by, told.text.endswith(" the wall.")) == ("model", True)


def doubting(*chances_of_yes):
    """A small model that is asked afterwards whether it granted the wish."""
    endings = iter([" the wood snaps.", " a candle.", " the gate bursts.", " a hymnal."])
    opinions = [Reply("", probabilities={"Yes": yes, " no": 1 - yes}) for yes in chances_of_yes]
    return Scripted(lambda request: request.opening + next(endings), granted=opinions, name="small")


@pytest.mark.parametrize(
    ("opinions", "begins", "teller"),
    [((0.6,), "But the wood", "model"), ((0.8, 0.3), "But the gate", "model"), ((0.8, 0.9), "", "oracle")],
)
async def test_a_telling_that_the_small_model_thinks_grants_the_wish_is_told_again(opinions, begins, teller):
    told = await tails(doubting(*opinions))
    assert (told.text.startswith(begins), told.told_by) == (True, teller)


async def test_a_telling_that_could_not_be_checked_is_not_shown():
    assert (await tails(doubting())).told_by == "oracle"


@pytest.mark.parametrize(
    ("desired", "telling", "denied"),
    [
        ("the eel eats the bread", "But the eel only eats it up.", False),
        ("the eel eats the bread", "But the eel drags the bread under.", True),
        ("the eel eats the bread", "But the eel will not eat it.", True),
        ("the bread stops sinking", "But the bread sinks faster.", True),
    ],
)
async def test_half_of_a_wish_is_too_much_for_a_model_that_never_saw_it(desired, telling, denied):
    told = Words(telling, "model")
    assert await diviner.denies(ORACLE, LIBRARY, chapel(), SAM, "throw bread", desired, told) is denied


@pytest.mark.parametrize(
    "bad",
    [" the gate says, 'It's time for tea.", " there is a sign that reads.", " out pour tiny brass keys."],
)
async def test_the_small_model_may_not_break_off_or_borrow(bad):
    told = await tails(small(bad, " the sexton's boot kicks it loose.", " a candle."))
    assert told.text.startswith("But the sexton's boot kicks it loose. ")


@pytest.mark.parametrize(
    ("ending", "said", "told"),
    [
        (" the wood snaps like a bone.", (), "But the wood snaps like a bone. "),
        (" the wood snaps like a bone.", ("It rings like a bell.",), "But the wood snaps. "),
        (" the old wood smells like a grave.", ("It rings like a bell.",), "But the old wood smells like a"),
        (" the old stairs are like a ladder.", ("It rings like a bell.",), "But the old stairs are like a"),
    ],
)
async def test_one_simile_is_enough_for_a_while(ending, said, told):
    assert (await tails(small(ending, " a candle."), chapel(said=said))).text.startswith(told)
