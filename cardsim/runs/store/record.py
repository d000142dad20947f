"""run.json: how a run was made, and how far it has got."""

import json
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from cardsim.about import COMPILED, VERSION
from cardsim.bots.entrant import Entrant, fingerprint
from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Job
from cardsim.runs.settings import DEFAULT_MOVE_TIME, checked_settings

FORMAT = 2
RECORD_FILE = "run.json"
GAMES_FILE = "games.csv"
FAULTS_FILE = "faults.csv"

T = TypeVar("T")
Status = Literal["running", "finished", "interrupted", "stopped"]


class Extent(NamedTuple):
    """The part of a growing file that is known to be complete."""

    size: int = 0
    sha256: str = ""


@dataclass
class Record:
    """The contents of run.json."""

    job: Job
    strategies: list[str] | None  # As typed. None if a class was given in place of text.
    against: list[str]
    rules_version: int
    status: Status = "running"  # A run that was killed stays "running".
    games_played: int = 0
    extended_from: list[int] = field(default_factory=list)  # Each `games_played` it finished at.
    forfeits: int = 0
    files: dict[str, Extent] = field(
        default_factory=lambda: {GAMES_FILE: Extent(), FAULTS_FILE: Extent()}
    )
    tables: dict[str, str] = field(default_factory=dict)  # The hashes of the other CSV files.
    results_crc: int = 0  # Of the results themselves, however games.csv has been saved.
    incidents: list[Fault] = field(default_factory=list)
    stopped_by: Fault | None = None
    irreproducible: dict[str, int] = field(default_factory=dict)
    spot_checked: bool = False
    comparison: dict[str, Any] | None = None
    python: str = field(default_factory=platform.python_version)
    seconds: float = 0.0
    workers: int = 0
    format: int = FORMAT  # As the run began. It fixes how its tables are made.

    @property
    def reproducible(self) -> bool | None:
        """Whether the spot check passed. None if it has not been made."""
        return False if self.irreproducible else self.spot_checked or None

    @property
    def fault_rows(self) -> int:
        """How many rows of faults.csv are complete."""
        return self.forfeits + sum(bool(entrant.failure) for entrant in self.job.entrants)

    @property
    def retired(self) -> dict[str, int]:
        """The first game that each retired bot forfeited, by label."""
        retirements = Ledger(self.incidents).retirements()
        return {self.job.entrants[number].label: game for number, game in retirements.items()}

    def repeat_command(self, folder: Path) -> str:
        """The command that plays this run again."""
        if self.strategies is None or self.incidents:
            return command("reproduce", folder)
        settings = self.job.settings
        usual = settings.rules.size(settings.players)
        comparing = settings.margin is not None
        options = {
            "--game": (settings.game, DEFAULT_GAME),
            "--players": (settings.players, None),
            "--games": (self.job.total_games if comparing else settings.games, None),
            "--seed": (settings.seed, None),
            "--hand-size": (settings.hand_size, usual.hand_size),
            "--decks": (settings.decks, usual.decks),
            "--margin": (settings.margin, None),
            "--on-fault": (settings.on_fault, "stop"),
            "--move-time": (settings.move_time, DEFAULT_MOVE_TIME),
        }
        flags = [
            w for flag, (used, default) in options.items() if used != default for w in (flag, used)
        ]
        flags += ["--isolate"] * settings.isolate
        flags += [word for each in self.against for word in ("--against", each)]
        dashed = any(each.startswith("-") for each in self.strategies)
        words = [*flags, "--", *self.strategies] if dashed else [*self.strategies, *flags]
        return command("compare" if comparing else "tournament", *words)

    def to_json(self, folder: Path) -> bytes:
        """The file's contents."""
        data = {
            "format": self.format,
            "rules_version": self.rules_version,
            "cardsim": VERSION,
            "status": self.status,
            "partial": self.status != "finished",
            "seed": self.job.settings.seed,
            "settings": self.job.settings._asdict(),
            "strategies": self.strategies,
            "against": self.against,
            "entrants": [_entrant_data(entrant, folder) for entrant in self.job.entrants],
            "games_played": self.games_played,
            "extended_from": self.extended_from,
            "forfeits": self.forfeits,
            "files": {name: extent._asdict() for name, extent in self.files.items()},
            "tables": self.tables,
            "results_crc": self.results_crc,
            "incidents": [incident._asdict() for incident in self.incidents],
            "retired": self.retired,
            "stopped_by": self.stopped_by and self.stopped_by._asdict(),
            "reproducible": self.reproducible,
            "irreproducible": self.irreproducible,
            "comparison": self.comparison,
            "timings": {
                "seconds": round(self.seconds, 3),
                "workers": self.workers,
                "compiled": COMPILED,
                "python": self.python,
            },
        }
        return json.dumps(data, indent=2).encode() + b"\n"


