import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stones.engine.devils import DEVILS
from stones.engine.verdict import Evidence, Tuning, propose

ACTIONS = [
    "face the wolf",
    "climb the burning mast",
    "dive under the ice",
    "grab the live wire",
    "ford the river",
]


def deeds(*rows):
    """Each row is a player, a strength for red, and any other fields."""
    return [
        Evidence(
            **{"id": n, "player": player, "action": ACTIONS[n - 1], "virtues": {"red": red}, **dict(*more)}
        )
        for n, (player, red, *more) in enumerate(rows, 1)
    ]


def red(*rows):
    return propose([1, 2], deeds(*rows), Tuning())["red"]


def test_a_devil_picks_whoever_best_showed_its_virtue():
    proposal = red((1, 0.7), (2, 0.9))
    assert (proposal.pick, proposal.runner_up, proposal.margin, proposal.close) == (2, 1, 0.2, True)


def test_below_the_bar_there_is_a_leader_but_no_pick():
    proposal = red((1, 0.3))
    assert (proposal.pick, proposal.leader) == (None, 1)


def test_a_failed_attempt_counts_for_less():
    assert red((1, 1.0, {"failed": True}), (2, 1.0)).favour == {1: 0.4, 2: 1.0}


def test_sinking_costs_a_little_with_violet_alone():
    night = deeds((1, 0, {"virtues": {"violet": 0.9, "red": 0.9}}), (2, 0, {"failed": True, "sunk_by": 1}))
    proposals = propose([1, 2], night, Tuning())
    assert proposals["violet"].favour[1] == pytest.approx(0.9 - Tuning().sinking)
    assert proposals["red"].favour[1] == 0.9


def test_only_a_few_best_deeds_count():
    few = len(Tuning().best)
    assert red(*[(1, 0.9)] * 5).favour == red(*[(1, 0.9)] * few).favour


@pytest.mark.parametrize(
    "again",
    [
        "face the wolf",
        "Facing the WOLF again!",
        "face the wlof one more time",
        "bravely face the huge grey wolf alone",
    ],
)
def test_much_the_same_deed_adds_almost_nothing(again):
    assert 1.0 <= red((1, 1.0), (1, 1.0, {"action": again})).favour[1] < 1.05


def test_a_repeat_that_comes_off_takes_the_place_of_the_failure():
    assert red((1, 1.0, {"failed": True}), (1, 1.0, {"action": ACTIONS[0]})).deeds[1][0] == 2


@pytest.mark.parametrize("players", range(2, 9))
def test_one_perfect_deed_done_all_through_half_a_night_wins_nothing(players):
    seats = range(1, players + 1)
    night = [
        Evidence(hour * players + seat, seat, ACTIONS[0], {"red": 1.0} if seat == 1 else {})
        for hour in range(6)
        for seat in seats
    ]
    proposal = propose(seats, night, Tuning())["red"]
    assert (proposal.leader, proposal.pick) == (1, None)


def test_a_tie_goes_to_the_strongest_single_deed():
    even = Tuning(best=(1.0, 1.0))
    assert propose([1, 2], deeds((1, 0.5), (1, 0.5), (2, 0.8), (2, 0.2)), even)["red"].pick == 2


def test_a_dead_heat_goes_to_nobody():
    proposal = red((1, 0.9), (2, 0.9))
    assert (proposal.pick, proposal.tied) == (None, True)


def test_the_bar_follows_the_deeds_really_played():
    assert Tuning().bar(3, 6) < 0.9 < Tuning().bar(3, 30)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 4), st.sampled_from(list(DEVILS)), st.sampled_from([0.5, 1.0]))),
    st.permutations([1, 2, 3, 4]),
)
def test_seat_order_changes_no_pick(rows, seats):
    night = [Evidence(n, player, f"deed{n}", {devil: worth}) for n, (player, devil, worth) in enumerate(rows)]
    assert propose(seats, night, Tuning()) == propose([1, 2, 3, 4], night, Tuning())
