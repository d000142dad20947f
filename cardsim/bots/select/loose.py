"""Whose a loose file is, in a folder that a bot shares with rivals or with the user."""

import re
import unicodedata
import zipfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cardsim.bots.files import SMALL

_CODE = ".py .js .mjs .cjs .class .jar .so .dll .dylib .pyd .wasm"
_MODELS = ".npy .npz .pkl .pickle .joblib .pt .pth .ckpt .safetensors .onnx .h5 .hdf5 .keras .bin"
_TABLES = ".csv .tsv .txt .dat"
_NUMBER_OR_CARD = re.compile(r"[\d.]*(e\d*)?|nan|inf|(10|[2-9tjqka])?[cdhs]?")


def is_for_bot(path: Path, main: Path, rivals: Collection[Path]) -> bool:
    """Whether a loose file that `main` names may be given to it. If not, it is the user's."""
    folder, real = main.parent.resolve(), path.resolve()  # A link is judged by what it leads to.
    if not real.is_relative_to(folder) or real == folder:
        return False
    others = {_top(each, main.parent).stem for each in rivals if main.parent in each.parents}
    owner, suffix = namesake(_top(real, folder), {main.stem, *others}), real.suffix.lower()
    if owner not in ("", main.stem):
        return False
    if real.is_dir() or suffix in f"{_CODE} {_MODELS} {main.suffix.lower()}".split():
        return True
    if not (owner or suffix == ".json" or suffix in _TABLES.split()):
        return False
    words = _words_in(real)
    # Even the bot's name is no claim to a list of people, or `grades.py` would own `grades.csv`.
    if any(_is_among(name, words) for name in others - {main.stem}):
        return False
    return bool(owner) or suffix == ".json" or all(map(_NUMBER_OR_CARD.fullmatch, words))


def namesake(entry: Path, stems: Collection[str]) -> str:
    """The bot that a file is named after, as `ann_weights.json` is after `ann`."""
    starts = (entry.name[: end.start()] for end in re.finditer(r"[-_. ]|$", entry.name))
    return max((start for start in starts if start in stems), key=len, default="")


def composed(name: str) -> str:
    """A name with its accents in one form, as macOS and Linux differ."""
    return unicodedata.normalize("NFC", name)


def _top(path: Path, folder: Path) -> Path:
    return Path(path.relative_to(folder).parts[0])


def _words_in(path: Path) -> set[str]:
    """The words and numbers in the start of a file, even through UTF-16 or JSON's escapes."""
    text = _start_of(path).replace(b"\0", b"").decode(errors="replace")
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)
    return set(re.findall(r"\d*\.\d+|\w+", composed(text).casefold()))


def _start_of(path: Path) -> bytes:
    """A file's first bytes. A spreadsheet or a document is a zip of XML, and gives its text."""
    with suppress(Exception), zipfile.ZipFile(path) as parts:  # A bad zip fails in many ways.
        texts = (parts.open(name).read(SMALL // 20) for name in parts.namelist()[:50])
        return re.sub(rb"<[^<>]*>", b" ", b" ".join(texts))
    with suppress(PermissionError), path.open("rb") as file:
        return file.read(SMALL)
    return b""


def _is_among(name: str, words: set[str]) -> bool:
    """Whether words name a submission, as "Lee, Ann" does `ann_lee_bot`. Short numbers do not."""
    name = composed(name).casefold()
    parts = set(re.findall(r"[^\W_]+", name)) - {"bot", "player"}
    if re.fullmatch(r"\d{0,4}", "".join(parts)):
        return False
    return name in words or parts <= words
