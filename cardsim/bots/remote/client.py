"""Our end of a bot's process. It waits as long as it takes: a watchdog keeps the time."""

import json
import os
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from cardsim.bots.entrant import Entrant
from cardsim.bots.files import check_unchanged, data_paths, lay_out, unchanged_originals
from cardsim.bots.python.local import Habits
from cardsim.bots.python.models import Question
from cardsim.bots.remote import scratch
from cardsim.bots.remote.processes import game_crashed, how_it_ended
from cardsim.bots.remote.protocol import LONGEST_REPORT, Launch, RemoteFault, Report, framed
from cardsim.bots.remote.starter import Starter, wait_for
from cardsim.core.game import Game
from cardsim.core.moves import NO_MOVE
from cardsim.core.tracebacks import one_line, out_of_memory
from cardsim.core.view import View
from cardsim.errors import GameError, UsageError, plain_text
from cardsim.games.custom.files.loading import source_of
from cardsim.games.custom.guard import GUARD
from cardsim.usercode.reading import imported_names

if TYPE_CHECKING:
    from cardsim.bots.remote.evidence import Evidence

_NUMBERS = {bytes([number]): number for number in range(NO_MOVE)}
_INTRUDED = "wrote into the pipe that is cardsim's own"
_UNPROVED = "says that the game failed in its search, but legal moves do not lead to that"
_encode = msgspec.msgpack.Encoder().encode


class Terms(NamedTuple):
    """What all the processes of a run have in common."""

    game: Game
    starter: Starter
    megabytes: int
    quiet: bool  # Whether to keep what they print off our own standard error.


class BotProcess(ABC):
    """One process of one bot. An isolated bot's starts in a new copy of its files."""

    def __init__(
        self, entrant: Entrant, terms: Terms, grid: list[dict[str, str]] | None = None
    ) -> None:
        self.entrant = entrant
        self.habits = Habits()
        self.broken = False  # Whether it is of no further use.
        self._terms = terms
        self._unread = b""
        self._last_words: deque[str] = deque(maxlen=20)
        self._listener: threading.Thread | None = None
        self._launch = self._prepared(grid)
        errors = self._standard_error()
        try:
            self._child = terms.starter.start(self._launch, errors, _uses_numpy(self._launch))
        except OSError as error:
            if not self._launch.words:
                raise
            cause = f"could not be started ({self._launch.words[0]}: {error.strerror})"
            raise RemoteFault("crash", f"{cause}; check the command") from None
        finally:
            os.close(errors)
        self.pid = self._child.pid
        if self._launch.scratch:
            scratch.note(self._launch.scratch, self.pid)

    @abstractmethod
    def greet(self) -> None:
        """Waits until the bot is ready."""

    @abstractmethod
    def decide(self, view: View) -> object:
        """The bot's answer. Raises RemoteFault."""

    def new_player(self) -> BotProcess:
        """Starts a game. The process stands in for a Player whose every method is `decide`."""
        self._new_game = True
        return self

    def is_usable(self) -> bool:
        """Whether it can play another game."""
        return not self.broken

    def close(self) -> None:
        """Ends the process, and removes all that it wrote."""
        self._terms.starter.end(self._child)
        if self._listener and not self._terms.quiet:
            self._listener.join(timeout=1)
        if self._launch.scratch:
            scratch.remove(self._launch.scratch, self.pid)

    def _words(self, entrant: Entrant) -> list[str]:
        return []

    def _trail(self) -> str:
        return ""

    def _prepared(self, grid: list[dict[str, str]] | None) -> Launch:
        entrant, terms, folder, readable = self.entrant, self._terms, "", []
        check_unchanged(entrant)
        if entrant.isolated:
            data = data_paths(entrant)
            folder = str(terms.starter.janitor.new_folder())
            entrant = lay_out(entrant, data, Path(folder, "bot"))
            readable = [path.resolve() for path in data.values() if path.is_symlink()]
            readable += unchanged_originals(self.entrant)
        words = self._words(entrant)
        if entrant.isolated:
            program = words[0] if words else None
            readable += terms.starter.libraries.for_bot(Path(entrant.root), program)
        bounds = folder, list(map(str, readable)), terms.megabytes
        game = source_of(terms.game) or terms.game.name
        return Launch(game, entrant, str(entrant.home), words, grid, self._trail(), *bounds)

    def _standard_error(self) -> int:
        if self._terms.quiet and not self._launch.words:
            return os.open(os.devnull, os.O_WRONLY)
        ours, theirs = os.pipe()

        def listen() -> None:
            with os.fdopen(ours, encoding="utf-8", errors="replace") as errors:
                for line in iter(lambda: plain_text(errors.readline(500)), ""):
                    self._last_words.append(line)
                    if not self._terms.quiet:
                        print(line, end="", file=sys.stderr)

        self._listener = threading.Thread(target=listen, daemon=True)
        self._listener.start()
        return theirs

    def _line(self, longest: int) -> bytes:
        """The next line that it sends."""
        pieces, size = [self._unread], len(self._unread)
        while b"\n" not in pieces[-1] and size <= longest:
            pieces.append(os.read(self._child.replies, 65_536))
            if not pieces[-1]:
                raise self._gone()
            size += len(pieces[-1])
        line, _, self._unread = b"".join(pieces).partition(b"\n")
        if len(line) > longest:
            raise self._incident("protocol", f"sent a line of over {longest:,} bytes")
        return line

    def _gone(self) -> RemoteFault:
        status = wait_for(self._child, 0.2)
        if self._listener:
            self._listener.join(timeout=0.2)
        cause = "closed its standard output" if status is None else how_it_ended(status)
        kind = "protocol" if self._launch.words else "crash"
        return self._incident(kind, cause, "".join(list(self._last_words)))

    def _incident(self, kind: Any, cause: str, detail: str = "") -> RemoteFault:
        self.broken = True
        return RemoteFault(kind, cause, self._shown(detail), incident=True)

    def _shown(self, detail: str) -> str:
        """A traceback with the paths that the user knows."""
        return plain_text(detail).replace(str(self._launch.entrant.folder), self.entrant.root)


