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


class Likeness(Struct, frozen=True):
    """What tells most bots' play apart, and costs no more games."""

    results: int  # A checksum of every seat's score in all the games that everybody plays.
    moves: bytes  # The `trace` of the games that are played again.


class Standing(Struct, frozen=True):
    """Where a bot stood when it stopped playing."""

    questions: str  # Those of the Exam.
    games: int
    forfeits: int
    retired: str  # The cause, if it was.
    figures: dict[MeasureName, Figure]
    calls: dict[str, Call]  # By the key of the landmark or the goal.


class Result(Struct, frozen=True):
    """Only `standing`, and the `troubles` of its games, depend on the scale."""

    libraries: str  # A hash of what was installed.
    standing: Standing | None = None  # None if it did not load.
    ambiguous: bool = False  # That is because its file holds several bots.
    troubles: list[Trouble] = []
    mistakes: list[str] = []  # Likely ones that are not faults.
    forfeits: int = 0
    irreproducible: bool = False
    likeness: Likeness | None = None  # A bot that mostly forfeits has none.
    advice: Raw = NO_ADVICE  # What the `Adviser` made of its practice games.
