"""Find out which card-game strategy is better, and how sure you can be."""

import importlib
from typing import TYPE_CHECKING, Any

from cardsim.about import VERSION as __version__  # noqa: N811
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import DRAW, PASS, Action, Move, Turn
from cardsim.core.piles import Deck, Hand
from cardsim.core.player import Player
from cardsim.core.rng import Rng
from cardsim.core.suits import SUITS, Suit
from cardsim.core.view import View
from cardsim.errors import BotFault, CardsimError, UsageError
from cardsim.games.eights.player import EightsPlayer
from cardsim.games.eights.setups import eights_view
from cardsim.games.eights.view import EightsView
from cardsim.games.tricks.player import TrickPlayer
from cardsim.games.tricks.setups import trick_view
from cardsim.games.tricks.view import TrickView

if TYPE_CHECKING:
    from cardsim.api.check import check
    from cardsim.api.compare import compare
    from cardsim.api.list_strategies import list_strategies
    from cardsim.api.load import Comparison, Run, load
    from cardsim.api.new import new
    from cardsim.api.play import play
    from cardsim.api.replay import replay
    from cardsim.api.report import report
    from cardsim.api.reproduce import reproduce
    from cardsim.api.resume import resume
    from cardsim.api.tournament import tournament

__all__ = [
    "DRAW",
    "PASS",
    "SUITS",
    "Action",
    "BotFault",
    "Card",
    "Cards",
    "CardsimError",
    "Comparison",
    "Deck",
    "EightsPlayer",
    "EightsView",
    "Hand",
    "Move",
    "Player",
    "Rng",
    "Run",
    "Suit",
    "TrickPlayer",
    "TrickView",
    "Turn",
    "UsageError",
    "View",
    "__version__",
    "check",
    "compare",
    "eights_view",
    "list_strategies",
    "load",
    "new",
    "play",
    "replay",
    "report",
    "reproduce",
    "resume",
    "tournament",
    "trick_view",
]


def __getattr__(name: str) -> Any:
    # The calls load on first use, because every bot and worker imports this package.
    if name not in __all__:
        raise AttributeError(f"module 'cardsim' has no attribute {name!r}")
    module = "load" if name in ("Comparison", "Run") else name
    return getattr(importlib.import_module(f"cardsim.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__
