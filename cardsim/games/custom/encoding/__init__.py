"""The encoding of a game that is written as Rules. docs/learning.md describes it."""

import warnings
from functools import lru_cache
from typing import Any

from cardsim.core.arguments import shown
from cardsim.core.encoding import Encoding, put_fraction, put_one, put_set
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.games.custom.description import at_table, running
from cardsim.games.custom.encoding.slots import Cells, Slot
from cardsim.games.custom.encoding.survey import Survey, identity, names_of, surveyed
from cardsim.games.custom.guard import broken
from cardsim.games.custom.position import dealt
from cardsim.games.custom.shuffler import NEW_DEAL
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import cards_in, text_of
from cardsim.games.custom.view import RulesView

_FEWEST_SPARES = 8
_MOST_ACTIONS = 100_000


class RulesEncoding(Encoding):
    """What the game does not say in `every_move` and `encode` is found by a survey of it."""

    def __init__(self, setup: Setup) -> None:
        self._setup, game = setup, setup.game
        with running(game):
            self._table = at_table(game, setup.players, dict(setup.options))
        lists_moves, self._own_numbers = game._defines("every_move"), game._defines("encode")
        found = Survey([], 0, [], []) if lists_moves and self._own_numbers else surveyed(setup)
        moves = self._every_move() if lists_moves else found.moves
        spares = 0 if lists_moves else max(_FEWEST_SPARES, 2 * found.widest)
        names = names_of(moves) + [f"other move {n + 1}" for n in range(spares)]
        super().__init__(setup.players, names)
        self._listed = {identity(move): action for action, move in enumerate(moves)}
        self._latest: tuple[Any, list[int]] = None, []

        players, copies = setup.players, 2 if setup.cards.doubles else 1
        self._hand = self._field("hand", 52 * copies)
        self._unseen = self._field("unseen", 52 * copies)
        self._played = self._field("played", 52 * players)
        self._seat = self._field("seat", players)
        self._copies = copies
        self._unplaced: set[str] = set()
        if self._own_numbers:
            self._width = len(self._encoded(_first_view(setup)))
            self._own = self._field("encode", self._width)
            return
        self._last_moves = [
            Slot(f"last_move[{place}]", found.public, self._field, copies)
            for place in range(players)
        ]
        self._by_seat: set[str] = set()
        self._visible: dict[str, Slot] = {}
        for key in sorted({key for sight in found.sights for key in sight}):
            samples = [sight[key] for sight in found.sights if key in sight]
            if all(isinstance(each, tuple) and len(each) == players for each in samples):
                self._by_seat.add(key)
                samples = [_from_seat(each, n % players) for n, each in enumerate(samples)]
            self._visible[key] = Slot(f"visible.{key}", samples, self._field, copies)

    def _for(self, view: View) -> Encoding | None:
        return encoding(view) if isinstance(view, RulesView) else None

    def _observe(self, view: View, row: bytearray, at: int) -> None:
        assert isinstance(view, RulesView)
        for start, cards in (self._hand, view.hand), (self._unseen, view.unseen):
            put_set(row, at + start, cards.mask)
            put_set(row, at + start + 52, cards.doubles if self._copies > 1 else 0)
        put_one(row, at + self._seat + view.seat)
        last_moves: dict[int, Any] = {}
        for seat, move, news in reversed(view._entries()[1:]):
            if NEW_DEAL in news:
                break
            place = (seat - view.seat) % self.players
            last_moves.setdefault(place, move)
            for card in cards_in(move):
                put_one(row, at + self._played + 52 * place + card.number)
        cells = self._own_cells(view) if self._own_numbers else self._found_cells(view, last_moves)
        for cell, value in cells.items():
            put_fraction(row, at + cell, value)

    def _found_cells(self, view: RulesView, last_moves: dict[int, Any]) -> Cells:
        cells: Cells = {}
        for place, move in last_moves.items():
            # A seat's own secret move has no place if no public one is like it. It knows the rest.
            self._last_moves[place].put(move, cells)
        for key, value in view.visible.items():
            if key in self._by_seat and isinstance(value, tuple):
                value = _from_seat(value, view.seat)
            is_placed = key in self._visible and self._visible[key].put(value, cells)
            if not is_placed and key not in self._unplaced:
                self._unplaced.add(key)
                warnings.warn(
                    f"The observation has no place for all of {key}={shown(value)}, which random "
                    f"games of {self._setup.name} did not show. Define encode(self, view) to say "
                    "what a model sees.",
                    stacklevel=1,
                )
        return cells

    def _own_cells(self, view: RulesView) -> Cells:
        numbers = self._encoded(view)
        if len(numbers) != self._width:
            problem = f"returned {self._width} numbers and then {len(numbers)}"
            raise broken(self._setup.game, "encode", problem, "Always return as many.")
        return dict(enumerate(numbers, self._own))

    def _encoded(self, view: RulesView) -> list[float]:
        with running(self._setup.game):
            given = self._table.encode(view)
            given = list(given) if hasattr(given, "__iter__") else [None]
        for each in given:
            if hasattr(each, "__len__") or not (hasattr(each, "__float__") and -1 <= each <= 1):
                remedy = "Return a flat list of numbers from -1 to 1."
                raise broken(self._setup.game, "encode", f"gave {shown(each)}", remedy)
        return [float(each) for each in given]

    def _every_move(self) -> list[Any]:
        setup, moves = self._setup, {}
        with running(setup.game):
            for each in self._table.every_move():
                move = setup._move(each, "every_move")
                moves[identity(move)] = move
                if len(moves) > _MOST_ACTIONS:
                    problem = f"gave over {_MOST_ACTIONS:,} moves"
                    raise broken(setup.game, "every_move", problem, "Split the decisions up.")
        if not moves:
            raise broken(setup.game, "every_move", "gave no move", "Return a list of them all.")
        return list(moves.values())

    def _actions_of(self, view: View) -> list[int]:
        """The action of each legal move. Those that are not listed take the spare ones in turn."""
        assert isinstance(view, RulesView)
        moves = view._sight[2]
        if self._latest[0] is not moves:
            spares = iter(range(len(self._listed), self.actions))
            actions = []
            for move in moves:
                action = self._listed.get(identity(move))
                if action is None and (action := next(spares, None)) is None:
                    raise self._no_action(move)
                actions.append(action)
            self._latest = moves, actions
        return self._latest[1]

    def _no_action(self, move: Any) -> Exception:
        game = self._setup.game
        if game._defines("every_move"):
            return broken(game, "every_move", f"leaves out {text_of(move)}", "Add it.")
        problem = f"gave more moves that random games never met, such as {text_of(move)}, than fit"
        return broken(game, "legal", problem, "Define every_move(self) to list them all.")

    def _action(self, view: View, number: int) -> int:
        return self._actions_of(view)[number]

    def _number(self, view: View, action: int) -> int:
        actions = self._actions_of(view)
        return actions.index(action) if action in actions else -1

    def _mask(self, view: View, masks: bytearray, at: int) -> None:
        for action in self._actions_of(view):
            masks[at + action] = 1


def _from_seat(values: tuple[Any, ...], seat: int) -> tuple[Any, ...]:
    return values[seat:] + values[:seat]


def _first_view(setup: Setup) -> Any:
    """A view of some decision that has a choice."""
    for stream in range(100):
        position = dealt(setup, stream, None)
        while len(position.choices) == 1:
            position._record(0)
        if not position.over:
            return position.view(Rng(0))
    raise broken(setup.game, "legal", "never offers a choice", "There is nothing to learn.")


_encoding = lru_cache(maxsize=64)(RulesEncoding)


def encoding(table: Any) -> Encoding:
    """The encoding for a Size, or for a view."""
    return _encoding(table._setup if isinstance(table, RulesView) else table.plan)
