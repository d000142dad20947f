"""Who is blamed when a user's game fails in the process of a bot that searches."""

import os
import pickle
import runpy
import sys
import tempfile
import zlib
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import count, cycle
from pathlib import Path

import pytest
from bots import CHECKOUT, write
from hypothesis import example, given, settings
from hypothesis import strategies as st
from test_own_games import chooser

import cardsim
from cardsim import GameError, Rng
from cardsim.bots.remote.evidence import Evidence, keep_trail
from cardsim.core.guesser import Guesser
from cardsim.core.tactics import Tactics
from cardsim.games import KNOWN, find_game
from cardsim.games.custom.position import RulesPosition
from cardsim.games.tricks.rules import TrickPosition
from cardsim.search import Position, Sampler, estimates, ismcts, playout, race, trail
from cardsim.search.traced import TracedGuesser, TracedPosition, TracedTactics
from cardsim.search.trail import TRAIL, step

# Random play opens the lock in one game of 10 ** 12. All else that can go wrong needs cheating.
LOCK = """\
import os
import cardsim

class Lock(cardsim.Rules):
    players = 2

    def deal(self, deck, rng):
        self.hands, self.dialled = deck.deal(2, 1), []

    def legal(self):
        return list(range(10))

    def play(self, digit):
        self.dialled.append(digit)
        assert digit in range(10) and len(self.dialled) <= 12
        if self.dialled == [7] * 12:
            {fault}
        self.turn = None if len(self.dialled) == 12 else 1 - self.turn

    def score(self, seat):
        return sum(self.dialled[seat::2])
"""
IMAGINE = """
    def imagine(self, view, rng):
        self.hands, self.dialled = [view.hand] * 2, [turn.move for turn in view.history]
        assert len(self.dialled) % 2 == view.seat
        if self.dialled == [7] * 11:
            {fault}
"""
# No rollout bids 57, let alone four times.
BOLD = """\
import os
import cardsim

class Bold(cardsim.TrickRules):
    def bids(self, deal, seat):
        return range(58)

    def score(self, deal, seat):
        if deal.bids == (57,) * 4: {fault}
        return deal.tricks[seat]
"""
SEARCH = "import os\nfrom cardsim.search import *\nfrom cardsim.search.trail import *"
DIALS = """
position = Sampler(view).sample()
while not position.over:
    position = position.copy()
    Sampler(position.view(view.rng)).sample()
    position.play(7)
return 0
"""
BIDS = """\
import cardsim
from cardsim.search import Sampler, playout

class Bot(cardsim.OhHellPlayer):
    def bid(self, view):
        position = Sampler(view).sample()
        while 57 in position.moves:
            position.play(57)
        playout(position, view.rng)
        return 0
"""
RAISES, EXITS, LOOPS = "1 / 0", "os._exit(5)", "while True: pass"
CAUSES = {RAISES: "ZeroDivisionError", EXITS: "with status 5", LOOPS: "over 1 s in one call"}


def lock(fault="pass", imagine=None):
    extra = "" if imagine is None else IMAGINE.format(fault=imagine)
    return write("lock.py", LOCK.format(fault=fault) + extra)


def bold(fault):
    return write("bold.py", BOLD.format(fault=fault))


def run(bot, game, **options):
    options = {"isolate": True, "on_fault": "forfeit", "games": 1, "move_time": 0.5} | options
    return cardsim.tournament([bot], game=game, seed=1, **options)


def assert_blamed(bot, game, fault, **options):
    with pytest.raises(GameError, match=f"in game 0, and no bot is to blame.*{CAUSES[fault]}"):
        run(bot, game, **options)
    stopped = cardsim.load(next(Path("results").iterdir()))
    assert stopped.faults.empty
    assert stopped.record.incidents == []
    return stopped


@pytest.mark.parametrize(("fault", "imagine"), [(RAISES, None), (EXITS, "pass"), (LOOPS, None)])
@pytest.mark.slow
def test_a_fault_that_only_a_bots_search_reaches_is_the_games(fault, imagine):
    bot, workers = chooser(body=DIALS, top=SEARCH), 2 if imagine else 1
    stopped = assert_blamed(bot, lock(fault, imagine), fault, workers=workers)
    if fault == RAISES:
        with pytest.raises(GameError, match=r"lock\.py, line 17"):
            cardsim.replay(stopped, 0)


