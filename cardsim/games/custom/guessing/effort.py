"""How much work it took to make up a game for a view, for those who budget by work."""

from cardsim.core.view import View
from cardsim.games.custom.guessing.guesses import _fitter_for
from cardsim.games.custom.view import RulesView


def steps_to_fit(view: View) -> int:
    """The moves that were played in fitting all that the seat has seen. Few games need any."""
    if not isinstance(view, RulesView) or view._setup.game._defines("imagine"):
        return 0
    return _fitter_for(view)._replayer.work
