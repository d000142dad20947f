"""Sampled deals fit what the seat knows, and come as often as enumeration says they should."""

from collections import Counter
from itertools import permutations
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playthrough import fields
from scipy.stats import chisquare

from cardsim import DRAW, PASS, Card, Cards, Rng, eights_view, trick_view
from cardsim.about import COMPILED
from cardsim.core.card import CARDS
from cardsim.core.holding import Holding
from cardsim.games import GAMES, game_of
from cardsim.search import Sampler
from cardsim.search.chain import ChainDealer
from cardsim.search.dealers import CountingDealer, sort_into_kinds

PACK = Cards(CARDS)


def assert_frequencies(draw, weights, samples):
    seen = Counter(draw() for _ in range(samples))
    assert set(seen) == set(weights)
    expected = [samples * weight / sum(weights.values()) for weight in weights.values()]
    assert chisquare([seen[key] for key in weights], expected).pvalue > 0.001


def split(row, sizes):
    cards = iter(row)
    return tuple(str(Cards([next(cards) for _ in range(size)])) for size in sizes)


def enumerate_deals(cards, sizes, may_hold):
    """How many orders of the cards give each set of hands."""
    owners = [hand for hand, size in enumerate(sizes) for _ in range(size)]
    orders = permutations(cards, len(owners))
    return Counter(
        split(row, sizes) for row in orders if all(map(may_hold, owners, row, strict=True))
    )


@pytest.mark.parametrize(
    ("played", "voids"),
    [
        ("AC KC QC JC", ["", "", ""]),
        ("AC KD QC JC", ["C", "", ""]),
        ("AC KD QD JC", ["C", "C", ""]),
        ("AC KD QC JC AH KH QS JH", ["C", "H", ""]),
        ("AC KD QC JC AH KS QS JH AS JS TS 9H", ["CH", "H", "S"]),
    ],
)
def test_tricks_deals_match_enumeration(played, voids):
    hand, hidden = Cards("7C 7D"), Cards("2C 3C 2D 3D 2H 2S")
    view = trick_view(hand, played=played, table=PACK - hand - hidden - Cards(played))
    deals = enumerate_deals(hidden, [2, 2, 2], lambda at, card: str(card.suit) not in voids[at])
    sampler = Sampler(view)
    assert_frequencies(lambda: tuple(map(str, sampler.sample().hands[1:])), deals, 4000)


def test_the_counting_dealer_with_doubles_and_cards_to_spare():
    cards = Cards("2C 2C 3C 2D 8H 3S 3S").to_list()
    barred = [Cards("2C 3C 8H"), Cards("3C 3S 8H")]
    hands = [Holding(1, 2, barred[0].mask), Holding(2, 2, barred[1].mask), Holding(3, 1, 0)]
    deals = enumerate_deals(cards, [2, 2, 1], lambda at, card: at == 2 or card not in barred[at])
    dealer, rng = CountingDealer(sort_into_kinds(cards, hands), hands), Rng(1)
    assert_frequencies(lambda: dealer.shuffle(rng) or split(dealer.row, [2, 2, 1]), deals, 3000)


