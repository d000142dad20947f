"""Find out which card-game strategy is better, and how sure you can be."""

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
    "Hand",
    "Move",
    "Player",
    "Rng",
    "Suit",
    "TrickPlayer",
    "TrickView",
    "Turn",
    "UsageError",
    "View",
    "__version__",
    "eights_view",
    "trick_view",
]
