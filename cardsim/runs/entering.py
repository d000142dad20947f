"""Enters bots for a run or a keyboard game, trying each where it may safely hang or crash."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from cardsim.bots.diagnose.examine import Finding, examine, failed
from cardsim.bots.entrant import Entrant
from cardsim.bots.files import with_habits
from cardsim.bots.python import models
from cardsim.bots.python.classes import class_of
from cardsim.bots.python.current import CURRENT
from cardsim.bots.python.fitting import lookalikes
from cardsim.bots.python.local import LocalBot
from cardsim.bots.python.surroundings import bots_running
from cardsim.bots.remote.janitor import Janitor
from cardsim.bots.remote.protocol import RemoteFault, Report
from cardsim.bots.select import labels
from cardsim.bots.select.lineup import Lineup, Policy
from cardsim.bots.select.targets import Strategy, kind_in
from cardsim.bots.select.wishes import Wishes
from cardsim.core.game import Game
from cardsim.core.tracebacks import one_line
from cardsim.core.view import View
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GAMES, home_of
from cardsim.runs.job import Job
from cardsim.runs.play.contestant import Contestant
from cardsim.runs.settings import Settings, checked_settings
from cardsim.runs.workers import tasks
from cardsim.runs.workers.inline import InlineWorker
from cardsim.runs.workers.process import Worker, WorkerLost
from cardsim.usercode.importing import refuse_while_importing
from cardsim.usercode.installed import users_modules

Decide = Callable[[View], object]


@contextmanager
def open_lineup(
    settings: Settings,
    groups: Sequence[Iterable[Strategy]],
    opponents: Iterable[Strategy] = (),
    forgive: bool = True,
    defaulted: bool = False,
) -> Iterator[Lineup]:
    """The line-up of these bots, whose temporary files last as long as the block.

    A bot has a row for each group that it is in. Under forfeit, failures may be forgiven. With
    `defaulted`, the user has not chosen the game.
    """
    refuse_while_importing()
    worker = InlineWorker(Job(settings, []))
    wishes = Wishes(settings.share, settings.withhold)
    forgive = forgive and settings.on_fault == "forfeit"
    policy = Policy(settings.isolate, settings.trust, forgive, wishes)
    examiner = partial(examined, worker, itertools.count())
    with closing(Janitor()) as janitor:
        everyone = [*itertools.chain(*groups, opponents)]
        lineup = Lineup(settings.rules, everyone, policy, examiner, janitor.new_folder)
        try:
            lineup.settle_files()
            for side, group in enumerate(groups):
                lineup.add(group, side=side)
            lineup.add(opponents, opponent=True)
        finally:
            worker.reset()
        for strategy in everyone if defaulted else ():
            for finding in lineup.find(strategy):
                _refuse_to_guess(settings, finding)
        yield lineup


def _refuse_to_guess(settings: Settings, finding: Finding) -> None:
    """A model that names no game plays the default one only if it cannot be meant for another."""
    bot = finding.entrant
    if bot.batch_size and bot.class_name not in dict(finding.homes):
        folders = [Path.cwd(), bot.path().parent] if bot.kind == "file" else [Path.cwd()]
        for other in lookalikes(settings.rules, settings.size, folders):
            raise UsageError(
                f"{bot.label or labels.plain_label(bot)} does not say what it was trained on, and "
                f"that could be {other} as well as {settings.game}. Choose the game with --game, "
                "or set trained_on in the model."
            )


def examined(
    worker: Worker, numbers: Iterator[int], entrant: Entrant, grid: Sequence[dict[str, str]]
) -> list[Finding]:
    """The bots in an entrant's file or class. `numbers` tell one trial from the next."""
    if entrant.live and not entrant.isolated:
        with bots_running([vars(module) for module in users_modules()]):
            game = worker.job.settings.rules
            found = examine(game, bot := LocalBot(entrant, game), grid)
        if not any(each.entrant.batch_size for each in found):
            return found
        read = bot.habits()  # A model is not made again, so the run would not see what it reads.
        return [f._replace(entrant=with_habits(f.entrant, read.data, read.writable)) for f in found]
    try:
        report = worker.call(tasks.examine, next(numbers), entrant, grid)
    except WorkerLost as loss:
        return [failed(entrant, loss.fault.cause)]
    except RemoteFault as fault:
        return [failed(entrant, str(fault), fault.detail)]
    except UsageError as refusal:
        # Only what was typed can be refused. Or else a submission could end the whole run.
        if entrant.class_name or any(grid):
            raise
        return [failed(entrant, f"raised UsageError: {refusal}")]
    return [Finding(entrant)] if report is None else _findings(entrant, grid, report)


