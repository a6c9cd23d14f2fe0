import pytest
from journeys import ADA, BEN, WORDS, all_beads, begun, bid, facing, holding, play

from stones.engine.beads import moves as m
from stones.engine.beads.beads import Beads
from stones.engine.beads.game import RULES
from stones.engine.beads.wager import LAND, Bid, Stock, Terms
from stones.engine.rules import Illegal, Malformed


def result(journey):
    """Won, committed, against, taken back, and left to the land."""
    wager = journey.known.deeds[-1].wager
    assert wager.close
    return (
        wager.won,
        wager.actor.total,
        wager.resister.total,
        wager.actor.kept,
        wager.actor.total - wager.actor.kept,
    )


def flesh(journey, seat=ADA):
    return journey.known.holding(seat).pools.flesh


class TestTheAuthorsExamples:
    def test_jumping_a_crevice(self):
        start = begun(holding(20, Hare=Beads(3, 3, 2)), spare_flesh=False)
        end = play(facing(start, "Hare", 10, style="hidden", raises=False), bid(ADA, 8))
        assert result(end) == (False, 8, 10, 3, 5)
        assert flesh(end) == 15
        assert end.known.bowls.flesh == start.known.bowls.flesh + 5
        assert end.known.holding(ADA).strings["Hare"] == Beads(3, 3, 2)

    def test_lifting_a_rock(self):
        start = begun(holding(20, Ant=Beads(6, 1, 1)), spare_flesh=False)
        end = play(facing(start, "Ant", 10, raises=False), bid(ADA, 8), bid(ADA, 3))
        assert result(end) == (True, 11, 10, 6, 5)
        assert end.known.bowls.flesh == start.known.bowls.flesh + 5

    def test_hunting_a_deer(self):
        start = begun(holding(20, Wolf=Beads(14, 5, 3)), spare_flesh=False)
        hunt = facing(start, "Wolf", 12, 6, aim="hunt")
        end = play(hunt, bid(ADA, 10), bid(ADA, 3), bid(LAND, 6), bid(ADA, 6))
        assert result(end) == (True, 19, 18, 14, 5)
        assert flesh(end) == 15
        assert end.known.bowls.flesh == start.known.bowls.flesh + 5
        assert end.known.meat == 0

    def test_a_longer_hunt_in_which_both_sides_burn(self):
        start = begun(holding(20, Wolf=Beads(14, 5, 3), Hare=2), spare_flesh=False)
        hunt = play(
            facing(start, "Wolf", 12, 6, 4, aim="hunt"), bid(ADA, 10), bid(ADA, 3), bid(LAND, 6), bid(ADA, 6)
        )
        end = play(hunt, bid(LAND, 0, own=4), bid(ADA, 1, Hare=2, Wolf=1))
        assert result(end) == (True, 23, 22, 13, 10)
        assert end.known.holding(ADA).strings == {"Wolf": Beads(13, 5, 3), "Hare": Beads()}
        assert all_beads(end) == start.known.supply


def test_a_tie_goes_to_the_side_that_resists():
    assert result(play(facing(begun(holding()), "Hare", 5, style="hidden"), bid(ADA, 5)))[0] is False


def test_a_creature_need_only_draw_level():
    level = play(facing(begun(holding()), "Wolf", 3, 5), bid(ADA, 6), bid(LAND, 3))
    assert level.known.bidders == (ADA,)


def test_no_more_comes_back_than_was_committed():
    end = play(facing(begun(holding(Hare=7)), "Hare", 1, style="hidden"), bid(ADA, 2))
    assert (result(end), flesh(end)) == ((True, 2, 1, 2, 0), 10)


def test_burnt_beads_never_come_back_even_to_a_long_string():
    end = play(facing(begun(holding(2, Ant=9)), "Ant", 4, raises=False), bid(ADA, 2), bid(ADA, 0, Ant=3))
    assert result(end) == (True, 5, 4, 2, 3)
    assert end.known.deeds[-1].wager.actor.held == 6


def test_giving_in_still_takes_beads_back():
    end = play(facing(begun(holding(Ant=2)), "Ant", 8), bid(ADA, 3), m.GiveIn(ADA))
    assert (result(end), flesh(end)) == ((False, 3, 8, 2, 1), 9)


def test_a_side_that_could_not_get_ahead_even_by_burning_is_not_asked():
    end = play(facing(begun(holding(4, Ant=2)), "Ant", 6), bid(ADA, 1))
    assert end.known.deeds[-1].wager.close == "spent"


def test_something_that_cannot_raise_keeps_no_reserve():
    with pytest.raises(Illegal, match="reserve"):
        facing(begun(holding()), "Ant", 4, 3, raises=False)


def test_the_land_cannot_stock_more_than_it_holds():
    with pytest.raises(Illegal, match="more than the land holds"):
        facing(begun(holding()), "Ant", 30, 11)


