"""The whole state of a game, and the operations that each game's rules provide.

The methods with a leading underscore are for the engine. They are quick because they check nothing.
"""

from typing import Any, Final, SupportsIndex

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.arguments import Given, between, shown, whole
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.history import BLANK, FULL, Pages, Reader, chained, unchained, written
from cardsim.core.moves import PLAIN, Answer, Turn, moves_in, number_in, read_move, turn_of
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng, as_rng
from cardsim.core.view import View

OVER: Final = -1
# Values are whole numbers, so that they add up the same on every machine. This divides evenly
# among up to sixteen winners.
WIN: Final = 720_720


def share(winners: i64, seat: i64) -> i64:
    """A seat's part of WIN, which the seats in the mask `winners` divide equally."""
    return WIN // bits.count(winners) if winners >> seat & 1 else 0


def with_partners(seats: i64, players: i64, team: i64) -> i64:
    """A mask of seats, with the rest of their sides."""
    sides = players // team
    for seat in range(players if seats and team > 1 else i64(0)):
        if seats >> seat & 1:
            for place in range(team):
                seats |= bits.bit(seat % sides + place * sides)
    return seats


def side_share(winners: i64, seat: i64, team: i64) -> i64:
    """The part of WIN that goes to a seat's side."""
    return WIN // (bits.count(winners) // team) * (winners >> seat & 1)


def lead_share(scores: list[int], seat: i64, team: i64, spread: i64) -> i64:
    """A seat's lead over the other sides, from 0 for `spread` behind to WIN for that far ahead.

    `spread` is negative where the lowest score wins.
    """
    players: i64 = len(scores)
    total: i64 = 0
    for score in scores:
        total += score
    lead = i64(scores[seat]) * players - total  # Summed over the other sides' seats.
    scale = (players - team) * abs(spread)
    lead = max(-scale, min(-lead if spread < 0 else lead, scale))
    return (lead + scale) * WIN // (2 * scale)


def _stuck() -> i64:
    raise ValueError("The seat to move has no legal move, because its hand has been emptied.")


