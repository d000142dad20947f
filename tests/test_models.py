"""A PolicyPlayer, and the batches that the engine makes for it."""

import json
import re
import shutil
import sys
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from bots import CHECKOUT, csv_bytes, record, write
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim import PolicyPlayer, TrickPlayer
from cardsim.bots.python.models import _blas_threads, repeatable
from cardsim.games import GAMES, find_game
from cardsim.runs.batches import Chunk
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.play.runner import GameRunner
from cardsim.runs.settings import checked_settings
from cardsim.runs.workers.inline import InlineWorker
from cardsim.runs.workers.pool import play_on

EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
NET = """
import os, random, time
import numpy as np
import cardsim

class Net(cardsim.PolicyPlayer):
    batch_size = 8
    {top}

    def policy(self, observations, masks):
        {body}
"""
# Each thing that a model's floats may depend on, made large. One row in forty feels the others too.
FICKLE = (
    "return (masks * (1.5 + np.sin(np.arange(masks.size).reshape(masks.shape) * len(masks)"
    " + (self.luck + (self.luck < 1 / 40) * observations.sum())[:, None]))).argmax(1)"
)
# True of the rows in which the seat holds both black aces.
ACES = "observations[:, [cardsim.Card('AS').number, cardsim.Card('AC').number]].all(1)"


def net(name, body, top=""):
    return str(write(name, NET.format(top=top, body=body)))


def model(body, top="", name="Net"):
    exec(NET.format(top=top, body=body).replace("Net", name), names := {"__name__": __name__})
    return names[name]


@cache
def weights(size, actions):
    return np.arange(size * actions).reshape(size, actions) ** 2 % 1009 * 1.0


def best(observations, masks):
    """Its sums are exact, so they cannot depend on the batch."""
    logits = (observations > 0) @ weights(observations.shape[1], masks.shape[1])
    return np.where(masks, logits, -1).argmax(1)


class Best(PolicyPlayer):
    batch_size = 8

    def policy(self, observations, masks):
        return best(observations, masks)


def played(strategies, games=24, game="hearts", chunks=None, **options):
    """What comes of some chunks in this process, without the cost of a whole run."""
    rules = find_game(game)
    settings = checked_settings(rules, None, games, 1, **options)
    with open_lineup(settings, [strategies]) as lineup:
        worker = InlineWorker(Job(settings, lineup.entrants()))
        try:
            asked = chunks or [range(games)]
            outcomes = [play_on(worker, Chunk(g, Ledger().rulings(g), 60)) for g in asked]
        finally:
            worker.reset()
    return outcomes if chunks else outcomes[0]


def lines(*batches):
    rows = [line for batch in batches for line in batch.lines.splitlines()]
    return sorted(rows, key=lambda line: int(line.split(b",")[0]))


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        *((name, {}) for name in GAMES),
        ("hearts", {"to": 15}),
        (EXAMPLES / "briscola.py", {}),
        (EXAMPLES / "sueca.py", {}),
    ],
)
def test_it_plays_every_game_as_the_same_function_does_by_hand(game, rule):
    rules = find_game(game)
    bot = type("Net", (Best,), {"batch_size": 2})
    settings = checked_settings(rules, None, 8, 1, rule=rule)
    flight = range(1, 2 * settings.size.sides, settings.size.sides)
    (batch,) = played([bot], 8, rules, [flight], rule=rule)
    dealer, encoding = GameRunner(Job(settings, []), None, None), rules.encoding(settings.size)
    for number, line in zip(flight, lines(batch), strict=True):
        position = dealer.dealt(number)
        while not position.over:
            view = position.view(cardsim.Rng(0))
            observation, mask = encoding.encode(view)
            position.play(encoding.move(view, best(observation[None], mask[None])[0]))
        scores = line.split(b",")[3 + settings.players :][: settings.players]
        assert [*map(int, scores)] == position.scores


