"""What the champion has learned of the trick games, and how it learns."""

import random
import subprocess
import sys
from itertools import pairwise
from math import exp
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playthrough import deal, disguised, rigged, some_steps, tables

import cardsim
from cardsim import Card, Cards, Rng, Suit
from cardsim.about import COMPILED
from cardsim.games import GAMES, find_game
from cardsim.games.tricks.skill.knowledge import read
from cardsim.games.tricks.skill.network import UNITS, Network
from cardsim.games.tricks.skill.outlook import odds_of
from cardsim.games.tricks.skill.policy import Policy
from cardsim.games.tricks.skill.shelf import best_suited, knowledge_of, measured
from cardsim.search import Sampler, race

CHECKOUT = Path(__file__).parents[1]
TRICK_GAMES = [name for name, game in GAMES.items() if game.learn]
compiled = pytest.mark.skipif(not COMPILED, reason="It takes too many rollouts.")


def policy_of(plan, weights=None):
    return Policy(knowledge_of(plan, weights).networks, measured(plan)[0])


def after(position, *moves):
    for move in moves:
        position.play(move)
    return position


def held(view, seat, cards, samples=400):
    """How many of some cards the champion expects a seat to hold."""
    sampler = Sampler(view, GAMES[view.game].tactics(view))
    return fmean(len(sampler.sample().hands[seat].cards & cards) for _ in range(samples))


@given(st.integers(0, 2**32), st.lists(st.integers(0, 9), min_size=3, max_size=16))
def test_the_packed_network_agrees_with_matrix_arithmetic(seed, features):
    weights = np.random.default_rng(seed).integers(-127, 128, (10, UNITS)).astype(np.int8)
    network = Network(weights.tobytes())
    network.clear(False)
    for feature in features[3:]:
        network.add(feature)
    network.keep()
    network.add(0)
    network.back()
    sums = weights[features].astype(int).sum(axis=0).clip(0)
    assert network.rate(*features[:3]) == sums[:15].sum() - sums[15:].sum()


@given(st.floats(-3, 3))
def test_the_odds_are_nearly_exponential(exponent):
    assert odds_of(exponent) == pytest.approx(exp(exponent), rel=0.15)


@pytest.mark.parametrize("name", TRICK_GAMES)
def test_a_rollouts_seat_weighs_only_legal_moves_and_by_what_it_sees(name):
    luck = random.Random(name)
    for seed, size in enumerate(tables(GAMES[name])):
        position = deal(GAMES[name], seed=seed, **size)
        policy = policy_of(position.facts.rules)
        for _ in some_steps(position, seed):
            real, other = (
                {each.move: (each.rating, each.features) for each in policy.options(world)}
                for world in (position, disguised(position, luck))
            )
            assert real == other
            assert real
            assert all(position._legal() >> move & 1 for move in real)


def test_a_bid_says_where_the_trumps_are():
    hands = ["2S 3S 2H 3H 4H 5H 2D 3D 4D 5D 2C 3C 4C"]
    rest = (Cards(GAMES["spades"].size(4).plan.pack) - hands[0]).to_list()
    hands = [" ".join(map(str, rest[n::3])) for n in range(3)] + hands
    view = after(rigged(GAMES["spades"], hands), 7, 3, 0).view(Rng(1))
    assert held(view, 0, "AS KS QS") > 1.25  # By chance, each would have 1.
    assert held(view, 2, "AS KS QS") < 0.6


def test_a_call_says_where_the_bowers_are():
    hands = ["9S TS JS QS KS", "9D TD QD KD AD", "JH JD AH KH QH", "9C TC JC QC KC"]
    view = after(rigged(GAMES["euchre"], hands, "9H"), None, None, Suit.HEARTS).view(Rng(1))
    assert held(view, 2, "JH JD") > 2 * held(view, 0, "JH JD")


def test_a_seat_that_kept_the_queen_on_a_void_is_unlikely_to_have_her():
    hands = [
        "2C 3C 4C 5C 6C 7C 2D 3D 4D 2H 3H 2S 3S",
        "5D 6D 7D 8D 9D 4H 5H 6H 7H 4S 5S 6S 7S",
        "8C 9C TC TD JD QD 8H 9H TH JH 8S 9S QS",
        "JC QC KC AC KD AD QH KH AH TS JS KS AS",
    ]
    position = rigged(GAMES["hearts"], hands, rule="pass=none")
    view = after(position, *["2C", "9D", "8C", "AC", "KC", "3C", "8D", "9C"]).view(Rng(1))
    assert held(view, 1, "QS") < 0.2  # It has 11 of the 33 unseen cards.


def test_it_plays_for_the_match_and_not_for_the_deal():
    hands = ["JH JD AH KH QH", "9S TS JS QS KS", "9D TD QD KD AD", "9C TC JC QC KC"]
    position = after(rigged(GAMES["euchre"], hands, "9H", rule="to=10"), Suit.HEARTS, "bury:9C")
    position.luck = 0  # As in a sample, no deal follows.

    def values(scores):
        position._facts().number, position._facts().scores = 5, scores
        tactics = GAMES["euchre"].tactics(position.view(Rng(1)))
        return [tactics.value(position.copy(), alone, Rng(1)) for alone in (0, 1)]

    # All five tricks score 2 together and 4 alone. From 8, either wins the match.
    together, alone = values([5, 5, 5, 5])
    assert together < alone
    assert len(set(values([8, 5, 8, 5]))) == 1


