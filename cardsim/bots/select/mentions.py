"""Which of the files around a bot its code names. That says what it may need, not what it owns."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import product
from pathlib import Path

from cardsim.bots.files import SMALL
from cardsim.bots.select.spec import is_notebook
from cardsim.bots.select.walking import composed, few_files_below, is_clutter, lies_in
from cardsim.usercode.reading import imports_in

_NAME = r"""["'][^"'/\\\n]+["']"""
_MODE = r"""\s*(mode\s*=\s*)?["'][wax][bt]?["']"""
_SAVERS = "save|savez|savetxt|savefig|to_csv|FileHandler|writeFileSync|appendFileSync"
_WRITING = re.compile(
    rf"open\(\s*{_NAME}\s*,{_MODE}|{_NAME}\s*\)\.(write_text|write_bytes|open\({_MODE})"
    rf"|({_SAVERS})\(\s*{_NAME}|basicConfig\(\s*filename\s*=\s*{_NAME}"
)


class Source:
    """One file of code, in any language."""

    def __init__(self, path: Path) -> None:
        readable = path.is_file() and os.access(path, os.R_OK)
        self.code = path.read_bytes() if readable and path.stat().st_size <= SMALL else b""
        if is_notebook(path):
            self.code = _code_of_notebook(path) if readable else b""
        self._language = language_of(path)
        self.text = composed(self.code.decode(errors="replace"))

    def names(self, entry: Path) -> bool:
        """Whether it imports or quotes a file or folder."""
        return self.imports(entry) or _is_quoted(entry, self.text)

    def reads(self, entry: Path) -> bool:
        """The same, other than where it plainly writes a file of that name."""
        return self.imports(entry) or _is_quoted(entry, self._without_writing)

    def imports(self, entry: Path) -> bool:
        """Whether it uses this as code. In languages other than Python, any such word counts."""
        stem, suffix = _stem(entry), entry.suffix.lower()
        if stem not in self.text:
            return False
        if self._language == ".py":
            return suffix in (".py", ".so", ".pyd", "") and stem in self._modules
        return suffix == self._language and bool(re.search(rf"\b{re.escape(stem)}\b", self.text))

    def could_derive(self, stem: str) -> bool:
        """Whether it might work out the name of a file that is named after its bot."""
        signs = rf"""__file__|argv|glob|listdir|iterdir|["'/]{re.escape(composed(stem))}[-_."']"""
        return self._language != ".py" or bool(re.search(signs, self.text))

    @cached_property
    def _modules(self) -> set[str]:
        return {composed(parts[0]) for _, parts in imports_in(self.code)} - {"cardsim"}

    @cached_property
    def _without_writing(self) -> str:
        return _WRITING.sub(" ", self.text)


def language_of(path: Path) -> str:
    """The suffix of files in the same language."""
    return ".py" if is_notebook(path) else path.suffix.lower()


def entries_of(folder: Path) -> list[Path]:
    """What lies in a folder and could be a bot's."""
    return sorted(e for e in folder.iterdir() if not (e.name.startswith(".") or is_clutter(e)))


def namesake(entry: Path, stems: Collection[str]) -> str:
    """The bot that a file is named after, as `ann_weights.json` is after `ann`."""
    starts = (entry.name[: end.start()] for end in re.finditer(r"[-_. ]|$", entry.name))
    return max((start for start in starts if start in stems), key=len, default="")


def mentioned_files(
    code: list[Path],
    entries: Iterable[Path],
    rivals: Collection[Path],
    follow: Callable[[Path], bool] = bool,
) -> list[Path]:
    """This code, and the entries that it or code so found names, or may work out.

    `follow` says which of the code that is found to read in turn.
    """
    main, others, found = code[0], {*entries} - {*code}, list(code)
    stems = {path.stem for path in (main, *rivals) if path.parent == main.parent}
    for path in found:  # The list grows as we go.
        if path == main or (
            path.suffix.lower() == language_of(main) and (path in code or follow(path))
        ):
            source = Source(path)
            derives = source.could_derive(main.stem)
            for entry in sorted(others):
                if entry in rivals:  # A student's `random.py` is not what the others import.
                    named = entry.stem not in sys.stdlib_module_names and source.imports(entry)
                else:
                    named = source.names(entry) or (derives and namesake(entry, stems) == main.stem)
                if named:
                    others.remove(entry)
                    found += files_in(entry, rivals)
    return list(dict.fromkeys(found))


def files_in(entry: Path, skipped: Collection[Path] = ()) -> list[Path]:
    """The file, or the files of the folder. A link that leads elsewhere has none."""
    if entry.is_dir() and not entry.is_symlink():
        return few_files_below(entry, skipped)
    return [entry] if lies_in(entry.parent.resolve(), entry) else []


def trusted_files(code: list[Path], rivals: Collection[Path]) -> list[Path]:
    """What goes with a trusted bot in a shared folder: all that it names but its rivals' files."""
    main = code[0]
    stems = {path.stem for path in (main, *rivals) if path.parent == main.parent}
    entries = (e for e in entries_of(main.parent) if namesake(e, stems) in ("", main.stem))
    return mentioned_files(code, (e for e in entries if e not in rivals), rivals)


def with_hidden_folders(files: list[Path]) -> list[Path]:
    """The files of a bot's own folder, and those of any hidden one there that its code quotes."""
    found = list(files)
    for code in (path for path in files if path.suffix == ".py"):
        for entry in code.parent.glob(".*/"):
            if Source(code).names(entry) and not entry.is_symlink():
                found += [] if (entry / "pyvenv.cfg").exists() else few_files_below(entry)
    return list(dict.fromkeys(found))


def quoted_from_above(code: list[Path], start: Path) -> list[Path]:
    """What a trusted bot's code names as `../path`, from its own folder or from `start`."""
    found = []
    for path in code:
        for name in re.findall(r"""["'`](\.\./[^"'`\n\0]{1,200})["'`]""", Source(path).text):
            for folder, suffix in product((path.parent, start), ("", path.suffix, ".json")):
                entry = Path(os.path.normpath(folder / (name + suffix)))
                if not path.is_relative_to(entry):
                    found += [entry] if entry.is_file() else few_files_below(entry)
    return found


def _code_of_notebook(path: Path) -> bytes:
    from cardsim.bots.unpack.notebooks import BadNotebook, files_of

    try:
        script, written = files_of(path)
    except BadNotebook:
        return b""
    modules = (text for name, text in written.items() if name.endswith(".py"))
    return "\n".join([*modules, script]).encode(errors="replace")


def _stem(entry: Path) -> str:
    return composed(entry.name.partition(".")[0] or entry.name)


def _is_quoted(entry: Path, text: str) -> bool:
    """A name may be quoted only up to a number or a suffix, or as a pattern such as `*.npy`."""
    if entry.suffix not in ("", ".py") and any(f"*{entry.suffix}{end}" in text for end in "\"'"):
        return True
    start = _stem(entry).rstrip("0123456789") or _stem(entry)
    return start in text and bool(re.search(rf"""["'/\\]{re.escape(start)}\d*["'./\\{{%*]""", text))
