"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import ast
import os
import re
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

ADAPTER = (
    "copying guard position shuffler stacked/dealing state tricks/calls tricks/deal values view"
)
COMPILED = [
    "core/*.py",
    "games/*.py",
    "games/eights/*.py",
    "games/tricks/*.py",
    "games/tricks/skill/*.py",
    *(f"games/custom/{name}.py" for name in ADAPTER.split()),
    "games/custom/guessing/*.py",
    "search/*.py",
    "runs/play/*.py",
    "runs/training/tables.py",
    "bots/python/current.py",
]
# Compiling these would gain nothing, and would defeat their purpose.
INTERPRETED = {
    "__init__.py",
    "account.py",
    "family.py",
    "game.py",
    "habits.py",
    "hints.py",
    "layout.py",
    "learning.py",
    "narration.py",
    "notation.py",
    "options.py",
    "player.py",
    "prompts.py",
    "recalling.py",
    "said.py",
    "shelf.py",
    "signals.py",
    "spelling.py",
    "suits.py",
    "tracebacks.py",
    "words.py",
}
# Nobody reads warnings on generated C, and GCC takes a minute to check its indentation.
FLAGS = ["-w", "-Wno-misleading-indentation"]
if sysconfig.get_platform() == "linux-x86_64":
    # Direct calls and more inlining, which together save a tenth. NumPy needs POPCNT too.
    FLAGS += ["-fno-plt", "-mpopcnt"]
    FLAGS += ["--param=max-inline-insns-auto=80", "--param=inline-unit-growth=100"]
# These are patterns in the generated C.
SIGNATURE = r'(NULL|"(?:[^"\\]|\\.)*")'
TABLE = r"(?ms)^static [\w ]+ (\w+)(?:\[\])? = \{$.*?^\};"
RUNS_ONCE = r"(?m)^(?=\w[\w *]*(?:__top_level__|CPyExec_\w+|CPyInit\w+|CPyGlobalsInit)\([^;\n]*$)"
# Without the second option, GCC 12 would keep a register from every later function too.
UNOPTIMISED = """
#if defined(__GNUC__) && !defined(__clang__)
__attribute__((optimize("O0", "omit-frame-pointer")))
#endif
"""


def extensions():
    # pip also runs this file to ask for metadata. And an editable install stays uncompiled,
    # because a stale extension would hide every later edit.
    if os.environ.get("CARDSIM_COMPILE") == "0" or not {"bdist_wheel", "build_ext"} & {*sys.argv}:
        return []
    from mypyc.build import mypycify

    paths = (path for pattern in COMPILED for path in Path("cardsim").glob(pattern))
    sources = sorted(path.as_posix() for path in paths if path.name not in INTERPRETED)
    # The engine needs no library's types, and reading those of pandas would take over a minute.
    options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports"]
    options += ["--follow-imports=silent"]
    modules = mypycify(
        options + sources, group_name="cardsim.engine", opt_level="2", debug_level="0"
    )
    engine = modules[0]  # Each of the others only lets one module be imported from it.
    if sys.platform != "win32":
        engine.extra_compile_args = [*engine.extra_compile_args, *FLAGS]
    for path in map(Path, engine.sources):
        # A quarter of the C only imports the modules, and optimising that would be time lost.
        code = re.sub(RUNS_ONCE, UNOPTIMISED, path.read_text("utf-8"))
        path.write_text(with_docstrings(code, sources), "utf-8")
    return modules


def with_docstrings(code, sources):
    """The generated C with the docstrings. mypyc 2.5 writes only the signatures there."""
    from mypyc.codegen.cstring import c_string_initializer

    places = defaultdict(list)
    for node, table, place in places_of_docstrings(sources):
        if text := ast.get_docstring(node):
            places[table].append((place, c_string_initializer(text.encode())))

    def documented(table):
        rows = table[0]
        for place, doc in places[table[1]]:
            if found := re.search(place, rows):
                start, end = found.span(1)
                rows = rows[:start] + found[1].removeprefix("NULL") + doc + rows[end:]
        return rows

    return re.sub(TABLE, documented, code)


def places_of_docstrings(sources):
    """Each definition, a table in the C, and a pattern whose group is its signature or NULL."""
    from mypyc.namegen import NameGenerator

    modules = {source.removesuffix(".py").replace("/", "."): Path(source) for source in sources}
    names = NameGenerator([list(modules)])

    def functions(parent, prefix):
        for node in parent.body:
            if isinstance(node, ast.FunctionDef):
                row = rf'\{{"{node.name}",[^}}]*?'
                yield node, f"{prefix}_methods", rf"{row}PyDoc_STR\({SIGNATURE}"
                yield node, f"{prefix}_getseters", rf"{row}(NULL), NULL\}}"

    for module, source in modules.items():
        tree, name = ast.parse(source.read_bytes()), f"{names.private_name(module)}module"
        yield tree, name, r"(NULL), /\* docstring"
        yield from functions(tree, name)
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                name = names.private_name(module, node.name)
                yield node, f"CPyType_{name}_template_", rf"tp_doc = PyDoc_STR\({SIGNATURE}"
                yield from functions(node, name)


class BuildIfPossible(build_ext):
    """Without a C compiler the same source runs as plain Python. A part-built engine would not."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            self.warn(f"cardsim will run uncompiled, because: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)


setup(
    packages=[
        *find_packages(include=["cardsim*"]),
        "cardsim.strategies",
        *(f"cardsim.strategies.{game}" for game in find_packages("strategies")),
    ],
    # A top-level `strategies` package would collide with users' own folders of that name.
    package_dir={"cardsim": "cardsim", "cardsim.strategies": "strategies"},
    package_data={"": ["py.typed", "*.jinja", "*.json", "*.txt", "*.bin"]},
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildIfPossible},
    options={"build_ext": {"parallel": 2}},  # The engine on one core, and the rest on another.
)
