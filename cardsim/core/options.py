"""A game's named options, which `--rule NAME=VALUE` sets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cardsim.errors import UsageError, suggest

type Value = bool | int | str | None
type Rule = str | Iterable[str] | Mapping[str, object] | None
type Chosen = tuple[tuple[str, Value], ...]  # Every option of a game, with its value.

_TRUTHS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


class Option(NamedTuple):
    """One house rule. Its default is the first of `values`, or `usual` if those are a range."""

    name: str
    values: Sequence[bool | int | str]
    about: str
    usual: Value = None

    @property
    def default(self) -> Value:
        """Its value unless another is given."""
        return self.usual if isinstance(self.values, range) else self.values[0]

    @property
    def usage(self) -> str:
        """How it is typed, such as `goal=most|fewest`."""
        if isinstance(self.values, range):
            return f"{self.name}={self.values[0]}..{self.values[-1]}"
        return f"{self.name}={'|'.join(map(typed, self.values))}"

    def read(self, given: object) -> Value:
        """The value that a user means."""
        text = typed(given).strip()
        if isinstance(self.values, range):
            if text == "none" and self.usual is None:
                return None
            if text.removeprefix("-").isdecimal() and len(text) < 20 and int(text) in self.values:
                return int(text)
        else:
            for value in self.values:
                if typed(value) in (text, _TRUTHS.get(text)):
                    return value
        raise UsageError(f"{self.name} cannot be {given!r}. Write --rule {self.usage}.")


def typed(value: object) -> str:
    """A value as it is written after the equals sign."""
    return str(value).lower()


def choose(game: str, options: Sequence[Option], rule: Rule) -> Chosen:
    """The game's options, with those in `rule` set: as `NAME=VALUE` texts, or as a mapping."""
    known = {_spelling(option.name): option for option in options}
    chosen: dict[str, Value] = {}
    for given, value in _pairs(rule):
        if (name := _spelling(given)) not in known:
            has = " ".join(option.usage for option in options) or "none"
            raise UsageError(f"{game} has no rule {given!r}.{suggest(name, known)} It has: {has}.")
        if chosen.setdefault(name, new := known[name].read(value)) != new:
            raise UsageError(f"--rule {name} is given twice. Keep one.")
    return tuple((option.name, chosen.get(name, option.default)) for name, option in known.items())


def _spelling(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _pairs(rule: Rule) -> Iterable[tuple[str, object]]:
    if isinstance(rule, Mapping):
        return [(str(name), value) for name, value in rule.items()]
    if rule is None:
        return []
    texts = [rule] if isinstance(rule, str) or not isinstance(rule, Iterable) else rule
    return [part.partition("=")[::2] for text in texts for part in str(text).split(",")]
