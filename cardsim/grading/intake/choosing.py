"""Picks the one bot among a student's files, by reading them."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardsim.bots.files import known_hash
from cardsim.bots.python.sources import bot_classes, imports_a_base, looks_like_a_bot, may_be_a_bot
from cardsim.bots.select.walking import files_below
from cardsim.bots.shipped import COMMON
from cardsim.bots.starters import starter_bots
from cardsim.grading.intake.layouts import is_test
from cardsim.usercode.reading import nodes_of

USUAL_NAME = "bot.py"

_ASIDE = re.compile(r"(?<![a-z])(old|backup|bak|starter|template|examples?|samples?)(?![a-z])")
_LATER = re.compile(r"\d|final|new|latest|fixed|better|improved|copy")

# A class's code and that of what it uses, without its name, comments or layout.
type Shape = tuple[object, ...]


class Candidate(NamedTuple):
    """A class that may be the bot. In a file that is broken, none has a name."""

    source: str
    name: str = ""
    shape: Shape = ()
    uses: frozenset[str] = frozenset()

    @property
    def file(self) -> str:
        """Its source, as the student knows that."""
        return self.source.replace(".ipynb.py", ".ipynb")

    def __str__(self) -> str:
        return f"{self.name} in {self.file}" if self.name else self.file


def choose(
    folder: Path, unpacked: Collection[str], superseded: Collection[str]
) -> tuple[list[Candidate], list[Candidate]]:
    """The bots that are left, of which there should be one, and those that were passed over."""
    everyone = left = _candidates(folder)

    def prefer(is_better: Callable[[Candidate], object]) -> None:
        nonlocal left
        if len(left) > 1:
            left = list(filter(is_better, left)) or left

    prefer(lambda each: not is_test(each.source))
    prefer(lambda each: each.file not in superseded)
    prefer(lambda each: each.shape not in _given_out())
    prefer(lambda each: not _ASIDE.search(each.source.lower()))
    if not any(_LATER.search(PurePosixPath(each.source).name.lower()) for each in left):
        prefer(lambda each: PurePosixPath(each.source).name.lower() == USUAL_NAME)
    prefer(lambda each: not any(each.name in o.uses for o in left if o.name != each.name))
    prefer(lambda each: not each.name.startswith("_"))
    prefer(lambda each: each.source not in unpacked)
    if len(left) > 1:
        left = list({_likeness(folder, each): each for each in reversed(left)}.values())[::-1]
    return left, [each for each in everyone if each not in left and not is_test(each.source)]


def _candidates(folder: Path) -> list[Candidate]:
    paths = (path for path in files_below(folder) if path.suffix == ".py" and path.is_file())
    code = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    found = list(_bots_in(code))
    broken = [name for name in code if not nodes_of(code[name])]
    found += (
        Candidate(name)
        for name in broken
        if name == USUAL_NAME or re.search(rb"class\W[^\n]*Player", code[name])
    )
    # With no sure sign of a bot, loading the likeliest file tells the student what is wrong.
    signs: list[Callable[[bytes], object]] = [
        imports_a_base,
        looks_like_a_bot,
        lambda text: any(isinstance(n, ast.ClassDef) and may_be_a_bot(n) for n in nodes_of(text)),
    ]
    for sign in signs:
        if all(is_test(each.source) for each in found):
            found = [Candidate(n) for n in code if sign(code[n]) and not is_test(n)] or found
    return sorted(found, key=lambda each: (len(each.source), each.source, each.name))


def _bots_in(code: dict[str, bytes]) -> Iterator[Candidate]:
    with warnings.catch_warnings(action="ignore"):  # Such as a bad escape in a string.
        trees = {name: nodes_of(text)[:1] for name, text in code.items()}
    modules = {n: tree[0] for n, tree in trees.items() if tree and isinstance(tree[0], ast.Module)}
    bots = set(bot_classes(list(modules.values())))
    for source, module in modules.items():
        classes = [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]
        for name, node in {each.name: each for each in classes if each in bots}.items():
            yield Candidate(source, name, *_shape(node, module))


def _shape(bot: ast.ClassDef, module: ast.Module) -> tuple[Shape, frozenset[str]]:
    """A class's code with that of the statements around it that it uses, and the names in them."""
    others = [n for n in module.body if not isinstance(n, ast.Import | ast.ImportFrom | ast.Expr)]
    binders = {name: node for node in others for name in _bound_by(node)}
    parts: list[ast.AST] = [*bot.bases, *bot.body]
    names, shape = {bot.name}, []
    for part in parts:  # The list grows as we go.
        for node in [] if _is_docstring(part) else ast.walk(part):
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if name not in names and name:
                names.add(name)
                parts += [binders[name]] if name in binders else []
            plain = (v for _, v in ast.iter_fields(node) if not isinstance(v, ast.AST | list))
            shape.append((type(node).__name__, *plain))
    return tuple(shape), frozenset(names - {bot.name})


def _bound_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _given_out() -> set[Shape]:
    """The shapes of the starter bots and the shipped ones."""
    code = [text.encode() for text in starter_bots()]
    code += (path.read_bytes() for path in COMMON.parent.glob("*/*.py"))
    return {each.shape for text in code for each in _bots_in({"": text})}


def _likeness(folder: Path, bot: Candidate) -> tuple[object, ...]:
    """What is the same for two copies of one bot."""
    home = (folder / bot.source).parent
    beside = (path for path in home.iterdir() if path.is_file())
    return bot.shape or known_hash(folder / bot.source), *sorted(map(known_hash, beside))
