"""What one seat knows of a user's game."""

import pickle
from importlib import import_module
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import Cards, masked
from cardsim.core.history import BLANK
from cardsim.core.moves import LISTED, NO_MOVE, Answer, Turn
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.errors import suggest
from cardsim.games.custom.shuffler import NEW_DEAL, since_the_deal
from cardsim.games.custom.state import Setup, Sight
from cardsim.games.custom.values import cards_in, place_meant

# A public log has an entry for the deal, and then one for each move: the seat, what the others saw
# of the move, and what the game announced.
type Entry = tuple[int, Any, Any]
# A seat's own diary has, by the place of each of its moves in that log, the move as it really was
# and the Sight that it chose from. A forced move has no Sight.
type Note = tuple[int, Any, Any]

_NO_HAND: Final = Hand()


def mask_of(moves: list[Any]) -> i64:
    """The places of some moves as a mask, as far as one goes."""
    return bits.bit(min(i64(len(moves)), NO_MOVE)) - 1


@final
class RulesView(View):
    """A seat's view of a Rules game. Each thing that the game shows is an attribute too."""

    __slots__ = ("_diary", "_log", "_logged", "_noted", "_setup", "_sight")

    def __init__(
        self, setup: Setup, seat: i64, sight: Sight, log: list[Any], diary: list[Any], rng: Rng
    ) -> None:
        super().__init__(seat, setup.players, _NO_HAND, mask_of(sight[2]), None, BLANK, rng, LISTED)
        self._setup: Final = setup
        self._sight: Final = sight
        # The position adds to these lists, and changes nothing that is in them.
        self._log: Final = log
        self._logged: Final[i64] = len(log)
        self._diary: Final = diary
        self._noted: Final[i64] = len(diary)

    @property
    def hand(self) -> Cards:
        hand: Cards = self._sight[0]
        return masked(hand.mask, hand.doubles)

    @property
    def visible(self) -> dict[str, Any]:
        """What the game's `visible` shows you, by name. Its lists have become tuples."""
        seen: dict[str, Any] = self._sight[1]
        return seen.copy()

    @property
    def moves(self) -> list[Answer]:
        """Every legal move, in the game's own order."""
        moves: list[Answer] = self._sight[2]
        return moves.copy()

    @property
    def legal(self) -> Cards:
        """The legal moves that are a single card."""
        return Cards([move for move in self._sight[2] if isinstance(move, Card)])

    @property
    def history(self) -> tuple[Turn, ...]:
        """Every move so far as `(seat, move)`. Of others' secret ones it has only what was seen."""
        return tuple([Turn(entry[0], entry[1]) for entry in self._entries()[1:]])

    @property
    def announcements(self) -> tuple[str, ...]:
        """All that the game has announced, oldest first."""
        return tuple([text for entry in self._entries() for text in entry[2]])

    @property
    def unseen(self) -> Cards:
        """The game's cards that you have not been shown since they were all shuffled.

        Of two copies, one may remain.
        """
        first = self._logged - 1
        while first and NEW_DEAL not in self._log[first][2]:
            first -= 1
        told = [since_the_deal(entry[1], entry[2]) for entry in self._log[first : self._logged]]
        own = [note for note in self._diary[: self._noted] if note[0] > first]
        return self._setup.cards - (Cards(set(cards_in([told, own, self._sight]))) | self.hand)

    @property
    def game(self) -> str:
        return self._setup.name

    def _key(self) -> str:
        return self._setup.key

    @property
    def rules(self) -> dict[str, Any]:
        return dict(self._setup.options)

    @property
    def decision(self) -> str:
        return "choose"

    def decision_number(self) -> i64:
        return 0

    def allows(self, answer: object) -> bool:
        return place_meant(answer, self._sight[2]) >= 0

    def _reply(self, answer: object) -> int:
        place = place_meant(answer, self._sight[2])
        return 0 if place < 0 else 1 << place

    def _answer(self, number: int) -> Answer:
        moves = self._sight[2]
        return moves[number] if number < len(moves) else None

    def _made(self, answer: object) -> list[Any]:
        place = place_meant(answer, self._sight[2])
        return [] if place < 0 else [self._sight[2][place]]

    def _numbers(self) -> list[int]:
        return list(range(len(self._sight[2])))

    def _entries(self) -> list[Any]:
        """The log, with this seat's own moves as they were."""
        entries = self._log[: self._logged]
        for place, move, _ in self._diary[: self._noted]:
            entries[place] = (self._seat, move, entries[place][2])
        return entries

    def _earlier_sights(self) -> list[Any]:
        """What this seat saw at each of its decisions before this one."""
        return [note[2] for note in self._diary[: self._noted] if note[2] is not None]

    def numbers(self) -> list[Any]:
        """Only what is new since this seat's last decision, which that process has had."""
        noted = self._noted
        while noted and self._diary[noted - 1][2] is None:
            noted -= 1
        logged: i64 = self._diary[noted - 1][0] if noted else 0
        noted = max(noted - 1, 0)
        news = self._sight, self._log[logged : self._logged], self._diary[noted : self._noted]
        table = self._setup.key, self._players, None if logged else self._setup.options
        return [self._seat, logged, noted, pickle.dumps((table, news))]

    def __getattr__(self, name: str) -> Any:
        seen = self._sight[1]
        if name in seen:
            return seen[name]
        shown = f"The game shows {', '.join(seen)}." if seen else "The game shows nothing more."
        raise AttributeError(f"This view has no {name!r}.{suggest(name, seen)} {shown}")

    def __reduce__(self) -> tuple[object, ...]:
        setup, log, diary = self._setup, self._log[: self._logged], self._diary[: self._noted]
        table = setup.key, self._players, setup.options
        return _unpickled, (table, self._seat, self._sight, log, diary, self._rng)


def setup_of(table: Any) -> Setup:
    """The Setup for a game's key, a number of players and the options."""
    key, players, options = table
    setup: Setup = import_module("cardsim.games").KNOWN[key].size(players, rule=dict(options)).plan
    return setup


def _unpickled(table: Any, seat: int, sight: Any, log: Any, diary: Any, rng: Rng) -> RulesView:
    return RulesView(setup_of(table), seat, sight, log, diary, rng)


_latest: Final[dict[int, RulesView]] = {}  # By seat.


def restore(numbers: list[Any], rng: Rng) -> RulesView:
    """The reverse of `numbers`, which must have been given each of the seat's views in turn."""
    seat, logged, noted, packed = numbers
    table, (sight, log, diary) = pickle.loads(packed)
    if logged:
        last = _latest[seat]
        setup, log, diary = last._setup, last._log[:logged] + log, last._diary[:noted] + diary
    else:
        setup = setup_of(table)
    view = _latest[seat] = RulesView(setup, seat, sight, log, diary, rng)
    return view
