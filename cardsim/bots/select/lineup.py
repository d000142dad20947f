"""Turns the STRATEGY arguments of a command into entrants."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.diagnose.examine import Finding, failed, tried
from cardsim.bots.entrant import Entrant
from cardsim.bots.files import data_paths, lay_out, name_from, with_files
from cardsim.bots.python.classes import class_entrant
from cardsim.bots.select import labels
from cardsim.bots.select.loose import namesake
from cardsim.bots.select.own_files import (
    Own,
    few_files_below,
    lies_in,
    mentioned_files,
    own_files,
    quoted_from_above,
)
from cardsim.bots.select.spec import Spec, check_count
from cardsim.bots.select.targets import Strategy, Target, has_others_code, locate
from cardsim.bots.shipped import shipped_class, shipped_entrant
from cardsim.core.game import Game
from cardsim.errors import UsageError
from cardsim.games.custom.files.loading import source_of
from cardsim.usercode.reading import with_helpers


class Policy(NamedTuple):
    """How a line-up treats users' bots."""

    isolate: bool  # All of them.
    trust: bool  # None of them. With neither, other people's code is isolated.
    forgive: bool  # Whether a bot that fails to load is listed, or is an error.


class Lineup:
    """Collects entrants from among `strategies`.

    `examiner` runs users' code somewhere safe. `new_folder` gives one that lasts the run.
    """

    def __init__(
        self,
        game: Game,
        strategies: Iterable[Strategy],
        policy: Policy,
        examiner: Callable[[Entrant, Sequence[dict[str, str]]], list[Finding]],
        new_folder: Callable[[], Path],
    ) -> None:
        targets = [locate(game, each) for each in strategies if not isinstance(each, type)]
        self._named = {path for each in targets for path in each.paths[:1]}
        self._isolating = policy.isolate or (has_others_code(targets) and not policy.trust)
        self._game = game
        self._source = source_of(game)
        self._policy = policy
        self._examiner = examiner
        self._new_folder = new_folder
        self._entrants: dict[object, Entrant] = {}
        self._findings: dict[object, list[Finding]] = {}
        self._withheld: dict[tuple[str, str], str] = {}  # What is yet to be said of a bot.
        self.homes: set[str] = set()  # The own games of all the bots that have been examined.
        self.warnings: list[str] = []
        self.left_out: list[str] = []  # A sentence on each thing in a folder that is no bot.

    def add(self, strategies: Iterable[Strategy], opponent: bool = False, side: int = 0) -> None:
        """Enters bots. The same bot on another `side` gets a row of its own."""
        for strategy in strategies:
            for finding in self.find(strategy):
                entrant = replace(finding.entrant, opponent=opponent)
                withheld = self._withheld.pop((entrant.root, entrant.source), "")
                if entrant.failure and (opponent or not self._policy.forgive):
                    refusal = _refusal(finding, len(self.find(strategy)) > 1 and not opponent)
                    raise UsageError(f"{refusal}\n{withheld}".rstrip())
                self.warnings += filter(None, [withheld])
                key = (side, opponent, entrant.label, *_identity(entrant))
                if key in self._entrants:
                    entrant = replace(
                        entrant, entries=self._entrants[key].entries + entrant.entries
                    )
                else:
                    self.warnings += (f"{entrant.source}: {each}" for each in finding.mistakes)
                self._entrants[key] = entrant
                check_count(sum(max(each.entries, 1) for each in self._entrants.values()))

    def entrants(self) -> list[Entrant]:
        """Everyone entered so far, labelled."""
        return labels.distinct(list(self._entrants.values()))

    def find(self, strategy: Strategy) -> list[Finding]:
        """The bots in one STRATEGY."""
        if strategy not in self._findings:
            if isinstance(strategy, type):
                entrant = replace(
                    class_entrant(self._game, strategy), isolated=self._policy.isolate
                )
                self._findings[strategy] = self._examine(entrant, [{}])
            else:
                target = locate(self._game, strategy)
                self._findings[strategy] = _labelled(target.spec, list(self._read(target)))
        return self._findings[strategy]

    def _read(self, target: Target) -> Iterator[Finding]:
        if target.kind == "shipped":
            for name in self._game.lineup if target.name == "default" else [target.name]:
                entrant, player = shipped_entrant(self._game, name), shipped_class(self._game, name)
                yield from (tried(self._game, entrant, player, each) for each in target.spec.grid)
        elif target.kind == "program":
            yield from self._program(target)
        elif target.kind == "file":
            yield from self._file(target)
        else:
            yield from self._submissions(target)

    def _file(self, target: Target) -> list[Finding]:
        file = target.paths[0]
        entrant = Entrant("file", file.name, str(file.parent), target.spec.class_name)
        code, rivals = list(with_helpers([file], [file.parent])), self._named - {file}
        if self._isolating:
            inside = (p for p in code if p.is_relative_to(file.parent) and lies_in(file.parent, p))
            code = list(dict.fromkeys([file, *inside]))
            own, withheld = own_files(code, rivals, isolated=True)
        else:  # Whatever else it opens is noted then.
            named = mentioned_files(code, rivals) + quoted_from_above(code, file.parent)
            own = [path for path in named if path.suffix != ".py" and path.stat().st_size]
            withheld = ()
        return self._examined(entrant, Own([*code, *own], withheld), target.spec)

    def _program(self, target: Target) -> list[Finding]:
        entrant, own, language = Entrant("program", target.name, str(Path.cwd())), [], ""
        withheld: tuple[Path, ...] = ()
        for path in target.paths:
            own += few_files_below(path) if path.is_dir() else [path]
        if target.paths and (main := target.paths[0]).is_file():
            entrant = replace(entrant, class_name=name_from(Path.cwd(), main))
            beside, withheld = own_files([main], self._named - {main}, self._isolating)
            own, language = own + beside, main.suffix.lower()
            if not self._isolating:
                own += quoted_from_above([p for p in own if p.suffix == main.suffix], Path.cwd())
        return self._examined(entrant, Own(own, withheld), target.spec, language)

    def _submissions(self, target: Target) -> list[Finding]:
        from cardsim.bots.select.archives import unpack
        from cardsim.bots.select.folders import Submissions

        given = folder = target.paths[0]
        if target.kind == "archive":
            self.left_out += unpack(given, folder := self._new_folder())

        def examined(entrant: Entrant, own: Own) -> list[Finding]:
            if target.kind == "archive":
                entrant = replace(entrant, root=str(given.resolve()), snapshot=entrant.root)
            return self._examined(entrant, own, target.spec)

        of_the_game = self._source.hashes.values() if self._source else ()
        found, notes = Submissions(folder, given, examined, self._isolating, of_the_game).read()
        self.left_out += notes
        return found

    def _examine(self, entrant: Entrant, grid: Sequence[dict[str, str]]) -> list[Finding]:
        found = self._examiner(entrant, grid)
        self.homes.update(game for finding in found for _, game in finding.homes)
        return found

    def _examined(
        self, entrant: Entrant, own: Own, spec: Spec, language: str = ".py"
    ) -> list[Finding]:
        if self._source and entrant.kind == "file" and self._source.path != entrant.path():
            # It needs no copy of the game's file, since `import` gives it the run's.
            is_other = self._source.path.__ne__
            own = Own(list(filter(is_other, own.files)), tuple(filter(is_other, own.withheld)))
        if names := [name_from(entrant.folder, p) for p in own.withheld if p not in own.files]:
            self._withheld[entrant.root, entrant.source] = _withholding(entrant, names)
        try:
            entrant = replace(with_files(entrant, own.files, language), isolated=self._isolating)
            if entrant.isolated and entrant.data:  # So that an edit cannot change the run.
                entrant = lay_out(entrant, data_paths(entrant), self._new_folder())
            return self._examine(entrant, spec.grid)
        except OSError as error:
            if not error.filename:
                raise
            return [
                failed(entrant, f"cannot be read ({Path(error.filename).name}: {error.strerror})")
            ]


