"""A fast way to make every decision of a trick game. Each seat uses only what it can see."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.moves import ALONE, BID, BURY, CALL, GIVE
from cardsim.core.position import OVER
from cardsim.core.rng import Rng
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.skill import calls, cards
from cardsim.games.tricks.skill.choice import Choice, Option
from cardsim.games.tricks.skill.network import Network
from cardsim.games.tricks.skill.table import Table

# The styles in which a seat may play. The last three bid, call and pass as the second does.
CAREFUL: Final = 0  # As the networks say.
LOOSE: Final = 1  # The same, with many slips. It stands for a plain search.
GREEDY: Final = 2  # Its highest card if that wins the trick so far, and otherwise its lowest.
TIMID: Final = 3  # Its highest card that does not win, and otherwise its lowest.
RANDOM: Final = 4
STYLES: Final = 5

_WHIM: Final = 30
_LOOSE_WHIM: Final = 600

# There is a network for each kind of decision. These are their numbers of features.
NETWORKS: Final = (*[cards.FEATURES] * 4, *[calls.FEATURES] * 3)
_LEADING: Final = 0
_FOLLOWING: Final = 1
_OFF_SUIT: Final = 2
_PARTING: Final = 3
_BEFORE_PLAY: Final = {GIVE: _PARTING, BURY: _PARTING, BID: 4, CALL: 5, ALONE: 6}


def network_for(position: TrickPosition) -> i64:
    """The number of the network for the decision at hand."""
    kind = position.kind
    if not kind:
        if not position.in_trick:
            return _LEADING
        follows = position.hands[position.turn].mask & position.lead_suit
        return i64(_FOLLOWING) if follows else i64(_OFF_SUIT)
    return _BEFORE_PLAY[kind]


@final
class Policy:
    """Plays all the seats of one table, each in its style."""

    def __init__(self, networks: list[Network], table: Table) -> None:
        self._networks: Final = networks
        self._table: Final = table
        self._choice: Final = Choice()
        self.styles = [CAREFUL] * len(table.sides)

    def options(self, position: TrickPosition) -> list[Option]:
        """The moves that a careful seat would weigh, with their ratings."""
        choice = self._choice
        choice.listing, choice.options = True, []
        self._weigh(position, position._legal())
        choice.listing = False
        return choice.options

    def finish(self, position: TrickPosition, move: i64, rng: Rng) -> None:
        """Makes a move, and then plays the rest of the deal."""
        self._choice.luck = rng.word()
        position._advance(move)
        while position.turn != OVER:
            position._advance(self._choose(position, rng))

    def choose(self, position: TrickPosition, rng: Rng) -> i64:
        """The move of the seat whose turn it is."""
        self._choice.luck = rng.word()
        return self._choose(position, rng)

    def _choose(self, position: TrickPosition, rng: Rng) -> i64:
        legal = position._legal()
        if not legal & legal - 1:
            return bits.lowest(legal)
        style: i64 = self.styles[position.turn]
        if position.kind:
            if not self._networks[network_for(position)].is_trained:
                return position._likely_move(rng)
        elif style > LOOSE:
            return rng._pick(legal) if style == RANDOM else self._by_habit(position, legal, style)
        self._choice.whim = i64(_WHIM) if style == CAREFUL else i64(_LOOSE_WHIM)
        self._weigh(position, legal)
        return self._choice.move

    def _weigh(self, position: TrickPosition, legal: i64) -> None:
        number = network_for(position)
        network = self._networks[number]
        if number > _PARTING:
            calls.weigh_calls(self._choice, network, self._table, position, legal)
        else:
            cards.weigh_cards(self._choice, network, self._table, position, legal)

    def _by_habit(self, position: TrickPosition, legal: i64, style: i64) -> i64:
        ranking = self._table.rankings[position.facts.order.trump]
        wanted = legal & (position.beating if style == GREEDY else ~position.beating)
        sign: i64 = 1 if wanted else -1
        best, best_key, left = i64(0), i64(-64), wanted or legal
        while left:
            card = bits.lowest(left)
            left &= left - 1
            key = sign * ranking.place(card)
            if key > best_key:
                best, best_key = card, key
        return best
