"""Finds one game's line in games.csv without reading the rest."""

from bisect import bisect_left
from pathlib import Path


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
