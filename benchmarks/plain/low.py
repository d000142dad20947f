"""A cheap bot for any trick game, for timing the engine."""

from cardsim import TrickPlayer


class Low(TrickPlayer):
    """Plays low, and throws its high cards away."""

    def lead(self, view):
        return view.legal.lowest()

    def follow(self, view):
        return view.legal.lowest()

    def discard(self, view):
        return view.legal.highest()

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
