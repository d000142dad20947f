"""Users' text in CSV files, written so that a spreadsheet shows it and does not run it."""

import codecs
import csv
import io
from collections.abc import Iterable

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
