"""The process of one bot. It confines itself, and then plays a Python bot or becomes a program."""

import itertools
import json
import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Callable
from typing import Any, NoReturn

from msgspec import DecodeError, msgpack, to_builtins

from cardsim.bots.diagnose.examine import examine
from cardsim.bots.python.current import CURRENT
from cardsim.bots.python.local import LocalBot
from cardsim.bots.python.models import BadAnswer, LocalModel
from cardsim.bots.python.surroundings import bots_running
from cardsim.bots.remote import sandbox
from cardsim.bots.remote.evidence import keep_trail
from cardsim.bots.remote.processes import let_bots_fork, private_pipes
from cardsim.bots.remote.protocol import LENGTH, Examined, Launch, Report
from cardsim.core.game import Game
from cardsim.core.moves import NO_MOVE
from cardsim.core.rng import Rng
from cardsim.core.tracebacks import describe_answer, describe_error, is_the_games
from cardsim.errors import GameError, UsageError
from cardsim.games import GAMES
from cardsim.games.custom.files.loading import load
from cardsim.games.custom.files.source import Source
from cardsim.search.trail import TRAIL
from cardsim.usercode.silence import silenced

_BYTES = {1 << number: bytes([number]) for number in range(NO_MOVE)}
_decode = msgpack.Decoder().decode
_dumps = json.dumps  # Unlike msgspec, it can write any string and any float.


def main() -> NoReturn:
    """Reads a Launch from standard input, and never returns."""
    try:
        launch: Launch = pickle.loads(_read(int.from_bytes(_read(LENGTH))))
        host = None if launch.words else _Host(launch)  # It loads the game while it is still free.
        os.chdir(launch.home)
        os.environ.update(launch.variables())
        tempfile.tempdir = None
        if launch.scratch:
            sandbox.confine(launch.scratch, launch.readable, launch.megabytes, not launch.words)
        if host is None:
            _become(launch.words)
        let_bots_fork()
        with bots_running(watch_files=not launch.scratch):
            host.run()
    finally:
        os._exit(1)


def _read(size: int) -> bytes:
    pieces = []
    while size and (piece := os.read(0, size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def _become(words: list[str]) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(words[0], words)
    except OSError as error:
        cause = f"could not be started ({words[0]}: {error.strerror}); check the command"
        os.write(1, json.dumps({"error": cause}).encode() + b"\n")
        os._exit(1)


class _Host:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._requests, self._replies = private_pipes()
        if hasattr(os, "register_at_fork"):  # A child must not keep the pipe open after a crash.
            quiet = os.open(os.devnull, os.O_WRONLY)
            os.register_at_fork(after_in_child=lambda: os.dup2(quiet, self._replies, False))
        self._game = GAMES[launch.game] if isinstance(launch.game, str) else self._load(launch.game)
        self._bot = LocalBot(launch.entrant, self._game)

    def _load(self, source: Source) -> Game:
        """Loads a user's game, and reports on that before any of the bot's code can."""
        try:
            with silenced():
                game = load(source)
        except GameError as error:
            self._send(_complaint(error, True))
            raise
        if self._launch.trail:
            keep_trail(self._launch.trail, game)
        self._send(Report())
        return game

    def run(self) -> None:
        try:
            if self._launch.grid is not None:
                return self._send(self._examined(self._launch.grid))
            make = self._bot.maker()
        except BaseException as error:
            return self._send(_complaint(error, False))
        self._send(Report(habits=self._bot.habits()))
        return self._answer(make()) if self._launch.entrant.batch_size else self._play(make)

    def _examined(self, grid: list[dict[str, str]]) -> Report:
        try:
            findings = examine(self._game, self._bot, grid)
        except UsageError as refusal:
            return Report(kind="usage", cause=str(refusal))
        examined = [
            Examined(
                e.class_name,
                e.parameters,
                e.failure,
                detail,
                empty,
                homes,
                slips,
                takes,
                e.batch_size,
            )
            for e, detail, empty, homes, slips, takes in findings
        ]
        return Report(examined=examined, habits=self._bot.habits())

    def _play(self, make: Callable[[], Any]) -> None:
        # This loop runs for every decision, so all that it uses is at hand.
        bot, restore, requests, replies = (
            self._bot,
            self._game.restore,
            self._requests,
            self._replies,
        )
        read, write, loads, enter = os.read, os.write, _decode, CURRENT.enter
        seat, games, rng, player = bot.new_seat(), 0, Rng(0), None
        trail = TRAIL if self._launch.trail else None
        while message := read(requests, 4096):
            try:
                stream, numbers = loads(message)
            except DecodeError:
                stream, numbers = self._rest_of(message)
            news = False
            try:
                if stream is not None:  # A new game.
                    games += 1
                    if trail:
                        trail.begin()
                    news = games in (4, 16) or games % 64 == 0
                    rng = Rng(stream)
                    seat.begin(stream)
                    enter(seat)
                    player = make()
                view = restore(numbers, rng)
                if trail:
                    trail.meet(view)
                answer = view.ask(player)
                if not (chosen := view._reply(answer)):
                    self._send(Report(kind="illegal", cause=describe_answer(view, answer)))
                elif news or bot.opened:
                    self._send(Report(chosen, habits=bot.habits()))
                elif chosen in _BYTES:
                    write(replies, _BYTES[chosen])
                else:
                    self._send(Report(chosen))
            except BaseException as error:
                # The game may be where the bot's memory runs out, whoever has used it up.
                full = isinstance(error, GameError) and isinstance(error.__context__, MemoryError)
                self._send(_complaint(MemoryError() if full else error, bool(self._game.key)))

    def _answer(self, model: LocalModel) -> None:
        with open(self._requests, "rb", closefd=False) as pipe:
            for call in itertools.count(1):
                question = pickle.loads(pipe.read(int.from_bytes(pipe.read(LENGTH))))
                try:
                    actions, drew = model.answer(question)
                    news = call in (4, 16) or call % 256 == 0 or self._bot.opened
                    habits = self._bot.habits() if news else None
                    self._send(Report(actions=actions, drew=drew, habits=habits))
                except BadAnswer as flaw:
                    self._send(Report(kind="illegal", cause=str(flaw)))
                except BaseException as error:
                    self._send(_complaint(error, False))

    def _rest_of(self, message: bytes) -> Any:
        while piece := os.read(self._requests, 65_536):
            try:
                return _decode(message := message + piece)
            except DecodeError:
                continue
        sys.exit()

    def _send(self, report: Report) -> None:
        with open(self._replies, "wb", closefd=False) as pipe:
            pipe.write(_dumps(to_builtins(report)).encode() + b"\n")


def _complaint(error: BaseException, may_blame_the_game: bool) -> Report:
    if may_blame_the_game and isinstance(error, GameError) and is_the_games(error):
        return Report(kind="game", cause=error.problem, detail=error.detail[-8000:])
    if isinstance(error, MemoryError):  # There may be no room to describe it.
        return Report(kind="memory")
    cause, detail = describe_error(error)
    return Report(kind="exception", cause=cause, detail=detail[-8000:])
