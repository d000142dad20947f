import random

from cardsim import TrickPlayer


class Dice(TrickPlayer):
    def lead(self, view):
        return random.choice(view.legal)
