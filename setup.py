"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import ast
import os
import re
import sys
import sysconfig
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
SIGNATURE = r'(NULL|"(?:[^"\\]|\\.)*")'  # In the generated C.
# Direct calls and more inlining, which together save a tenth. NumPy needs POPCNT too.
FLAGS = ["-fvisibility=hidden"]
if sysconfig.get_platform() == "linux-x86_64":
    FLAGS += ["-fno-plt", "-mpopcnt"]
    FLAGS += ["--param=max-inline-insns-auto=80", "--param=inline-unit-growth=100"]


def extensions():
    # pip also runs this file to ask for metadata. And an editable install stays uncompiled,
    # because a stale extension would hide every later edit.
    if os.environ.get("CARDSIM_COMPILE") == "0" or not {"bdist_wheel", "build_ext"} & {*sys.argv}:
        return []
    from mypyc.build import mypycify

    paths = (path for pattern in COMPILED for path in Path("cardsim").glob(pattern))
    sources = sorted(path.as_posix() for path in paths if path.name not in INTERPRETED)
    # The build has none of our dependencies, and the engine imports none of them.
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    modules = mypycify(options + sources, group_name="cardsim.engine", debug_level="0")
    for source in modules[0].sources:
        without_trashcans(Path(source))
        with_docstrings(Path(source), sources)
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *FLAGS]
    return modules


def without_trashcans(path):
    """Mends a fault in mypyc 2.5, which would corrupt memory when freeing deeply nested objects.

    It frees even `acyclic` objects through CPython's trashcan, which writes to the garbage
    collector's header, and they have none. Theirs are the deallocators that never untrack.
    """

    def mended(function):
        if b"PyObject_GC_UnTrack" in function[0]:
            return function[0]
        return re.sub(rb" *CPy_TRASHCAN_(BEGIN|END)\(.*\n", b"", function[0])

    path.write_bytes(re.sub(rb"(?ms)^\w+_dealloc\(.*?^}", mended, path.read_bytes()))


def with_docstrings(path, sources):
    """Adds the docstrings to the generated C. mypyc 2.5 writes only the signatures there."""
    from mypyc.codegen.cstring import c_string_initializer
    from mypyc.namegen import NameGenerator

    modules = {source.removesuffix(".py").replace("/", "."): Path(source) for source in sources}
    names, code = NameGenerator([list(modules)]), path.read_text("utf-8")

    def document(node, table, place):
        """In the C table of that name, the group of `place` is a signature or NULL."""
        nonlocal code
        text, start = ast.get_docstring(node), code.find(f" {table} = {{")
        if not text or start < 0:
            return
        if found := re.compile(place).search(code, start, code.index("\n};", start)):
            doc = found[1].removeprefix("NULL") + c_string_initializer(text.encode())
            code = code[: found.start(1)] + doc + code[found.end(1) :]

    def document_functions(parent, methods, properties):
        for node in parent.body:
            if isinstance(node, ast.FunctionDef):
                entry = rf'\{{"{node.name}",'
                document(node, methods, rf"{entry}[^}}]*?PyDoc_STR\({SIGNATURE}")
                document(node, properties, rf"{entry}[^}}]*?(NULL), NULL\}}")

    for module, source in modules.items():
        tree, prefix = ast.parse(source.read_bytes()), names.private_name(module)
        document(tree, f"{prefix}module", r"(NULL), /\* docstring")
        document_functions(tree, f"{prefix}module_methods[]", None)
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                name = names.private_name(module, node.name)
                document(node, f"CPyType_{name}_template_", rf"tp_doc = PyDoc_STR\({SIGNATURE}")
                document_functions(node, f"{name}_methods[]", f"{name}_getseters[]")
    path.write_text(code, "utf-8")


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
)