def test_batches_are_full_and_hold_no_deal_twice():
    hands, made = [], []

    class Spy(Best):
        def __init__(self):
            made.append(self)

        def policy(self, observations, masks):
            assert (observations.dtype, masks.dtype, len(masks)) == (np.float32, bool, 8)
            whole = {tuple(np.flatnonzero(row[:52])) for row in observations}
            hands.append([hand for hand in whole if len(hand) == 13])
            return masks.argmax(1)

    batch = played([Spy], 64, "whist")
    assert len(batch.games) == 64
    assert len(made) == 1
    assert len(hands) < sum(each.decisions for each in batch.usage) / 4
    dealer = GameRunner(Job(checked_settings("whist", 4, 1, 1), []), None, None)
    deals = {
        tuple(sorted(card.number for card in hand)): game // 2
        for game in range(64)
        for hand in dealer.dealt(game).hands
    }
    assert all(len({deals[hand] for hand in each}) == len(each) for each in hands)


@pytest.mark.parametrize(
    ("body", "draws"),
    [
        ("self.w = getattr(self, 'w', 0) or np.random.random(); return masks.argmax(1)", False),
        (FICKLE, False),
        ("return self.sample(np.zeros(masks.shape), masks)", False),
        ("return [np.random.choice(np.flatnonzero(m)) for m in masks]", True),
        ("return [random.choice(np.flatnonzero(m)) for m in masks]", True),
        ("assert np.random.random(len(masks)).min() > 0.02; return masks.argmax(1)", True),
    ],
    ids=["lazy", "mixing", "luck", "numpy", "random", "raising"],
)
def test_results_do_not_depend_on_which_games_are_asked_for(body, draws):
    bots, options = [model(body, "batch_size = 3"), "ducker"], {"on_fault": "forfeit"}
    whole = played(bots, 20, **options)
    chunks = [range(13, 20), range(7, 8), range(1, 13, 2)[:3], range(0, 13, 2), range(9, 13, 2)]
    assert lines(whole) == lines(*played(bots, chunks=chunks, **options))
    assert ("generator" in whole.usage[0].unbatched) == draws


@pytest.mark.slow
def test_a_model_that_mixes_its_rows_replays_beside_others_and_past_the_runs_end():
    """The third one runs out of memory, in the only flight of this run but after its last game."""
    rare = f"({ACES} & (observations[:, 1] > 0)).any()"
    full = model(f"return exec('raise MemoryError') if {rare} else masks.argmax(1)", name="Full")
    mixing = FICKLE.replace("1 / 40", "1 / 4")
    bots = [model(mixing), model(mixing, name="Other"), full, "ducker", "low-card"]
    options = {"game": "hearts", "seed": 1, "on_fault": "forfeit"}
    short = cardsim.tournament(bots, games=10, out="short", **options)
    assert min(each.game for each in short.record.incidents) >= 10
    assert short.reproducible
    assert not short.record.retired
    scores = short.games.filter(like="score").values.tolist()
    assert cardsim.replay("short", [9, 0])["scores"].tolist() == [scores[9], scores[0]]
    long = cardsim.tournament(bots, games=96, out=False, **options)
    assert long.games[:10].equals(short.games)
    assert long.record.incidents == short.record.incidents
    unmixed = model(FICKLE.replace("observations.sum()", "observations.sum(1)"))
    one, other = (played([bot], chunks=[range(0, 32, 4)]) for bot in (unmixed, model(FICKLE)))
    assert lines(*one) != lines(*other)  # So its rows do mix.


