"""Crazy Eights."""

from cardsim.core.game import Game, Size, on_demand
from cardsim.games.eights import evidence, rules, setups
from cardsim.games.eights.house import OPTIONS, house_of
from cardsim.games.eights.player import EightsPlayer
from cardsim.games.eights.tactics import EightsTactics
from cardsim.games.eights.view import EightsView, restore
from cardsim.games.eights.words import EightsWords


def _shape(size: Size) -> Size:
    house = house_of(size.rules)
    most = size.decks * (508 if house.points else 52)  # What a whole pack counts.
    size = size._replace(lowest_wins=True, extremes=(0, most), plan=house)
    return size._replace(by="score", score_name="points left") if house.points else size


EIGHTS = Game(
    name="crazy-eights",
    rules_version=1,
    player=EightsPlayer,
    accepts=EightsPlayer,
    view=EightsView,
    lineup=("random-play", "save-eights", "long-suit", "blocker"),
    score_name="cards left",
    words=EightsWords(),
    seats=range(2, rules.MOST_PLAYERS + 1),
    decks=(2, 1),
    hand_sizes=lambda players, decks: (7, range(1, (52 * decks - 1) // players + 1)),
    options=OPTIONS,
    shape=_shape,
    deal=rules.deal,
    arrange=setups.arrange,
    recall=on_demand("cardsim.games.eights.recalling", "recall"),
    imagine=setups.imagine,
    holdings=evidence.holdings,
    tactics=EightsTactics,
    describe=setups.describe,
    restore=restore,
    encoding=on_demand("cardsim.games.eights.encoding", "encoding"),
)
