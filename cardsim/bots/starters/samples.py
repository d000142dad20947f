"""Examples of a Rules game's views and moves, from one game that is always the same."""

from typing import Any

from cardsim.core.game import Game, Size
from cardsim.core.rng import Rng

LONGEST_GAME = 200
MOST_MOVES = 6
WIDTH = 88


def examples(game: Game, size: Size) -> tuple[list[str], list[str]]:
    """A line for each field of a view, and one for each kind of move, in Python's notation."""
    rng = Rng(1)
    position = game.deal(size, rng)
    views: list[Any] = []
    moves: list[Any] = []
    for _ in range(LONGEST_GAME):
        if position.over:
            break
        moves += (legal := position.moves)
        if len(legal) > 1:
            views.append(position.view(rng))
        position.play(rng.choice(legal))
    kinds = {_kind(move): move for move in reversed(moves)}
    shown = dict.fromkeys(map(repr, [*reversed(kinds.values()), *moves[:3]]))
    return _fields(views), [_short(move) for move in list(shown)[:MOST_MOVES]]


def _kind(move: object) -> object:
    if isinstance(move, tuple):
        return tuple(map(_kind, move))
    return move if isinstance(move, str) else type(move)


def _fields(views: list[Any]) -> list[str]:
    if not views:
        return ["(No seat had a choice in that game.)"]
    # An empty value shows little, so take the view that has the fewest.
    middle = views[len(views) // 4 :]
    view = max(middle, key=lambda each: sum(map(bool, [each.hand, *each.visible.values()])))
    fields = {f"view.{name}": getattr(view, name) for name in ("seat", "players", "hand", "moves")}
    for name, value in view.visible.items():
        fields[f"view.{name}" if name.isidentifier() else f"view.visible[{name!r}]"] = value
    for name in ("history", "announcements"):
        fields |= {f"view.{name}[-1]": last for last in getattr(view, name)[-1:]}
    fields |= {"view.unseen": view.unseen} | ({"view.rules": view.rules} if view.rules else {})
    column = max(map(len, fields)) + 2
    return [_short(f"{name:{column}}{value!r}") for name, value in fields.items()]


def _short(line: str) -> str:
    return line if len(line) <= WIDTH else f"{line[: WIDTH - 4].rpartition(' ')[0]} ..."
