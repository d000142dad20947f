"""`Run.decisions`: what a run's bots saw and did, as a data set."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.about import VERSION
from cardsim.analysis.mistakes.crew import Crew, Solo
from cardsim.analysis.results import Results, flagged, shares, unpack
from cardsim.api.explain import entrant_named
from cardsim.api.launch import listed
from cardsim.api.load import Run
from cardsim.api.notices import require, warn_of_edits, warn_of_gaps
from cardsim.commands import command, typed_path
from cardsim.core.encoding import Encoding
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.batches import Course
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.play.decisions import DecisionRows
from cardsim.runs.play.rows import FORFEITED
from cardsim.runs.play.runner import GameRunner
from cardsim.runs.settings import MOST_WORKERS, bounded
from cardsim.runs.store.folder import draft_of
from cardsim.runs.store.game_copy import restored_game
from cardsim.runs.workers import tasks
from cardsim.runs.workers.pool import cores, lone_worker, stays_here
from cardsim.runs.workers.process import Worker, WorkerLost
from cardsim.usercode.silence import silenced

MOST_ROWS = 1_000_000
_FIRST_GAMES, _MOST_GAMES = 64, 4096  # For one task. It starts small, in case the bots are slow.
_INDEXED = ["games", "strategies"]  # The columns by which a reader of Parquet can skip rows.


class DecisionChunk(NamedTuple):
    """Some decisions, as arrays with a row for each, in the order of play."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    moves: NDArray[np.int64]  # The action that was taken.
    outcomes: NDArray[np.float32]  # The side's share of the win: 1/k where k sides won, or 0.
    scores: NDArray[np.int32]  # The seat's, at the end of the game.
    forfeited: NDArray[np.bool_]  # Whether any seat forfeited the game, and then moved at random.
    games: NDArray[np.int64]
    seats: NDArray[np.int64]
    turns: NDArray[np.int64]  # How many moves the game had had, by all seats.
    strategies: NDArray[np.object_]  # Labels.


class _Block(NamedTuple):
    """Some of a run's games, and how they ended."""

    games: NDArray[np.int64]
    results: Results


