"""The process of an isolated Python bot. It answers the line protocol like any other program."""

import base64
import pickle
from collections.abc import Iterator
from typing import Any

import orjson

from cardsim.bots.diagnose.tracebacks import describe_answer, describe_error
from cardsim.bots.loader import Loader
from cardsim.bots.remote import protocol
from cardsim.bots.remote.processes import next_line, private_pipes
from cardsim.core.moves import NO_MOVE, number_of
from cardsim.core.rng import Rng
from cardsim.games import GAMES


def main() -> None:
    """Answers messages until standard input closes."""
    incoming, outgoing = private_pipes()
    for reply in _replies(map(orjson.loads, iter(lambda: next_line(incoming), b""))):
        outgoing.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE))
        outgoing.flush()


def _replies(messages: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    hello = next(messages)
    game = GAMES[hello["game"]]
    try:
        bot = Loader(game).load(pickle.loads(base64.b64decode(hello["bot"])))
    except BaseException as error:
        yield _complaint(error)
        return
    yield {"protocol": protocol.VERSION}
    for message in messages:
        try:
            if message["new_game"]:
                rng = Rng(int(message["stream"], 16))
                for seed in bot.seeders:
                    seed(message["seed"])
                player = bot.make()
            view = game.restore(message["numbers"], rng)
            answer = view.ask(player)
        except BaseException as error:
            reply = _complaint(error)
        else:
            is_move = number_of(answer) != NO_MOVE
            reply = (
                {"move": str(answer)}
                if is_move
                else {"error": describe_answer(view, answer), "illegal": "no move"}
            )
        yield reply


def _complaint(error: BaseException) -> dict[str, Any]:
    cause, detail = describe_error(error)
    return {"error": cause, "detail": detail[-8000:].encode(errors="replace").decode()}
