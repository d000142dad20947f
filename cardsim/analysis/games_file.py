"""Reads games.csv back in chunks, and checks that it still holds what the run played."""

import unicodedata
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from cardsim.analysis.results import SEAT, Results
from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.play.rows import FIRST, FORFEITED, WON, checksum, columns
from cardsim.runs.store.csv_text import defused
from cardsim.runs.store.record import GAMES_FILE, Record

_SEATS_A_CHUNK = 200_000
_SPREADSHEET_ROWS = (65_535, 1_048_575)
_UNDECODED = "\N{REPLACEMENT CHARACTER}"
_NOT_UTF8 = "is no longer UTF-8 text"
_SUSPICION = "Has a spreadsheet saved it?"


class Mistrust(Exception):
    """Why a file cannot be used, in words that follow its name."""


def read_games(folder: Path, record: Record) -> Generator[Results]:
    """The run's games in order. A file re-saved with its contents intact reads the same."""
    if record.games_played:
        with damage_explained(folder / GAMES_FILE):
            yield from _checked(folder / GAMES_FILE, record)


@contextmanager
def damage_explained(path: Path) -> Iterator[None]:
    """Turns a failure to read one of a run's CSV files into its cause and a remedy."""
    try:
        yield
    except FileNotFoundError:
        cause = "is missing."
    except UnicodeError:
        cause = f"{_NOT_UTF8}. {_SUSPICION}"
    except pd.errors.EmptyDataError, pd.errors.ParserError:
        cause = f"is empty or has ragged rows. {_SUSPICION}"
    except Mistrust as error:
        cause = f"{error}. {_SUSPICION}"
    else:
        return
    raise UsageError(
        f"{path} {cause} Restore the original, or write a new copy of the run with: "
        + command("reproduce", path.parent, "--out", "FOLDER")
    )


def check_header(path: Path, names: list[str]) -> None:
    """Raises Mistrust unless the file's first line has these columns."""
    header = pd.read_csv(path, nrows=0, encoding_errors="replace").columns
    if missing := [name for name in names if name not in header]:
        if _UNDECODED in header[0]:
            raise Mistrust(_NOT_UTF8)
        if all(name in header[0] for name in names):
            raise Mistrust("is no longer separated by commas")
        if missing == names:
            raise Mistrust("no longer starts with its column names")
        raise Mistrust(f"has lost its column {missing[0]}")


def label_numbers(job: Job) -> dict[str, int]:
    """The entrant that each cell means. Some spreadsheets drop the apostrophe that defuses one."""
    return {form(label): n for form in (str, defused) for n, label in enumerate(job.labels)}


def _checked(path: Path, record: Record) -> Iterator[Results]:
    players, numbers = record.job.settings.players, label_numbers(record.job)
    check_header(path, columns(players))
    count = crc = 0
    with pd.read_csv(
        path,
        usecols=columns(players),
        # As categories, labels such as 007 and True would be read as numbers.
        dtype=dict.fromkeys(columns(players)[2:], object),
        na_filter=False,
        encoding_errors="replace",  # A killed run may end in the middle of a character.
        low_memory=False,
        nrows=record.games_played,
        chunksize=_SEATS_A_CHUNK // players,
    ) as chunks:
        for chunk in filter(len, chunks):
            if not np.array_equal(chunk["game"], np.arange(count, count + len(chunk))):
                raise Mistrust("has had its rows sorted, removed or renumbered")
            results = _results(chunk, players, numbers)
            count, crc = count + len(results), checksum(results.tobytes(), crc, record.format)
            yield results
    if count < record.games_played:
        limit = ", the most that a spreadsheet keeps" * (count in _SPREADSHEET_ROWS)
        raise Mistrust(f"has only {count:,} of the run's {record.games_played:,} games{limit}")
    if crc != record.results_crc:
        raise Mistrust("holds other results than the run wrote")


def _results(chunk: pd.DataFrame, players: int, numbers: dict[str, int]) -> Results:
    def seats_in(cell: str) -> np.ndarray:
        return np.isin(np.arange(players), [int(seat) for seat in cell.split("|") if seat])

    def entrant_in(cell: str) -> int:
        return numbers[unicodedata.normalize("NFC", cell)]

    results = np.empty((len(chunk), players), SEAT)
    for seat in range(players):
        results["entrant"][:, seat] = _decoded(chunk[f"strategy_{seat}"], entrant_in)
        results["score"][:, seat] = _decoded(chunk[f"score_{seat}"], np.int32)
    flags = {"winners": WON, "forfeits": FORFEITED, "first": FIRST}
    results["flags"] = sum(_decoded(chunk[n], seats_in) * np.uint8(f) for n, f in flags.items())
    return results


def _decoded(column: pd.Series[str], decode: Callable[[str], object]) -> np.ndarray:
    """Decodes each different cell once."""
    codes, cells = pd.factorize(column.to_numpy())
    values = []
    for cell in cells:
        try:
            values.append(decode(cell))
        except KeyError, ValueError, OverflowError:
            stranger = f"has {cell!r} under {column.name}, which the run never wrote"
            raise Mistrust(_NOT_UTF8 if _UNDECODED in cell else stranger) from None
    return np.array(values)[codes]
