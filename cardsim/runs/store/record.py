"""run.json: how a run was made, and how far it has got."""

import hashlib
import json
import os
import platform
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from cardsim.about import COMPILED, VERSION
from cardsim.bots.entrant import UNSAVED, Count, Entrant
from cardsim.commands import command, typed_path
from cardsim.core.layout import read_layout
from cardsim.core.options import typed
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GAMES
from cardsim.games.custom.description import MOST_SEATS
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings, checked_settings, within_limits
from cardsim.runs.store.migration import from_format_1
from cardsim.usercode.reading import fingerprint, imported_names

FORMAT = 4  # The newest. A run has the oldest that can hold it: see `format_for`.
RECORD_FILE = "run.json"
GAMES_FILE = "games.csv"
FAULTS_FILE = "faults.csv"
SEARCH_FILE = "search.json"  # What the folder of `tune` has in place of run.json.

Status = Literal["running", "finished", "interrupted", "stopped"]

_OPTIONAL = (
    *("hand_size", "decks", "on_fault"),
    *("move_time", "load_time", "time_budget", "memory"),
)


class Extent(Struct, frozen=True):
    """The part of a growing file that is known to be complete."""

    size: Count = 0
    sha256: str = ""


class Thinking(Struct):
    """How long one entrant has thought."""

    games: Count = 0
    seconds: float = 0.0


class Timings(Struct):
    """What varies from one playing of a run to another."""

    seconds: float = 0.0
    workers: Count = 0
    compiled: bool = COMPILED
    python: str = field(default_factory=platform.python_version)
    thinking: dict[str, Thinking] = {}  # By label.


class Verdict(Struct):
    """The keys that a comparison must have."""

    verdict: Literal["better", "worse", "equal", "unclear"]
    difference: float
    ci_low: float
    ci_high: float
    examples: list[dict[str, Any]]
    margin: float = 0.0  # Format 1 has it only in the settings.


