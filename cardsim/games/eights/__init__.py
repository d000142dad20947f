"""Crazy Eights."""

from cardsim.core.game import Game
from cardsim.games.eights import evidence, rules, setups
from cardsim.games.eights.player import EightsPlayer
from cardsim.games.eights.tactics import EightsTactics
from cardsim.games.eights.view import EightsView, restore
from cardsim.games.eights.words import EightsWords

EIGHTS = Game(
    name="crazy-eights",
    rules_version=1,
    player=EightsPlayer,
    view=EightsView,
    lineup=("random-play", "save-eights", "long-suit", "blocker"),
    score_name="cards left",
    words=EightsWords(),
    most_players=14,
    decks=(2, 1),
    hand_size=7,
    turned_up=1,
    deal=rules.deal,
    imagine=setups.imagine,
    holdings=evidence.holdings,
    tactics=EightsTactics,
    describe=setups.describe,
    restore=restore,
)
