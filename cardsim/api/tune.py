"""`cardsim.tune`."""

import html
import importlib.util
import shutil
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from cardsim.about import COMPILED, WHY_SLOW
from cardsim.api.launch import Out, destination, launch, listed, new_record, unused
from cardsim.api.load import Run, load
from cardsim.api.notices import warn_of_gaps
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import Entry
from cardsim.bots.select.labels import settings_of
from cardsim.bots.select.lineup import Lineup, refusal
from cardsim.bots.select.spec import read_choices, split
from cardsim.bots.select.targets import Strategy
from cardsim.commands import command
from cardsim.core.options import Rule
from cardsim.core.rng import Streams
from cardsim.display.output import log
from cardsim.display.progress import Progress
from cardsim.display.wording import wording
from cardsim.errors import BotFault, UsageError
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Breakdown, blamed_on_the_game
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    DEFAULT_TRIAL_GAMES,
    DEFAULT_TRIALS,
    MOST_GAMES,
    MOST_WORKERS,
    Files,
    bounded,
    checked_settings,
)
from cardsim.runs.store.folder import PARTIAL, mark_unfinished, replace_file
from cardsim.runs.store.record import RECORD_FILE, Record
from cardsim.tuning.space import Setting, Space, read_space

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.display.report.chart import Chart
    from cardsim.tuning.journal import Journal
    from cardsim.tuning.search import Trial

MOST_TRIALS = 2_000
MOST_TRIAL_GAMES = 10_000_000
FINAL_FACTOR = 4  # The final run's games, for each game of a trial.