class Record(Struct, kw_only=True):
    """The contents of run.json."""

    format: Literal[1, 2, 3, 4] = 2  # As the run began. It fixes how its tables are made.
    rules_version: int
    status: Status = "running"  # A run that was killed stays "running".
    settings: Settings
    strategies: list[str] | None  # As typed. None if a class was given in place of text.
    against: list[str]
    entrants: list[Entrant]
    left_out: list[str] = []  # A sentence on each thing in a folder of bots that did not play.
    unenforced: list[str] = []  # What the system could not keep isolated bots from doing.
    games_played: Count = 0
    extended_from: list[Count] = []  # Each `games_played` at which its total was changed.
    widens: bool = False  # Whether its tables allow for an unplanned size, as from cardsim 2.1.
    forfeits: Count = 0
    files: dict[str, Extent] = field(
        default_factory=lambda: {GAMES_FILE: Extent(), FAULTS_FILE: Extent()}
    )
    tables: dict[str, str] = {}  # The hashes of the other CSV files.
    results_crc: Count = 0  # Of the results themselves, however games.csv has been saved.
    incidents: list[Fault] = []
    stopped_by: Fault | None = None
    game_error: str = ""  # What a user's game did, if that stopped the run.
    rechecked: Count = 0  # How many games were played again at the end.
    irreproducible: dict[str, Count] = {}  # A game that each such bot played differently.
    comparison: dict[str, Any] | None = None
    timings: Timings = field(default_factory=Timings)
    seal: str = ""  # Of what fixes the games, as the file had it.

    @property
    def job(self) -> Job:
        """What is played."""
        return Job(self.settings, self.entrants)

    @property
    def reproducible(self) -> bool | None:
        """Whether the games that were played again came out the same. None if none were."""
        return False if self.irreproducible else bool(self.rechecked) or None

    @property
    def is_as_sealed(self) -> bool:
        """Whether the settings and the line-up are those that the games were played with."""
        return self.seal == self._new_seal() or (self.format == 1 and not self.seal)

    @property
    def games_begun(self) -> int:
        """The games that were played, and the one in which the run was stopped."""
        stopped = bool(self.stopped_by or self.game_error)
        return min(self.games_played + stopped, self.job.total_games)

    @property
    def fault_rows(self) -> int:
        """How many rows of faults.csv are complete."""
        return self.forfeits + sum(bool(entrant.failure) for entrant in self.job.entrants)

    @property
    def retired(self) -> dict[str, int]:
        """The first game that each retired bot forfeited, by label."""
        retirements = Ledger(Ledger(self.incidents).before(self.games_begun)).retirements()
        return {self.job.entrants[number].label: game for number, game in retirements.items()}

    @property
    def think_time(self) -> dict[str, float]:
        """The seconds that each bot thought in an average game, by label."""
        return {
            n: each.seconds / each.games for n, each in self.timings.thinking.items() if each.games
        }

    @property
    def statuses(self) -> dict[str, str]:
        """The status of each bot that loaded and yet is not `ok`, by label."""
        unsound = self.irreproducible if self.format > 1 else ()
        return dict.fromkeys(unsound, "irreproducible") | dict.fromkeys(self.retired, "retired")

    def repeat_command(self, folder: Path) -> str:
        """The command that plays this run again."""
        settings = self.settings
        has_a_past = self.incidents or self.extended_from
        if self.strategies is None or has_a_past or settings.game_option is None:
            return command("reproduce", folder)
        flags, dashed = self.flags(), any(each.startswith("-") for each in self.strategies)
        words = [*flags, "--", *self.strategies] if dashed else [*self.strategies, *flags]
        return command("tournament" if settings.margin is None else "compare", *words)

    def flags(self) -> list[object]:
        """The options of that command."""
        settings = self.settings
        if own := settings.own_game:
            usual = Settings(settings.game, settings.players, *own.usual, 1, 0)
        else:
            usual = checked_settings(settings.game, settings.players, 1, 0)
        comparing = settings.margin is not None
        options = {
            "--game": (settings.game_option, None if self.job.has_policies else DEFAULT_GAME),
            "--players": (settings.players, None),
            "--games": (self.job.total_games if comparing else settings.games, None),
            "--seed": (settings.seed, None),
            "--by": (settings.by, settings.size.by),
            "--deal": (settings.deal, ""),
            "--margin": (None if settings.relative_margin else settings.margin, None),
        } | {
            f"--{name.replace('_', '-')}": (getattr(settings, name), getattr(usual, name))
            for name in _OPTIONAL
        }
        flags: list[object] = [
            w for flag, (used, default) in options.items() if used != default for w in (flag, used)
        ]
        flags += [w for n, v in settings.rule.items() for w in ("--rule", f"{n}={typed(v)}")]
        flags += ["--isolate"] * settings.isolate + ["--trust"] * settings.trust
        flags += [word for each in settings.share for word in ("--share", each)]
        flags += [word for each in settings.withhold for word in ("--withhold", each)]
        flags += [word for each in self.against for word in ("--against", each)]
        return flags

    def other_streams(self, job: Job) -> str:
        """A sentence on the bots whose random numbers are not those that format 1 gave them."""
        users = [each for each in job.entrants if not each.ours and each.kind != "program"]
        drawing = [
            each.label
            for each in users
            if {"random", "numpy"} & imported_names(tuple(each.code.values()))
            or (each.kind == "class" and b"random" in each.player)
        ]
        if self.format > 1 or not drawing:
            return ""
        return (
            f"If {' or '.join(drawing)} draws on `random` or NumPy, that is the cause: this run is "
            "from cardsim 1.0, where a table shared one stream, and now each bot has its own."
        )

    def check_python(self, name: str) -> None:
        """Refuses to go on if this Python cannot read the pickle of that class."""
        if self.timings.python.split(".")[:2] != platform.python_version().split(".")[:2]:
            raise UsageError(
                f"{name} was saved by Python {self.timings.python}, and needs that version."
            )

    def to_json(self, folder: Path) -> bytes:
        """The file's contents, with a few keys that only save other readers some work."""
        self.seal = self._new_seal()
        data = msgspec.to_builtins(replace(self, entrants=[]))
        if own := self.settings.own_game:
            del data["settings"]["own_game"]["code"]
            data["settings"]["own_game"] |= _relative_root(own.root, folder)
        else:
            del data["settings"]["own_game"], data["game_error"]
        if not self.settings.deal:
            del data["settings"]["deal"]
        data["entrants"] = [_entrant_data(entrant, folder) for entrant in self.entrants]
        summary = {
            "format": self.format,
            "cardsim": VERSION,
            "status": self.status,
            "partial": self.status != "finished",
            "seed": self.settings.seed,
            "reproducible": self.reproducible,
            "retired": self.retired,
        }
        return json.dumps(summary | data, indent=2).encode() + b"\n"

    def _new_seal(self) -> str:
        settings = self.settings
        chosen = (
            settings.game,
            *settings.size[:3],
            settings.seed,
            settings.on_fault,
            settings.margin,
            settings.relative_margin,
            settings.by,
        )
        bots = [
            (e.kind, e.source, e.class_name, e.parameters, e.label, e.entries, e.opponent, e.hashes)
            for e in self.entrants
        ]
        sealed: list[object] = [chosen, settings.rule, bots]
        if own := settings.own_game:
            sealed += own.file, own.class_name, own.hashes, own.team, own.lowest_wins, own.extremes
        sealed += [settings.deal] * bool(settings.deal)
        return hashlib.sha256(json.dumps(sealed, sort_keys=True).encode()).hexdigest()


def format_for(settings: Settings) -> Literal[2, 3, 4]:
    """The format of a new run. Older releases must refuse one that they would play differently."""
    return 4 if settings.deal else 3 if settings.own_game else 2


