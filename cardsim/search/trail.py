"""How a bot's search got from its view to where it is, noted where another process can read it.

Only the process of a bot that plays a user's game keeps a trail. Each step is noted before it is
taken, so that it is still there if the game's code hangs or crashes.

A trail is 64-bit words. The first counts those of the path, which come next. A step has its kind in
the low bits and a number above them, and one that draws on an Rng is followed by that Rng's state.
A sample depends on all that its sampler gave before. So from SAMPLES on, each has two words: where
the one before it is, or 0, and the state. The latest weights that tactics were made with
are the bytes from WEIGHTS on.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.rng import Rng
from cardsim.core.view import View

# The kinds of step, and what the number is.
SEEN: Final = 0  # Which of the game's views the bot began with.
COPY: Final = 1
VIEW: Final = 2
SAMPLE: Final = 3  # Where its two words are.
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
SAMPLES: Final = 1 << 16
WEIGHTS: Final = 1 << 23  # That leaves room for four million samples in one game.
WORDS: Final = WEIGHTS + (1 << 15)
_MOST_VIEWS: Final = 4096  # Of made-up positions. A bot may sample from at least so many back.


@final
class Trail:
    """Shows one path at a time. A path is a list of words, which is only ever added to."""

    def __init__(self) -> None:
        self.is_kept = False
        self._words: Any = None
        self._shown: list[int] = []
        self._free: i64 = SAMPLES
        # Views with their paths, by id: the true ones, and the latest and earlier made-up ones.
        self._seen: dict[int, Any] = {}
        self._latest: dict[int, Any] = {}
        self._earlier: dict[int, Any] = {}

    def keep_in(self, words: Any) -> None:
        """From now on the trail is in that memoryview, or with None is not kept."""
        self._words, self.is_kept, self._shown = words, words is not None, []

    def begin(self) -> None:
        """Forgets the last game."""
        self._seen, self._latest, self._earlier, self._free = {}, {}, {}, SAMPLES
        self.show([])

    def meet(self, view: View) -> None:
        """Takes the next view that the bot is given."""
        self._seen[id(view)] = view, [step(SEEN, len(self._seen))]
        self.show([])

    def made(self, view: View, path: list[int]) -> None:
        """Takes a view of a made-up position."""
        if len(self._latest) == _MOST_VIEWS:
            self._earlier, self._latest = self._latest, {}
        self._latest[id(view)] = view, path

    def path_to(self, view: View) -> list[int] | None:
        """How a view came about, if that is known."""
        key = id(view)
        found = self._seen.get(key) or self._latest.get(key) or self._earlier.get(key)
        return None if found is None else found[1]

    def show(self, path: list[int]) -> None:
        """Makes that path the one on show."""
        shown, self._shown = self._shown, path
        if path is shown:
            return
        size: i64 = len(path) if len(path) < SAMPLES else 0
        known: i64 = len(shown) if len(shown) < SAMPLES else 0
        for place in range(size):
            if place >= known or path[place] != shown[place]:
                self._words[place + 1] = path[place]
        self._words[0] = size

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
        self.show(path)
        path.append(word)
        if len(path) < SAMPLES:
            self._words[len(path)] = word
            self._words[0] = len(path)

    def keep_weights(self, weights: bytes) -> None:
        """Notes the weights that tactics are about to be made with."""
        room = self._words[WEIGHTS:].cast("B")
        room[: len(weights)] = weights[: len(room)]

    def sampling(self, before: i64, rng: Rng) -> i64:
        """Notes a sample, and returns where. That is 0 once there is no room."""
        place = self._free
        if place == WEIGHTS:
            return 0
        self._words[place], self._words[place + 1] = before, rng.state
        self._free += 2
        return place


TRAIL: Final = Trail()


def step(kind: i64, number: i64) -> int:
    """A step's word."""
    return number << KIND_BITS | kind