@pytest.mark.parametrize(
    ("command", "error", "why"),
    [
        (bid(ADA, -1), Malformed, "negative"),
        (bid(ADA, "3"), Malformed, "whole number"),
        (bid(ADA, 2.5), Malformed, "whole number"),
        (bid(ADA, True), Malformed, "whole number"),
        (bid(ADA, 11), Illegal, "more than Ada holds"),
        (m.Commit(ADA, "word", Bid(3)), Illegal, "in Flesh, not Word"),
        (m.Commit(ADA, "gold", Bid(3)), Malformed, "Flesh, Breath or Word"),
        (bid(ADA, 10, Hare=1), Illegal, "only to raise"),
        (bid(BEN, 1), Illegal, "waiting for Ada"),
        (bid(LAND, 1), Illegal, "already committed"),
        (m.GiveIn(ADA), Illegal, "not been shown"),
    ],
)
def test_a_bad_stake_is_refused_with_the_reason(command, error, why):
    with pytest.raises(error, match=why):
        RULES.decide(facing(begun(holding(Hare=3), holding()), "Hare", 5), command)


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (bid(ADA, 2), "takes 3 more"),
        (bid(ADA, 2, Hare=1), "pool is empty"),
        (bid(ADA, 7, Hare=4), "Hare string holds"),
        (bid(ADA, 7, Owl=1), "Owl string holds"),
        (m.GiveIn(LAND), "waiting for Ada"),
    ],
)
def test_a_bad_raise_is_refused_with_the_reason(command, why):
    with pytest.raises(Illegal, match=why):
        RULES.decide(play(facing(begun(holding(Hare=3)), "Hare", 5, 4), bid(ADA, 3)), command)


def test_contesting_makes_the_land_commit_again_and_works_once():
    asked = play(facing(begun(holding()), "Hare", 5), m.Contest(ADA, "word", "hidden", "Coyote"))
    with pytest.raises(Illegal, match="has not committed"):
        play(asked, bid(ADA, 1))
    again = play(asked, m.Propose(Terms("word", "hidden", "Coyote"), Stock(7), WORDS))
    assert again.creature.whole == Beads(word=7)
    with pytest.raises(Illegal, match="only once"):
        play(again, m.Contest(ADA, "flesh", "hidden", "Hare"))


def test_players_wager_against_each_other_and_both_take_back():
    start = begun(holding(Wolf=2), holding(Hare=5))
    end = play(facing(start, "Wolf", against=BEN), bid(BEN, 4), bid(ADA, 6), bid(BEN, 2), m.GiveIn(ADA))
    assert result(end) == (False, 6, 6, 2, 4)
    assert (flesh(end, ADA), flesh(end, BEN)) == (6, 9)
    assert end.known.bowls.flesh == start.known.bowls.flesh + 5


class TestTableOptions:
    @pytest.mark.parametrize(("spare", "meat"), [(True, 10), (False, 0)])
    def test_prey_that_spends_everything_feeds_only_by_what_it_could_not_wager(self, spare, meat):
        hunt = facing(begun(holding(), spare_flesh=spare), "Wolf", 4, aim="hunt")
        assert play(hunt, bid(ADA, 5)).known.meat == meat

    def test_prey_that_gives_in_early_is_a_bigger_meal(self):
        hunt = facing(begun(holding(), spare_flesh=False), "Wolf", 3, 4, 2, aim="hunt")
        assert play(hunt, bid(ADA, 5), m.GiveIn(LAND)).known.meat == 4 + 2

    def test_prey_that_escapes_goes_back_to_the_land(self):
        start = begun(holding())
        end = play(facing(start, "Wolf", 4, 4, aim="hunt"), bid(ADA, 1), m.GiveIn(ADA))
        assert (end.known.meat, end.known.bowls.flesh) == (0, start.known.bowls.flesh + 1)

    def test_hidden_raises_are_shown_together_and_the_land_seals_first(self):
        opened = play(facing(begun(holding(), hidden_raises=True), "Wolf", 4, 6), bid(ADA, 3))
        with pytest.raises(Illegal, match="waiting for the deer"):
            play(opened, bid(ADA, 2))
        sealed = play(opened, bid(LAND, 3))
        assert sealed.known.wager.resister.total == 4
        wager = play(sealed, bid(ADA, 2)).known.wager
        assert (wager.actor.total, wager.resister.total, wager.close) == (5, 7, None)

    @pytest.mark.parametrize("hidden", [False, True])
    def test_a_cap_ends_the_raising_in_favour_of_whoever_is_ahead(self, hidden):
        opened = play(facing(begun(holding(), cap=1, hidden_raises=hidden), "Wolf", 4, 6), bid(ADA, 3))
        raises = [bid(ADA, 2), bid(LAND, 1)]
        end = play(opened, *(reversed(raises) if hidden else raises))
        assert (result(end)[:3], end.known.wager.close) == ((False, 5, 5), "cap")
