"""What goes to a worker, and what comes back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cardsim.bots.python.local import Habits
from cardsim.core.moves import Turn
from cardsim.core.position import Position
from cardsim.runs.faults import Fault, Rulings

# The numbers of a game's moves, and for each seat that faulted, how many had been made by then.
type Course = tuple[list[int], dict[int, int]]


class Chunk(NamedTuple):
    """A request to play some games."""

    games: range
    rulings: Rulings
    seconds: float = (
        1.0  # After this long it may be cut short, if that has repaid loading the bots.
    )
    singly: bool = False  # To find an incident's game: each is played by itself, past any fault.
    parameters: dict[str, Any] | None = None  # In a search, those of the first entrant.


class Witness(NamedTuple):
    """How one game went, kept to check that it plays the same again."""

    game: int
    entrant: int  # For whose sake it is kept.
    moves: list[int]
    faulted: tuple[int, ...]  # Seats.
    scores: list[int]  # Empty if it was not finished.


class Usage(NamedTuple):
    """What one entrant did in a batch."""

    entrant: int
    last_game: int
    games: int
    seconds: float  # Of thinking. For a quick bot it is an estimate, from some of its games.
    decisions: int  # This and the next are of the games that were timed.
    slowest: float
    habits: Habits
    unbatched: str = ""  # Why a PolicyPlayer is asked for one move at a time, if it is.


class Batch(NamedTuple):
    """Finished games. It stops short of its chunk at a fault, or when it has taken long enough."""

    games: range
    lines: bytes = b""
    packed: bytes = b""
    faults: Sequence[Fault] = ()  # Those that were forfeited.
    stopped_by: Fault | None = None
    witnesses: Sequence[Witness] = ()
    usage: Sequence[Usage] = ()
    seconds: float = 0.0
    gaps: Sequence[str] = ()  # In the isolation, on the machine that played them.

    def split(self, game: int) -> tuple[Batch, Batch]:
        """The part before that game, and the rest."""
        count = len(range(self.games.start, game, self.games.step))
        lines = self.lines.splitlines(keepends=True)
        size = len(self.packed) // len(self.games) * count
        head = self._replace(
            games=self.games[:count],
            lines=b"".join(lines[:count]),
            packed=self.packed[:size],
            faults=[each for each in self.faults if each.game < game],
            witnesses=[each for each in self.witnesses if each.game < game],
        )
        return head, Batch(
            self.games[count:],
            b"".join(lines[count:]),
            self.packed[size:],
            [each for each in self.faults if each.game >= game],
            witnesses=[each for each in self.witnesses if each.game >= game],
        )


def merged(batches: list[Batch], games: range) -> Batch:
    """One batch in game order, from those that between them hold each of the games once."""
    batches = sorted(batches, key=lambda batch: batch.games.start)
    if all(batch.games.step == 1 for batch in batches):
        lines, packed = [batch.lines for batch in batches], b"".join(b.packed for b in batches)
    else:
        lines, packed = _interleaved(batches, games)
    return Batch(
        games,
        b"".join(lines),
        packed,
        sorted((each for batch in batches for each in batch.faults), key=lambda each: each.game),
        witnesses=[each for batch in batches for each in batch.witnesses],
        usage=[each for batch in batches for each in batch.usage],
        gaps=list(dict.fromkeys(each for batch in batches for each in batch.gaps)),
    )


def _interleaved(batches: list[Batch], games: range) -> tuple[list[bytes], bytes]:
    size = len(batches[0].packed) // len(batches[0].games)
    lines, packed = [b""] * len(games), bytearray(size * len(games))
    for batch in batches:
        first, last = batch.games[0] - games.start, batch.games[-1] - games.start
        lines[first : last + 1 : batch.games.step] = batch.lines.splitlines(keepends=True)
        for byte in range(size):
            places = slice(first * size + byte, (last + 1) * size, batch.games.step * size)
            packed[places] = batch.packed[byte::size]
    return lines, bytes(packed)


class Transcript(NamedTuple):
    """One game in full."""

    game: int
    seats: list[int]
    start: Position
    end: Position
    winners: list[int]
    faults: list[Fault]
    line: bytes  # As in games.csv.
    left_at: dict[int, int]  # For each seat that faulted, how many moves had been made by then.

    def own_play(self, seat: int) -> list[Turn]:
        """The moves up to where random ones took over for that seat, if they did."""
        return self.end.history[: self.left_at.get(seat)]
