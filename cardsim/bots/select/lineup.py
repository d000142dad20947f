"""Turns the STRATEGY arguments of a command into entrants."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from cardsim.bots.diagnose.examine import Finding, examine
from cardsim.bots.entrant import Entrant, kebab
from cardsim.bots.python import sources
from cardsim.bots.python.classes import class_entrant
from cardsim.bots.select import labels
from cardsim.bots.select.folders import read_folder
from cardsim.bots.select.spec import PROGRAM, Spec, check_count, parse
from cardsim.bots.shipped import shipped_files
from cardsim.core.game import Game
from cardsim.core.player import Player
from cardsim.errors import UsageError, suggest
from cardsim.games import GAMES

Strategy: TypeAlias = str | os.PathLike[str] | type[Player]
Examiner: TypeAlias = Callable[[Entrant, Sequence[dict[str, str]]], list[Finding]]


class Lineup:
    """Collects entrants. `examiner` runs users' files and programs somewhere safe."""

    def __init__(self, game: Game, examiner: Examiner, forgive: bool) -> None:
        self._game = game
        self._examiner = examiner
        self._forgive = forgive  # Whether a bot that fails to load is listed, or is an error.
        self._entrants: dict[object, Entrant] = {}
        self._findings: dict[object, list[Finding]] = {}
        self.notes: list[str] = []

    def add(self, strategies: Iterable[Strategy], opponent: bool = False, side: int = 0) -> None:
        """Enters bots. The same bot on another `side` gets a row of its own."""
        for strategy in strategies:
            for finding in self.find(strategy):
                entrant = finding.entrant._replace(opponent=opponent)
                if entrant.failure and (opponent or not self._forgive):
                    raise UsageError(
                        _refusal(finding, len(self.find(strategy)) > 1 and not opponent)
                    )
                key = (side, opponent, entrant.label, *_identity(entrant))
                if key in self._entrants:
                    entrant = entrant._replace(
                        entries=self._entrants[key].entries + entrant.entries
                    )
                else:
                    self.notes += (f"{entrant.source}: {each}" for each in finding.mistakes)
                self._entrants[key] = entrant
                check_count(sum(max(each.entries, 1) for each in self._entrants.values()))

    def entrants(self) -> list[Entrant]:
        """Everyone entered so far, labelled."""
        return labels.distinct(list(self._entrants.values()))

    def find(self, strategy: Strategy) -> list[Finding]:
        """The bots in one STRATEGY."""
        if not isinstance(strategy, str | os.PathLike | type):
            raise UsageError(
                f"Pass a STRATEGY string or a Player class itself, not a {type(strategy).__name__}."
            )
        if strategy not in self._findings:
            if isinstance(strategy, type):
                self._findings[strategy] = examine(
                    self._game, class_entrant(self._game, strategy), [{}]
                )
            else:
                spec = parse(strategy) if isinstance(strategy, str) else Spec(os.fspath(strategy))
                self._findings[strategy] = _labelled(spec, list(self._read(spec)))
        return self._findings[strategy]

    def _read(self, spec: Spec) -> Iterator[Finding]:
        name = kebab(spec.target).replace(" ", "-")
        path = Path(os.path.expanduser(spec.target))  # noqa: PTH111
        if spec.target.startswith(PROGRAM):
            yield from self._examiner(_program(spec.target.removeprefix(PROGRAM).strip()), [{}])
        elif name == "default" or name in shipped_files(self._game):
            for each in self._game.lineup if name == "default" else [name]:
                yield from examine(self._game, self._shipped(each), spec.grid)
        elif spec.target and os.path.isdir(path):  # noqa: PTH112
            if spec.class_name:
                raise UsageError(f"{path} is a folder. ::{spec.class_name} needs a file before it.")
            found, notes = read_folder(path, lambda entrant: self._examiner(entrant, spec.grid))
            self.notes += notes
            yield from found
        elif not os.path.isfile(path):  # noqa: PTH113
            raise UsageError(self._unknown(spec.target, name))
        elif path.suffix.lower() != ".py":
            raise UsageError(f'{path} is not a .py file. To run a program, write "exec:COMMAND".')
        else:
            entrant = Entrant("file", path.name, str(path.parent.resolve()), spec.class_name)
            yield from self._examiner(entrant, spec.grid)

    def _shipped(self, name: str) -> Entrant:
        code = sources.with_helpers([shipped_files(self._game)[name]], [])
        return Entrant("shipped", name).with_code({path.name: code[path] for path in code})

    def _unknown(self, target: str, name: str) -> str:
        if "/" in target or "\\" in target or target.lower().endswith(".py"):
            return f"There is no file or folder {target}. Check the path."
        for other in GAMES.values():
            if name in shipped_files(other):
                return f"{name} plays {other.name}, not {self._game.name}. Add --game {other.name}."
        known = [*shipped_files(self._game), "default", *map(str, Path().glob("*.py"))]
        return (
            f"There is no strategy {target!r}.{suggest(name, known)} "
            "`cardsim strategies` lists them."
        )


def _program(command: str) -> Entrant:
    from cardsim.bots.remote.program import split_command

    try:
        program, *arguments = split_command(command)
    except ValueError:
        raise UsageError(f"exec:{command} needs a command, with its quotes closed.") from None
    files = [word for word in [*arguments, program] if os.path.isfile(word)]  # noqa: PTH113
    code = {name: Path(name).read_bytes() for name in files[:1]}
    return Entrant("program", command, str(Path.cwd())).with_code(code)


def _identity(entrant: Entrant) -> tuple[object, ...]:
    source = entrant.path() if entrant.kind == "file" else entrant.source
    return source, entrant.class_name, entrant.player, repr(sorted(entrant.parameters.items()))


def _labelled(spec: Spec, found: list[Finding]) -> list[Finding]:
    """Applies a label. One that covers several bots becomes the start of each one's name."""
    if not spec.label:
        return found

    def label(entrant: Entrant) -> str:
        if len(found) > len(spec.grid):
            return f"{spec.label}/{labels.plain_label(entrant)}"
        return spec.label + (labels.settings_of(entrant) if len(found) > 1 else "")

    return [f._replace(entrant=f.entrant._replace(label=label(f.entrant))) for f in found]


def _refusal(finding: Finding, has_company: bool) -> str:
    entrant = finding.entrant
    name = entrant.path() if entrant.kind == "file" else entrant.source
    refusal = f"{name} {entrant.failure.rstrip('.')}.\n{finding.detail}".strip()
    return refusal + "\nTo list it as failed and go on, use --on-fault forfeit." * has_company
