"""A cheap bot for any trick game, for timing the engine."""

from cardsim import TrickPlayer


class Chance(TrickPlayer):
    """Chooses at random."""

    def lead(self, view):
        return view.rng.choice(view.legal)

    def follow(self, view):
        return view.rng.choice(view.legal)

    def discard(self, view):
        return view.rng.choice(view.legal)

    def give(self, view):
        return view.at_random()

    def bid(self, view):
        return view.rng.choice(view.moves)

    def call(self, view):
        return view.rng.choice(view.moves)

    def bury(self, view):
        return view.rng.choice(view.legal)

    def go_alone(self, view):
        return view.rng.choice(view.moves)