@mypyc_attr(acyclic=True)
class Position:
    """A game in progress, hidden cards included. Bots never get the real one.

    Positions are equal, and hash alike, when their `key` is the same.
    """

    __slots__ = ("hands", "kind", "page", "pages", "players", "turn")

    def __init__(self, hands: list[Hand], turn: i64) -> None:
        self.hands = hands
        self.players: i64 = len(hands)
        self.turn = turn  # The seat to move, or OVER.
        self.kind: i64 = PLAIN  # Of the decision.
        self.pages: Pages | None = None  # With `page`, the history.
        self.page: i64 = BLANK

    # What a game provides. Moves are numbers here: see cardsim.core.moves.

    def _legal(self) -> i64:
        """The legal moves of the seat to move, as a bit mask."""
        raise NotImplementedError

    def _advance(self, move: i64) -> None:
        """Makes a legal move, without checking it or adding it to the history."""
        raise NotImplementedError

    def _view(self, rng: Rng, legal: i64) -> View:
        """What the seat to move can see. `legal` is the mask of its legal moves."""
        raise NotImplementedError

    def copy(self) -> Position:
        """An independent position that is the same in every way."""
        raise NotImplementedError

    def key(self) -> tuple[object, ...]:
        """All that decides the rest of the game, as a value that later moves do not change.

        It leaves out the order of the moves so far.
        """
        raise NotImplementedError

    def _score(self, seat: i64) -> i64:
        """A seat's score, which fits 32 bits with its sign. Partners have the same."""
        raise NotImplementedError

    def _merit(self, seat: i64) -> i64:
        """The score, signed so that more is better."""
        return self._score(seat)

    def _reward(self, seat: i64, winners: i64) -> i64:
        """What search should make of a finished game that those seats won, from 0 to WIN."""
        return self._win_share(seat, winners)

    def _win_share(self, seat: i64, winners: i64) -> i64:
        """The part of WIN that goes to a seat's side."""
        return share(winners, seat)

    def _public(self, move: i64) -> i64:
        """What the others learn of a move that is not plain: the move itself, or SECRET."""
        return move

    def face_up(self) -> Cards:
        """The cards that the deal turned up for all to see."""
        raise NotImplementedError

    def face_down(self) -> list[Card]:
        """The cards that are still to be drawn, in order."""
        return []

    def deal_number(self) -> int | None:
        """Which deal of its match this is, from 0. None if the game is not a match."""
        return None

    def particulars(self) -> dict[str, Any]:
        """What the deal settled besides the cards, for `replay --json`."""
        return {}

    def own_state(self) -> Any:
        """The object in which a user's own code keeps the game, or None if an engine keeps it."""
        return None

    def _restock(self, cards: list[Card]) -> None:
        """Replaces the cards that are still to be drawn, in a game that has any."""
        raise NotImplementedError

    def _dealt_out(self) -> i64:
        """The cards that were seen to go into the hands, so that the stock has none of them."""
        return 0

    def _filled(self, rng: Rng) -> None:
        """Makes up whatever else was hidden, once a sampled position has its cards."""

    def _prolong(self, rng: Rng) -> None:
        """Lets a sampled match go on to its end, where it would have ended with this deal."""

    def _rewound(self, rng: Rng) -> tuple[Position, list[int]]:
        """The start of a deal, and moves that would lead from it to this sampled position.

        Where a game cannot tell, that is a copy of this position, and no moves.
        """
        return self.copy(), []

    def _likely_move(self, rng: Rng) -> i64:
        """A rollout's move that is not plain. A bid made wholly at random would tell nothing."""
        return self._random_move(rng)

    def _random_move(self, rng: Rng) -> i64:
        """A legal move at random. It plays a card whenever a card can be played."""
        legal = self._legal() or _stuck()
        return rng._pick(legal & bits.ALL_CARDS or legal)

    def _listed(self) -> list[Any]:
        """The legal moves of a decision that is LISTED. They may be more than a mask can hold."""
        raise NotImplementedError

    # What every game gets from those.

    def _accept(self, answer: object, legal: i64, rng: Rng) -> i64:
        """The last move of an answer that is not plain, or -1. Any moves before it are made."""
        chosen = self._view(rng, legal).chosen(answer)
        if not chosen or chosen & ~legal:
            return -1
        while chosen & (chosen - 1):
            self._record(bits.lowest(chosen))
            chosen &= chosen - 1
        return bits.lowest(chosen)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self.turn == OVER

    @property
    def history(self) -> list[Turn]:
        """Every move so far, with its secrets shown."""
        return [turn_of(turn >> 9, turn & 511) for turn in self._turn_numbers()]

    def _turn_numbers(self) -> list[int]:
        """The same, each as a number that has its seat above its move."""
        turns: list[int] = []
        reader = Reader(self.pages, self.page)
        while reader.step():
            turns.append(reader.seat << 9 | reader.move)
        return turns

    def _move_numbers(self) -> list[int]:
        """The same as `_record` takes them."""
        return [turn & 63 for turn in self._turn_numbers()]

    @property
    def moves(self) -> list[Answer]:
        """The legal moves of the seat to move."""
        return [] if self.over else moves_in(self._legal(), self.kind)

    @property
    def scores(self) -> list[int]:
        """Each seat's score."""
        return [self._score(seat) for seat in range(self.players)]

    @property
    def winners(self) -> list[int]:
        """The seats with the best score. Before the end, those are the leaders."""
        return bits.members(self.winner_mask(0))

    def score(self, seat: i64) -> i64:
        """A seat's score."""
        if not 0 <= seat < self.players:
            between("seat", seat, 0, self.players - 1)
        return self._score(seat)

    def view(self, rng: Given[Rng], seat: SupportsIndex | None = None) -> View:
        """What the seat to move can see. No other seat has a view, as none has a decision."""
        if self.over:
            raise ValueError("The game is over, so no seat has a view.")
        if seat is not None and whole(seat) != int(self.turn):
            raise ValueError(f"Only the seat to move has a view: {self.turn}, not {shown(seat)}.")
        return self._view(as_rng(rng), self._legal() or _stuck())

    def play(self, move: Answer) -> None:
        """Makes a move, given as itself or as text. Raises ValueError if it is not legal."""
        if isinstance(move, str):
            move = read_move(move)
        number = number_in(self.kind, move)
        if self.over or not self._legal() & bits.bit(number):
            legal = " ".join([str(option) for option in self.moves]) or "none, the game is over"
            raise ValueError(f"{move} is not legal here. Legal moves: {legal}.")
        self._record(number)

    def _record(self, move: i64) -> None:
        """Makes a legal move and adds it to the history."""
        self._note(self.turn, self.kind << 6 | self._public(move) if self.kind else move)
        self._advance(move)

    def _note(self, seat: i64, move: i64) -> None:
        """Adds a turn to the history."""
        self.page = written(self.page, seat, move)
        if self.page >= FULL:
            self.pages, self.page = Pages(self.pages, self.page), BLANK

    def winner_mask(self, barred: i64) -> i64:
        """The seats with the best score, leaving out those in the mask `barred` and partners."""
        winners: i64 = 0
        best: i64 = -(1 << 40)
        for seat in range(self.players):
            merit = self._merit(seat)
            if merit >= best and not barred & bits.bit(seat):
                if merit > best:
                    best, winners = merit, 0
                winners |= bits.bit(seat)
        return winners

    def copy_hands(self) -> list[Hand]:
        """Independent copies of the hands."""
        return [hand.copy() for hand in self.hands]

    def _pickled(
        self, arguments: tuple[object, ...], fields: tuple[str, ...]
    ) -> tuple[object, ...]:
        """A game's `__reduce__`, from its constructor's arguments and the fields that change."""
        state = {name: getattr(self, name) for name in ("turn", "page", *fields)}
        return type(self), arguments, (unchained(self.pages), state)

    def __setstate__(self, state: Any) -> None:
        self.pages = chained(state[0])
        for name, value in state[1].items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __repr__(self) -> str:
        state = "game over" if self.over else f"seat {self.turn} to move"
        return f"<{state}, hands {' / '.join([str(hand) for hand in self.hands])}>"

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()
