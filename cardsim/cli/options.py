"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from cardsim.games import DEFAULT_GAME, GAMES
from cardsim.runs.settings import ISOLATED_TIME_BUDGET

STRATEGY_FORMS = (
    "A STRATEGY is a shipped name, `default`, FILE.py, FILE.py::Class, a notebook, a folder, "
    "an archive or exec:COMMAND. "
    "Label it with NAME=STRATEGY, and set parameters with STRATEGY:a=1|2,b=x."
)
GAME_NAMES = f"One of {', '.join(GAMES)}; or your own, as FILE.py or FILE.py::Class."

Run = Annotated[str, Argument(metavar="RUN", help="A run folder.")]
GameName = Annotated[str, Option("--game", metavar="GAME", help=GAME_NAMES)]
GameOrDefault = Annotated[
    str | None, Option("--game", metavar="GAME", help=f"{GAME_NAMES} By default {DEFAULT_GAME}.")
]
AnyGame = Annotated[
    str | None, Option("--game", metavar="GAME", help=f"Only this game. {GAME_NAMES}")
]
Rule = Annotated[
    list[str],
    Option(metavar="NAME=VALUE", help="A house rule. Repeatable. `cardsim games GAME` lists them."),
]
Opponents = Annotated[
    list[str] | None,
    Option(metavar="STRATEGY", help="An opponent. Repeatable. By default, the default line-up."),
]
Players = Annotated[
    int | None,
    Option(metavar="N", help="Seats at each table. By default 4, or the nearest that can play."),
]
Seed = Annotated[int | None, Option(metavar="N", help="Fixes every deal. By default, a fresh one.")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes to play on. By default, as many as help.")
]
Out = Annotated[
    str | None, Option(metavar="DIR", help="The run folder. By default, a new one in results/.")
]
HandSize = Annotated[int | None, Option(metavar="N", help="Cards dealt to each player.")]
Decks = Annotated[int | None, Option(metavar="N", help="Decks shuffled together.")]
Deal = Annotated[
    str | None,
    Option(metavar="HANDS", help='Fix some cards, as in "AS KS / ? / ? / ?". The rest are dealt.'),
]
By = Annotated[
    str | None,
    Option(
        metavar="wins|score", help="What to measure. By default, what the game's players would."
    ),
]
OnFault = Annotated[
    str, Option(metavar="stop|forfeit", help="What a bot's fault costs: the run, or its game.")
]
MoveTime = Annotated[float, Option(metavar="SECONDS", help="The limit on one decision.")]
LoadTime = Annotated[float, Option(metavar="SECONDS", help="The limit on loading a bot.")]
TimeBudget = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help=f"A bot's thinking in an average game. By default {ISOLATED_TIME_BUDGET} if isolated.",
    ),
]
Memory = Annotated[int, Option(metavar="MB", help="The limit on an isolated bot's memory.")]
Isolate = Annotated[
    bool, Option("--isolate", help="Confine every bot, as is done for a folder or an archive.")
]
Trust = Annotated[bool, Option("--trust", help="Confine no bot. It is faster, for your own code.")]
Share = Annotated[
    list[str],
    Option(
        metavar="[BOT=]FILE",
        help="Give a file, folder or pattern to the isolated bots that name it. Repeatable.",
    ),
]
Withhold = Annotated[
    list[str],
    Option(metavar="FILE", help="Give a file, folder or pattern to no isolated bot. Repeatable."),
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler.")]
