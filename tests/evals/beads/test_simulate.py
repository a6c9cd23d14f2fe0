from pathlib import Path

import pytest

from stones.engine.beads.land import Amounts


@pytest.fixture(autouse=True)
def evals_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])


def test_sensible_play_beats_bidding_everything():
    from evals.beads.players import PLAYERS
    from evals.beads.simulate import Table, play

    sensible, reckless = (
        sum(play(Table(PLAYERS[name]), seed).won for seed in range(24))
        for name in ("sensible", "always bids everything")
    )
    assert sensible >= reckless + 5


def test_a_party_with_no_beads_is_seen_to_be_stranded():
    from evals.beads.simulate import Table, play

    played = play(Table(amounts=Amounts(pools=(0, 0, 0))), 0)
    assert (played.won, played.stranded, played.dry) == (False, True, True)
