"""Gives every entrant a label of its own."""

import itertools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant, kebab


def plain_label(entrant: Entrant) -> str:
    """The name that an entrant has unless another wants it too."""
    if entrant.kind == "program":
        return _program_name(entrant).name
    if entrant.kind == "file" and (entrant.failure or not entrant.class_name):
        return PurePath(entrant.source).with_suffix("").as_posix()
    return (entrant.source if entrant.ours else kebab(entrant.class_name)) + settings_of(entrant)


def settings_of(entrant: Entrant) -> str:
    """An entrant's parameters as they are typed, from the colon on."""
    return typed_parameters(entrant.parameters)


def typed_parameters(parameters: Mapping[str, object]) -> str:
    """The same for any parameters."""
    settings = ",".join(f"{name}={value}" for name, value in parameters.items())
    return f":{settings}" if settings else ""


def distinct(entrants: list[Entrant]) -> list[Entrant]:
    """The entrants, each labelled. Where names collide, paths and then numbers tell them apart."""
    labels = [printable(each.label or plain_label(each)) for each in entrants]
    movable = [each.kind == "file" and not each.label for each in entrants]

    def rename(
        may: Callable[[int, list[int]], bool], name: Callable[[int, list[int]], str]
    ) -> None:
        groups = defaultdict(list)
        for number, label in enumerate(labels):
            groups[label].append(number)
        for group in groups.values():
            for number in group if len(group) > 1 else ():
                if may(number, group):
                    labels[number] = printable(name(number, group))

    def by_path(number: int, group: list[int]) -> str:
        roots = [Path(entrants[other].root).parts for other in group if movable[other]]
        shared = list(
            itertools.takewhile(lambda names: len(set(names)) == 1, zip(*roots, strict=False))
        )
        path = PurePath(*entrants[number].path().with_suffix("").parts[len(shared) :])
        return path.as_posix() + settings_of(entrants[number])

    def is_program(number: int, group: list[int]) -> bool:
        return entrants[number].kind == "program" and not entrants[number].label

    def is_echo(number: int, group: list[int]) -> bool:
        return entrants[number].opponent and not all(entrants[n].opponent for n in group)

    def as_opponent(number: int, group: list[int]) -> str:
        return f"{labels[number]} (opponent)"

    rename(is_echo, as_opponent)
    rename(lambda number, _: movable[number], by_path)
    rename(is_echo, as_opponent)  # One path may be on both sides.
    rename(is_program, lambda number, _: _program_name(entrants[number]).as_posix())
    rename(
        lambda number, _: movable[number],
        lambda number, _: f"{labels[number]}/{kebab(entrants[number].class_name)}",
    )
    taken: Counter[str] = Counter()
    for number, label in enumerate(labels):
        if taken[label]:
            spares = (f"{label}-{count}" for count in itertools.count(taken[label] + 1))
            labels[number] = next(spare for spare in spares if spare not in labels)
        taken[label] += 1
    return [replace(each, label=label) for each, label in zip(entrants, labels, strict=True)]


def printable(text: str) -> str:
    """Text with accents in one form, as macOS and Linux differ, and no control characters."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in composed)


def _program_name(entrant: Entrant) -> PurePath:
    """The path of the file that a command names, or else its first word."""
    return PurePath(entrant.class_name or entrant.source.split()[0]).with_suffix("")