def test_a_matchs_outlook_rises_with_the_score_and_falls_with_the_bags():
    size = GAMES["spades"].size(4, rule="to=500")
    start, outlook = deal(GAMES["spades"], rule="to=500"), measured(size.plan)[1]

    def chance(ours, bags=0, seat=0):
        start._facts().scores, start._facts().bags = [ours, 200, ours, 200], [bags, 0, bags, 0]
        return outlook.of_match(start, seat)

    assert chance(200) == 0.5
    assert all(a < b for a, b in pairwise(map(chance, (0, 190, 300, 490, 500))))
    assert chance(500) == 1
    assert chance(300) + chance(300, seat=1) == pytest.approx(1)
    assert chance(130) < chance(200, bags=5) < chance(170)  # Ten bags cost 100.


@compiled
@pytest.mark.parametrize(
    ("file", "weights"), [("described_hearts.py", "hearts"), ("described_whist.py", "whist")]
)
def test_a_described_game_finds_the_weights_that_suit_it(file, weights):
    plan = find_game(CHECKOUT / "benchmarks" / "games" / file).size(4).plan
    assert best_suited(plan) in {weights, "trumps" if weights == "whist" else weights}


@compiled
@pytest.mark.parametrize(
    ("game", "rival"),
    [("hearts", "ducker"), ("spades", "trick-counter"), ("oh-hell", "take-or-duck")],
)
@pytest.mark.slow
def test_even_with_little_search_it_beats_a_plain_bot(game, rival):
    found = cardsim.compare("champion:iterations=8", rival, game=game, seed=1, workers=1, games=800)
    assert found.verdict == "better"


LAST_TRICK = """\
import cardsim

class LastTrick(cardsim.TrickRules):
    '''Only the last trick counts, so high cards are to be kept.'''
    players = 3
    hand_size = 4
    deck = "A K Q"

    def score(self, deal, seat):
        return int(deal.last_taker == seat)
"""


@compiled
def test_training_writes_a_bot_that_has_learned_the_game(cli):
    Path("last.py").write_text(LAST_TRICK)
    said = cli("train", "my expert", "--game", "last.py", "--deals", 12_000).stdout
    assert "tournament 'my expert.py' champion --game last.py" in said.replace('"', "'")
    bots = ["my expert.py:iterations=1", "random"]
    assert cardsim.compare(*bots, game="last.py", seed=1, workers=1).verdict == "better"
    scope = {}
    exec(Path("my expert.py").read_text("utf-8"), scope)
    game, wins = find_game("last.py"), 0
    policy = policy_of(game.size(3).plan, scope["WEIGHTS"])
    for seed in range(1500):  # The network alone, with no search to help it.
        rng, position = Rng(seed), deal(game, 3, seed)
        while not position.over:
            is_ours = position.turn == 0
            position._advance(
                policy.choose(position, rng) if is_ours else position._random_move(rng)
            )
        wins += position.scores[0]
    assert wins / 1500 > 0.42


def test_the_same_seed_trains_the_same_bot():
    texts = [
        cardsim.train(f"{folder}/bot.py", game="euchre", deals=5, seed=seed).read_text("utf-8")
        for folder, seed in (("a", 1), ("b", 1), ("c", 2))
    ]
    assert texts[0] == texts[1] != texts[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "crazy-eights"}, "Only trick games"),
        ({"deals": 0}, "--deals must be"),
        ({"game": "spades", "players": 3}, "for 4 players"),
        ({"file": "mine.py"}, "Cannot write mine.py"),
    ],
)
def test_training_refuses_at_once_and_loses_nothing(options, message):
    Path("mine.py").write_text("mine")
    with pytest.raises(cardsim.UsageError, match=message):
        cardsim.train(**{"file": "new.py"} | options)
    assert [(path.name, path.read_text()) for path in Path().glob("*.py")] == [("mine.py", "mine")]


@pytest.mark.parametrize("weights", [b"", b"junk", "text"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        race(cardsim.trick_view([Card("2C"), Card("3D")]), 10, weights)


@compiled
def test_the_script_remakes_every_shipped_file(tmp_path):
    words = [CHECKOUT / "benchmarks" / "train.py", "--effort", "0.00004", "--out", tmp_path]
    subprocess.run([sys.executable, "-P", *words], check=True, capture_output=True)

    def made(folder):
        return sorted(
            p.relative_to(folder) for p in folder.rglob("*") if p.suffix in (".bin", ".json")
        )

    assert made(tmp_path) == made(CHECKOUT / "cardsim" / "games")
    assert all(read(path.read_bytes()).networks[0].is_trained for path in tmp_path.rglob("*.bin"))
