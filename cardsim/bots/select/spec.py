"""Splits a STRATEGY, `[LABEL=]TARGET[::Class][:name=value|value,...]`, into its parts."""

import itertools
import math
import os
import re
from pathlib import PurePath
from typing import NamedTuple

from cardsim.bots.entrant import MOST_ENTRANTS
from cardsim.errors import UsageError

LONGEST_LABEL = 200
PROGRAM = "exec:"

_ARCHIVE = re.compile(r"\.(zip|tgz|tzst|tar(\.(gz|bz2|xz|zst))?)$", re.IGNORECASE)


class Spec(NamedTuple):
    """A STRATEGY in parts. Parameter values are still text."""

    target: str
    label: str = ""
    class_name: str = ""
    grid: tuple[dict[str, str], ...] = ({},)


def parse(text: str) -> Spec:
    """The parts of one STRATEGY, with every combination of its parameters."""
    spec, choices = split(text)
    check_count(math.prod(map(len, choices.values())))
    combinations = itertools.product(*choices.values())
    return spec._replace(grid=tuple(dict(zip(choices, each, strict=True)) for each in combinations))


def split(text: str) -> tuple[Spec, dict[str, list[str]]]:
    """A STRATEGY without its parameters, and the values of each of those."""
    label, rest = "", text.strip()
    head = rest.partition(":")[0]
    # As a Path, the text would lose a last `/`, and an empty one would be the current folder.
    if "=" in head and not (os.path.exists(head) or os.path.exists(rest)):  # noqa: PTH110
        label = head.rpartition("=")[0]
        label, rest = label.strip(), rest[len(label) + 1 :].strip()
        checked_label(label, repr(text[:300]))
    if not rest:
        raise UsageError(f"{text!r} names no strategy. `cardsim strategies` lists them.")
    if rest.startswith(PROGRAM) or os.path.exists(rest):  # noqa: PTH110
        return Spec(rest, label), {}
    # A colon before a slash belongs to a Windows drive.
    parts = re.fullmatch(r"((?:[^:]|:[\\/])*)(?:::([^:]*))?(?::(.*))?", rest, re.DOTALL)
    assert parts is not None
    target, class_name, parameters = (part.strip() for part in parts.groups(""))
    return Spec(target, label, class_name), read_choices(parameters, text) if parameters else {}


def checked_label(label: str, where: str) -> str:
    """The label, if it can be used."""
    if not (0 < len(label) <= LONGEST_LABEL and label.isprintable()):
        raise UsageError(f"The label in {where} must be 1 to {LONGEST_LABEL} printable characters.")
    return label


def read_choices(parameters: str, text: str) -> dict[str, list[str]]:
    """The values in `name=a|b,other=c`, which is a part of `text`."""
    choices: dict[str, list[str]] = {}
    for setting in parameters.split(","):
        name, _, values = (part.strip() for part in setting.partition("="))
        if not (name.isidentifier() and values):
            raise UsageError(
                f"Cannot read {setting!r} in {text!r}. Write parameters as :name=value,other=1|2, "
                "or a class as ::Name."
            )
        if name in choices:
            raise UsageError(f"{name} is set twice in {text!r}. To try both, write {name}=a|b.")
        choices[name] = list(dict.fromkeys(value.strip() for value in values.split("|")))
    return choices


def is_archive(path: PurePath) -> bool:
    """Whether a file is named as a zip or a tar."""
    return bool(_ARCHIVE.search(path.name))


def is_notebook(path: PurePath) -> bool:
    """Whether a file is named as a Jupyter notebook."""
    return path.suffix.lower() == ".ipynb"


def plain_stem(archive: PurePath) -> str:
    """An archive's name without its suffixes."""
    return _ARCHIVE.sub("", archive.name)


def check_count(entrants: int) -> None:
    """Refuses more entrants than a run can have."""
    if entrants > MOST_ENTRANTS:
        raise UsageError(
            f"That makes {entrants:,} entrants, and the limit is {MOST_ENTRANTS:,}. Split the run."
        )
