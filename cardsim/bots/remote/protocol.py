"""The messages of the line protocol. docs/protocol.md describes them."""

from typing import Any

from cardsim.core.game import Game
from cardsim.core.moves import write_history
from cardsim.core.view import View

VERSION = 1
LONGEST_LINE = 65_536


class ProgramFailure(Exception):
    """A program broke the protocol, so its process is of no further use."""


class ProgramError(Exception):
    """A program said that it could not decide. Its process can play on."""

    def __init__(self, cause: str, detail: str, illegal: bool) -> None:
        super().__init__(cause)
        self.detail = detail
        self.illegal = illegal  # An isolated bot returned something that is no move at all.


def greeting(game: Game) -> dict[str, Any]:
    """The first message."""
    return {"type": "hello", "protocol": VERSION, "game": game.name}


def question(game: Game, view: View, new_game: bool) -> dict[str, Any]:
    """The message that asks for a move."""
    return {
        "type": "decide",
        "decision": view.decision,
        "new_game": new_game,
        "seed": view.rng.state >> 32,
        "stream": f"{view.rng.state:016x}",
        "seat": view.seat,
        "players": view.players,
        "hand": str(view.hand).split(),
        "legal": list(map(str, view.moves)),
        "history": write_history(view.history),
        **game.describe(view),
    }
