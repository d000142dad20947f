"""`cardsim.tune`."""

import itertools
import os
import random
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.api.launch import Out, destination, launch, listed, new_record, unused
from cardsim.api.load import Run, load
from cardsim.api.notices import require, warn_of_gaps
from cardsim.api.resume import resume
from cardsim.api.tuning import Tuning
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import Entry
from cardsim.bots.select.labels import distinct, typed_parameters
from cardsim.bots.select.lineup import Lineup, refusal
from cardsim.bots.select.spec import read_choices, split
from cardsim.bots.select.targets import Strategy
from cardsim.commands import command
from cardsim.core.options import Rule
from cardsim.display.progress import Progress
from cardsim.display.tuning import DEFAULTS, TUNED
from cardsim.display.wording import wording
from cardsim.errors import BotFault, UsageError
from cardsim.games import GameLike
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Breakdown, blamed_on_the_game
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    DEFAULT_TRIAL_GAMES,
    DEFAULT_TRIALS,
    MOST_WORKERS,
    Files,
    Settings,
    bounded,
    checked_settings,
)
from cardsim.runs.store.folder import PARTIAL, mark_unfinished, replace_file
from cardsim.runs.store.record import RECORD_FILE, Record
from cardsim.runs.store.writers import MOST_IN_MEMORY
from cardsim.tuning.arena import Arena
from cardsim.tuning.journal import CHART_FILE, FINAL_FOLDER, Journal, open_journal, read_notes
from cardsim.tuning.search import Search, Trial, Unrepeatable, best_of
from cardsim.tuning.space import Setting, Space, read_space