@pytest.mark.parametrize(
    "odds",
    [
        [[1, 2, 0.5, 0], [3, 1, 1, 1]],
        [[1, 1, 0, 0], [0, 2, 1, 0], [1, 0, 1, 0]],  # No swap leads from one deal to the other.
    ],
)
def test_the_chain_follows_the_odds(odds):
    rows = permutations(range(4), len(odds))
    weights = {row: prod(odds[place][card] for place, card in enumerate(row)) for row in rows}
    rng, spacing = Rng(2), 4 if len(odds) == 2 else 100
    dealer = ChainDealer(list(CARDS[:4]), [[*map(float, row)] for row in odds], 4, rng)

    def draw():
        for _ in range(spacing):
            dealer.shuffle(rng)
        return tuple(card.number for card in dealer.row[: len(odds)])

    assert_frequencies(draw, {row: each for row, each in weights.items() if each}, 8000 // spacing)


def test_the_one_deal_in_billions_that_fits_comes_at_once():
    hand, played = "4H 5H 6H 7H 8H 9H TH JH", "AC 2S KC 2H AD 3S 2C KD"
    spades, clubs = "4S 5S 6S 7S 8S 9S TS JS", "3C 4C 5C 6C 7C 8C 9C TC"
    diamonds = "2D 3D 4D 5D 6D 7D 8D 9D"
    table = PACK - Cards(" ".join([hand, played, spades, clubs, diamonds]))
    position = Sampler(trick_view(hand, played=played, table=table)).sample()
    assert [str(held) for held in position.hands] == [hand, spades, clubs, diamonds]


def test_a_view_that_no_deal_fits_is_refused():
    crowded = trick_view("2C 3C 4C", players=20)
    void = trick_view("2D", played="AC 2S", table=PACK - Cards("2D AC 2S 3C"), players=2)
    for view in (crowded, void):
        with pytest.raises(ValueError, match="No deal fits"):
            Sampler(view)


def test_surplus_cards_are_out_of_play():
    position = Sampler(eights_view("2C 3D", "2H", others=[1, 2], stock_size=3)).sample()
    assert (position.scores, len(position.face_down())) == ([2, 1, 2], 3)


def test_a_draw_is_evidence_but_not_proof():
    game = GAMES["crazy-eights"]
    position = game.deal(game.size(2), Rng(3))
    fitted = position.playable()
    position.play(DRAW)
    while position.turn == 0:
        position.play(position.moves[0])
    view = position.view(Rng(0))

    def holds_one(sampler):
        return sum(bool(sampler.sample().hands[0].mask & fitted) for _ in range(300)) / 300

    assert holds_one(Sampler(view)) > 0.8
    assert 0 < holds_one(Sampler(view, game.tactics(view))) < 0.5


@st.composite
def positions(draw, game):
    players, decks = draw(st.sampled_from(game.seats)), draw(st.sampled_from(game.decks))
    hand_size = draw(st.sampled_from(game.hand_sizes(players, decks)[1]))
    rule = {each.name: draw(st.sampled_from(each.values[:2])) for each in game.options}
    rule = {} if draw(st.booleans()) or players % 2 else rule
    rng = Rng(draw(st.integers(0, 1 << 32)))
    position, seen = game.deal(game.size(players, hand_size, decks, rule), rng), []
    while not position.over:
        seen.append(position.copy())
        position.play(rng.choice(position.moves))
    return rng.choice(seen)


def assert_fits(sample, truth):
    """The sample shows the seat the same things, and no hand holds what its seat has denied."""
    view = truth.view(Rng(0))
    assert [len(hand) for hand in sample.hands] == [len(hand) for hand in truth.hands]
    assert sample.hands[view.seat].cards == view.hand
    assert (sample.turn, sample.moves) == (truth.turn, truth.moves)
    assert fields(sample.view(Rng(0))) == fields(view)
    hidden = [card for hand in sample.hands for card in hand] + sample.face_down()
    assert Cards(hidden) == view.unseen + view.hand + (getattr(view, "buried", None) or "")
    if view.game != "crazy-eights":
        for hand, voids in zip(sample.hands, view.voids, strict=True):
            assert not voids & {view.suit_of(card) for card in hand}
        return
    if view.rules.get("reshuffle") or view.rules.get("draw") == "one":
        return  # A pass proves less under these rules.
    top, suit = view.starter, None
    for seat, move in view.history:
        held = sample.hands[seat].cards
        if move is PASS:
            assert not held.of_suit(suit or top.suit) | held.of_rank(top.rank) | held.of_rank(8)
        elif move is not DRAW:
            top, suit = (move, None) if isinstance(move, Card) else (top, move)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@settings(max_examples=25 if COMPILED else 12)
@given(data=st.data(), weighted=st.booleans())
def test_samples_fit_all_that_the_seat_has_seen(game, data, weighted):
    position = data.draw(positions(game))
    view = position.view(Rng(1))
    sampler = Sampler(view, game_of(view).tactics(view) if weighted else None)
    for _ in range(3):
        assert_fits(sampler.sample(), position)


def test_samples_fit_at_a_crowded_table_where_many_have_passed():
    game, rng = GAMES["crazy-eights"], Rng(4)
    position = game.deal(game.size(14), rng)
    while len({seat for seat, move in position.history if move is PASS}) < 6:
        position.play(rng.choice(position.moves))
    sampler = Sampler(position.view(rng))
    samples = [sampler.sample() for _ in range(5)]
    for sample in samples:
        assert_fits(sample, position)
    assert len({tuple(map(str, sample.hands)) for sample in samples}) == 5
