"""What every student is measured against: the table, the opponents and the landmarks."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from msgspec.structs import replace

from cardsim.about import VERSION
from cardsim.bots.entrant import Entrant
from cardsim.bots.select import labels
from cardsim.grading.judging.series import Series
from cardsim.grading.judging.thresholds import Judge
from cardsim.grading.students import file_name
from cardsim.runs.checks.determinism import each_alone
from cardsim.runs.job import Job
from cardsim.runs.settings import MeasureName, Settings
from cardsim.runs.workers.pool import shippable

# The deals that students are shown. They owe nothing to the grading seed, so they cannot betray it.
PRACTICE_SEED = 0x5EED_F0B_0A11_7E5
_TRACED = 200


class Goal(NamedTuple):
    """A win rate, a mean score or a mean margin to reach."""

    measure: MeasureName
    value: float


class Exam:
    """`settings.games` is what everybody plays, and `cap` the most that anybody does.

    The scale asks about `goals` and about those `landmarks` that are `decisive`. The other
    landmarks are only shown. A landmark's games are kept below `folder`, and played when needed.
    """

    def __init__(
        self,
        settings: Settings,
        cap: int,
        opponents: list[Entrant],
        landmarks: Iterable[Entrant],
        decisive: Iterable[Entrant],
        goals: Iterable[Goal],
        folder: Path,
    ) -> None:
        self.settings, self.cap, self.folder = settings, cap, folder
        self.opponents = labels.distinct(opponents)
        self.decisive = {identity(each): each for each in decisive}
        everyone = {identity(each): each for each in landmarks} | self.decisive
        self.landmarks = dict(zip(everyone, labels.distinct([*everyone.values()]), strict=True))
        self.goals = {goal_key(each): each for each in goals}
        self.judge = Judge(settings, cap)
        self.traced = min(settings.games, _TRACED)  # How many games are played again.
        self._series: dict[str, Series] = {}
        self._lock = Lock()

    @property
    def terms(self) -> dict[str, Any]:
        """All that decides a submission's games, other than itself, by the name of its option."""
        settings, own = self.settings, self.settings.own_game
        plain = "players", "hand_size", "decks", "rule", "by", "games", "seed"
        limits = "move_time", "load_time", "time_budget", "memory"
        return {
            "cardsim": [VERSION, settings.rules.rules_version],
            "--game": [own.class_name, own.hashes] if own else settings.game,
            "--against": [[identity(each), each.entries] for each in self.opponents],
        } | {f"--{name.replace('_', '-')}": getattr(settings, name) for name in plain + limits}

    @property
    def questions(self) -> str:
        """A hash of all else that decides where a submission stands."""
        return digest(self.cap, sorted(self.landmarks), sorted(self.decisive), sorted(self.goals))

    def job(self, bot: Entrant, seed: int | None = None) -> Job:
        """That bot's gauntlet. No user's code plays in a worker, which serves many jobs."""
        settings = self.settings if seed is None else replace(self.settings, seed=seed)
        entrants = labels.distinct([replace(bot, entries=1), *self.opponents])
        return shippable(each_alone(Job(settings, entrants)))

    def folder_of(self, bot: Entrant) -> Path:
        """Where the games of one of the instructor's bots are kept."""
        name = file_name(labels.plain_label(bot))
        return self.folder / f"{name}-{digest(self.terms, identity(bot))}"

    def series(self, bot: Entrant) -> Series:
        """The games of one of the instructor's bots."""
        with self._lock:
            if (key := identity(bot)) not in self._series:
                self._series[key] = Series(self.folder_of(bot), self.job(bot))
            return self._series[key]


def identity(bot: Entrant) -> str:
    """A hash of what a bot is, wherever it lies and whatever it is called."""
    return digest(bot.kind, bot.source, bot.class_name, bot.parameters, bot.hashes, bot.data)


def goal_key(goal: Goal) -> str:
    """What a goal's call is filed under."""
    return f"{goal.measure} {goal.value}"


def digest(*parts: object) -> str:
    """A short hash of plain data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:12]
