"""How the champion thinks about tricks."""

from typing import Final, cast, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.position import WIN, Position, share
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics, learned
from cardsim.games.tricks.policy import UNITS, Policy
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.tells import GREEDY, LOOSE, Tells
from cardsim.games.tricks.view import TrickView

_WIDEST_MARGIN: Final = 6


@final
class TrickTactics(Tactics):
    """Plays to the end of the game, with each opponent in the style that it seems to have."""

    def __init__(self, view: TrickView) -> None:
        weights = learned("cardsim.games.tricks")
        self._tells = Tells(view, weights["habits"], weights["tells"])
        self._styles = [self._tells.styles(seat) for seat in range(view.players)]
        tables = [players for players in weights["policies"] if int(players) <= view.players]
        self._policy = Policy(weights["policies"][tables[-1]])
        for seat, suits in enumerate(view.voids):
            for suit in suits:
                self._policy.voids[suit] |= 1 << seat

    def odds(self, holding: Holding) -> list[list[float]]:
        return [self._tells.odds(holding, self._styles[holding.seat])] * holding.size

    def candidates(self, position: Position) -> dict[int, int]:
        game = cast(TrickPosition, position)
        guesses = {
            card: self._policy.rating(places) * WIN // UNITS
            for card, places in self._policy.options(game).items()
        }
        # The policy knows only a suit's ends. The cards between matter if they might win.
        if not game.in_trick or game._legal() & game.lead_suit:
            guess = max(guesses.values()) - WIN // 25
            unseen = game.unplayed & ~game.hands[game.turn].mask
            known = {_run_of(card, unseen) for card in guesses}
            for card in bits.members(game._legal()):
                if card > game.winning and _run_of(card, unseen) not in known:
                    known.add(_run_of(card, unseen))
                    guesses[card] = guess
        return guesses

    def finish(self, position: Position, move: i64, rng: Rng) -> None:
        self._play_out(position, move, rng)

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        seat = position.turn
        return share(self._play_out(position, move, rng).winner_mask(0), seat)

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        seat = position.turn
        return smooth_share(self._play_out(position, move, rng), seat)

    def _play_out(self, position: Position, move: i64, rng: Rng) -> TrickPosition:
        game, policy = cast(TrickPosition, position), self._policy
        policy.greedy = policy.loose = 0
        for seat in range(game.players):
            ticket, styles = rng.random(), self._styles[seat]
            if seat != game.turn and ticket < styles[GREEDY]:
                policy.greedy |= bits.bit(seat)
            elif seat != game.turn and 1.0 - ticket < styles[LOOSE]:
                policy.loose |= bits.bit(seat)
        policy.finish(game, move, rng)
        return game


def _run_of(card: i64, unseen: i64) -> int:
    """A number that cards share if they are of one suit and no unseen card ranks between them."""
    return bits.count(unseen >> card & bits.CLUBS) * 4 + (card & 3)


def smooth_share(position: Position, seat: i64) -> i64:
    """A seat's share of WIN in a finished game, with a third of it given for the margin instead."""
    best: i64 = 0
    for other in range(position.players):
        best = max(best, 0 if other == seat else position._score(other))
    margin = position._score(seat) - best
    steps = max(-_WIDEST_MARGIN, min(margin, _WIDEST_MARGIN)) + _WIDEST_MARGIN
    return (2 * share(position.winner_mask(0), seat) + steps * (WIN // 2 // _WIDEST_MARGIN)) // 3
