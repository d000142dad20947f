"""The whole examination of a game, for `cardsim check`."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, product
from time import monotonic, thread_time
from typing import NamedTuple

from cardsim.about import COMPILED
from cardsim.core.game import Game, Size, span, usual_table
from cardsim.core.options import Option, Rule, Value
from cardsim.errors import GameError, UsageError
from cardsim.runs.conformance.searching import fits, games_a_second
from cardsim.runs.conformance.suite import DEEP, ENDS, USUAL, Check, Finding, Suite
from cardsim.runs.conformance.trials import LONGEST, STYLES, Trial

SECONDS = 3.0  # Roughly what it all takes. A slower machine looks at fewer games.
LONGEST_CALL = 3.0
SLOW = 50  # Games a second.
SLOW_FIT = 1.0 if COMPILED else 5.0  # Seconds for search to make up a deal.

_MOST_TABLES = 16
_OPENING = 12  # The moves of a game that are looked at closely when time is short.
_PASSED = {
    "cards": "none is doubled or lost",
    "hidden": "no seat is shown a hidden card",
    "reproducible": "games played again came out the same",
    "state": "views, copies and other games share nothing",
}


class Row(NamedTuple):
    """One thing that was checked."""

    check: str
    status: str  # ok, warning or failed
    detail: str
    remedy: str = ""


def examine(game: Game, rule: Rule = (), longest_call: float = LONGEST_CALL) -> list[Row]:
    """With `rule`, under those options alone. Without, each option is changed in turn."""
    suite, rows = Suite(game), {}
    with suite.guarded(longest_call):
        sizes = list(_sizes(game, rule, suite))
        games = _play(suite, sizes) if sizes else 0
        if sizes and not suite.failures:
            tables = span(sorted({size.players for size in sizes}))
            changed = ", and each option changed" * (len({size.options for size in sizes}) > 1)
            rows["plays"] = Row("plays", "ok", f"{games:,} games with {tables} players{changed}")
            measured = _search_row(suite, sizes), _speed_row(suite, sizes[0])
            rows |= {} if suite.failures else {row.check: row for row in measured}
    if suite.is_complete and "plays" not in suite.findings:
        rows |= {name: Row(name, "ok", detail) for name, detail in _PASSED.items()}
    rows |= {name: _row(name, finding) for name, finding in suite.findings.items()}
    return [rows[name] for name in ("plays", *_PASSED, "search", "speed") if name in rows]


def _row(name: str, finding: Finding) -> Row:
    error = finding.error
    detail = "\n".join(filter(None, [error.problem, error.detail.rstrip(), finding.where]))
    return Row(name, "failed" if finding.sure else "warning", detail, error.remedy)


def _sizes(game: Game, rule: Rule, suite: Suite) -> Iterator[Size]:
    """The usual table, the others, and then the usual one with each change of an option."""
    seats = list(game.seats)
    seats = seats if len(seats) <= _MOST_TABLES else [*seats[: _MOST_TABLES // 2], seats[-1]]
    usual = usual_table(seats)
    tables: list[tuple[int, Rule]] = [(n, rule) for n in sorted(seats, key=lambda n: n != usual)]
    for option in () if rule else game.options:
        tables += [(usual, {option.name: value}) for value in _other_values(option)]
    refusals = []
    for players, options in tables:
        try:
            yield game.size(players, rule=options)
        except UsageError as refusal:
            refusals.append(refusal)
        except GameError as error:
            suite.note("plays", None, error)
    if len(refusals) == len(tables):
        raise refusals[0]


def _other_values(option: Option) -> list[Value]:
    values, usual = option.values, option.default
    if not isinstance(values, range):
        return list(values[1:])
    if len(values) <= 100:
        return [value for value in (values[0], values[-1]) if value != usual]
    # Any number is allowed, but the author has in mind only some near the default.
    return [values[2] if not isinstance(usual, int) else usual - 1 if usual > 1 else usual + 1]


def _play(suite: Suite, sizes: list[Size]) -> int:
    """Looks closely at a game of each style at each table, and then plays more. Says how many."""
    game, began, seeds = suite.game, monotonic(), count()
    trials: list[Trial] = []
    for size, style in product(sizes, STYLES):
        has_time = len(trials) < len(STYLES) or monotonic() - began < SECONDS / 2
        trials.append(Trial(game, size, next(seeds), style, LONGEST if has_time else _OPENING))
        suite.run(USUAL, trials[-1])
    if not suite.failures:
        suite.run(DEEP, trials[0])
        suite.run_elsewhere(trials[:: len(STYLES)])
    # A rare exception takes many games to meet, and to look for only that is much quicker.
    for checks, deadline in ((USUAL, began + SECONDS / 2), ((ENDS,), monotonic() + SECONDS / 4)):
        for size in cycle(sizes):
            if suite.failures or monotonic() > deadline:
                break
            suite.run(checks, Trial(game, size, next(seeds)))
    return next(seeds)


def _search_row(suite: Suite, sizes: list[Size]) -> Row:
    found: Counter[str] = Counter()
    began, deadline = thread_time(), monotonic() + SECONDS / 3
    check = Check("search", lambda trial: found.update(fits(trial, deadline)))
    for seed, size in zip(range(8), cycle(sizes)):
        if not found or monotonic() < deadline:
            suite.run([check], Trial(suite.game, size, seed))
    views = found.total()
    detail = f"it found deals that fit {found['exact']} of {views} views"
    detail += f", and rough ones for {found['rough']} more" * bool(found["rough"])
    if found["none"] > views / 5:
        remedy = (
            "With none, monte-carlo and ismcts move at random. Define imagine(self, view, rng)."
        )
        return Row("search", "warning", detail, remedy)
    if (each := (thread_time() - began) / max(views, 1)) > SLOW_FIT:
        remedy = "To make searching bots quicker, define imagine(self, view, rng)."
        return Row("search", "warning", f"{detail}, in {each:.1f} s each", remedy)
    return Row("search", "ok", detail)


def _speed_row(suite: Suite, size: Size) -> Row:
    rates = [0.0]
    check = Check("speed", lambda trial: rates.append(games_a_second(trial, SECONDS / 20)))
    suite.run([check], Trial(suite.game, size, 0))
    rate = f"{rates[-1]:,.0f}" if rates[-1] >= 10 else f"{rates[-1]:.2g}"
    detail = f"{rate} games a second with {size.players} players who move at random"
    if rates[-1] < SLOW:
        return Row(
            "speed", "warning", detail, "Search will be slow. Do less in legal() and play()."
        )
    return Row("speed", "ok", detail)
