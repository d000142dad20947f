"""Plays several choices to the end on the same deals, and adds up what comes of each."""

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64

from cardsim.core.moves import Move
from cardsim.core.position import OVER, Position
from cardsim.core.rng import Rng, resumed
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.rollouts import finish
from cardsim.search.sampling import Sampler

type Choice = tuple[int, ...]  # The numbers of a move, or of all the cards of a pass.

_TRIAL_GAMES: Final = 8


def choice_of(view: View, moves: Iterable[Move]) -> Choice:
    """The choice that makes those moves of a history."""
    return tuple([view._reply(move).bit_length() - 1 for move in moves])


def moves_of(view: View, choice: Iterable[int]) -> list[Move]:
    """The reverse."""
    return [view._made(view._answer(number))[0] for number in choice]


@final
class Totals:
    """What one choice has brought a seat, summed for each chain of deals."""

    def __init__(self, chains: int) -> None:
        self.wins = [0] * chains  # In parts of WIN.
        self.scores = [0] * chains
        self.leads = [0] * chains  # Over every seat, summed.
        self.limits: list[int] = []  # The least score and the most, and then those of the leads.

    def add(self, chain: i64, end: Position, seat: i64) -> None:
        """Counts a finished game."""
        score = end._score(seat)
        lead: i64 = 0
        for other in range(end.players):
            lead += score - end._score(other)
        self.wins[chain] += end._win_share(seat, end.winner_mask(0))
        self.scores[chain] += score
        self.leads[chain] += lead
        limits = self.limits
        if not (limits and limits[0] <= score <= limits[1] and limits[2] <= lead <= limits[3]):
            scores, leads = [*limits[:2], int(score)], [*limits[2:], int(lead)]
            self.limits = [min(scores), max(scores), min(leads), max(leads)]

    def rows(self) -> list[list[int]]:
        """All of that, as plain lists."""
        return [self.wins, self.scores, self.leads, self.limits]


@final
class PairedDeals:
    """Independent chains of deals that fit a view. Within a chain, deals may be related.

    With `skilled`, in a game that has tactics, they are the likely deals, and are played well.
    """

    def __init__(self, view: View, chains: int, skilled: bool) -> None:
        self.seat: Final = view.seat
        self.rng: Final = view.rng
        self._tactics: Final = game_of(view).tactics(view) if skilled else None
        self._samplers: Final = [Sampler(view, self._tactics) for _ in range(chains)]

    def deal(self, chain: i64) -> Position:
        """The next position of a chain. A match will go on to its end."""
        position = self._samplers[chain].sample()
        position._prolong(self.rng)
        return position

    def moves_left(self) -> float:
        """How many moves a random game still has, on average."""
        moves: i64 = 0
        for _ in range(_TRIAL_GAMES):
            game, rng = self.deal(0), self.rng
            while game.turn != OVER:
                game._advance(game._likely_move(rng) if game.kind else game._random_move(rng))
                moves += 1
        return float(moves) / _TRIAL_GAMES

    def play(self, choices: list[Choice], each: int) -> list[Totals]:
        """Tries every choice on so many more deals of each chain, with the same luck."""
        totals = [Totals(len(self._samplers)) for _ in choices]
        moves = [list(choice) for choice in choices]
        for chain in range(i64(len(self._samplers))):
            for _ in range(each):
                deal, luck = self.deal(chain), self.rng.word()
                for index in range(i64(len(moves))):
                    position = deal.copy()
                    self._finish(position, moves[index], resumed(luck))
                    totals[index].add(chain, position, self.seat)
        return totals

    def _finish(self, position: Position, moves: list[int], rng: Rng) -> None:
        for place in range(i64(len(moves)) - 1):
            position._record(moves[place])
        finish(position, moves[-1], self._tactics, rng)
