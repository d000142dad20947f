"""How a bot's search got from its view to where it is, noted where another process can read it.

Only the process of a bot that plays a user's game keeps a trail. Each step is noted before it is
taken, so that it is still there if the game's code hangs or crashes.

A trail is a file of 64-bit words. That process, and each that it forks, shows a path in a lane of
its own: a count, and so many words. A step has its kind in the low bits and a number above them,
and one that draws on an Rng is followed by that Rng's state. A sample depends on all that its
sampler gave before. So each has two words in a ring: the number of the one before it, or 0, and the
state. The latest weights that tactics were made with are the bytes from WEIGHTS on.
"""

import os
import sys
from threading import RLock
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.errors import GameError

# The kinds of step, and what the number is.
SEEN: Final = 0  # Which of the game's views the bot began with.
COPY: Final = 1
VIEW: Final = 2
SAMPLE: Final = 3  # The sample's own, counted from 1 in each game.
PLAY: Final = 4  # The move, as for the next.
ADVANCE: Final = 5
ADVISE: Final = 6  # The length of the weights, for tactics. This and the rest draw on an Rng.
GUESS: Final = 7  # A sampler is made.
ROLLOUT: Final = 8
CANDIDATES: Final = 9  # These are the methods of Tactics.
FINISH: Final = 10  # The move, as for the next two.
CHANCE: Final = 11
VALUE: Final = 12

KIND_BITS: Final = 4

# Where things are in the file.
FORKS: Final = 0  # How many there have been.
LANES: Final = 256
LANE: Final = 1 << 14  # Words in each, which is room for the longest game. The first is a header.
RING: Final = 1 << 22  # Samples in it.
SAMPLES: Final = (1 + LANES) * LANE
WEIGHTS: Final = SAMPLES + 2 * RING
WORDS: Final = WEIGHTS + (1 << 15)

_FEW_VIEWS: Final = 4096


@final
class Trail:
    """Shows one path at a time. A path is a list of words, which is only ever added to.

    A step is noted and taken `with` the trail, so that threads take turns.
    """

    def __init__(self) -> None:
        self.is_kept = False
        self._words: Any = None
        self._file = -1
        self._new_lock()
        self._has_failed = False  # If the game raises, its path stays until the next decision.
        self._lane: i64 = LANE
        self._next_lane: i64 = LANE
        self._shown: list[int] = []
        self._seen: i64 = 0  # The views that the bot has been given in this game.
        self._paths: dict[int, Any] = {}  # Views with their paths, by id.
        self._most_paths = _FEW_VIEWS

    def _new_lock(self) -> None:
        lock = RLock()
        self._acquire: Any = lock.acquire
        self._release: Any = lock.release

    def keep_in(self, words: Any, file: int = -1) -> None:
        """From now on the trail is in that memoryview of an open file, or with None is not kept."""
        self._words, self._file, self.is_kept, self._shown = words, file, words is not None, []

    def begin(self) -> None:
        """Forgets the last game."""
        with self:
            self._paths, self._seen = {}, 0
            os.lseek(self._file, 0, os.SEEK_SET)
            self._clear()

    def meet(self, view: View) -> None:
        """Takes the next view that the bot is given."""
        with self:
            self.made(view, [step(SEEN, self._seen)])
            self._seen += 1
            self._clear()

    def _clear(self) -> None:
        self._shown = []
        for lane in lanes(self._words[FORKS]):
            self._words[lane] = 0

    def __enter__(self) -> None:
        self._acquire()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is not None and isinstance(error, GameError):
            self._has_failed, self._shown = True, []
        self._release()

    def before_fork(self) -> None:
        """Finds the child a lane. No step is taken until the fork is over."""
        self._acquire()
        if self.is_kept:
            forks: i64 = self._words[FORKS]
            self._words[FORKS] = forks + 1
            self._next_lane = (2 + forks % (LANES - 1)) * LANE

    def in_parent(self) -> None:
        """Goes on after a fork."""
        self._release()

    def in_child(self) -> None:
        """The same, in the new process."""
        self._new_lock()
        self._lane, self._shown, self._has_failed = self._next_lane, [], False

    def made(self, view: View, path: list[int]) -> None:
        """Takes a view, and forgets now and then those that nobody else holds."""
        if len(self._paths) >= self._most_paths:
            held = [each for each in self._paths.values() if sys.getrefcount(each[0]) > 2]
            self._paths = {id(each[0]): each for each in held}
            self._most_paths = 2 * len(held) + _FEW_VIEWS
        self._paths[id(view)] = [view, path]

    def path_to(self, view: View) -> list[int] | None:
        """How a view came about, if that is known."""
        found = self._paths.get(id(view))
        return None if found is None else found[1]

    def show(self, path: list[int]) -> bool:
        """Makes that path the one on show, and says whether it could."""
        shown, words, lane = self._shown, self._words, self._lane
        if self._has_failed:
            self._has_failed = bool(words[lane])  # A lane is cleared for each decision.
        if self._has_failed or len(path) >= LANE - 1:
            return False
        if path is not shown:
            self._shown = path
            for place in range(len(path)):
                if place >= len(shown) or path[place] != shown[place]:
                    words[lane + place + 1] = path[place]
            words[lane] = len(path)
        return True

    def branch(self, path: list[int], kind: i64, number: i64, rng: Rng | None) -> list[int]:
        """Shows a new path, which is one step longer."""
        longer = path.copy()
        longer.append(step(kind, number))
        if rng is not None:
            longer.append(int(rng.state))
        self.show(longer)
        return longer

    def add(self, path: list[int], word: int) -> None:
        """Makes a path longer, and shows it."""
        is_shown = self.show(path)
        path.append(word)
        if is_shown:
            self._words[self._lane + len(path)] = word
            self._words[self._lane] = len(path)

    def keep_weights(self, weights: bytes) -> None:
        """Notes the weights that tactics are about to be made with."""
        room = self._words[WEIGHTS:].cast("B")
        room[: len(weights)] = weights[: len(room)]

    def sampling(self, before: i64, rng: Rng) -> i64:
        """Notes a sample, and returns its number."""
        # Forked processes share a file's offset, and the system moves it for one at a time.
        number: i64 = os.lseek(self._file, 1, os.SEEK_CUR)
        place = SAMPLES + 2 * (number % RING)
        self._words[place], self._words[place + 1] = before, rng.state
        return number


TRAIL: Final = Trail()


def lanes(forks: int) -> range:
    """Where the lanes start that may be in use after so many forks."""
    return range(LANE, (2 + min(forks, LANES - 1)) * LANE, LANE)


def step(kind: i64, number: i64) -> int:
    """A step's word."""
    return number << KIND_BITS | kind
