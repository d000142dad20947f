"""A cheap bot for any trick game, for timing the engine."""

from cardsim import TrickPlayer


class Thrifty(TrickPlayer):
    """Takes a trick as cheaply as it can."""

    def lead(self, view):
        return view.legal.highest()

    def follow(self, view):
        return (view.winners or view.legal).lowest()

    def discard(self, view):
        return view.legal.lowest()

    def give(self, view):
        return view.legal.to_list()[-3:]

    def bid(self, view):
        return view.moves[0]

    def call(self, view):
        return view.moves[0]

    def bury(self, view):
        return view.legal.lowest()

    def go_alone(self, view):
        return False
