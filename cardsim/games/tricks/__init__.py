"""A trick-taking game without trumps."""

from cardsim.core.game import Game
from cardsim.games.tricks import evidence, rules, setups
from cardsim.games.tricks.player import TrickPlayer
from cardsim.games.tricks.tactics import TrickTactics
from cardsim.games.tricks.view import TrickView, restore
from cardsim.games.tricks.words import TrickWords

TRICKS = Game(
    name="tricks",
    rules_version=1,
    player=TrickPlayer,
    accepts=TrickPlayer,
    view=TrickView,
    lineup=(
        "random-follow",
        "highest-card",
        "lowest-discard",
        "cheapest-win",
        "long-suit",
        "card-counter",
    ),
    score_name="tricks taken",
    words=TrickWords(),
    seats=range(2, 53),
    decks=(1,),
    hand_sizes=lambda players, decks: (52 // players, range(1, 52 // players + 1)),
    options=(),
    shape=lambda size: size,
    deal=rules.deal,
    imagine=setups.imagine,
    holdings=evidence.holdings,
    tactics=TrickTactics,
    describe=setups.describe,
    restore=restore,
)
