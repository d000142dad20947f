"""`cardsim.replay`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, nullcontext
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from cardsim.api.load import Run, load
from cardsim.api.notices import warn_of_edits, warn_of_gaps
from cardsim.bots.python.surroundings import bots_running
from cardsim.core.moves import Turn
from cardsim.core.position import Position
from cardsim.core.words import Words
from cardsim.display.output import log
from cardsim.errors import GameError, UsageError
from cardsim.runs.batches import Transcript
from cardsim.runs.checks.recorded import is_as_recorded
from cardsim.runs.faults import Ledger, Rulings
from cardsim.runs.job import Job
from cardsim.runs.settings import bounded
from cardsim.runs.store.copies import restored_bots
from cardsim.runs.workers import tasks
from cardsim.usercode.silence import silenced

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.analysis.mistakes.regrets import Regret
    from cardsim.analysis.mistakes.yardstick import Stake

type Games = int | str | Iterable[int | str]


def replay(
    run: Run | str | os.PathLike[str],
    games: Games,
    *,
    retry: bool = False,
    current: bool = False,
    trust: bool = False,
    review: int | None = None,
) -> pd.DataFrame:
    """Plays games of a run again. `games` are numbers or ranges such as "0-9".

    Returns a row for each, with the fields of `replay --json`. Recorded hangs and crashes are
    honoured unless `retry` is set. The bots and the game are those that played, or with `current`
    their files as they are now. `trust` runs isolated ones in this process. With a seat to
    `review`, a column lists that seat's mistakes.
    """
    import pandas as pd

    opened = load(run)
    played = transcripts(opened, games, review, retry=retry, current=current, trust=trust)
    return pd.DataFrame(as_data(opened, each, review) for each in played)


def transcripts(
    run: Run,
    games: Games,
    review: int | None,
    *,
    retry: bool,
    current: bool,
    trust: bool,
) -> Iterator[Transcript]:
    """The games, played one by one as they are asked for.

    One that a user's game breaks off is given as far as it got, and then the GameError is raised.
    """
    record = run.record
    if review is not None:
        bounded("review", review, 0, record.job.settings.players - 1)
    ranges = list(ranges_of(games, run))
    ledger = Ledger(record.incidents)
    folder = None if run.in_memory else run.folder.absolute()  # A bot may change directory.
    schedule, few = record.job.schedule(), list(islice(chain(*ranges), 10_000))
    seated = {n for game in few for n in schedule.seats(game)} if len(few) < 10_000 else None
    with ExitStack() as stack:
        restored = stack.enter_context(run.restored(seated, current))
        record.settings = restored.job.settings  # With the game that is to tell what happened.
        warn_of_edits(restored)
        warn_of_gaps(() if trust else restored.job.entrants)
        shown = stack.enter_context(closing(_worker(restored.job, trust)))
        edited = None
        if not current and any(shown.job.entrants[n].shares_a_process for n in restored.edited):
            # Whoever has just put print() or breakpoint() into their own file expects it to run.
            now = stack.enter_context(restored_bots(run.folder, record, seated, current=True))
            if now.lost != restored.lost:
                edited = stack.enter_context(closing(_worker(now.job, trust)))
        for game in chain(*ranges):
            playing, rulings = edited or shown, ledger.rulings(shown.job.flight_of(game))
            if retry:  # The other games of a model's flight get no second try.
                rulings = Rulings({n: f for n, f in rulings.incidents.items() if n != game}, {})
            try:
                latest, playing = edited and _play(edited, game, rulings), shown
                with silenced() if edited else nullcontext():
                    transcript = _play(shown, game, rulings)
            except GameError:
                yield from filter(None, [playing.runner.so_far(game)])
                raise
            if latest and _course(latest) != _course(transcript):
                log.warning(f"The edited bot plays game {game} differently. --current shows how.")
            if folder and not is_as_recorded(transcript, folder, record):
                log.warning(f"Game {game} ends differently here than it did in the run.")
            yield transcript


def _course(transcript: Transcript) -> tuple[bytes, list[int]]:
    return transcript.line, transcript.end._turn_numbers()


def _worker(job: Job, trust: bool) -> tasks.WorkerState:
    if trust:
        here = [
            replace(e, isolated=False, apart=False, was_isolated=e.isolated) for e in job.entrants
        ]
        job = job._replace(entrants=here)
    return tasks.WorkerState(job, None)


def _play(state: tasks.WorkerState, game: int, rulings: Rulings) -> Transcript:
    with bots_running() if state.job.sharing else nullcontext():
        return tasks.transcribe(state, game, rulings)


def as_data(run: Run, transcript: Transcript, review: int | None) -> dict[str, Any]:
    """A game as `replay --json` prints it."""
    start, end, labels = transcript.start, transcript.end, run.record.job.labels
    words = run.record.job.settings.rules.words
    data = {
        "game": transcript.game,
        "strategies": [labels[entrant] for entrant in transcript.seats],
        **_deal(words, start, end.history, end.scores),
        **words.said_in(end),
        "winners": transcript.winners,
        "faults": [{"seat": f.seat, "kind": f.kind, "cause": f.cause} for f in transcript.faults],
    }
    if start.deal_number() is not None:
        data["deals"] = list(_deals(words, start, end.history))
    return data | ({} if review is None else {"review": _mistakes(run, transcript, review)})


def _deal(
    words: Words[Any, Any], start: Position, history: Sequence[Turn], scores: list[int]
) -> dict[str, Any]:
    return {
        "first": max(start.turn, 0),
        **start.particulars(),
        "hands": [str(hand).split() for hand in start.hands],
        "table": str(start.face_up()).split(),
        "stock": [str(card) for card in start.face_down()],
        "moves": [list(move) for move in words.history_text(history, start)],
        "scores": scores,
    }


def _deals(
    words: Words[Any, Any], start: Position, history: Sequence[Turn]
) -> Iterator[dict[str, Any]]:
    """Each deal of a match in which a move was made, with its own scores and the totals so far."""
    position, first = start.copy(), 0
    for made, turn in enumerate(history, 1):
        position.play(turn.move)
        if position.deal_number() != start.deal_number() or made == len(history):
            gains = [now - then for now, then in zip(position.scores, start.scores, strict=True)]
            yield _deal(words, start, history[first:made], gains) | {"totals": position.scores}
            start, first = position.copy(), made


def _mistakes(run: Run, transcript: Transcript, seat: int) -> list[dict[str, Any]]:
    found, stake = reviewed(run, transcript, seat)
    return [each.as_data() | {"unit": "chance" if stake == "wins" else "points"} for each in found]


def reviewed(run: Run, transcript: Transcript, seat: int) -> tuple[list[Regret], Stake]:
    """A seat's clear mistakes, the costliest first, and what they are measured in."""
    from cardsim.analysis.mistakes.regrets import regrets, under_review
    from cardsim.analysis.mistakes.yardstick import yardstick

    settings, history = run.record.job.settings, transcript.own_play(seat)
    measure = yardstick(settings.rules, settings.size, settings.by)
    return regrets(under_review(transcript.start, history, seat, run.seed), measure), measure.stake


def ranges_of(games: Games, run: Run) -> Iterator[range]:
    """The games that a user means. Any that the run does not have are refused."""
    for each in games if isinstance(games, Iterable) and not isinstance(games, str) else [games]:
        yield _range(str(each), run.record.games_begun)


def _range(text: str, count: int) -> range:
    if not (match := re.fullmatch(r"\s*([0-9]{1,20})\s*(?:[-\u2013]\s*([0-9]{1,20})\s*)?", text)):
        raise UsageError(f"{text!r} is not a game. Write a number, such as 17, or a range: 0-499.")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise UsageError(f"The range {text} runs backwards. Write {last}-{first}.")
    if last >= count:
        has = f"Its games are 0 to {count - 1}." if count else "It has none yet."
        raise UsageError(f"The run has no game {last}. {has}")
    return range(first, last + 1)
