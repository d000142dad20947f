"""The text of CSV files: cells that a spreadsheet will not run, and finding one line."""

import codecs
import csv
import io
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

_LIVE = ("=", "+", "-", "@", "'", "\t", "\r")


def defused(text: str) -> str:
    """The text, after an apostrophe if it would start a formula."""
    return f"'{text}" if text.startswith(_LIVE) else text


def original(cell: str) -> str:
    """The reverse of `defused`."""
    return cell.removeprefix("'")


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def label_cell(label: str) -> str:
    """A label as it stands in a CSV line."""
    return csv_lines([[defused(label)]])[:-1].decode()


def file_start(texts: Iterable[str]) -> bytes:
    """A byte-order mark if any text needs one: without it, Excel garbles accents."""
    return b"" if all(text.isascii() for text in texts) else codecs.BOM_UTF8


def recorded_line(path: Path, game: int) -> bytes:
    """The game's line, or nothing if the file does not have it."""
    with path.open("rb") as file:

        def line_after(offset: int) -> bytes:
            file.seek(offset)
            file.readline()
            return file.readline()

        def reached(offset: int) -> bool:
            number, comma, _ = line_after(offset).partition(b",")
            return not (comma and number.isdigit()) or int(number) >= game

        line = line_after(bisect_left(range(path.stat().st_size), True, key=reached))
    return line if line.startswith(b"%d," % game) else b""
