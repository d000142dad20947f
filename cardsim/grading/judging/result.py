"""What is known of one submission. It is kept as result.json, beside the games."""

from typing import NamedTuple

from msgspec import Raw, Struct

from cardsim.analysis.mistakes.findings import Findings
from cardsim.grading.judging.thresholds import Call, Figure
from cardsim.grading.judging.troubles import Trouble
from cardsim.runs.batches import Transcript
from cardsim.runs.settings import MeasureName

NO_ADVICE = Raw(b"null")


class Practice(NamedTuple):
    """What a student can learn from."""

    findings: Findings | None
    games: list[Transcript]  # A few telling ones.


class Standing(Struct, frozen=True):
    """Where a bot stood when it stopped playing."""

    questions: str  # Those of the Course.
    games: int
    forfeits: int
    retired: str  # The cause, if it was.
    figures: dict[MeasureName, Figure]
    calls: dict[str, Call]  # By the key of the landmark or the goal.


class Result(Struct, frozen=True):
    """All but `standing` comes from the games that everybody plays, and from practice games."""

    libraries: str  # A hash of what was installed.
    standing: Standing | None = None  # None if it did not load.
    ambiguous: bool = False  # That is because its file holds several bots.
    troubles: list[Trouble] = []
    mistakes: list[str] = []  # Likely ones that are not faults.
    forfeits: int = 0
    irreproducible: bool = False
    outcomes: int = 0  # A checksum of the games' results.
    moves: bytes = b""  # One of the moves of each game that was played again.
    advice: Raw = NO_ADVICE  # What the `Adviser` made of its practice games.
