"""Chunks adapt to the bots' speed, and come back whole and in order."""

import subprocess
import sys
from concurrent.futures import Future
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim.about import COMPILED
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Batch
from cardsim.runs.workers.scheduler import CHUNK_SECONDS, Scheduler


class PretendPool:
    """Answers at once, with as much of each chunk as `portion` allows."""

    def __init__(self, slots, seconds_a_game, portion=lambda games: games):
        self.slots = lambda seconds: slots
        self.seconds_a_game = seconds_a_game
        self.portion = portion

    def submit(self, chunk):
        games, future = self.portion(chunk.stop - chunk.start), Future()
        seconds = games * self.seconds_a_game
        future.set_result(Batch(chunk.start, chunk.start + games, b"", b"", [], None, {}, seconds))
        return future


def batches(pool, games):
    return [batch for batch in Scheduler(pool, Ledger(), 4).play(0, games) if batch]


@given(st.integers(1, 8), st.integers(1, 3000), st.floats(1e-6, 0.1), st.randoms())
def test_every_game_is_played_once_even_if_chunks_are_cut_short(slots, games, pace, random):
    played = batches(PretendPool(slots, pace, lambda size: random.randint(1, size)), games)
    assert (played[0].start, played[-1].stop) == (0, games)
    assert all(one.stop == other.start for one, other in pairwise(played))


@pytest.mark.parametrize(("pace", "games"), [(1e-5, 500_000), (0.01, 500), (3.0, 20)])
def test_a_chunk_takes_about_the_same_time_whatever_the_bots(pace, games):
    longest = max(batch.seconds for batch in batches(PretendPool(2, pace), games))
    assert longest == pytest.approx(max(CHUNK_SECONDS, pace), rel=0.1)


@pytest.mark.skipif(not COMPILED or sys.platform == "win32", reason="needs speed, and `resource`")
def test_ten_times_the_games_take_about_the_same_memory():
    def peak(games):
        code = (
            "import cardsim, resource as r;"
            f"run = cardsim.tournament(games={games}, hand_size=1, workers=1);"
            "cardsim.report(run);"
            "print(max(r.getrusage(who).ru_maxrss for who in (r.RUSAGE_SELF, r.RUSAGE_CHILDREN)))"
        )
        return int(subprocess.check_output([sys.executable, "-c", code]))

    assert peak(1_500_000) < 1.2 * peak(150_000)