def find_run(run: str | os.PathLike[str]) -> Path:
    """The run folder that a user means, who may have named a file in it."""
    path = typed_path(run)
    folder = path.parent if path.is_file() else path
    if (folder / SEARCH_FILE).is_file() and not (folder / RECORD_FILE).exists():
        raise UsageError(
            f"{folder} holds a search. To go on, repeat its `cardsim tune` with this --out. "
            f"Once it has finished, the winner's run is {folder / 'final'}."
        )
    if not (folder / RECORD_FILE).is_file():
        cause = f"has no {RECORD_FILE}" if path.exists() else "does not exist"
        raise UsageError(f"{path} {cause}. Name a run folder, such as results/tricks-4p-seed1.")
    return folder


def read_record(folder: Path) -> Record:
    """The record of a run folder."""
    path = folder / RECORD_FILE
    try:
        data = json.loads(path.read_bytes())
        if data["format"] <= FORMAT:
            return _from_data(data, folder)
        writer = data["cardsim"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise UsageError(f"{path} is damaged ({cause}). Restore it from a copy.") from None
    raise UsageError(f"{folder} was written by cardsim {writer}. Upgrade to open it.")


def _from_data(data: dict[str, Any], folder: Path) -> Record:
    record = msgspec.convert(data if "seal" in data else from_format_1(data), Record)
    record.settings = _checked(record.settings, data["settings"], folder)
    if record.comparison is not None:
        msgspec.convert(record.comparison, Verdict)
    if data["seed"] != record.settings.seed:
        raise ValueError("its two seeds differ")
    if contradiction := _contradiction(record):
        raise ValueError(contradiction)
    places = (each.get("relative_root") for each in data["entrants"])
    record.entrants = [
        replace(each, root=_found_root(each.root, each.hashes, place, folder))
        for each, place in zip(record.entrants, places, strict=True)
    ]
    return record


def _checked(settings: Settings, data: dict[str, Any], folder: Path) -> Settings:
    """The settings, checked without running any of a user's game."""
    if settings.deal and len(read_layout(settings.deal).hands) != settings.players:
        raise ValueError("its deal does not have a hand for each player")
    if (own := settings.own_game) is None:
        if not (game := GAMES.get(settings.game)):
            raise ValueError(f"there is no game {settings.game!r}")
        size = game.size(settings.players, settings.hand_size, settings.decks, settings.rule)
        if settings.deal:
            game.arrange(size, read_layout(settings.deal))
        return within_limits(settings)
    if not 2 * own.team <= settings.players <= MOST_SEATS or settings.players % own.team:
        raise ValueError("its players do not make sides")
    names = map(PureWindowsPath, own.hashes)  # That reads the paths of every system.
    if own.file not in own.hashes or any(name.anchor or ".." in name.parts for name in names):
        raise ValueError("the game's files are misnamed")
    root = _found_root(own.root, own.hashes, data["own_game"].get("relative_root"), folder)
    return within_limits(replace(settings, own_game=replace(own, root=root, code={})))


def _contradiction(record: Record) -> str:
    """What is wrong between fields that are each of the right type."""
    job, faults = record.job, [*record.incidents, *filter(None, [record.stopped_by])]
    seats, entrants = range(job.settings.players), range(len(job.entrants))
    comparing = job.settings.margin is not None
    rules = {
        "it has no entrant": job.ranked and all(e.entries or e.failure for e in job.entrants),
        "two entrants have one label": len(set(job.labels)) == len(job.labels),
        "it has more games than it was to play": record.games_played <= job.total_games,
        "`files` is incomplete": record.files.keys() == {GAMES_FILE, FAULTS_FILE},
        "a fault is of no seat": all(f.seat in seats and f.entrant in entrants for f in faults),
        "it is half a comparison": (len(job.ranked) == 2 and job.is_gauntlet)
        if comparing
        else not record.comparison,
    }
    return next((what for what, holds in rules.items() if not holds), "")


def _entrant_data(entrant: Entrant, folder: Path) -> dict[str, Any]:
    data = {"label": entrant.label} | {n: v for n, v in asdict(entrant).items() if n not in UNSAVED}
    if not entrant.batch_size:
        del data["batch_size"], data["encoding"], data["flights"]
    return data | _relative_root(entrant.root, folder)


def _relative_root(root: str, folder: Path) -> dict[str, str]:
    if root and Path(root).anchor == folder.resolve().anchor:
        return {"relative_root": Path(os.path.relpath(root, folder.resolve())).as_posix()}
    return {}


def _found_root(recorded: str, hashes: dict[str, str], relative: str | None, folder: Path) -> str:
    """Where some files are: beside the run, if the two have been moved or copied together."""
    if relative is None:
        return recorded

    def fit(root: Path) -> tuple[int, int]:
        present = [name for name in hashes if (root / name).is_file()]
        same = sum(fingerprint((root / n).read_bytes()) == hashes[n] for n in present)
        return same, len(present)

    beside = (folder / relative).resolve()
    if beside != Path(recorded) and any(found := fit(beside)) and found >= fit(Path(recorded)):
        return str(beside)
    return recorded
