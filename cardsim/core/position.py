"""The whole state of a game, and the operations that each game's rules provide."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.history import BLANK, FULL, Pages, Reader, written
from cardsim.core.moves import Move, Turn, moves_in, number_of, read_move
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.view import View

OVER: Final = -1


@mypyc_attr(acyclic=True)
class Position:
    """A game in progress, hidden cards included. Bots never get the real one."""

    __slots__ = ("hands", "page", "pages", "players", "turn")

    def __init__(self, hands: list[Hand], turn: i64) -> None:
        self.hands = hands
        self.players: i64 = len(hands)
        self.turn = turn  # The seat to move, or OVER.
        self.pages: Pages | None = None  # With `page`, the history.
        self.page: i64 = BLANK

    # What a game provides. Moves are numbers here: see cardsim.core.moves.

    def legal_mask(self) -> i64:
        """The legal moves of the seat to move, as a bit mask."""
        raise NotImplementedError

    def advance(self, move: i64) -> None:
        """Makes a legal move, without checking it or adding it to the history."""
        raise NotImplementedError

    def view(self, rng: Rng, legal: i64 = 0) -> View:
        """What the seat to move can see. A caller that has its `legal_mask` can pass it in."""
        raise NotImplementedError

    def copy(self) -> "Position":
        """An independent position that is the same in every way."""
        raise NotImplementedError

    def score(self, seat: i64) -> i64:
        """A seat's score, from 0 to 255."""
        raise NotImplementedError

    def merit(self, seat: i64) -> i64:
        """The score, signed so that more is better."""
        return self.score(seat)

    def face_up(self) -> Cards:
        """The cards that the deal turned up for all to see."""
        raise NotImplementedError

    def face_down(self) -> list[Card]:
        """The cards that are still to be drawn, in order."""
        return []

    def restock(self, cards: list[Card]) -> None:
        """Replaces the cards that are still to be drawn, in a game that has any."""
        raise NotImplementedError

    def random_move(self, rng: Rng) -> i64:
        """A legal move at random. It plays a card whenever a card can be played."""
        legal = self.legal_mask()
        return rng.pick(legal & bits.ALL_CARDS or legal)

    # What every game gets from those.

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self.turn == OVER

    @property
    def history(self) -> list[Turn]:
        """Every move so far."""
        return Reader(self.pages, self.page).turns()

    @property
    def moves(self) -> list[Move]:
        """The legal moves of the seat to move."""
        return [] if self.over else moves_in(self.legal_mask())

    @property
    def scores(self) -> list[int]:
        """Each seat's score."""
        return [self.score(seat) for seat in range(self.players)]

    @property
    def winners(self) -> list[int]:
        """The seats with the best score. Before the end, those are the leaders."""
        return bits.members(self.winner_mask(0))

    def play(self, move: Move | str) -> None:
        """Makes a move, given as itself or as text. Raises ValueError if it is not legal."""
        if isinstance(move, str):
            move = read_move(move)
        if self.over or not self.allows(number_of(move)):
            legal = " ".join([str(option) for option in self.moves]) or "none, the game is over"
            raise ValueError(f"{move} is not legal here. Legal moves: {legal}.")
        self.record(number_of(move))

    def allows(self, move: i64) -> bool:
        """Whether a move is legal."""
        return self.legal_mask() & bits.bit(move) != 0

    def record(self, move: i64) -> None:
        """Makes a legal move and adds it to the history."""
        self.note(self.turn, move)
        self.advance(move)

    def note(self, seat: i64, move: i64) -> None:
        """Adds a turn to the history."""
        self.page = written(self.page, seat, move)
        if self.page >= FULL:
            self.pages, self.page = Pages(self.pages, self.page), BLANK

    def winner_mask(self, barred: i64) -> i64:
        """The seats with the best score, leaving out those in the mask `barred`."""
        winners: i64 = 0
        best: i64 = -256
        for seat in range(self.players):
            merit = self.merit(seat)
            if merit >= best and not barred & bits.bit(seat):
                if merit > best:
                    best, winners = merit, 0
                winners |= bits.bit(seat)
        return winners

    def next_seat(self) -> i64:
        """The seat after the one to move."""
        seat = self.turn + 1
        return i64(0) if seat == self.players else seat

    def copy_hands(self) -> list[Hand]:
        """Independent copies of the hands."""
        return [hand.copy() for hand in self.hands]

    def __repr__(self) -> str:
        state = "game over" if self.over else f"seat {self.turn} to move"
        return f"<{state}, hands {' / '.join([str(hand) for hand in self.hands])}>"

    def __copy__(self) -> "Position":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Position":
        return self.copy()