@pytest.mark.parametrize("harm", ["1 / 0", "__import__('os')._exit(3)"])
def test_a_users_game_that_fails_in_a_flight_stops_the_run(harm):
    game = f"""
        import cardsim

        class Frail(cardsim.Rules):
            players = (2,)

            def deal(self, deck, rng):
                self.hands, self.turn, self.ranks = deck.deal(2, 9), 0, []

            def legal(self):
                return self.hands[self.turn]

            def play(self, card):  # Random trials would not play so many from the top down.
                self.hands[0].remove(card)
                self.ranks.append(card.rank)
                self.turn = 0 if self.hands[0] else None
                if self.ranks[:3] == [14] * 3 and self.ranks == sorted(self.ranks)[::-1]:
                    return self.turn is None and {harm}

            def score(self, seat):
                return seat
    """
    write("frail.py", textwrap.dedent(game))
    bot = model("return 51 - masks[:, 51::-1].argmax(1)")
    with pytest.raises(cardsim.GameError, match=r"in game \d+") as stopped:
        cardsim.tournament(bot, game="frail.py", games=999, seed=1, workers=2, out="run")
    broken = int(re.search(r"in game (\d+)", str(stopped.value))[1])
    assert broken % 16 > 2
    assert len(cardsim.load("run").games) == broken - (broken % 16 if "exit" in harm else 0)


def test_a_mixing_model_in_a_run_of_3_0_still_plays_each_game_by_itself():
    shutil.copytree(CHECKOUT / "tests/data/release-3.0/mixing", "old")
    scores = cardsim.load("old").games.filter(like="score").values.tolist()
    assert cardsim.replay("old", "0-15")["scores"].tolist() == scores


def test_beside_a_bot_that_searches_only_the_games_asked_for_are_played():
    bot = model("assert len(masks) == 1; return masks.argmax(1)")
    batch = played([bot, "monte-carlo:iterations=1"], 1, "euchre")
    assert (batch.stopped_by, batch.usage[0].games) == (None, 2)


def test_a_bot_with_a_games_state_in_globals_is_in_one_game_at_a_time():
    shared = []

    class Notes(TrickPlayer):
        def __init__(self):
            shared[:] = [self]

        def lead(self, view):
            assert len(view.history) < 4 * 13
            seen = shared[0].seen = getattr(shared[0], "seen", ())
            assert view.history[: len(seen)] == seen
            shared[0].seen = view.history
            return view.legal.lowest()

        follow = discard = lead

    batch = played([Best, Notes, "default"], 64, "tricks")
    assert (len(batch.games), batch.stopped_by) == (64, None)


@given(st.lists(st.floats(-30, 30), min_size=3, max_size=3), st.integers(1, 7))
def test_sampling_follows_the_softmax_of_the_legal_actions(logits, legal):
    player, mask = PolicyPlayer(), [bool(legal >> n & 1) for n in range(3)]
    player.luck = np.arange(1000) / 1000
    shares = np.bincount(player.sample(logits, np.tile(mask, (1000, 1))), minlength=3) / 1000
    exact = np.exp(logits) * mask
    assert shares == pytest.approx(exact / exact.sum(), abs=0.0021)
    assert not shares[~np.array(mask)].any()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda m: m.argmax(1).tolist(), None),
        (lambda m: m.argmax(1)[:, None] * 1.0, None),
        (lambda m: m * 1.0, "the shape (8, 52) from policy()"),
        (lambda m: m.argmax(), "the shape () from policy()"),
        (lambda m: (m.argmax(1), None), "a tuple of other things"),
        (lambda m: m.any(1), "bool values"),
        (lambda m: None, "is a return missing?"),
        (lambda m: m.argmax(1) + 0.5, "a whole number below 52"),
        (lambda m: np.full(len(m), np.nan), "returned nan"),
        (lambda m: m.argmax(1) - 52, "a whole number below 52"),
        (lambda m: m.argmin(1), "is not legal here. Choose one that the mask allows"),
        (lambda m: m.fill(True) or m.argmax(1), "is not legal here"),
    ],
)
def test_answers(answer, cause):
    bot = type("Net", (Best,), {"policy": lambda _, __, masks: answer(masks)})
    fault = played([bot], 2).stopped_by
    assert (fault.kind == "illegal" and cause in fault.cause) if cause else fault is None


