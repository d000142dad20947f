"""The searches and the bots built on them."""

import random
import re
from pathlib import Path
from statistics import fmean

import pytest
from playthrough import disguised, moves_of, rigged, tables

from cardsim import Card, Cards, Rng, eights_view, trick_view
from cardsim.about import COMPILED
from cardsim.bots.shipped import shipped_class
from cardsim.core.card import CARDS
from cardsim.games import GAMES
from cardsim.search import Sampler, chances, estimates, ismcts, playout, race

CHECKOUT = Path(__file__).parents[1]
PACK = Cards(CARDS)
BOTS = [(game, name) for game in GAMES for name in ("monte-carlo", "ismcts", "champion")]
SEARCHES = {
    "flat": lambda view: chances(view, 100, skilled=False)[0][0],
    "skilled": lambda view: chances(view, 100)[0][0],
    "tree": lambda view: ismcts(view, 300),
    "race": lambda view: race(view, 300),
}


def ending(hand, hidden, trick="", **options):
    return trick_view(hand, trick, table=PACK - hand - hidden - trick, **options)


def exact_share(position, seat):
    """A seat's share of the win under random play, by walking the whole tree."""
    if position.over:
        return (seat in position.winners) / len(position.winners)
    return fmean(exact_share(after(position, move), seat) for move in position.moves)


def after(position, move):
    twin = position.copy()
    twin.play(move)
    return twin


def play(game, players, seed, bot, **size):
    """Yields each position of a game in which seat 0 is the bot and the others play low."""
    rng = Rng(seed)
    position = GAMES[game].deal(GAMES[game].size(players, **size), rng)
    while not position.over:
        yield position
        view = position.view(rng)
        asked = view.seat == 0 and len(view.moves) > 1
        for move in moves_of(view.ask(bot) if asked else view.moves[0]):
            position.play(move)


def test_random_chances_match_the_game_tree():
    view = ending("AC 3D 9H", "2C 4D TH", players=2)
    position = Sampler(view).sample()
    rated = chances(view, 2000, skilled=False)
    assert [chance for _, chance in rated] == sorted(dict(rated).values(), reverse=True)
    assert dict(rated) == pytest.approx(
        {move: exact_share(after(position, move), 0) for move in view.moves}, abs=0.04
    )


def test_a_playout_shares_one_win_and_leaves_the_position_alone():
    position = Sampler(ending("AC 3D", "2C 4D 5H 6H", players=3)).sample()
    hands, rng = list(map(str, position.hands)), Rng(1)
    outcomes = [playout(position, rng) for _ in range(1500)]
    assert list(map(str, position.hands)) == hands
    assert all(sum(shares) == pytest.approx(1) for shares in outcomes)
    mean = sum(shares[0] for shares in outcomes) / len(outcomes)
    assert mean == pytest.approx(exact_share(position, 0), abs=0.04)


@pytest.mark.parametrize("search", [ismcts, lambda *given: estimates(*given)[0].move])
def test_search_goes_alone_with_a_hand_that_cannot_lose(search):
    hands = ["JH JD AH KH QH", "9S TS JS QS KS", "9D TD QD KD AD", "9C TC JC QC KC"]
    position = rigged(GAMES["euchre"], hands, "9H")
    for move in ("call:H", "bury:9C"):
        position.play(move)
    assert search(position.view(Rng(1)), 30) is True


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
class TestPlainChoices:
    def test_cashes_its_winners_before_giving_up_the_lead(self, search):
        assert search(ending("AC KC 2D", "3D 4H 5H", players=2)).rank > 2

    def test_wins_cheaply_to_keep_the_ace(self, search):
        assert search(ending("AC QC", "KC", "JC", players=2)) == Card("QC")

    def test_keeps_the_eight_to_go_out_with(self, search):
        assert search(eights_view("8S 5C", "9C", others=[4, 4])) == Card("5C")

    def test_names_the_suit_that_it_holds(self, search):
        view = eights_view("5D", "8C", naming=True, others=[2])
        assert search(view) is Card("5D").suit


@pytest.mark.parametrize(("game", "name"), BOTS)
def test_the_move_does_not_depend_on_hidden_cards(game, name):
    kind, luck = shipped_class(GAMES[game], name), random.Random(name)
    for seed, size in enumerate(tables(GAMES[game]) * (3 if COMPILED else 1)):
        course = [each.copy() for each in play(game, seed=seed, bot=GAMES[game].player(), **size)]
        real = luck.choice(course[:12] if seed % 2 else course)
        answers = [each.view(Rng(1)).ask(kind(4)) for each in (real, disguised(real, luck))]
        assert answers[0] == answers[1]


@pytest.mark.parametrize(("game", "name"), BOTS)
def test_bots_play_legally_at_every_table(game, name):
    bot = shipped_class(GAMES[game], name)(iterations=1)
    for size in tables(GAMES[game])[:: 1 if COMPILED else 2]:
        *_, last = play(game, seed=7, bot=bot, **size)
        assert last.over


@pytest.mark.parametrize(("game", "name"), BOTS[:9])
@pytest.mark.parametrize("iterations", [0, -5, 2.5, "many", True])
def test_a_bad_budget_is_refused(game, name, iterations):
    with pytest.raises(ValueError, match="iterations must be a whole number from 1 up"):
        shipped_class(GAMES[game], name)(iterations)


@pytest.mark.parametrize("exploration", [-1.0, float("nan"), float("inf")])
def test_a_bad_exploration_constant_is_refused(exploration):
    with pytest.raises(ValueError, match="exploration must be"):
        ismcts(trick_view("2C 3D"), 10, exploration)


def test_a_low_discard_suggests_that_nothing_lower_is_left():
    view = trick_view("2C 3C 4C 5C 6C 7C 8C 9C TC 2S 3S", played="AC 9D KC QC AS 5S 6S 7S")
    low = Cards("2D 3D 4D 5D 6D 7D 8D")

    def held(sampler):
        return sum(len(sampler.sample().hands[1].cards & low) for _ in range(300)) / 300

    assert held(Sampler(view, GAMES["tricks"].tactics(view))) < held(Sampler(view)) - 0.2


# Seat 0's moves in one game, with + for a draw. New weights or a new search will change them.
RECORDED = {
    "tricks": {
        "monte-carlo": "QC KC 4C 5C 2H AS QH",
        "ismcts": "KC QC 4C QH AS 5C 2H",
        "champion": "QC KC AS 4C 5C QH 2H",
    },
    "crazy-eights": {
        "monte-carlo": "AC 8C D QD 7C + + 8C H QH AH + + QC 2S + + + + 3H",
        "ismcts": "7C QH 8C C AC + + + + + + + + 8D H 7C TD + KD",
        "champion": "AC QH 7C 8C C + + + + + 8D C QS 2S KD + + + 6H",
    },
}


@pytest.mark.parametrize(("game", "name"), [bot for bot in BOTS if bot[0] in RECORDED])
def test_moves_are_the_same_on_every_platform_compiled_or_not(game, name):
    *_, last = play(game, 4, 11, shipped_class(GAMES[game], name)(40), hand_size=7)
    moves = " ".join(str(move) for seat, move in last.history if seat == 0)
    assert moves.replace("draw", "+") == RECORDED[game][name]


def test_the_documented_bot_plays(cli):
    page = (CHECKOUT / "docs" / "search.md").read_text("utf-8")
    source = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    assert len(source.splitlines()) <= 20
    Path("lookahead.py").write_text(source)
    words = ["lookahead.py:deals=2", "lowest-discard", "--games", 8, "--workers", 1]
    assert "lookahead" in cli("tournament", *words).stdout