def _findings(entrant: Entrant, grid: Sequence[dict[str, str]], report: Report) -> list[Finding]:
    if report.habits and not entrant.isolated:
        entrant = with_habits(entrant, report.habits.data, report.habits.writable)
    found = []
    for each in report.examined:
        if not (each.failure or each.class_name.isidentifier()) or len(each.class_name) > 200:
            return [failed(entrant, "has a class whose name cannot be used")]
        typed = {name: value for name, value in each.parameters.items() if name in grid[0]}
        bot = replace(entrant, class_name=each.class_name, parameters=entrant.parameters | typed)
        bot = bot.as_policy(each.batch_size)
        bot = failed(bot, one_line(each.failure)).entrant if each.failure else bot
        mistakes = tuple(map(one_line, each.mistakes[:20]))
        found.append(
            Finding(bot, each.detail[-8000:], each.empty, each.homes, mistakes, each.takes)
        )
    return found or [failed(entrant, "wrote into the pipe that is cardsim's own")]


def own_games(strategies: Sequence[Strategy], **options: Any) -> dict[Strategy, list[Game]]:
    """The games that each STRATEGY's bots were written for. A program or a broken file has none.

    They are examined together, and so isolated as they will be. `options` are those of
    `checked_settings`.
    """
    usual = GAMES[DEFAULT_GAME]
    games: dict[Strategy, list[Game]] = {}
    for each in strategies:
        if player := class_of(each):
            games[each] = [home] if (home := home_of(player)) else []
        else:
            games[each] = [game for game in GAMES.values() if kind_in(game, each) == "shipped"]
    users = [each for each in strategies if not games[each] and kind_in(usual, each)]
    if any(kind_in(usual, each) != "program" for each in users):
        settings = checked_settings(usual.name, usual.seats[0], 1, 1, on_fault="forfeit", **options)
        with open_lineup(settings, [users]) as lineup:
            for each in (each for each in users if kind_in(usual, each) != "program"):
                games[each] = [game for game in GAMES.values() if game.name in lineup.homes[each]]
    return games


@contextmanager
def keyboard_bots(
    strategies: Sequence[Strategy], settings: Settings
) -> Iterator[tuple[list[tuple[Entrant, Callable[[], Decide]]], int, list[str]]]:
    """Bots for every seat, each with its own label and what starts it, and how many were given.

    Those that were given come first, in order, and are then repeated. Last come the lines on
    the files that they are not given.
    """
    with open_lineup(settings, [strategies]) as lineup, ExitStack() as stack:
        found = [each.entrant for strategy in strategies for each in lineup.find(strategy)]
        # Each seat needs a name of its own, so a bot that is seated twice is numbered.
        named = [replace(each, label=each.label or labels.plain_label(each)) for each in found]
        seats = max(len(found), settings.rules.most_players)
        repeated = list(itertools.islice(itertools.cycle(named), seats))
        job = Job(replace(settings, players=seats), labels.distinct(repeated))
        state = stack.enter_context(closing(tasks.WorkerState(job, None)))
        stack.enter_context(bots_running([vars(module) for module in users_modules()]))
        seated = [(e, partial(_start, state, n)) for n, e in enumerate(job.entrants)]
        yield list(seated), len(found), lineup.withheld


def _start(state: tasks.WorkerState, number: int) -> Decide:
    bot = Contestant(number, state.job.entrants[number])
    if bot.remote:
        process = state.processes.start(number, bot.entrant, range(1), lambda _: None).new_player()
        return partial(models.decide, process) if bot.batch_size else process.decide
    bot.load(state.job.settings.rules)
    if bot.batch_size:
        return partial(_outside_a_run, partial(models.decide, bot.make()))
    if not bot.local:
        return methodcaller("ask", bot.make())
    with bot.local.loading():
        player = bot.make()
    seat = bot.local.new_seat()

    def decide(view: View) -> object:
        """As in a run, the bot has its own folder and random numbers."""
        if not seat.stream:
            seat.begin(view.rng.state)
        CURRENT.enter(seat)
        return view.ask(player)

    return partial(_outside_a_run, decide)


def _outside_a_run(decide: Decide, view: View) -> object:
    try:
        return decide(view)
    finally:
        CURRENT.leave()
