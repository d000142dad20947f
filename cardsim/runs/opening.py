"""Opens a user's game, after trying it in a process where it may safely hang or crash."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from msgspec.structs import replace

from cardsim.bots.remote.janitor import Janitor
from cardsim.core.game import Game
from cardsim.errors import CardsimError, GameError
from cardsim.games import DEFAULT_GAME, GameLike, known_game
from cardsim.games.custom.files.finding import find_source
from cardsim.games.custom.files.loading import load
from cardsim.games.custom.files.source import Source
from cardsim.runs.faults import blamed_on_the_game
from cardsim.runs.job import Job
from cardsim.runs.settings import DEFAULT_LOAD_TIME, Settings, checked_settings
from cardsim.runs.workers import game_trials
from cardsim.runs.workers.process import ProcessWorker, WorkerLost
from cardsim.usercode.importing import refuse_while_importing
from cardsim.usercode.silence import silenced

_sound: set[str] = set()  # The packages of the games that have been tried.
_extremes: dict[object, tuple[int, int]] = {}  # By game and table.


def open_game(given: GameLike | None, load_time: float = DEFAULT_LOAD_TIME) -> Game:
    """The same as `find_game`, but a game that hangs or crashes as it loads is a GameError.

    None is the default game.
    """
    given = DEFAULT_GAME if given is None else given
    return known_game(given) or open_source(find_source(given), load_time)


def open_source(source: Source, load_time: float) -> Game:
    """The same, for code that has been read."""
    refuse_while_importing()
    if source.package not in _sound:
        limits = checked_settings(DEFAULT_GAME, None, 1, 0, load_time=load_time)
        _apart(limits, game_trials.try_game, source)
        _sound.add(source.package)
    with silenced():
        return load(source)


def with_extremes(settings: Settings) -> Settings:
    """The settings with a range of scores, if they rank by score in a game that states none."""
    if (own := settings.own_game) is None or settings.by != "score":
        return settings
    if (table := (own.key, *settings.size[:4])) not in _extremes:
        try:
            scores = _apart(settings, game_trials.play_at_random)
        except GameError as error:
            raise blamed_on_the_game(error, settings, "A trial with random moves failed") from None
        _extremes[table] = min(scores), max(scores)
    return replace(settings, own_game=replace(own, extremes=_extremes[table]))


def _apart[T](settings: Settings, task: Callable[..., T], *arguments: Any) -> T:
    with closing(Janitor()) as janitor:
        worker = ProcessWorker(Job(settings, []), janitor, None)
        try:
            return worker.call(task, *arguments)
        except WorkerLost as loss:
            raise CardsimError(
                f"A worker {loss.fault.cause} while it tried the game. "
                "Is the machine out of memory?"
            ) from None
        finally:
            worker.reset()