def isolation_hint(entrant: Entrant, cause: str) -> str:
    """A line for a failure that isolation may have caused."""
    signs = ("Permission", "not permitted", "NotFound", "KeyError", "EOFError", "ended its process")
    hint = (
        "\nAn isolated bot has only its own files, and no network or environment variables. "
        "If all these bots are yours, add --trust."
    )
    return hint * (entrant.isolated and any(sign in cause for sign in signs))


def _withholding(entrant: Entrant, names: list[str]) -> str:
    """The line on the user's files that a bot names."""
    stem = Path(entrant.class_name if entrant.kind == "program" else entrant.source).stem
    listed = ", ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)
    remedy = "put both in a subfolder"
    if not namesake(first := Path(names[0]), [stem]):
        remedy = f"name it after the bot, as in {stem}_{first.parts[0]}, or {remedy}"
    return labels.printable(
        f"{entrant.source} is not given {listed}, which may be yours. If it is the bot's, {remedy}."
    )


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

    return [f._replace(entrant=replace(f.entrant, label=label(f.entrant))) for f in found]


def _refusal(finding: Finding, has_company: bool) -> str:
    entrant = finding.entrant
    name = entrant.path() if entrant.kind == "file" else entrant.source
    refusal = f"{name} {entrant.failure.rstrip('.')}.\n{finding.detail}".strip()
    refusal += isolation_hint(entrant, entrant.failure)
    return refusal + "\nTo list it as failed and go on, use --on-fault forfeit." * has_company
