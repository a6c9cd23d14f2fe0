from random import Random

import pytest
from journeys import ADA, attempt, begun, bid, facing, holding, play

from stones.agents.beads.companion import Companion
from stones.engine.beads import moves as m
from stones.engine.beads.beads import Beads, Holding
from stones.engine.beads.journey import view


def turn(journey):
    return Companion().turn(view(journey, ADA), Random(0))


def answer(journey):
    return Companion().bid(view(journey, ADA), Random(0))


def test_it_faces_a_trial_that_it_can_win_and_eats_first_if_it_cannot():
    assert turn(begun(holding())) == m.Act(ADA, "jump")
    assert turn(begun(Holding(Beads(3, 9, 9)), days=1)) == m.Restore(ADA, "flesh")


def test_it_offers_to_someone_who_lies_ahead_while_there_is_time_to_be_repaid():
    early, late = (attempt(begun(holding(14), days=days), True) for days in (6, 2))
    offer = turn(early)
    assert (offer.relationship, offer.kind) == ("Hare", "flesh")
    assert not isinstance(turn(late), m.Offer)


@pytest.mark.parametrize(("spare", "hunts"), [(True, True), (False, False)])
def test_it_hunts_only_where_there_will_be_meat(spare, hunts):
    hungry = begun(Holding(Beads(6, 9, 9), {"Hare": Beads(9), "Wolf": Beads(7)}), spare_flesh=spare)
    assert (turn(attempt(hungry, True)) == m.Act(ADA, "hunt the deer", "hunt")) is hunts


def test_it_wagers_enough_for_the_size_and_no_more():
    assert answer(facing(begun(holding(20)), "Hare", 5, style="hidden", aim="trial")) == bid(ADA, 11)


def test_it_adds_just_enough_against_something_that_cannot_raise():
    assert answer(play(facing(begun(holding()), "Ant", 8, raises=False, aim="trial"), bid(ADA, 5))) == bid(
        ADA, 4
    )


def test_it_gives_in_sooner_than_burn_for_a_trifle_but_burns_at_the_journeys_end():
    def behind(aim):
        return play(facing(begun(holding(4, Wolf=8), days=1), "Ant", 9, raises=False, aim=aim), bid(ADA, 4))

    assert answer(behind("other")) == m.GiveIn(ADA)
    assert answer(behind("trial")) == bid(ADA, 0, Wolf=6)