CREW = f"""{SEARCH}
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import Pool

def dial(view, digit):
    for _ in range(1 if digit == 7 else 30):
        position = Sampler(view).sample()
        while not position.over:
            position.play(digit)
    return digit

def pooled(pool, view):
    pool.submit(int).result()  # Its workers are older than the views that they get.
    inner = Sampler(view).sample().view(view.rng)
    return min(pool.map(dial, [inner] * 4, [1, 2, 7, 3]))

def bare(view):
    found = dict()
    def note(digit):
        found[digit] = dial(view, digit)
    for thread in (threads := [threading.Thread(target=note, args=[d]) for d in (1, 7, 2)]):
        thread.start()
    for thread in threads:
        thread.join()
    return found[7]
"""
CREWS = {
    "threads": "return pooled(ThreadPoolExecutor(3), view)",
    "bare threads": "return bare(view)",
    "processes": "return pooled(ProcessPoolExecutor(2), view)",
}


@pytest.mark.parametrize(
    ("crew", "fault", "isolate"),
    [
        ("threads", EXITS, True),
        ("bare threads", RAISES, True),
        ("bare threads", RAISES, False),
        ("processes", EXITS, True),
        ("processes", EXITS, False),
    ],
)
@pytest.mark.slow
def test_so_is_one_in_any_of_its_threads_or_processes(crew, fault, isolate):
    if crew == "processes" and sys.platform != "linux":
        pytest.skip("a bot's children are forked only on Linux")
    bot = chooser(body=CREWS[crew], top=CREW)
    assert_blamed(bot, lock(fault), fault, isolate=isolate, move_time=5)


def test_so_is_one_in_the_score_of_a_trick_game():
    assert_blamed(write("bot.py", BIDS), bold(EXITS), EXITS)


def test_a_bot_cannot_frame_a_sound_game():
    forge = "TRAIL.add(position._path, step(ADVANCE, 99))"
    ways = {
        "edits": "position.own_state().dialled += [0] * 20; position.play(0)",
        "patches": "type(position.own_state()).play = lambda *_: os._exit(5); position.play(0)",
        "forges": f"{forge}; os._exit(5)",
        "sleeps": "type(position.own_state()).play = lambda *_: time.sleep(60); position.play(0)",
    }
    for name, way in ways.items():
        body = f"position = Sampler(view).sample()\n{way}"
        chooser(f"class/{name}.py", body, top=f"{SEARCH}\nimport time")
    played = run("class", lock(), against="random")
    kinds = {"edits": "exception", "patches": "crash", "forges": "crash", "sleeps": "timeout"}
    assert dict(zip(played.faults["strategy"], played.faults["kind"], strict=True)) == kinds
    assert "legal moves do not lead to that" in " ".join(played.faults["cause"])
    assert not played.partial


# The rest keep a trail and follow it in this process.


@contextmanager
def hosted(game, seed=1, moves=0):
    """Gives a view to search from as a host would, and what then follows the trail."""
    position, rng = game.deal(game.size(game.tables()[0]), Rng(seed)), Rng(seed)
    for _ in range(moves):
        position.play(rng.choice(position.moves))
    view = position.view(rng)

    def leave():
        TRAIL.keep_in(None)
        KNOWN[game.key] = game

    def follow():
        leave()
        return evidence.follow()

    with closing(Evidence(Path(tempfile.mkdtemp(dir=".")))) as evidence:
        evidence.note(view, True)
        keep_trail(evidence.path, game)
        try:
            TRAIL.begin(), TRAIL.meet(view)
            yield view, follow
        finally:
            leave()


@pytest.mark.parametrize("name", ["briscola", "sueca"])
def test_keeping_a_trail_changes_no_search(name):
    def searched(view):
        view.rng.state = 3
        position = pickle.loads(pickle.dumps(Sampler(view).sample()))
        found = [ismcts(view, 30), race(view, 30), playout(position, view.rng)]
        for _ in range(5):
            found += [estimates(position.view(view.rng), 2), position.moves, repr(position)]
            position.play(str(position.moves[0]))
        return [*found, position.history, position.scores, position.winners, view.rng.state]

    with hosted(find_game(CHECKOUT / f"docs/examples/games/{name}.py")) as (view, follow):
        traced = searched(view)
        follow()
        assert traced == searched(view)


def test_a_stand_in_has_each_method_that_a_game_has_its_own_of():
    for base, own, stand_in in [
        (Position, {*vars(RulesPosition), *vars(TrickPosition)}, TracedPosition),
        (Guesser, {*vars(Guesser)}, TracedGuesser),
        (Tactics, {*vars(Tactics)}, TracedTactics),
    ]:
        assert {name for name in own & {*vars(base)} if name[0] != "_"} <= {*vars(stand_in)}


