"""Find out which card-game strategy is better, and how sure you can be."""

import importlib
from typing import TYPE_CHECKING, Any

from cardsim.about import VERSION as __version__  # noqa: N811
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import DRAW, PASS, Action, Move, Turn
from cardsim.core.piles import Deck, Hand
from cardsim.core.player import Player, PolicyPlayer
from cardsim.core.rng import Rng
from cardsim.core.said import Said
from cardsim.core.suits import SUITS, Suit
from cardsim.core.view import View
from cardsim.errors import BotFault, CardsimError, GameError, UsageError
from cardsim.games.custom.rules import Rules, RulesPlayer
from cardsim.games.custom.tricks.deal import TrickDeal
from cardsim.games.custom.tricks.rules import TrickRules
from cardsim.games.custom.view import RulesView
from cardsim.games.eights.player import EightsPlayer
from cardsim.games.eights.setups import eights_view
from cardsim.games.eights.view import EightsView
from cardsim.games.tricks.player import (
    EuchrePlayer,
    HeartsPlayer,
    OhHellPlayer,
    SpadesPlayer,
    TrickPlayer,
)
from cardsim.games.tricks.setups import trick_view
from cardsim.games.tricks.view import TrickView

if TYPE_CHECKING:
    from cardsim.api.analyse import analyse as analyse
    from cardsim.api.check import check as check
    from cardsim.api.compare import compare as compare
    from cardsim.api.encoding import encoding as encoding
    from cardsim.api.env import env as env
    from cardsim.api.env import vector_env as vector_env
    from cardsim.api.explain import explain as explain
    from cardsim.api.grade import grade as grade
    from cardsim.api.list_games import list_games as list_games
    from cardsim.api.list_strategies import list_strategies as list_strategies
    from cardsim.api.load import Comparison as Comparison
    from cardsim.api.load import Run as Run
    from cardsim.api.load import load as load
    from cardsim.api.new import new as new
    from cardsim.api.play import play as play
    from cardsim.api.position import position as position
    from cardsim.api.replay import replay as replay
    from cardsim.api.report import report as report
    from cardsim.api.reproduce import reproduce as reproduce
    from cardsim.api.resume import resume as resume
    from cardsim.api.tournament import tournament as tournament
    from cardsim.api.train import train as train
    from cardsim.api.tune import tune as tune
    from cardsim.api.tuning import Tuning as Tuning
    from cardsim.api.watch import watch as watch
    from cardsim.bots.python.classes import Entry as Entry

# What a bot needs. The calls are left out, or `from cardsim import *` would load pandas.
__all__ = [
    "DRAW",
    "PASS",
    "SUITS",
    "Action",
    "BotFault",
    "Card",
    "Cards",
    "CardsimError",
    "Deck",
    "EightsPlayer",
    "EightsView",
    "EuchrePlayer",
    "GameError",
    "Hand",
    "HeartsPlayer",
    "Move",
    "OhHellPlayer",
    "Player",
    "PolicyPlayer",
    "Rng",
    "Rules",
    "RulesPlayer",
    "RulesView",
    "Said",
    "SpadesPlayer",
    "Suit",
    "TrickDeal",
    "TrickPlayer",
    "TrickRules",
    "TrickView",
    "Turn",
    "UsageError",
    "View",
    "__version__",
    "eights_view",
    "trick_view",
]

# Each name that is imported above for type checkers, and the module that has it.
_CALLS = (
    "analyse check compare encoding env explain grade list_games list_strategies load new play "
    "position replay report reproduce resume tournament train tune watch"
)
_HOMES = {name: f"api.{name}" for name in _CALLS.split()} | {
    "Comparison": "api.load",
    "Entry": "bots.python.classes",
    "Run": "api.load",
    "Tuning": "api.tuning",
    "vector_env": "api.env",
}


def __getattr__(name: str) -> Any:
    # The calls load on first use, because every bot and worker imports this package.
    if name not in _HOMES:
        raise AttributeError(f"module 'cardsim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"cardsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_HOMES]
