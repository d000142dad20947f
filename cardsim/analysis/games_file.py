"""Reads games.csv back in chunks, and checks that it still holds what the run played."""

import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cardsim.analysis.results import SEAT, Results
from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.runs.cells import defused
from cardsim.runs.engine.rows import FIRST, FORFEITED, WON, columns
from cardsim.runs.record import GAMES, Record

_SEATS_A_CHUNK = 400_000
_SPREADSHEET_ROWS = (65_535, 1_048_575)


class _Mistrust(Exception):
    """Why the file cannot be used."""


def read_games(folder: Path, record: Record) -> Iterator[Results]:
    """The run's games in order. A file re-saved with its contents intact reads the same."""
    path = folder / GAMES
    try:
        yield from _checked(path, record)
    except FileNotFoundError:
        cause = "is missing"
    except UnicodeError:
        cause = "is no longer UTF-8 text"
    except (_Mistrust, pd.errors.EmptyDataError, pd.errors.ParserError) as error:
        cause = str(error) if isinstance(error, _Mistrust) else "is empty or has ragged rows"
    else:
        return
    raise UsageError(
        f"{path} {cause}. Has a spreadsheet saved it? Restore the original, or write a new copy "
        f"of the run with: {command('reproduce', folder, '--out', 'FOLDER')}"
    )


def _checked(path: Path, record: Record) -> Iterator[Results]:
    if not record.games_played:
        return
    players = record.job.settings.players
    _check_header(path, players)
    # Some spreadsheets drop the apostrophe that defuses a label.
    labels = list(enumerate(record.job.labels))
    numbers = {form(label): number for form in (str, defused) for number, label in labels}
    count = crc = 0
    with pd.read_csv(
        path,
        usecols=columns(players),
        dtype=dict.fromkeys(columns(players)[2:], "category"),
        na_filter=False,
        nrows=record.games_played,
        chunksize=_SEATS_A_CHUNK // players,
    ) as chunks:
        for chunk in chunks:
            if not np.array_equal(chunk["game"], np.arange(count, count + len(chunk))):
                raise _Mistrust("has had its rows sorted, removed or renumbered")
            results = _results(chunk, players, numbers)
            count, crc = count + len(results), zlib.crc32(results.tobytes(), crc)
            yield results
    if count < record.games_played:
        limit = ", the most that a spreadsheet keeps" * (count in _SPREADSHEET_ROWS)
        raise _Mistrust(f"has only {count:,} of the run's {record.games_played:,} games{limit}")
    if crc != record.results_crc:
        raise _Mistrust("holds other results than the run wrote")


def _check_header(path: Path, players: int) -> None:
    header = pd.read_csv(path, nrows=0).columns
    if len(header) == 1:
        raise _Mistrust("is no longer separated by commas")
    if missing := [name for name in columns(players) if name not in header]:
        raise _Mistrust(f"has lost its column {missing[0]}")


def _results(chunk: pd.DataFrame, players: int, numbers: dict[str, int]) -> Results:
    def seats_in(cell: str) -> np.ndarray:
        return np.isin(np.arange(players), [int(seat) for seat in cell.split("|") if seat])

    results = np.empty((len(chunk), players), SEAT)
    for seat in range(players):
        results["entrant"][:, seat] = _decoded(chunk[f"strategy_{seat}"], numbers.__getitem__)
        results["score"][:, seat] = _decoded(chunk[f"score_{seat}"], int)
    flags = {"winners": WON, "forfeits": FORFEITED, "first": FIRST}
    results["flags"] = sum(_decoded(chunk[n], seats_in) * np.uint8(f) for n, f in flags.items())
    return results


def _decoded(column: "pd.Series[str]", decode: Callable[[str], object]) -> np.ndarray:
    """Decodes each different cell once."""
    values = []
    for cell in column.cat.categories:
        try:
            values.append(decode(cell))
        except (KeyError, ValueError):
            raise _Mistrust(
                f"has {cell!r} under {column.name}, which the run never wrote"
            ) from None
    return np.array(values)[column.cat.codes.to_numpy()]