class Decisions:
    """The decisions of some of a run's bots. Going through it plays their games again.

    It gives DecisionChunks of `rows` rows, and one shorter, and holds only one at a time.
    """

    def __init__(self, run: Run, strategies: Any, rows: int, workers: int | None) -> None:
        self._run, self._record = run, run.record
        self._rows = bounded("rows", rows, 1, MOST_ROWS)
        self._asked = workers
        if workers is None:
            workers = min(cores(), 1 + int(run.record.timings.seconds / 2))
        self._workers = bounded("workers", workers, 1, MOST_WORKERS)
        named = {entrant_named(run, each) for each in listed(strategies)}
        self._chosen = sorted(range(len(run.record.entrants)) if strategies is None else named)

    @cached_property
    def encoding(self) -> Encoding:
        """What the observations and the moves mean."""
        with silenced():
            settings = self._record.settings
            if not self._run.in_memory:
                settings, _ = restored_game(self._run._place, self._record, False)
            return settings.rules.encoding(settings.size)

    def __iter__(self) -> Iterator[DecisionChunk]:
        rows = DecisionRows(self.encoding, self._rows)
        recent: list[_Block] = []  # Those that the rows in hand are from.
        with self._crew() as (job, crew):
            dealer = GameRunner(job, None, None)
            for block, courses in crew.each(partial(self._played, job), self._blocks()):
                recent.append(block)
                filling = self._filling(block, courses, dealer, rows)
                # A user's game runs here. The caller's own prints must get through in between.
                while not _finished_in_silence(filling):
                    yield self._chunk(rows, recent)
                    recent = [block]
        if len((last := self._chunk(rows, recent)).moves):
            yield last

    def write(self, path: str | os.PathLike[str]) -> int:
        """Writes a Parquet file, or Arrow IPC if it ends in .arrow, and returns its number of rows.

        The columns are a chunk's fields. The schema's metadata has the encoding, under `cardsim`.
        """
        path = typed_path(path)
        if (suffix := path.suffix.lower()) not in (".parquet", ".arrow"):
            raise UsageError(f"{path} is not a name for a data set. End it in .parquet or .arrow.")
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Choose another name for the data set.")
        require("pyarrow", "data", "Writing needs pyarrow")
        import pyarrow as pa
        import pyarrow.parquet as pq

        blank = self._chunk(DecisionRows(self.encoding, 1), [])
        schema = _table(blank).schema.with_metadata({"cardsim": json.dumps(self._description())})
        count, draft = 0, draft_of(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with (
                draft.open("wb") as file,
                pq.ParquetWriter(file, schema, compression="zstd", write_statistics=_INDEXED)
                if suffix == ".parquet"
                else pa.ipc.new_file(
                    file, schema, options=pa.ipc.IpcWriteOptions(compression="zstd")
                ) as writer,
            ):
                for chunk in self:
                    writer.write_table(_table(chunk))
                    count += len(chunk.moves)
            draft.replace(path)
        except OSError as error:
            cause = error.strerror or error  # Those of pyarrow have none.
            raise UsageError(f"Could not write {path}: {cause}. Put that right.") from None
        finally:
            if draft.is_file():
                draft.unlink()
        return count

    @contextmanager
    def _crew(self) -> Iterator[tuple[Job, Crew | Solo]]:
        record = self._record
        rivals = [n for n, each in enumerate(record.entrants) if each.opponent]
        # In a gauntlet, an entrant never meets another.
        is_alone = record.job.is_gauntlet and set(rivals).isdisjoint(self._chosen)
        with self._run.restored(self._chosen + rivals if is_alone else None) as restored:
            warn_of_edits(restored)
            warn_of_gaps(restored.job.entrants)
            if stays_here(job := restored.job, self._asked):  # A class that cannot be pickled.
                with lone_worker(job) as worker:
                    yield job, Solo(worker)
            else:
                with closing(Crew(job, self._workers)) as crew:
                    yield job, crew

    def _blocks(self) -> Iterator[_Block]:
        first, size = 0, _FIRST_GAMES
        for results in self._run.results():
            places = np.flatnonzero(np.isin(results["entrant"], self._chosen).any(axis=1))
            while len(places):
                yield _Block(first + places[:size], results[places[:size]])
                places, size = places[size:], min(4 * size, _MOST_GAMES)
            first += len(results)

    def _played(self, job: Job, worker: Worker, block: _Block) -> tuple[_Block, list[Course]]:
        """The block's moves, once its games have come out as recorded."""
        # One game of every deal before the next, so that a bot's process can serve for many.
        order = np.argsort(block.games % job.schedule().games_per_deal, kind="stable")
        games: list[int] = block.games[order].tolist()
        span = job.whole_flights(range(min(games), max(games) + 1))
        rulings = Ledger(self._record.incidents).rulings(span)
        try:
            courses, packed = worker.call(tasks.courses, games, rulings)
        except WorkerLost as loss:
            raise CardsimError(
                f"Playing the games again, a bot or its worker {loss.fault.cause}. "
                "If the machine is busy or short of memory, try again with fewer workers."
            ) from None
        again = unpack(packed, job.settings.players)[: len(courses)]
        differs = (again != block.results[order[: len(again)]]).any(axis=1)
        if unlike := [*(games[n] for n in np.flatnonzero(differs)), *games[len(again) :][:1]]:
            raise self._difference(job, min(unlike))
        return block, [courses[place] for place in np.argsort(order)]

    def _difference(self, job: Job, game: int) -> UsageError:
        seated = [job.entrants[number] for number in job.schedule().seats(game)]
        users = [each.label for each in seated if not each.ours]
        who = " or ".join(dict.fromkeys(users or [each.label for each in seated]))
        run = self._run
        hint = "" if run.in_memory else f"To see it: {command('replay', run.folder, game)} "
        return UsageError(
            f"Game {game} does not go as it did in the run, so its decisions are not known. Does "
            f"{who} read the clock, remember earlier games, or use something that has changed? "
            f"{hint}{self._record.other_streams(job)}".strip()
        )

    def _filling(
        self, block: _Block, courses: list[Course], dealer: GameRunner, rows: DecisionRows
    ) -> Iterator[None]:
        """Adds the block's decisions to the rows, and pauses whenever they are full."""
        wanted = np.isin(block.results["entrant"], self._chosen).tolist()
        for game, (moves, left_at), seats in zip(
            block.games.tolist(), courses, wanted, strict=True
        ):
            ends = [left_at.get(seat, len(moves)) * is_in for seat, is_in in enumerate(seats)]
            position, place = dealer.dealt(game), 0
            while (place := rows.add(game, position, moves, place, ends)) < len(moves):
                yield

    def _chunk(self, rows: DecisionRows, blocks: list[_Block]) -> DecisionChunk:
        observations, masks, facts = rows.take()
        games, seats, turns, moves = np.array(facts, np.int64).reshape(-1, 4).T.copy()
        settings = self._record.settings
        known = np.concatenate([games[:0], *(each.games for each in blocks)])
        ended = np.concatenate([unpack(b"", settings.players), *(each.results for each in blocks)])
        results = ended[np.searchsorted(known, games)]
        own = np.arange(len(games)), seats
        return DecisionChunk(
            observations,
            masks,
            moves,
            outcomes=(shares(results)[own] * settings.size.team).astype(np.float32),
            scores=results["score"][own],
            forfeited=flagged(results, FORFEITED).any(axis=1),
            games=games,
            seats=seats,
            turns=turns,
            strategies=np.array(self._record.job.labels, object)[results["entrant"][own]],
        )

    def _description(self) -> dict[str, Any]:
        settings, encoding = self._record.settings, self.encoding
        return {
            "cardsim": VERSION,
            "game": settings.game,
            "players": settings.players,
            "rule": settings.rule,
            "lowest_wins": settings.size.lowest_wins,
            "version": encoding.version,
            "signature": encoding.signature,
            "fields": {name: [part.start, part.stop] for name, part in encoding.fields.items()},
            "action_names": encoding.action_names,
        }

    def __repr__(self) -> str:
        labels = ", ".join(self._record.job.labels[number] for number in self._chosen)
        return f"<the decisions of {labels} in {self._run!r}>"


def _finished_in_silence(steps: Iterator[None]) -> bool:
    with silenced():
        return next(steps, True) is True


def _table(chunk: DecisionChunk) -> Any:
    import pyarrow as pa

    def column(array: NDArray[Any]) -> Any:
        if array.ndim > 1:
            return pa.FixedSizeListArray.from_arrays(pa.array(array.ravel()), array.shape[1])
        return pa.array(array, pa.string() if array.dtype == object else None)

    return pa.table({name: column(array) for name, array in chunk._asdict().items()})
