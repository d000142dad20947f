import os

from cardsim import TrickPlayer


class Bot(TrickPlayer):
    def lead(self, view):
        if "2C" in view.hand and not view.history:
            os._exit(1)
        return view.legal.lowest()