def find_run(run: str | os.PathLike[str]) -> Path:
    """The run folder that a user means, who may have named a file in it."""
    path = Path(run).expanduser()
    folder = path.parent if path.is_file() else path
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
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"{path} is damaged ({cause}). Restore it from a copy.") from None
    raise UsageError(f"{folder} was written by cardsim {writer}. Upgrade to open it.")


def _from_data(data: dict[str, Any], folder: Path) -> Record:
    chosen = dict(data["settings"])
    margin = chosen.pop("margin")
    settings = checked_settings(**chosen)._replace(margin=margin)
    timings = data["timings"]
    record = Record(
        job=Job(settings, [_entrant(each, folder) for each in data["entrants"]]),
        strategies=data["strategies"],
        against=data["against"],
        rules_version=data["rules_version"],
        status=data["status"],
        games_played=int(data["games_played"]),
        extended_from=[int(each) for each in data.get("extended_from", [])],
        forfeits=int(data["forfeits"]),
        files={name: _made(Extent, data["files"][name]) for name in (GAMES_FILE, FAULTS_FILE)},
        tables=dict(data["tables"]),
        results_crc=data["results_crc"],
        incidents=[_made(Fault, each) for each in data["incidents"]],
        stopped_by=data["stopped_by"] and _made(Fault, data["stopped_by"]),
        irreproducible=data["irreproducible"],
        spot_checked=data["reproducible"] is not None,
        comparison=data["comparison"],
        python=timings["python"],
        seconds=timings["seconds"],
        workers=timings["workers"],
        format=data["format"],
    )
    return _made(Record, vars(record))


def _made(kind: Callable[..., T], fields: dict[str, Any]) -> T:
    """An instance, if each of its numbers and texts is one."""
    for name, value in fields.items():
        if (wanted := kind.__annotations__.get(name)) in (int, str) and type(value) is not wanted:
            raise TypeError(f"{name} cannot be {json.dumps(value)}")
    return kind(**fields)


def _entrant_data(entrant: Entrant, folder: Path) -> dict[str, Any]:
    data = {"label": entrant.label, **entrant._asdict()}
    del data["code"], data["player"]
    if entrant.root and Path(entrant.root).anchor == folder.resolve().anchor:
        data["relative_root"] = Path(os.path.relpath(entrant.root, folder.resolve())).as_posix()
    return data


def _entrant(data: dict[str, Any], folder: Path) -> Entrant:
    """The entrant, found beside the run if the two have been moved or copied together."""
    relative = data.pop("relative_root", None)
    entrant = _made(Entrant, data)
    if relative is None:
        return entrant

    def fit(root: Path) -> tuple[int, int]:
        present = [name for name in entrant.hashes if (root / name).is_file()]
        same = sum(fingerprint((root / n).read_bytes()) == entrant.hashes[n] for n in present)
        return same, len(present)

    beside, recorded = (folder / relative).resolve(), Path(entrant.root)
    if beside != recorded and any(found := fit(beside)) and found >= fit(recorded):
        return entrant._replace(root=str(beside))
    return entrant
