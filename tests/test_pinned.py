"""What seeds give, in every mode and on every platform. A change here breaks users' runs."""

import hashlib
import os
import shutil

import pytest
from bots import CHECKOUT, csv_bytes, without_score_intervals
from playthrough import deal, moves_of

import cardsim
from cardsim.about import COMPILED
from cardsim.core.moves import write_history
from cardsim.display import progress
from cardsim.games import GAMES


def test_the_mode_is_the_one_that_ci_asked_for(cli):
    expected = {"1": True, "0": False}.get(os.environ.get("CARDSIM_COMPILE"), COMPILED)
    done = cli("--version")
    assert ("(compiled)" in done.stdout) == expected
    assert ("C compiler" in done.stderr) == (not expected)


def test_an_uncompiled_install_says_so_at_its_first_long_job(monkeypatch, caplog):
    monkeypatch.setattr(progress, "COMPILED", False)
    progress.warn_if_slow.cache_clear()
    for seed in (1, 2):
        cardsim.tournament(games=24, seed=seed)
    assert caplog.text.count("C compiler") == 1


@pytest.mark.parametrize(
    ("game", "digest"),
    [("tricks", "08e2303a3317c989"), ("crazy-eights", "decf99cf66f2eb9d")],
)
def test_a_seed_gives_the_same_bytes_everywhere(game, digest):
    run = cardsim.tournament(game=game, games=500, seed=2024)
    files = csv_bytes(run.folder)
    files["summary.csv"] = without_score_intervals(files["summary.csv"])
    assert hashlib.sha256(b"".join(files.values())).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("options", "hands", "moves"),
    [
        (
            {"players": 3, "hand_size": 3},
            ["8C 8S AS", "3D 7H QC", "6D 7D JH"],
            "1=QC 2=JH 0=8C 1=7H 2=6D 0=8S 1=3D 2=7D 0=AS",
        ),
        (
            {"players": 2, "hand_size": 4},
            ["7H 8C 8S AS", "3D 6D 7D QC"],
            "1=3D 0=8C 1=7D 0=7H 1=QC 0=8S 1=6D 0=AS",
        ),
        (
            {"game": "crazy-eights", "players": 2, "hand_size": 3},
            ["5H 7H 8S", "8C TD AC"],
            "0=8S:H 1=8C:D 0=draw 0=draw 0=draw 0=draw 0=draw 0=draw 0=draw 0=KD "
            "1=TD 0=draw 0=draw 0=3D 1=draw 1=draw 1=8H:C 0=JC 1=AC 0=AS 1=draw 1=7S 0=7S 1=7C",
        ),
    ],
)
def test_short_games_are_pinned(options, hands, moves):
    game = cardsim.replay(cardsim.tournament(games=1, seed=3, **options), 0).iloc[0]
    assert [" ".join(hand) for hand in game.hands] == hands
    assert " ".join(f"{seat}={move}" for seat, move in game.moves) == moves


class Luck(cardsim.TrickPlayer):
    """It leaves every decision to its seat's stream."""


class Low(cardsim.TrickPlayer):
    def lead(self, view):
        return view.moves[0]

    follow = discard = bid = lead

    def give(self, view):
        return view.legal.to_list()[:3]


@pytest.mark.parametrize(
    ("game", "players", "rule", "digest"),
    [
        ("tricks", 6, "trump=hearts,goal=fewest,teams=true,to=9", "5564851d319cf8ad"),
        ("hearts", 4, (), "367e9677b22143ee"),
        ("hearts", 3, "to=50,jack=true", "49a725f4329fe3bf"),
        ("spades", 4, (), "c912620946aa2f7e"),
        ("spades", 4, "to=200", "f28f7204666ec279"),
        ("whist", 4, (), "0b667342ad8d7a14"),
        ("whist", 4, "to=5", "c53537339316340c"),
        ("oh-hell", 4, (), "58f360ffba68757c"),
        ("oh-hell", 7, "series=down", "6211ff3c5a43f9c3"),
        ("euchre", 4, (), "33e24786a78d2138"),
        ("euchre", 4, "to=10,stick=false", "e852d80f4f1bcbcc"),
    ],
)
def test_seeds_give_the_same_deals_and_moves(game, players, rule, digest):
    course = []
    for seed in range(4):
        position, rng = deal(GAMES[game], players, seed, rule=rule), cardsim.Rng(seed)
        while not position.over:
            for move in moves_of(position.view(rng).ask(Luck())):
                position.play(move)
        course += [write_history(position.history), position.scores]
    assert hashlib.sha256(repr(course).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("game", "rule", "digest"),
    [("hearts", (), "ff07d22dae244ae1"), ("spades", "to=200", "bc80771f47035774")],
)
def test_seeds_give_the_same_tournaments_with_passing_and_sides(game, rule, digest):
    run = cardsim.tournament([Luck, Low], game=game, rule=rule, games=12, seed=2024, workers=1)
    assert hashlib.sha256(csv_bytes(run.folder)["games.csv"]).hexdigest()[:16] == digest


def test_a_run_goes_on_with_shipped_bots_that_have_been_rewritten_since():
    shutil.copytree(CHECKOUT / "tests/data/release-3.0/eights", "old")
    fresh = cardsim.tournament(game="crazy-eights", games=32, seed=3)
    assert cardsim.resume("old", games=32).games.equals(fresh.games)


def test_the_released_sample_opens_whole_and_reproduces():
    sample = cardsim.load(CHECKOUT / "results" / "sample")
    assert sample.summary["games"].sum() == 4 * len(sample.games)
    assert cardsim.reproduce(sample)["matches"].all()
