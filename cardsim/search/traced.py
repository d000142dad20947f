"""Stand-ins for what search works with. Each notes a step on the trail, and then has it taken."""

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.guesser import Guesser
from cardsim.core.holding import Holding
from cardsim.core.moves import LISTED, Answer, Turn
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics
from cardsim.core.view import View
from cardsim.games.custom.values import place_played
from cardsim.search import trail
from cardsim.search.trail import TRAIL, step


@final
@mypyc_attr(acyclic=True)
class TracedPosition(Position):
    """A made-up position, and the path to it."""

    __slots__ = ("_inner", "_path")

    def __init__(self, inner: Position, path: list[int]) -> None:
        super().__init__(inner.hands, inner.turn)
        self.kind = inner.kind
        self._inner: Final = inner
        self._path: Final = path

    def _before(self, kind: i64, move: i64, rng: Rng | None) -> Position:
        """Notes a step, and returns the position in which to take it. `_after` must follow."""
        TRAIL.add(self._path, step(kind, move))
        if rng is not None:
            TRAIL.add(self._path, int(rng.state))
        return self._real()

    def _after(self) -> None:
        inner = self._inner
        self.hands, self.turn, self.kind = inner.hands, inner.turn, inner.kind

    def _real(self) -> Position:
        """The position itself, with whatever a bot has assigned to this one."""
        inner = self._inner
        inner.hands, inner.turn = self.hands, self.turn
        return inner

    def _shown(self) -> Position:
        """The same, to be asked for its moves. The game's code may give those, unless plain."""
        if self.kind:
            TRAIL.show(self._path)
        return self._real()

    # What can run the game's code.

    def _advance(self, move: i64) -> None:
        with TRAIL:
            self._before(trail.ADVANCE, move, None)._advance(move)
        self._after()

    def _record(self, move: i64) -> None:
        with TRAIL:
            self._before(trail.PLAY, move, None)._record(move)
        self._after()

    def play(self, move: Answer) -> None:
        if self.kind == LISTED:
            with TRAIL:
                self._before(trail.PLAY, place_played(move, self._listed()), None).play(move)
            self._after()
        else:
            super().play(move)

    def _view(self, rng: Rng, legal: i64) -> View:
        with TRAIL:
            path = TRAIL.branch(self._path, trail.VIEW, 0, None)
            view = self._real()._view(rng, legal)
            TRAIL.made(view, path)
        return view

    def key(self) -> tuple[object, ...]:
        return self._real().key()

    def copy(self) -> TracedPosition:
        with TRAIL:
            path = TRAIL.branch(self._path, trail.COPY, 0, None)
            return TracedPosition(self._real().copy(), path)

    def _legal(self) -> i64:
        with TRAIL:
            return self._shown()._legal()

    def _random_move(self, rng: Rng) -> i64:
        with TRAIL:
            return self._shown()._random_move(rng)

    def _likely_move(self, rng: Rng) -> i64:
        with TRAIL:
            return self._shown()._likely_move(rng)

    @property
    def moves(self) -> list[Answer]:
        with TRAIL:
            return self._shown().moves

    # What cannot.

    def _listed(self) -> list[Any]:
        return self._inner._listed()

    def _score(self, seat: i64) -> i64:
        return self._inner._score(seat)

    def _merit(self, seat: i64) -> i64:
        return self._inner._merit(seat)

    def _reward(self, seat: i64, winners: i64) -> i64:
        return self._inner._reward(seat, winners)

    def _win_share(self, seat: i64, winners: i64) -> i64:
        return self._inner._win_share(seat, winners)

    def winner_mask(self, barred: i64) -> i64:
        return self._inner.winner_mask(barred)

    def face_up(self) -> Cards:
        return self._inner.face_up()

    def face_down(self) -> list[Card]:
        return self._inner.face_down()

    def deal_number(self) -> int | None:
        return self._inner.deal_number()

    def particulars(self) -> dict[str, Any]:
        return self._inner.particulars()

    def own_state(self) -> Any:
        return self._inner.own_state()

    @property
    def history(self) -> list[Turn]:
        return self._inner.history

    def _turn_numbers(self) -> list[int]:
        return self._inner._turn_numbers()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def __reduce__(self) -> Any:
        return _unpickled, (self._real(), [*self._path, step(trail.COPY, 0)])


