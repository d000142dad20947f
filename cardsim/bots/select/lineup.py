"""Turns the STRATEGY arguments of a command into entrants."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.diagnose.examine import Finding, failed, tried
from cardsim.bots.entrant import Entrant
from cardsim.bots.files import data_paths, lay_out, name_from, with_files
from cardsim.bots.python.classes import Entry, class_entrant
from cardsim.bots.python.sources import looks_like_a_bot
from cardsim.bots.select import labels
from cardsim.bots.select.doubts import FilesInDoubt
from cardsim.bots.select.loose import Own, own_files
from cardsim.bots.select.mentions import quoted_from_above, trusted_files, with_hidden_folders
from cardsim.bots.select.spec import Spec, check_count, is_notebook
from cardsim.bots.select.targets import Strategy, Target, has_others_code, locate
from cardsim.bots.select.walking import few_files_below
from cardsim.bots.select.wishes import Wishes
from cardsim.bots.shipped import shipped_class, shipped_entrant
from cardsim.commands import quoted
from cardsim.core.game import Game
from cardsim.core.words import some_of
from cardsim.errors import UsageError
from cardsim.games.custom.files.loading import source_of
from cardsim.usercode.reading import with_helpers

HANDFUL = 5  # More files than this may be a class, entered by a shell's `*.py`.


class Policy(NamedTuple):
    """How a line-up treats users' bots."""

    isolate: bool  # All of them.
    trust: bool  # None of them. With neither, other people's code is isolated.
    forgive: bool  # Whether a bot that fails to load is listed, or is an error.
    wishes: Wishes  # On the files that isolated bots may have.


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
        self._typed = [each for each in strategies if not isinstance(each, type | Entry)]
        targets = [locate(game, each) for each in self._typed]
        self._named = {
            path.resolve() if each.kind in ("folder", "archive") else path
            for each in targets
            for path in each.paths[:1]
        }
        self._isolating = policy.isolate or (has_others_code(targets) and not policy.trust)
        self._game = game
        self._source = source_of(game)
        self._of_the_game = list(self._source.hashes.values()) if self._source else []
        self._policy = policy
        self._wishes = policy.wishes if self._isolating else None
        self._examiner = examiner
        self._new_folder = new_folder
        self._entrants: dict[object, Entrant] = {}
        self._findings: dict[object, list[Finding]] = {}
        self._withheld: dict[tuple[str, str], str] = {}  # What is yet to be said of a bot.
        self._doubts: dict[str, dict[str, None]] = {}  # The bots that name each file in doubt.
        self._homes: set[str] = set()
        self.homes: dict[Strategy, set[str]] = {}  # The own games of all that each one holds.
        self.warnings = [] if self._isolating or policy.trust else _unisolated(targets)
        self.withheld: list[str] = []  # A sentence on each bot that names files in vain.
        self.left_out: list[str] = []  # A sentence on each thing in a folder that is no bot.

    def settle_files(self) -> None:
        """Raises FilesInDoubt, for all the bots at once, unless it is known whose each file is."""
        try:
            for strategy in self._typed if self._isolating else ():
                self.find(strategy)
        except UsageError:
            if not self._doubts:  # Or else a file in doubt may be the cause.
                raise
        else:
            self._policy.wishes.check(self._isolating)
        if self._doubts:
            raise FilesInDoubt({file: list(self._doubts[file]) for file in sorted(self._doubts)})

    def add(self, strategies: Iterable[Strategy], opponent: bool = False, side: int = 0) -> None:
        """Enters bots. The same bot on another `side` gets a row of its own."""
        for strategy in strategies:
            for finding in self.find(strategy):
                entrant = replace(finding.entrant, opponent=opponent)
                withheld = self._withheld.pop((entrant.root, entrant.source), "")
                if entrant.failure and (opponent or not self._policy.forgive):
                    cause = refusal(finding, len(self.find(strategy)) > 1 and not opponent)
                    raise UsageError(f"{cause}\n{withheld}".rstrip())
                self.withheld += filter(None, [withheld])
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
            self._homes = self.homes[strategy] = set()
            if isinstance(strategy, type | Entry):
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
        elif target.kind == "submission":
            yield from self._submission(target)
        else:
            yield from self._submissions(target)

    def _file(self, target: Target) -> list[Finding]:
        file = target.paths[0]
        if is_notebook(file):
            return self._notebook(file, target.spec)
        entrant = Entrant("file", file.name, str(file.parent), target.spec.class_name)
        if self._isolating:
            own = own_files(file, self._named, self._wishes, self._of_the_game)
            return self._examined(entrant, own, target.spec)
        code = list(with_helpers([file], [file.parent]))  # Whatever else it opens is noted then.
        named = trusted_files(code, self._named - {file}) + quoted_from_above(code, file.parent)
        data = [path for path in named if path.suffix != ".py" and path.stat().st_size]
        return self._examined(entrant, Own([*code, *data]), target.spec)

    def _notebook(self, file: Path, spec: Spec) -> list[Finding]:
        """Its bots are in its own cells, or else in the files that they write."""
        from cardsim.bots.unpack.archives import Room
        from cardsim.bots.unpack.repair import Repair, named_from

        own = own_files(file, self._named, self._wishes, self._of_the_game)
        beside = (path for path in own.files if not is_notebook(path))
        folder = self._new_folder() / "notebook"
        repair = Repair(named_from(file.parent, [file, *beside]), folder, Room())
        for reason in repair.untrained.values():
            raise UsageError(reason)
        made = [name for name in sorted(repair.unpacked) if name.endswith(".py")]
        bots = [name for name in made if looks_like_a_bot((folder / name).read_bytes())]
        bots = [name for name in made if name.endswith(".ipynb.py")] or bots
        if not bots:
            cause = " ".join(repair.failures) or f"{file.name} defines no bot."
            raise UsageError(f"{cause} `cardsim new FILE` writes an example.")
        own = own._replace(files=few_files_below(folder))
        entrant = Entrant("file", "", str(file), spec.class_name, snapshot=str(folder))
        return [f for bot in bots for f in self._examined(replace(entrant, source=bot), own, spec)]

    def _program(self, target: Target) -> list[Finding]:
        entrant, own, language = Entrant("program", target.name, str(Path.cwd())), [], ""
        beside = Own([])
        for path in target.paths:
            own += few_files_below(path) if path.is_dir() else [path]
        if target.paths and (main := target.paths[0]).is_file():
            entrant = replace(entrant, class_name=name_from(Path.cwd(), main))
            beside = own_files(main, self._named, self._wishes, self._of_the_game)
            typed = {path.resolve() for path in target.paths}  # The command itself shares these.
            withheld, doubted = (
                [name for name in names if Path(name).resolve() not in typed]
                for names in (beside.withheld, beside.doubted)
            )
            beside = Own(beside.files, withheld, doubted)
            own, language = own + beside.files, main.suffix.lower()
            if not self._isolating:
                own += quoted_from_above([p for p in own if p.suffix == main.suffix], Path.cwd())
        return self._examined(entrant, beside._replace(files=own), target.spec, language)

    def _submission(self, target: Target) -> list[Finding]:
        folder, spec = target.paths[0], target.spec
        entrant = Entrant("file", spec.target, str(folder), spec.class_name)
        own = Own(with_hidden_folders(few_files_below(folder)))
        try:
            return self._examined(entrant, own, spec)
        except UsageError as refusal:  # The user did not type this, so it must not end the run.
            return [failed(entrant, f"cannot be entered: {refusal}")]

    def _submissions(self, target: Target) -> list[Finding]:
        from cardsim.bots.select.folders import Submissions

        def examined(entrant: Entrant, own: Own) -> list[Finding]:
            return self._examined(entrant, own, target.spec)

        found, notes = Submissions(
            target.paths[0], self._new_folder, examined, self._wishes, self._of_the_game
        ).read()
        self.left_out += notes
        return found

    def _examine(self, entrant: Entrant, grid: Sequence[dict[str, str]]) -> list[Finding]:
        found = self._examiner(entrant, grid)
        self._homes.update(game for finding in found for _, game in finding.homes)
        return found

    def _examined(
        self, entrant: Entrant, own: Own, spec: Spec, language: str = ".py"
    ) -> list[Finding]:
        if self._source and entrant.kind == "file" and self._source.path != entrant.path():
            # It needs no copy of the game's file, since `import` gives it the run's.
            own = own._replace(files=[path for path in own.files if path != self._source.path])
        name = Path(entrant.class_name if entrant.kind == "program" else entrant.source).name
        if own.withheld:
            self._withheld[entrant.root, entrant.source] = _withholding(entrant, name, own.withheld)
        found = self._tried(entrant, own.files, spec, language)
        if not all(each.empty for each in found):  # What holds no bot needs no files.
            for file in own.doubted:
                self._doubts.setdefault(file, {})[name] = None
        return found

    def _tried(
        self, entrant: Entrant, files: list[Path], spec: Spec, language: str
    ) -> list[Finding]:
        try:
            entrant = replace(with_files(entrant, files, language), isolated=self._isolating)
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
    refusals = ("Permission", "not permitted", "Read-only")
    signs = (*refusals, "NotFound", "KeyError", "EOFError", "ended its process")
    hint = (
        "\nAn isolated bot has only its own files, and no network or environment variables. "
        "If all these bots are yours, add --trust."
    )
    return hint * (entrant.isolated and any(sign in cause for sign in signs))