def by_hand(view):
    """Goes back and forth between two samplers, and searches again from what they give."""
    for sampler in cycle([Sampler(view), Sampler(view)]):
        position = pickle.loads(pickle.dumps(sampler.sample()))
        sampler.sample()
        position.play(view.rng.choice(position.moves))
        playout(Sampler(position.view(view.rng)).sample(), view.rng)


def trap(*state):
    """Fails now and then, in words that tell exactly where."""
    assert zlib.crc32(str(state).encode()) % 10 or not trap.is_set, state


@cache
def trapped(name):
    if name == "rules":

        class Fish(runpy.run_path(CHECKOUT / "docs/examples/games/go_fish.py")["GoFish"]):
            deck = "A K Q J 10 9"

            def score(self, seat):
                trap(self.books)
                return super().score(seat)

        return Fish._game(name)

    shipped = find_game("tricks")

    class Tricks(cardsim.TrickRules):
        options = {each.name: each.default for each in shipped.options if each.default is not None}  # noqa: RUF012

        def score(self, deal, seat):
            trap(deal.taken)
            return 0

    class Bids(Tricks):
        passing = "left"

        def bids(self, deal, seat):
            trap(deal.bids)
            return range(14)

    return (Tricks if name == "tactics" else Bids)._game(name)


def trained(view):
    weights = (CHECKOUT / "cardsim/games/tricks/skill/fewest.bin").read_bytes()
    return race(view, 100, weights if isinstance(view, cardsim.TrickView) else None)


@pytest.mark.parametrize("name", ["rules", "bids", "tactics"])
@pytest.mark.parametrize("search", [ismcts, estimates, race, trained, by_hand])
@settings(max_examples=3)
@given(seed=st.integers(0, 1000))
def test_a_trail_leads_to_the_very_position_that_failed(name, search, seed, monkeypatch):
    monkeypatch.setitem(KNOWN, name, trapped(name))
    trap.is_set = False
    with hosted(KNOWN[name], seed, moves=4) as (view, follow):
        trap.is_set = True
        with pytest.raises(GameError) as met:
            [search(view) for _ in count()]
        with pytest.raises(GameError) as proved:
            follow()
    assert proved.value.problem == met.value.problem


STEPS = st.builds(step, st.integers(0, 15), st.sampled_from([0, 7, 10, 2**40, trail.RING + 1]))


@given(st.lists(STEPS, max_size=20))
@example([step(trail.ADVANCE, 0), step(trail.VIEW, 0), trail.GUESS, 1, step(trail.SAMPLE, 1)])
@example([step(trail.PLAY, 0)] * 13)
@example([step(trail.PLAY, 10)])
def test_no_trail_makes_a_sound_game_fail(words):
    with hosted(find_game(lock(imagine="pass"))) as (view, follow):
        path = Sampler(view).sample()._path
        for word in words:
            TRAIL.add(path, word)
        assert follow() is None


def test_a_game_is_not_blamed_for_the_view_of_a_seat_with_no_choice():
    class Forced(runpy.run_path(lock(imagine="pass"))["Lock"]):
        def legal(self):
            return [7] if self.turn else [0, 7]

        def visible(self, seat):
            return {"share": 1 // (1 - seat)}

        def imagine(self, view, rng):
            super().imagine(view, rng)
            self.share = view.share

    with hosted(find_game(Forced)) as (view, follow):
        position = Sampler(view).sample()
        position.play(7)
        forced = position.view(view.rng)
        assert (forced.visible, Sampler(forced).sample().moves) == ({}, [7])
        follow()


def test_a_trail_outlasts_many_views_and_samples():
    with hosted(find_game(lock(RAISES))) as (view, follow):
        os.lseek(TRAIL._file, trail.RING - 9, os.SEEK_SET)
        position = Sampler(view).sample()
        kept = position.view(view.rng)
        for _ in range(10_000):
            position.view(view.rng)
        assert len(TRAIL._paths) < 5000
        sampler = Sampler(kept)
        *_, position = (sampler.sample() for _ in range(20))
        with suppress(GameError):
            while True:
                position.play(7)
        Sampler(view).sample()
        with pytest.raises(GameError, match="ZeroDivisionError"):
            follow()


def test_a_trail_leads_into_imagine():
    with hosted(find_game(lock(imagine=RAISES))) as (view, follow):
        position = Sampler(view).sample()
        for _ in range(11):
            position.play(7)
        with suppress(GameError):
            Sampler(position.view(view.rng)).sample()
        with pytest.raises(GameError, match="ZeroDivisionError"):
            follow()