def _unpickled(inner: Position, path: list[int]) -> Position:
    return TracedPosition(inner, path) if TRAIL.is_kept else inner


def pickled_view(view: View) -> Any:
    """For `copyreg`, so that a view takes its path to another process."""
    parts: Any = view.__reduce__()
    return _unpickled_view, (parts[0], parts[1], TRAIL.path_to(view))


def _unpickled_view(make: Any, arguments: Any, path: list[int] | None) -> View:
    view: View = make(*arguments)
    if TRAIL.is_kept and path is not None:
        with TRAIL:
            TRAIL.made(view, path)
    return view


@final
class TracedGuesser(Guesser):
    """Gives traced positions. `path` leads to the making of `inner`, which draws on `rng`."""

    def __init__(self, inner: Guesser, path: list[int], rng: Rng) -> None:
        self._inner: Final = inner
        self._path: Final = path
        self._rng: Final = rng
        self._last: i64 = 0

    def how_it_fits(self) -> str:
        return self._inner.how_it_fits()

    def sample(self) -> Position:
        with TRAIL:
            self._last = TRAIL.sampling(self._last, self._rng)
            path = TRAIL.branch(self._path, trail.SAMPLE, self._last, None)
            return TracedPosition(self._inner.sample(), path)


@final
class TracedTactics(Tactics):
    """Tactics that can play traced positions."""

    def __init__(self, inner: Tactics, path: list[int], rng: Rng) -> None:
        self.inner: Final = inner
        self.path: Final = path
        self._rng: Final = rng

    def odds(self, holding: Holding) -> list[list[float]]:
        return self.inner.odds(holding)

    def candidates(self, position: Position) -> dict[int, int]:
        with TRAIL:
            TRAIL.branch(self.path, trail.CANDIDATES, 0, self._rng)
            return self.inner.candidates(position)

    def budget(self) -> int:
        return self.inner.budget()

    def finish(self, position: Position, move: i64, rng: Rng) -> None:
        traced = _traced(position)
        with TRAIL:
            self.inner.finish(traced._before(trail.FINISH, move, rng), move, rng)
        traced._after()

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        traced = _traced(position)
        with TRAIL:
            share = self.inner.chance(traced._before(trail.CHANCE, move, rng), move, rng)
        traced._after()
        return share

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        traced = _traced(position)
        with TRAIL:
            share = self.inner.value(traced._before(trail.VALUE, move, rng), move, rng)
        traced._after()
        return share


def _traced(position: Position) -> TracedPosition:
    return position if isinstance(position, TracedPosition) else TracedPosition(position, [])


def traced_tactics(
    make: Callable[..., Tactics | None], view: View, weights: bytes | None = None
) -> Tactics | None:
    """What `make`, which is a game's `tactics`, gives."""
    path = TRAIL.path_to(view)
    if path is None:
        return make(view, weights)
    with TRAIL:
        TRAIL.keep_weights(weights or b"")
        path = TRAIL.branch(path, trail.ADVISE, len(weights or b""), view.rng)
        tactics = make(view, weights)
    return None if tactics is None else TracedTactics(tactics, path, view.rng)


def traced_guesser(make: Callable[[View, Any], Guesser], view: View, tactics: object) -> Guesser:
    """What `make` gives for a view and its tactics, if it has any."""
    path = TRAIL.path_to(view) if tactics is None else None
    if isinstance(tactics, TracedTactics):
        path, tactics = tactics.path, tactics.inner
    if path is None:
        return make(view, tactics)
    with TRAIL:
        path = TRAIL.branch(path, trail.GUESS, 0, view.rng)
        return TracedGuesser(make(view, tactics), path, view.rng)
