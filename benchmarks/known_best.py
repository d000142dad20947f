"""A bot whose best setting is known: risk=0.7, depth=3, style=b."""

from cardsim import TrickPlayer


class KnownBest(TrickPlayer):
    """Plays soundly, but for blunders that grow more frequent with its distance from that."""

    def __init__(self, risk=0.2, depth=5, style="a"):
        self.blunders = abs(risk - 0.7) + 0.15 * abs(depth - 3) + 0.25 * (style != "b")

    def lead(self, view):
        return view.legal.lowest() if self._slips(view) else view.legal.highest()

    def follow(self, view):
        winners = view.legal.above(view.winning)
        if self._slips(view):
            return view.legal.lowest() if winners else view.legal.highest()
        return (winners or view.legal).lowest()

    def discard(self, view):
        return view.legal.highest() if self._slips(view) else view.legal.lowest()

    def _slips(self, view):
        return view.rng.random() < self.blunders