def _unisolated(targets: Sequence[Target]) -> list[str]:
    """The line on many trusted files, if there are many. They are all in one folder."""
    files = {each.paths[0] for each in targets if each.kind == "file"}
    if len(files) <= HANDFUL:
        return []
    folder = quoted(name_from(Path.cwd(), min(files).parent))
    line = f"These {len(files)} files are named one by one, so they are not isolated."
    return [labels.printable(f"{line} To isolate them, name their folder instead: {folder}")]


def _withholding(entrant: Entrant, bot: str, files: Sequence[str]) -> str:
    """The line on the files that a bot names and is not given."""
    line = f"{entrant.source} is not given {some_of(files)}."
    if entrant.kind == "program" or entrant.source == bot:
        line += f" If a file is its own, use {quoted('--share', f'{bot}=FILE')}."
    return labels.printable(line)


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


def refusal(finding: Finding, has_company: bool = False) -> str:
    """The message for a bot that cannot be entered."""
    entrant = finding.entrant
    name = entrant.path() if entrant.kind == "file" else entrant.source
    text = f"{name} {entrant.failure.rstrip('.')}.\n{finding.detail}".strip()
    text += isolation_hint(entrant, entrant.failure)
    return text + "\nTo list it as failed and go on, use --on-fault forfeit." * has_company