class HostedBot(BotProcess):
    """A Python bot, in a host."""

    def __init__(
        self, entrant: Entrant, terms: Terms, grid: list[dict[str, str]] | None = None
    ) -> None:
        self._evidence: Evidence | None = None
        if terms.game.key and grid is None and not entrant.batch_size:
            from cardsim.bots.remote import evidence

            self._evidence = evidence.Evidence(terms.starter.janitor.new_folder())
        super().__init__(entrant, terms, grid)

    def close(self) -> None:
        super().close()
        if self._evidence:
            self._evidence.close()

    def _trail(self) -> str:
        return str(self._evidence.path) if self._evidence else ""

    def _gone(self) -> RemoteFault:
        self._look_into_it()  # While its pid is still its own, for a watchdog may yet use that.
        return super()._gone()

    def _look_into_it(self) -> None:
        """Raises a GameError if the game fails where the bot's search had got to."""
        if self._evidence:
            self._evidence.follow()

    def greet(self) -> None:
        self.first_report()

    def first_report(self) -> Report:
        """The report on loading the bot. One on loading a user's game comes before it."""
        if self._terms.game.key:
            GUARD.enter()
            try:
                self.report(can_be_believed=True)
            except RemoteFault:
                raise GameError(*game_crashed(wait_for(self._child, 0.2) or 0)) from None
            finally:
                GUARD.leave()
        return self.report()

    def decide(self, view: View) -> object:
        stream, child = None, self._child
        if self._new_game:
            stream, self._new_game = view.rng.state, False
        if self._evidence:
            self._evidence.note(view, stream is not None)
        try:
            os.write(child.requests, _encode((stream, view.numbers())))
        except OSError:
            raise self._gone() from None
        reply = os.read(child.replies, 448)
        if reply in _NUMBERS:
            return view._answer(_NUMBERS[reply])
        self._unread = reply
        chosen = self.report().chosen
        moves = [view._answer(n) for n in range(chosen.bit_length()) if chosen >> n & 1]
        return moves[0] if len(moves) == 1 else moves

    def answer(self, question: Question) -> tuple[list[float], bool]:
        """What a PolicyPlayer's LocalModel says."""
        if self.broken:  # It failed while this game was in flight, and its pipes may be closed.
            raise self._incident("crash", "had lost its process")
        try:
            with open(self._child.requests, "wb", closefd=False) as pipe:
                pipe.write(framed(question))
        except OSError:
            raise self._gone() from None
        report = self.report()
        if len(report.actions) != len(question.luck):
            raise self._incident("protocol", _INTRUDED)
        return report.actions, report.drew

    def report(self, can_be_believed: bool = False) -> Report:
        """The host's next report. Raises the fault or the UsageError that it tells of."""
        try:
            report = msgspec.convert(json.loads(self._line(LONGEST_REPORT)), Report)
        except ValueError, RecursionError:
            raise self._incident("protocol", _INTRUDED) from None
        is_trusted = self._terms.game.key and not self.entrant.isolated
        if report.kind == "game" and (can_be_believed or is_trusted):
            raise GameError(one_line(report.cause), "Put that right.", report.detail)
        if report.kind:  # The game's failure in a thread or a child may lead to any other.
            self._look_into_it()
        if report.kind == "memory":
            limit = self._terms.megabytes if self.entrant.isolated else None
            raise self._incident("memory", out_of_memory(limit))
        if report.kind == "usage" and self._launch.grid is not None:
            raise UsageError(one_line(report.cause))
        if report.kind == "game" and self._evidence:
            cause = one_line(f"{_UNPROVED}: {report.cause}")
            raise RemoteFault("exception", cause, self._shown(report.detail))
        if report.kind:
            kind = "protocol" if report.kind in ("usage", "game") else report.kind
            raise RemoteFault(kind, one_line(report.cause), self._shown(report.detail))
        if report.habits:
            # An isolated bot has only the files that it was given, whatever it may claim.
            claimed = Habits(report.habits.keeps_state)
            self.habits.add(claimed if self.entrant.isolated else report.habits)
        for each in report.examined:
            each.detail = self._shown(each.detail)
        return report


def _uses_numpy(launch: Launch) -> bool:
    """Whether to start it from a process that has NumPy loaded. That only saves time."""
    entrant, game = launch.entrant, launch.game
    if entrant.batch_size:  # Only an isolated bot's would have been loaded with one thread.
        return entrant.isolated
    code = [*entrant.code.values()] if entrant.kind == "file" else []
    if not (isinstance(game, str) or game.kind == "class" or launch.words):
        code += game.code.values()
    return "numpy" in imported_names(tuple(code))