def test_an_exception_forfeits_only_the_games_whose_rows_cause_it():
    class Raises(Best):
        def policy(self, observations, masks):
            assert not eval(ACES).any()
            return masks.argmax(1)

    class Wrong(Best):
        def policy(self, observations, masks):
            return np.where(eval(ACES), 99, masks.argmax(1))

    raised, wrong = (played([bot, "ducker"], 32, on_fault="forfeit") for bot in (Raises, Wrong))
    assert 0 < len(raised.faults) < 16
    assert [(f.game, f.seat, f.step) for f in raised.faults] == [
        (f.game, f.seat, f.step) for f in wrong.faults
    ]
    assert raised.packed == wrong.packed


@pytest.mark.parametrize("kind", ["crash", "timeout"])
def test_a_crash_or_a_hang_in_a_batch_is_blamed_on_the_game_that_causes_it(kind):
    rare = f"({ACES} & observations[:, [1, 2]].all(1))"

    def first_fault(body, isolate=False):
        bot = net("net.py", body) if isolate else model(body)
        limits = {"isolate": True} if isolate else {"move_time": 0.3}
        return played([bot, "top-card"], 2000, "whist", [range(1, 2000, 2)], **limits)[0]

    expected = first_fault(f"return np.where({rare}, 99, masks.argmax(1))").stopped_by
    harm = "os._exit(3)" if kind == "crash" else "time.sleep(60)"
    found = first_fault(f"return {harm} if {rare}.any() else masks.argmax(1)", kind == "crash")
    assert expected.game > 10  # So others are in flight with it.
    assert (found.kind, found.entrant) == (kind, 0)
    assert (found.game, found.seat, found.step) == (expected.game, expected.seat, expected.step)


def test_a_run_is_the_same_however_it_is_played(caplog):
    threads = "assert os.environ['OMP_NUM_THREADS'] == '1' or not self.watched"
    top = "def __init__(self, watched=True): self.watched = watched"
    bots = [f"net={net('net.py', f'{threads}; {FICKLE}', top)}:watched=true", "default"]
    options = {"game": "hearts", "seed": 2, "games": 64, "players": 5}
    run = cardsim.tournament(bots, workers=2, out="whole", **options)
    assert run.reproducible
    assert record("whole")["entrants"][0]["encoding"] == 1
    assert "encoding" not in record("whole")["entrants"][1]
    cardsim.tournament(bots, isolate=True, workers=1, out="parts", **options | {"games": 27})
    cardsim.resume("parts", games=64, workers=1)
    assert csv_bytes("parts")["games.csv"] == csv_bytes("whole")["games.csv"]
    scores = run.games.filter(like="score").values.tolist()
    assert cardsim.replay("parts", "60-63")["scores"].tolist() == scores[60:]
    assert "differently" not in caplog.text
    data = record("whole")
    data["entrants"][0]["encoding"] += 1
    Path("whole/run.json").write_text(json.dumps(data))
    with pytest.raises(cardsim.UsageError, match="version 2 of the encoding"):
        cardsim.replay("whole", 0)


@pytest.mark.parametrize(
    ("facts", "problem"),
    [
        ({"trained_on": "Oh Hell"}, "was trained on Oh Hell, so it cannot play hearts"),
        ({"batch_size": 0}, "choose one from 1 to 1,024"),
        ({"policy": PolicyPlayer.policy}, "defines no policy"),
    ],
)
def test_a_model_that_cannot_play_is_refused(facts, problem):
    with pytest.raises(cardsim.UsageError, match=problem):
        played([type("Net", (Best,), facts)])