MOST_TRIALS = 2_000
FINAL_FACTOR = 4  # The games of the final run, for each game of a trial.


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C, raised once the trials so far are safely written."""


class _Subject(NamedTuple):
    """The bot to tune, apart from what is searched."""

    bot: str | Entry
    typed: dict[str, list[str]]

    def given(self, setting: Setting) -> str | Entry:
        """The strategy with these values, in the order in which they were typed."""
        values = {name: setting[name] for name in self.typed if name in setting}
        if isinstance(bot := self.bot, Entry):
            return Entry(bot.player, bot.parameters | values, label=bot.label)
        return bot + typed_parameters(values)


def tune(
    strategy: Strategy,
    ranges: str = "",
    *,
    trials: int = DEFAULT_TRIALS,
    against: Iterable[Strategy] | Strategy = (),
    game: GameLike | None = None,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    games: int = DEFAULT_TRIAL_GAMES,
    final_games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: Out = None,
    hand_size: int | None = None,
    decks: int | None = None,
    deal: str | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    time_budget: float | None = None,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
    progress: bool | None = None,
) -> Tuning:
    """Searches for a bot's best parameters, and measures the winner on fresh deals.

    The ranges follow the strategy's colon, as in `"bot.py:risk=0..1,style=a|b"`, or come apart, as
    in `tune(Bot, "risk=0..1")`. A trial has up to `games`. An `out` that holds the same search goes
    on with it, and `out=False` writes nothing. The other arguments are those of `tournament`.
    """
    require("optuna", "tune", "tune needs Optuna")
    subject, opponents, folder = _subject(strategy, ranges), listed(against), destination(out)
    trials = bounded("trials", trials, 1, MOST_TRIALS)
    workers = None if workers is None else bounded("workers", workers, 1, MOST_WORKERS)
    if earlier := read_notes(folder):
        seed = earlier.seed if seed is None else seed
        if len(earlier.trials) > trials:
            raise UsageError(
                f"{folder} has {len(earlier.trials):,} trials already. --trials is the new total."
            )
    else:
        unused(out)
    limits = "stop", move_time, load_time, time_budget, memory, isolate, trust
    settings = checked_settings(
        open_game(game, load_time),
        players,
        bounded("games", games, 1, MOST_IN_MEMORY // (2 * FINAL_FACTOR)),
        seed,
        hand_size,
        decks,
        *limits,
        rule=rule,
        by=by,
        deal=deal,
        share=share,
        withhold=withhold,
    )
    settings = replace(settings, games=in_whole_deals(settings.games, settings))
    usual = FINAL_FACTOR * settings.games
    final = (
        usual
        if final_games is None
        else bounded("final-games", final_games, 1, MOST_IN_MEMORY // 2)
    )
    # A bot that needs a value for some parameter cannot be created yet.
    forgiving = replace(settings, on_fault="forfeit")
    rivals = opponents or ["default"]
    with open_lineup(forgiving, [[subject.bot]], rivals, defaulted=game is None) as lineup:
        entrants, space = _entered(lineup, subject)
        record = new_record(settings, seed, lineup, [subject.bot], opponents, entrants)
        record.unenforced = warn_of_gaps(entrants)
        options = ["--trials", trials, *["--final-games", final] * (final != usual)]
        again = _command(subject, record, options)
        with open_journal(folder, record.job, space) as journal, _resumable(journal, again):
            best = _search(journal, record, space, trials, workers, progress)
            run = _measure(journal, record, space, best, final, workers, progress)
            winner = subject.given(space.fixed | best.setting)
            tuning = Tuning(winner, best, space, journal, run, command(*again) if again else None)
            if journal.folder:
                replace_file(journal.folder / CHART_FILE, tuning.chart.png())
    return tuning


def in_whole_deals(games: int, settings: Settings) -> int:
    """The games, rounded up so that a bot plays each deal from every side."""
    return games + -games % settings.size.sides


def _subject(strategy: Strategy, ranges: str) -> _Subject:
    if not isinstance(ranges, str):
        raise UsageError(f'Give the ranges as text, such as "risk=0..1,style=a|b", not {ranges!r}.')
    apart = read_choices(ranges, ranges) if ranges.strip() else {}
    if isinstance(strategy, type | Entry):
        return _Subject(strategy if isinstance(strategy, Entry) else Entry(strategy), apart)
    if not isinstance(strategy, str | os.PathLike):
        raise UsageError(
            f"tune takes one STRATEGY, Player class or Entry, not a {type(strategy).__name__}."
        )
    spec, typed = split(str(strategy))
    label = f"{spec.label}=" if spec.label else ""
    name = f"::{spec.class_name}" if spec.class_name else ""
    return _Subject(label + spec.target + name, typed | apart)


def _entered(lineup: Lineup, subject: _Subject) -> tuple[list[Entrant], Space]:
    """The bot with its fixed parameters and then its opponents, and what is to be searched."""
    finding, *others = lineup.find(subject.bot)
    if others:
        raise UsageError(
            f"{subject.bot} holds {1 + len(others)} bots, and tune takes one. "
            "Pick one, as in FILE::Class."
        )
    if finding.entrant.kind == "program":
        raise UsageError("A program has no parameters to search. Tune a Python bot.")
    if finding.takes is None:
        raise UsageError(refusal(finding))
    space = read_space(finding.takes, subject.typed)
    bot, *opponents = lineup.entrants()
    given = {*subject.typed, *(subject.bot.parameters if isinstance(subject.bot, Entry) else ())}
    for name, parameter in finding.takes.parameters.items():
        if parameter.required and name not in given:
            raise UsageError(f"{name} of {finding.takes.name} has no default. Give it a value.")
    if bot.batch_size and (bot.failure or space.fixed):
        bot = _with_a_model(lineup, bot, subject.given(space.fixed | space.least))
    kept = {name: value for name, value in bot.parameters.items() if name not in space.axes}
    return [
        replace(bot, parameters=kept | space.fixed, failure="", entries=1, model=None),
        *opponents,
    ], space


def _with_a_model(lineup: Lineup, bot: Entrant, strategy: str | Entry) -> Entrant:
    """The bot with what only an instance of its model shows: its game, batch size and files."""
    try:
        (finding,) = lineup.find(strategy)
    except UsageError:  # It refuses that setting, which need not stop a search.
        return bot
    if not (made := finding.entrant).batch_size:
        raise UsageError(refusal(finding))
    return replace(made, label=bot.label, parameters=bot.parameters)


def _command(subject: _Subject, record: Record, options: list[object]) -> list[object] | None:
    """The words of the command for this search. No command can name a class."""
    if record.strategies is None or record.settings.game_option is None:
        return None
    texts = {name: "|".join(values) for name, values in subject.typed.items()}
    strategy, flags = f"{subject.bot}{typed_parameters(texts)}", [*options, *record.flags()]
    return ["tune", *([*flags, "--", strategy] if strategy[0] == "-" else [strategy, *flags])]


@contextmanager
def _resumable(journal: Journal, again: list[object] | None) -> Iterator[None]:
    """Keeps a note in the folder of how to go on, and says so at Ctrl-C."""
    if journal.folder is None:
        yield
        return
    remedy = f"call cardsim.tune as before, with out={str(journal.shown)!r}"
    if again:
        place = again.index("--") if "--" in again else len(again)
        remedy = command(*again[:place], "--out", journal.shown, *again[place:])
    try:
        journal.save()
        mark_unfinished(journal.folder, remedy)
        yield
    except KeyboardInterrupt:
        done = len(journal.notes.trials)
        raise SearchInterrupted(
            f"Interrupted after {done:,} trial{'s' * (done != 1)}. To go on: {remedy}"
        ) from None
    finally:
        journal.save()
    (journal.folder / PARTIAL).unlink()


def _search(
    journal: Journal,
    record: Record,
    space: Space,
    total: int,
    workers: int | None,
    progress: bool | None,
) -> Trial:
    """Adds trials to the journal until there are enough, and returns the best."""
    from cardsim.tuning.proposals import Proposals

    notes, settings, words = journal.notes, record.settings, wording(record.settings)
    total = int(min(total, space.size))
    with (
        closing(Arena(record.job, workers, total - len(notes.trials), notes.files)) as arena,
        Progress(0, 100 * total, progress, counts_games=False) as bar,
    ):

        def on_games(games: int) -> None:
            bar.reach(100 * len(notes.trials) + 99 * games // settings.games)
            journal.save_if_due()

        def describe() -> None:
            best = best_of(notes.trials, words.sign)
            so_far = f", best {words.figure(best.value or 0.0)}" if best else ""
            bar.describe(f"{len(notes.trials)}/{total} trials{so_far}")

        search = Search(
            arena, Proposals(space, settings.seed, words.sign), notes.trials, words.sign
        )
        try:
            describe()
            search.catch_up()
            for _ in search.run(total, on_games):
                describe()
        except Unrepeatable:
            raise UsageError(
                f"The best setting in {journal.shown} now plays differently, so going on would mix "
                "two bots. Has something that it uses changed, or does it read the clock or "
                "remember earlier games? Put that right, or choose another --out."
            ) from None
        except Breakdown as error:
            raise blamed_on_the_game(error, settings, "The search stopped") from None
    if best := best_of(notes.trials, words.sign):
        return best
    first = notes.trials[0]
    label = record.entrants[0].label.partition(":")[0]
    raise BotFault(
        f"Every trial failed. Mend the bot, or change the ranges. With "
        f"{typed_parameters(first.setting)[1:]}, {label} {first.cause}\n{first.detail}".rstrip()
    )


def _measure(
    journal: Journal,
    record: Record,
    space: Space,
    best: Trial,
    games: int,
    workers: int | None,
    progress: bool | None,
) -> Run:
    """An ordinary run of the winner and the bot's defaults, on deals that no trial has seen."""
    notes, (bot, *opponents) = journal.notes, record.entrants
    folder = journal.shown and journal.shown / FINAL_FOLDER
    if folder and notes.final == (len(notes.trials), games) and (folder / RECORD_FILE).exists():
        run = load(folder)
        return resume(run, workers=workers, progress=progress) if run.partial else run
    if folder and folder.exists():
        former = (folder.with_name(f"{FINAL_FOLDER}-{number}") for number in itertools.count(1))
        folder.rename(next(each for each in former if not each.exists()))
    notes.final = len(notes.trials), games
    journal.save()
    sides = {TUNED: best.setting}
    ruled_out = [best, *(each for each in notes.trials if each.status == "failed")]
    if not (space.required or any(each.setting == space.defaults for each in ruled_out)):
        sides[DEFAULTS] = {}
    bots = [replace(bot, label=name, parameters=bot.parameters | s) for name, s in sides.items()]
    seed = record.settings.seed
    fresh = random.Random(f"final {seed} {notes.final}").getrandbits(max(seed.bit_length(), 30))
    final = replace(
        record,
        settings=replace(record.settings, seed=fresh, games=games, on_fault="forfeit"),
        strategies=None,
        entrants=distinct([*bots, *opponents]),
    )
    return launch(final, folder or False, workers, None, progress)
