"""How the champion thinks about any trick game."""

from math import sqrt
from typing import Final, cast, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import GIVE
from cardsim.core.position import WIN, Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.skill.knowledge import Knowledge
from cardsim.games.tricks.skill.network import POINTS
from cardsim.games.tricks.skill.outlook import Outlook
from cardsim.games.tricks.skill.policy import CAREFUL, STYLES, Policy, network_for
from cardsim.games.tricks.skill.table import Table
from cardsim.games.tricks.skill.tells import Tells
from cardsim.games.tricks.variant import PASSED_CARDS
from cardsim.games.tricks.view import TrickView

_HOPELESS: Final = POINTS // 7  # A move that is rated this far behind the best is not searched.
_WORK: Final = 400_000  # The usual budget, times the tricks and the cards of a deal.
_MOST_ROLLOUTS: Final = 3000


@final
class TrickTactics(Tactics):
    """Plays to the end of the deal, with each rival in the style that it seems to have."""

    def __init__(
        self, view: TrickView, knowledge: Knowledge, table: Table, outlook: Outlook
    ) -> None:
        self._view: Final = view
        self._knowledge: Final = knowledge
        self._outlook: Final = outlook
        self._policy: Final = Policy(knowledge.networks, table)
        self._tells: Final = Tells(view, table)
        careful = [float(style == CAREFUL) for style in range(STYLES)]
        side = table.sides[view._seat]  # A partner is taken to play as we do.
        self._styles: Final = [
            careful if side >> seat & 1 else knowledge.styles(self._tells.habits(seat))
            for seat in range(len(table.sides))
        ]

    def odds(self, holding: Holding) -> list[list[float]]:
        found, cards = [0.0] * 52, bits.members(self._view.unseen.mask & ~holding.barred)
        tells = [self._tells.about(holding.seat, card) for card in cards]
        for place, odds in enumerate(self._knowledge.odds(tells, self._styles[holding.seat])):
            found[cards[place]] = odds
        return [found] * holding.size

    def candidates(self, position: Position) -> dict[int, int]:
        game = cast(TrickPosition, position)
        options = self._policy.options(game)
        best = max([int(option.rating) for option in options])
        # The network picks cards to pass better than hundreds of rollouts would.
        is_sure = game.kind == GIVE and self._knowledge.networks[network_for(game)].is_trained
        return {
            int(option.move): (int(option.rating) - best) * WIN // POINTS
            for option in options
            if option.rating >= best - (0 if is_sure else _HOPELESS)
        }

    def budget(self) -> int:
        facts = self._view._facts
        work = _WORK
        if facts.rules.score is None:  # Plain tricks have the fewest features to work out.
            work = _WORK * 3 // 2
        elif facts.rules.bidding is not None and facts.rules.team > 1:  # These have the most.
            work = _WORK * 4 // 5
        tricks = int(facts.hand_size)
        work = work * 13 // max(tricks, 13)  # A larger hand has more cards to weigh at each move.
        return min(work // (tricks * tricks * int(facts.players)), _MOST_ROLLOUTS)

    def finish(self, position: Position, move: i64, rng: Rng) -> None:
        game, styles = cast(TrickPosition, position), self._policy.styles
        for seat in range(game.players):
            styles[seat] = _drawn(self._styles[seat], rng)
        if game.kind == GIVE:
            self._give_again(game, rng)
        self._policy.finish(game, move, rng)

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        seat = position.turn
        self.finish(position, move, rng)
        return position._win_share(seat, position.winner_mask(0))

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        game, seat = cast(TrickPosition, position), position.turn
        if not game.facts.rules.is_match:
            self.finish(game, move, rng)
            return self._outlook.of_deal(game, seat)
        # One deal of a long match moves the chance little. This puts it on the guesses' scale.
        scale = 0.7 * WIN * sqrt(self._outlook.deals_left(game))
        self.finish(game, move, rng)
        return i64(self._outlook.of_match(game, seat) * scale)

    def _give_again(self, game: TrickPosition, rng: Rng) -> None:
        """Has the seats before us choose their cards, which a sample leaves to chance."""
        seat, game.turn = game.turn, game._after(game.facts.dealer)
        while game.turn != seat:
            game._hide(game.turn, 0)
            for _ in range(PASSED_CARDS):
                game._advance(self._policy.choose(game, rng))


def _drawn(chances: list[float], rng: Rng) -> i64:
    ticket = rng.random()
    for style in range(i64(STYLES - 1)):
        ticket -= chances[style]
        if ticket < 0.0:
            return style
    return STYLES - 1
