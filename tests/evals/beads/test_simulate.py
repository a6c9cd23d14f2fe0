from evals.beads.players import PLAYERS
from evals.beads.simulate import Table, play
from stones.engine.beads.land import Amounts


def wins(table):
    return sum(play(table, seed).won for seed in range(24))


def test_sensible_play_beats_bidding_everything():
    assert wins(Table()) >= wins(Table(PLAYERS["always bids everything"])) + 5


def test_a_party_with_no_beads_is_seen_to_be_stranded():
    played = play(Table(amounts=Amounts(pools=(0, 0, 0))), 0)
    assert (played.won, played.stranded, played.dry) == (False, True, True)