def test_a_signature_ties_a_model_to_its_table_which_check_finds():
    hearts = GAMES["hearts"]
    signature = hearts.encoding(hearts.size(3)).signature
    bot = type("Net", (Best,), {"trained_on": "hearts", "signature": signature})
    cause = played([bot]).stopped_by.cause
    assert f"was made for the encoding {signature}" in cause
    assert cause.endswith("it fits --game hearts --players 3")
    remarks = cardsim.check(bot).set_index("check")
    assert set(remarks["status"]) == {"ok"}
    assert "hearts at tables of 3 players" in remarks.loc["legal", "detail"]


@pytest.mark.parametrize(
    ("width", "told"),
    [
        (633, "takes 633 numbers a row, and this table has 521; it fits --game hearts --players 4"),
        (525, "it fits --game hearts --players 4 --rule pass=none"),
        (77, "This table's rows have 521 numbers."),
    ],
)
def test_a_network_of_another_width_is_told_its_game(width, told):
    bot = model(f"return (observations @ np.ones(({width}, 52))).argmax(1)")
    fault = played([bot], 1, "tricks").stopped_by
    assert told in fault.cause + fault.detail


def test_check_does_not_pass_a_network_at_a_table_where_it_has_no_choice(monkeypatch):
    monkeypatch.setattr("cardsim.api.check.TABLES", (4,))
    remarks = cardsim.check(model("return (observations @ np.ones((633, 52))).argmax(1)"))
    assert remarks["status"][0] == "failed"
    assert "it fits --game hearts --players 4" in remarks["detail"][0]


def test_a_model_that_could_be_for_two_games_plays_only_one_that_is_chosen(monkeypatch):
    monkeypatch.setattr("cardsim.bots.python.fitting.KNOWN", known := dict(GAMES))

    def play(bot=Best, **options):
        return cardsim.tournament(bot, games=1, out=False, **options)

    assert len(play().games) == 1
    with pytest.raises(cardsim.UsageError, match="could be whist as well as tricks"):
        play(hand_size=5)
    known["own"] = find_game(type("Trumpy", (cardsim.TrickRules,), {"trumps": "S"}))
    with pytest.raises(cardsim.UsageError, match="could be trumpy"):
        cardsim.compare("default", "random", against=Best)
    del known["own"]
    write("aces.py", "import cardsim\nclass Aces(cardsim.TrickRules): trumps = 'S'")
    with pytest.raises(cardsim.UsageError, match=r"could be aces\.py"):
        play()
    assert "tricks" in play(game="tricks").record.flags()
    named = model("return masks.argmax(1)", "def __init__(self): self.trained_on = 'tricks'")
    assert len(play(named).games) == 1


def test_it_plays_at_the_keyboard_and_in_an_analysis(cli):
    file = net("net.py", "return masks.argmax(1)", "trained_on = 'euchre'")
    assert "net" in cli("play", "--bot", file, "--seed", 1, input="1\n" * 99).stdout
    position = cardsim.position("? / ? / ? / ?", game="hearts")
    assert len(cardsim.analyse(position, against=[Best], effort=0.01))


def test_numpys_floats_do_not_depend_on_the_threads_of_the_callers_process():
    a, b = np.random.default_rng(0).random((2, 128, 633), "f4")
    products = []
    for get_threads, set_threads in _blas_threads():
        before = get_threads()
        for threads in (2, 1):
            set_threads(threads)
            with repeatable(0):
                products.append((a @ b.T).tobytes())
            assert get_threads() == threads
        set_threads(before)
    assert len(set(products)) == 1 or sys.platform == "darwin"  # There NumPy has no OpenBLAS.


def test_sampling_works_outside_a_run_and_refuses_logits_of_another_shape():
    masks = np.array([[1, 0, 1], [0, 1, 0]], np.int8)
    assert PolicyPlayer().sample([[-99, 9, 0], [9, 0, 9]], masks).tolist() == [2, 1]
    with pytest.raises(ValueError, match=r"shape \(2, 1\)"):  # A value head's, which broadcasts.
        PolicyPlayer().sample(np.zeros((2, 1)), masks)
