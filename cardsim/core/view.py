"""What one seat can see when it has a decision to make."""

from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import NO_CARDS, Cards, masked
from cardsim.core.history import Pages, Reader, unchained
from cardsim.core.moves import (
    ALONE,
    BID,
    NO_MOVE,
    PLAIN,
    Answer,
    Move,
    Turn,
    answer_of,
    moves_in,
    number_in,
    said,
)
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng


@mypyc_attr(acyclic=True)
class View:
    """A snapshot of what one seat knows. It never changes, and does not lead to the position."""

    # Compiled views take no new attributes, and a bot must meet the same refusal uncompiled.
    __slots__ = (
        "_doubles",
        "_kind",
        "_mask",
        "_moves",
        "_page",
        "_pages",
        "_players",
        "_rng",
        "_seat",
    )

    def __init__(
        self,
        seat: i64,
        players: i64,
        hand: Hand,
        moves: i64,
        pages: Pages | None,
        page: i64,
        rng: Rng,
        kind: i64 = PLAIN,
    ) -> None:
        self._kind: Final = kind
        self._seat: Final = seat
        self._players: Final = players
        self._mask: Final = hand.mask
        self._doubles: Final = hand.doubles
        self._moves: Final = moves
        self._pages: Final = pages
        self._page: Final = page
        self._rng: Final = rng

    @property
    def seat(self) -> i64:
        """Your seat, from 0. Play passes to the next higher seat."""
        return self._seat

    @property
    def players(self) -> i64:
        """How many seats the table has."""
        return self._players

    @property
    def hand(self) -> Cards:
        """Your cards."""
        return masked(self._mask, self._doubles)

    @property
    def legal(self) -> Cards:
        """The cards that you may play now, or give or bury."""
        if self._kind and (self._kind == BID or self._kind == ALONE):
            return NO_CARDS
        return masked(self._moves & bits.ALL_CARDS, self._doubles & self._moves)

    @property
    def moves(self) -> list[Answer]:
        """Every different answer that you may give, such as cards, DRAW, suits or bids."""
        return moves_in(self._moves, self._kind)

    @property
    def history(self) -> tuple[Turn, ...]:
        """Every move of this deal as `(seat, move)`. Forced ones are there, and secrets hidden."""
        return tuple(self._reader().turns())

    @property
    def rng(self) -> Rng:
        """Your own random numbers."""
        return self._rng

    def random_card(self) -> Card:
        """One of `legal` at random: a quicker `view.rng.choice(view.legal)`."""
        return self._rng.choice(self.legal)

    @property
    def game(self) -> str:
        """The name of the game."""
        raise NotImplementedError

    def _key(self) -> str:
        """What cardsim.games knows the game by."""
        return self.game

    @property
    def rules(self) -> dict[str, Any]:
        """The value of each of the game's options, by name."""
        raise NotImplementedError

    @property
    def unseen(self) -> Cards:
        """The cards that are neither in your hand nor ever shown."""
        raise NotImplementedError

    @property
    def decision(self) -> str:
        """The name of the Player method that answers this view."""
        raise NotImplementedError

    def decision_number(self) -> i64:
        """The place of that method in the game's Player class."""
        raise NotImplementedError

    def ask(self, player: Any) -> object:
        """Calls that method of `player`, and returns its answer unchecked.

        A bot is never asked for a move that has no alternative.
        """
        if not self._moves & (self._moves - 1):
            return self.moves[0]
        return self._call(player)

    def _call(self, player: Any) -> object:
        """A game may spell out its methods here, which is faster than looking up their names."""
        return getattr(player, self.decision)(self)

    def chosen(self, answer: object) -> i64:
        """The numbers of the moves in an answer, legal or not, as a mask. 0 if it is no answer."""
        number = number_in(self._kind, answer)
        return i64(0) if number == NO_MOVE else bits.bit(number)

    def allows(self, answer: object) -> bool:
        """Whether an answer is legal."""
        chosen = self.chosen(answer)
        return chosen != 0 and chosen & ~self._moves == 0

    def _numbers(self) -> list[int]:
        """The number of each of `moves`."""
        return bits.members(self._moves)

    def _answer(self, number: int) -> Answer:
        """The move with that number, legal or not, as a bot would return it."""
        return answer_of(self._kind, number) if number < NO_MOVE else None

    def _reply(self, answer: object) -> int:
        """`chosen`, in as many bits as it takes."""
        return self.chosen(answer)

    def _made(self, answer: object) -> list[Move]:
        """The moves in an answer, as a history shows them."""
        return [said(self._kind, number) for number in bits.members(self.chosen(answer))]

    def numbers(self) -> list[Any]:
        """All but `rng` as plain numbers, for another process. A game's view appends its own."""
        known: list[Any] = [self._seat, self._players, self._mask, self._doubles, self._moves]
        known.append(unchained(self._pages))
        known.append(self._page)
        return known

    def _place(self, card: Card) -> int:
        """A key to sort a hand by, in a game whose cards have an order of their own."""
        return 0

    def _reader(self) -> Reader:
        return Reader(self._pages, self._page)

    def __copy__(self) -> View:
        return self

    def __deepcopy__(self, memo: object) -> View:
        return self

    def __repr__(self) -> str:
        return f"<seat {self._seat} to {self.decision}, holding {self.hand}>"
