"""Deals and random games, for the tests of the rules and of what is built on them."""

import random

from cardsim import DRAW, Card, Deck, Hand, Rng
from cardsim.core.cards import in_order
from cardsim.core.rng import Streams
from cardsim.games.eights import EIGHTS
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import Opening


def deal(game, players=4, seed=0, hand_size=None, decks=None):
    return game.deal(game.size(players, hand_size, decks), Streams(seed, "deal").stream(0))


def eights(hands, starter, stock="", rule=()):
    """A game of Crazy Eights with every card chosen."""
    held = [Hand(hand) for hand in hands]
    top, deck, sizes = Card(starter), Deck(in_order(stock)), tuple(map(len, held))
    opening = Opening(top, int(top.suit), sizes, len(deck), 2, EIGHTS.size(2, rule=rule).plan)
    return EightsPosition(held, deck, opening)


def random_moves(position, seed, draws=0.1):
    """Yields each move of a random game, and makes it once the caller has looked."""
    luck = random.Random(seed)
    while not position.over:
        moves = position.moves
        if DRAW in moves and len(moves) > 1:
            moves = [DRAW] if luck.random() < draws else [m for m in moves if m is not DRAW]
        move = luck.choice(moves)
        yield move
        position.play(move)


def finished(start, seed=0, draws=0.1):
    position = start.copy()
    for _ in random_moves(position, seed, draws):
        pass
    return position


def views(game, players, seed, **size):
    """Every view of one random game."""
    position = deal(game, players, seed, **size)
    for _ in random_moves(position, seed):
        yield position.view(Rng(seed))


def fields(view):
    """Everything that a bot can read from a view."""
    names = [name for name in dir(type(view)) if not name.startswith("_")]
    return {
        name: getattr(view, name)
        for name in names
        if name not in ("ask", "dealt_sizes", "decision_number", "numbers", "rng")
    }


def state(position):
    """Everything about a position that can be observed."""
    return (
        [str(hand) for hand in position.hands],
        position.face_down(),
        position.turn,
        position.moves,
        position.scores,
        list(position.history),
    )
