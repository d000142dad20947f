"""Chunks adapt to the bots' speed, and come back whole and in order."""

import subprocess
import sys
from collections import Counter
from concurrent.futures import Future
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim.about import COMPILED
from cardsim.bots.entrant import Entrant
from cardsim.runs.batches import Batch
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Job
from cardsim.runs.settings import checked_settings
from cardsim.runs.workers.scheduler import CHUNK_SECONDS, Scheduler


def a_job(remote=False, gauntlet=False):
    entrants = [Entrant("program" if remote else "shipped", name) for name in "abc"]
    entrants += [Entrant("shipped", "opponent", opponent=True)] * gauntlet
    return Job(checked_settings("tricks", 2, 1, seed=1), entrants)


class PretendPool:
    """Answers at once, with as much of each chunk as `portion` allows.

    Seat 0 crashes in the games of `crashes`. A game's line says whether that seat was out.
    """

    def __init__(self, job, slots, pace, portion=lambda games: games, crashes=()):
        self.slots = lambda seconds: slots
        self.schedule, self.pace, self.portion, self.crashes = (
            job.schedule(),
            pace,
            portion,
            crashes,
        )

    def submit(self, chunk):
        future = Future()
        future.set_result(self.play(chunk.games[: self.portion(len(chunk.games))], chunk.rulings))
        return future

    def play(self, games, rulings):
        lines = []
        for game in games if self.crashes else ():
            who = self.schedule.seats(game)[0]
            out = game in rulings.incidents or game >= rulings.retired.get(who, [game + 1])[0]
            if game in self.crashes and not out:
                return Fault("crash", "", 1, game=game, seat=0, entrant=who, incident=True)
            lines.append(b"%d,%d\n" % (game, out))
        lines = lines or [b"\n"] * len(games)
        packed = b"".join(game.to_bytes(4) for game in games)
        return Batch(games, b"".join(lines), packed, seconds=len(games) * self.pace)


def batches(job, pool, games):
    ledger = Ledger([], job.ranked if job.is_gauntlet else ())
    return [batch for batch in Scheduler(pool, job, ledger).play(0, games) if batch]


@settings(max_examples=200)
@given(
    st.builds(a_job, st.booleans(), st.booleans()),
    st.integers(1, 8),
    st.integers(1, 200),
    st.sets(st.integers(0, 200), min_size=1, max_size=25),
    st.integers().map(Random),
)
def test_any_cutting_gives_the_games_of_one_worker_playing_in_order(
    job, slots, games, crashes, random
):
    pool = PretendPool(job, slots, 0.01, lambda size: random.randint(1, size), crashes)
    played = batches(job, pool, games)
    strikes, lines = Counter(), []
    for game in range(games):
        who = job.schedule().seats(game)[0]
        lines.append(b"%d,%d\n" % (game, game in crashes or strikes[who] >= 3))
        strikes[who] += game in crashes
    assert b"".join(batch.lines for batch in played) == b"".join(lines)
    assert b"".join(b.packed for b in played) == b"".join(n.to_bytes(4) for n in range(games))


@pytest.mark.parametrize(("pace", "games"), [(1e-5, 500_000), (0.01, 500), (3.0, 20)])
def test_a_chunk_takes_about_the_same_time_whatever_the_bots(pace, games):
    sizes = []
    batches(a_job(), PretendPool(a_job(), 2, pace, lambda size: sizes.append(size) or size), games)
    assert max(sizes) * pace == pytest.approx(max(CHUNK_SECONDS, pace), rel=0.1)


@pytest.mark.skipif(not COMPILED or sys.platform == "win32", reason="needs speed, and `resource`")
@pytest.mark.slow
def test_ten_times_the_games_take_about_the_same_memory():
    def peak(games):
        code = (
            "import cardsim, resource as r;"
            f"run = cardsim.tournament(games={games}, hand_size=1, workers=1);"
            "cardsim.report(run);"
            "print(max(r.getrusage(who).ru_maxrss for who in (r.RUSAGE_SELF, r.RUSAGE_CHILDREN)))"
        )
        return int(subprocess.check_output([sys.executable, "-c", code]))

    assert peak(800_000) < 1.15 * peak(80_000)
