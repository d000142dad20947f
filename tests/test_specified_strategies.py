"""The strategies that the rules pages specify, against versions written with plain lists."""

from collections import Counter
from functools import cache

import pytest
from playthrough import views
from scipy.stats import chisquare

from cardsim import SUITS, Card, eights_view, trick_view
from cardsim.bots.shipped import shipped_class
from cardsim.games import game_of
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS

# Each takes the cards of the lead suit from low to high, and those of them that would win.
FOLLOWS = {
    "highest-card": lambda suited, winners: suited[-1],
    "lowest-discard": lambda suited, winners: winners[-1] if winners else suited[0],
    "cheapest-win": lambda suited, winners: winners[0] if winners else suited[0],
}
bot_class = cache(shipped_class)


def ask(bot, view):
    return view.ask(bot_class(game_of(view), bot)())


@pytest.mark.parametrize("bot", FOLLOWS)
@pytest.mark.parametrize("players", [2, 4, 7])
def test_the_fixed_strategies_of_tricks(bot, players):
    for view in (view for seed in range(8) for view in views(TRICKS, players, seed)):
        hand = sorted(view.hand, key=lambda card: (card.rank, "CDHS".index(str(card)[1])))
        if not view.trick:
            expected = hand[-1]
        elif suited := [card for card in hand if card.suit == view.trick[0].suit]:
            best = max(card.rank for card in view.trick if card.suit == view.trick[0].suit)
            expected = FOLLOWS[bot](suited, [card for card in suited if card.rank > best])
        else:
            expected = hand[0]
        assert ask(bot, view) == expected


def test_save_eights_keeps_its_eights_and_names_its_longest_suit():
    for view in (view for seed in range(20) for view in views(EIGHTS, 3, seed)):
        plain = [card for card in view.hand if card.rank != 8]
        if view.decision == "name_suit":
            lengths = Counter(card.suit for card in plain)
            assert lengths[ask("save-eights", view)] == max(lengths.values(), default=0)
        elif view.legal:
            fits = [card for card in plain if card.suit == view.suit or card.rank == view.top.rank]
            assert ask("save-eights", view) in (
                fits or [card for card in view.hand if card.rank == 8]
            )


def cards(text):
    return [Card(word) for word in text.split()]


@pytest.mark.parametrize(
    ("bot", "view", "options"),
    [
        ("random-follow", trick_view("2C 5H 9H AS"), cards("2C 5H 9H AS")),
        ("random-follow", trick_view("2C 5H 9H AS", "7H"), cards("5H 9H")),
        ("random-follow", trick_view("2C 5H 9H AS", "7D"), cards("2C 5H 9H AS")),
        ("random-play", eights_view("2C 5H 5H 8S KD", "KH"), cards("5H 5H 8S KD")),
        ("random-play", eights_view("2C", "8H", naming=True), SUITS),
        ("save-eights", eights_view("2C 5H 5H 8S KD", "KH"), cards("5H 5H KD")),
    ],
)
def test_random_choices_are_uniform(bot, view, options):
    chosen, shares = Counter(ask(bot, view) for _ in range(500 * len(options))), Counter(options)
    assert set(chosen) == set(shares)
    expected = [500 * share for share in shares.values()]
    assert chisquare([chosen[option] for option in shares], expected).pvalue > 0.001
