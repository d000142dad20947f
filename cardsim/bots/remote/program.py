"""A bot in any language, spoken to in the line protocol."""

import contextlib
import os
import select
import shutil
import sys
from pathlib import Path
from typing import Any

import msgspec

from cardsim.bots.entrant import Entrant
from cardsim.bots.files import name_from
from cardsim.bots.remote import protocol
from cardsim.bots.remote.client import BotProcess
from cardsim.bots.remote.protocol import LONGEST_LINE, Kind, RemoteFault, split_command
from cardsim.core.tracebacks import one_line
from cardsim.core.view import View
from cardsim.core.words import Slip


class Program(BotProcess):
    """After any fault its lines may be out of step with ours, so it is not used again."""

    def greet(self) -> None:
        self.habits.keeps_state = True  # For all that we can tell.
        version = self._exchange(protocol.greeting(self._terms.game)).get("protocol")
        if version != protocol.VERSION:
            remedy = f'answer {{"protocol": {protocol.VERSION}}}'
            raise self._fault("protocol", f"answered hello with protocol {version!r}; {remedy}")

    def decide(self, view: View) -> object:
        new_game, self._new_game = self._new_game, False
        ahead = bool(self._unread)
        reply = self._exchange(protocol.question(self._terms.game, view, new_game))
        if (move := reply.get("move")) is None or isinstance(move, dict):
            shown = msgspec.json.encode(reply).decode()[:80]
            raise self._fault("protocol", f'answered {shown}; answer like {{"move": "QH"}}')
        try:
            return self._terms.game.words.read_reply(move, view)
        except Slip as slip:
            hint = "It sent two lines for an earlier question. Send exactly one." * ahead
            raise self._fault("illegal", "".join(map(str, slip.line)), hint) from None

    def is_usable(self) -> bool:
        """A line left over from the last game must not be taken for an answer in the next."""
        return not (self.broken or self._unread or self._has_spoken(1))

    def _words(self, entrant: Entrant) -> list[str]:
        """The command, with its own files where they now are."""
        root, own = Path(entrant.root), [*entrant.hashes, *entrant.data]

        def moved(word: str) -> str:
            if not (entrant.snapshot and Path(word).is_absolute()):
                return word
            name = name_from(root, Path(word))
            is_own = any(each == name or each.startswith(f"{name}/") for each in own)
            return os.path.normpath(entrant.folder / name) if is_own else word

        program, *arguments = map(moved, split_command(entrant.source))
        if sys.platform == "win32":  # It looks in our folder, and not in the one that it is given.
            program = shutil.which(str(entrant.folder / program)) or program
        return [program, *arguments]

    def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        with contextlib.suppress(OSError):  # If it has gone, reading tells us more.
            os.write(self._child.requests, msgspec.json.encode(message) + b"\n")
        if not self._unread:
            self._has_spoken(100)  # Waking a sleeping core takes longer than a move.
        line = self._line(LONGEST_LINE)
        try:
            reply = msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
        except ValueError, RecursionError:
            text = line.decode(errors="replace").strip()[:80]
            cause = f"sent {text!r}, not a JSON object; log to standard error instead"
            raise self._fault("protocol", cause) from None
        if reply.get("error") not in (None, "", False):
            raise self._fault("exception", str(reply["error"]), str(reply.get("detail", "")))
        return reply

    def _has_spoken(self, looks: int) -> bool:
        if sys.platform != "win32":
            watch = select.poll()
            watch.register(self._child.replies, select.POLLIN)
            for _ in range(looks):
                if watch.poll(0):
                    return True
                os.sched_yield()
        return False

    def _fault(self, kind: Kind, cause: str, detail: str = "") -> RemoteFault:
        self.broken = True
        return RemoteFault(kind, one_line(cause), self._shown(detail[-8000:]))
