"""Finds out whether a user's game failed in a bot's process, without taking the bot's word.

The host keeps the trail of the bot's search in a file. We follow it from the views that we sent,
by legal steps only. So whatever the file holds, the game fails here only if it would fail in a
shipped bot's search, and then it is blamed as it would be there.
"""

import copyreg
import mmap
import os
import sys
import time
from array import array
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cardsim.bots.remote.janitor import remove_folder
from cardsim.core import bits
from cardsim.core.game import Game
from cardsim.core.moves import LISTED
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics
from cardsim.core.view import View
from cardsim.errors import GameError
from cardsim.games import KNOWN, game_of
from cardsim.games.custom.view import RulesView
from cardsim.games.tricks.view import TrickView
from cardsim.search import trail
from cardsim.search.rollouts import play_randomly
from cardsim.search.sampling import Sampler
from cardsim.search.traced import pickled_view, traced_tactics

_PATIENCE = 3  # To follow a trail may take a second, and so many times as long as the game has.
_WORD = 8
_SKILLED = {trail.FINISH: "finish", trail.CHANCE: "chance", trail.VALUE: "value"}


def keep_trail(path: str, game: Game) -> None:
    """In a host: from now on, search in that game notes its steps in the file."""
    file, kept = os.open(path, os.O_RDWR), trail.TRAIL
    kept.keep_in(memoryview(mmap.mmap(file, 0)).cast("Q"), file)
    if sys.platform != "win32":
        os.register_at_fork(
            before=kept.before_fork, after_in_parent=kept.in_parent, after_in_child=kept.in_child
        )
    for kind in (RulesView, TrickView):
        copyreg.pickle(kind, pickled_view)
    KNOWN[game.key] = game._replace(tactics=partial(traced_tactics, game.tactics))


class Evidence:
    """Our end of one host's trail, in a folder of its own."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "trail"
        self._views: list[View] = []  # Those that the bot has been sent in this game.
        self._began = 0.0
        # It is read and never mapped, since the bot could cut it short.
        self._file = self.path.open("w+b", buffering=0)
        self._file.truncate(trail.WORDS * _WORD)

    def note(self, view: View, is_first: bool) -> None:
        """Takes a view that the bot is being sent. A trail starts from one of the same game."""
        if is_first:
            self._views, self._began = [], time.monotonic()
        self._views.append(view)

    def follow(self) -> None:
        """Takes the steps that the bot's search took last. Raises a GameError if the game does."""
        deadline = time.process_time() + _PATIENCE * (time.monotonic() - self._began) + 1
        for lane in trail.lanes(sum(self._words(trail.FORKS, 1))):
            try:
                for _ in self._steps(lane):
                    if time.process_time() > deadline:
                        return
            except GameError:
                raise
            except Exception:  # It is no path that search could have taken.
                continue

    def close(self) -> None:
        """Removes the file."""
        self._file.close()
        remove_folder(self.path.parent)

    def _bytes(self, start: int, length: int) -> bytes:
        self._file.seek(start * _WORD)
        return self._file.read(min(length, (trail.WORDS - start) * _WORD))

    def _words(self, start: int, count: int) -> array[int]:
        return array("Q", self._bytes(start, count * _WORD).ljust(_WORD, b"\0"))

    def _steps(self, lane: int) -> Iterator[None]:
        """Yields after each piece of work."""
        head = self._words(lane, trail.LANE)
        words, walk = iter(head[1 : head[0] + 1]), _Walk()
        for word in words:
            number, kind = divmod(word, 1 << trail.KIND_BITS)
            if kind == trail.SEEN:
                walk.look(self._views[number])
            elif kind == trail.SAMPLE:
                yield from map(walk.sample, self._states(number))
            elif kind < trail.ADVISE:
                walk.take(kind, number)
            elif kind == trail.ADVISE:
                walk.advise(self._bytes(trail.WEIGHTS, number) or None, next(words))
            else:
                walk.draw(kind, number, next(words))
            yield
        walk.moves()

    def _states(self, last: int) -> array[int]:
        """Those of a sampler's Rng before each sample, up to the one with that number."""
        ring = self._words(trail.SAMPLES, 2 * min(last + 1, trail.RING))
        number, states = last, array("Q")
        while number:
            place = 2 * (number % trail.RING)
            _require(ring[place] < number and last - number < trail.RING)
            states.append(ring[place + 1])
            number = ring[place]
        return states[::-1]


class _Walk:
    """Where the steps have led. One that comes out of turn meets an attribute that is not there."""

    _view: View
    _tactics: Tactics | None
    _sampler: Sampler
    _position: Position

    def look(self, view: View) -> None:
        vars(self).clear()
        self._view, self._tactics = view, None
        self._has_moved = False
        self._has_history = True  # Or else a view would be one that no seat could have.

    def sample(self, state: int) -> None:
        self._view.rng.state = state
        self._position = self._sampler.sample()

    def moves(self) -> list[int]:
        """The numbers of the legal moves."""
        position = vars(self).get("_position")
        if position is None or position.over:
            return []
        if position.kind == LISTED:
            return list(range(len(position._listed())))
        return bits.members(position._legal())

    def take(self, kind: int, move: int) -> None:
        """A step that leaves nothing to chance."""
        position = self._position
        if kind == trail.COPY:
            self._position = position.copy()
        elif kind == trail.VIEW:
            _require(self._has_history)
            self.look(position.view(Rng(0)))
        else:
            _require(move in self.moves() and (self._has_history or kind == trail.ADVANCE))
            self._has_moved, self._has_history = True, kind == trail.PLAY
            if kind == trail.ADVANCE:
                position._advance(move)
            elif position.kind == LISTED:
                position.play(position._listed()[move])
            else:
                position._record(move)

    def advise(self, weights: bytes | None, state: int) -> None:
        """Makes the tactics for the view at hand."""
        view = self._view
        view.rng.state = state
        self.look(view)
        self._tactics = game_of(view).tactics(view, weights)

    def draw(self, kind: int, move: int, state: int) -> None:
        """A step that draws on an Rng."""
        view, tactics = self._view, self._tactics
        view.rng.state = state
        if kind == trail.GUESS:
            self._sampler = Sampler(view, tactics)
        elif kind == trail.CANDIDATES and tactics:
            tactics.candidates(game_of(view).imagine(view))
        elif kind == trail.ROLLOUT:
            self._has_moved, self._has_history = True, False
            play_randomly(self._position, Rng(state))
        else:
            _require(move in self.moves() and not self._has_moved)
            self._has_moved, self._has_history = True, False
            getattr(tactics, _SKILLED[kind])(self._position, move, Rng(state))


def _require(is_possible: bool) -> None:
    if not is_possible:
        raise ValueError("Search takes no such step.")
