"""The beginner's bot with the random module, which must then be seeded before every game."""

import random

from beginner import Beginner


class Gambler(Beginner):
    def lead(self, view):
        cards = sorted(view.legal, key=lambda card: card.rank)
        return random.choice(cards[-2:])
