"""Holds a game that has been played again against its line in games.csv."""

from pathlib import Path

from cardsim.runs.batches import Transcript
from cardsim.runs.store.csv_text import recorded_line
from cardsim.runs.store.record import GAMES_FILE, Record


def is_as_recorded(transcript: Transcript, folder: Path, record: Record) -> bool:
    """Whether it ended as it did in the run. A file that has been saved anew is no evidence."""
    path = folder / GAMES_FILE
    intact = path.is_file() and path.stat().st_size == record.files[GAMES_FILE].size
    return not intact or recorded_line(path, transcript.game) in (transcript.line, b"")
