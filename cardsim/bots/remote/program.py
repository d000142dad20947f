"""A bot in a process of its own, spoken to in the line protocol."""

import base64
import contextlib
import os
import pickle
import shlex
import subprocess
import threading
from collections import deque
from collections.abc import Callable
from typing import IO, Any

import orjson

from cardsim.bots.entrant import Entrant
from cardsim.bots.remote import protocol
from cardsim.bots.remote.processes import how_it_ended, next_line, python_command
from cardsim.bots.remote.protocol import LONGEST_LINE, ProgramError, ProgramFailure
from cardsim.core.game import Game
from cardsim.core.moves import read_move
from cardsim.core.view import View


def split_command(command: str) -> list[str]:
    """A command's words. No shell is involved, and on Windows a backslash is no escape."""
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


class Program:
    """Our end of the conversation. It waits as long as it takes: the caller keeps the time."""

    def __init__(self, entrant: Entrant, game: Game, quiet: bool) -> None:
        self._entrant = entrant
        self._game = game
        foreign = entrant.kind == "program"
        words = split_command(entrant.source) if foreign else python_command("bots.remote.host")
        try:
            self._process = subprocess.Popen(
                words,
                cwd=entrant.root if foreign else None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if quiet else None,
            )
        except OSError as error:
            raise ProgramFailure(
                f"could not be started ({words[0]}: {error.strerror}); check the command"
            ) from None
        assert self._process.stdin
        assert self._process.stdout
        self._to, self._from = self._process.stdin, self._process.stdout
        self._last_words: deque[bytes] = deque(maxlen=20)
        self._listener = threading.Thread(target=self._listen, args=[self._process.stderr])
        self._listener.daemon = True
        self._listener.start()

    def greet(self) -> None:
        """Waits until the program is ready, and checks that it speaks our version."""
        hello = protocol.greeting(self._game)
        if self._entrant.kind != "program":
            hello["bot"] = base64.b64encode(pickle.dumps(self._entrant)).decode()
        version = self._exchange(hello).get("protocol")
        if version != protocol.VERSION:
            raise ProgramFailure(
                f"answered hello with protocol {version!r}; "
                f'answer {{"protocol": {protocol.VERSION}}}'
            )

    def new_player(self) -> "RemotePlayer":
        """A stand-in for the program in one game."""
        return RemotePlayer(self)

    def decide(self, view: View, new_game: bool) -> object:
        """The program's move, or its text if that names no move."""
        message = protocol.question(self._game, view, new_game)
        if self._entrant.kind != "program":
            message["numbers"] = view.numbers()
        reply = self._exchange(message)
        if not isinstance(move := reply.get("move"), str):
            raise ProgramFailure(f'answered {str(reply)[:80]}; answer like {{"move": "QH"}}')
        try:
            return read_move(move)
        except ValueError:
            return move

    def close(self) -> None:
        """Ends the process."""
        self._process.kill()
        self._process.wait()
        for pipe in (self._to, self._from):
            with contextlib.suppress(OSError):
                pipe.close()

    def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        with contextlib.suppress(OSError):  # If it has gone, reading tells us more.
            self._to.write(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))
            self._to.flush()
        line = next_line(self._from, LONGEST_LINE + 1)
        if not line:
            raise self._gone()
        if len(line) > LONGEST_LINE:
            raise ProgramFailure(f"sent a line of over {LONGEST_LINE:,} bytes")
        try:
            reply = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError:
            reply = None
        if not isinstance(reply, dict):
            text = line.decode(errors="replace").strip()[:80]
            raise ProgramFailure(f"sent {text!r}, not a JSON object; log to standard error instead")
        if "error" in reply:
            raise ProgramError(
                str(reply["error"]), str(reply.get("detail", "")), "illegal" in reply
            )
        return reply

    def _gone(self) -> ProgramFailure:
        try:
            failure = ProgramFailure(how_it_ended(self._process.wait(timeout=0.2)))
        except subprocess.TimeoutExpired:
            failure = ProgramFailure("closed its standard output")
        self._listener.join(timeout=0.2)
        failure.add_note(b"".join(list(self._last_words)).decode(errors="replace"))
        return failure

    def _listen(self, errors: IO[bytes] | None) -> None:
        if errors is not None:
            with errors:
                self._last_words.extend(iter(lambda: errors.readline(500), b""))


class RemotePlayer:
    """Passes every decision of one game on to a program."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._new_game = True

    def __getattr__(self, decision: str) -> Callable[[View], object]:
        return self._decide

    def _decide(self, view: View) -> object:
        new_game, self._new_game = self._new_game, False
        return self._program.decide(view, new_game)
