"""Prints the strength tables of the docs. They are the same on every machine."""

import argparse
import inspect
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cardsim
from cardsim.bots.shipped import files_in, folder_of, shipped_class
from cardsim.games import GAMES

BASELINES = {"tricks": "lowest-discard", "crazy-eights": "save-eights"}
SCORED = {  # The games that are ranked by score, each with its middling bot.
    "hearts": "ducker",
    "spades": "trick-counter",
    "whist": "cheap-trick",
    "oh-hell": "take-or-duck",
    "euchre": "three-trumps",
}
SEARCHERS = ["monte-carlo", "ismcts", "champion"]

# How many games each bot plays. The slow ones play fewer, and most go where the gaps are small.
FAST_GAMES = 100_000
SLOW_GAMES = 2_000
CHAMPION_GAMES = {"crazy-eights": 12_000}  # champion.py measures it in the trick games.
SCORED_GAMES = 20_000
SCORED_SLOW_GAMES = 600
FIELD_GAMES = {"tricks": 600, "crazy-eights": 1_500}
FIELD_SIZES = {2: 1, 3: 1, 4: 1, 6: 3}  # Players, and a multiple of those games.

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples" / "games"
EXAMPLE_TABLES = {  # Players, sides and games.
    "briscola": (2, 2, 200),
    "go_fish": (4, 4, 60),
    "president": (4, 4, 60),
    "sueca": (4, 2, 400),
}
EXAMPLE_BUDGETS = {"monte-carlo": 30, "ismcts": 200}


def summary(options: argparse.Namespace, bots: list[str], games: float, **settings: Any) -> Any:
    """The rows of a tournament's summary, best first."""
    with TemporaryDirectory() as folder:
        run = cardsim.tournament(
            bots,
            games=max(1, round(games * options.scale)),
            seed=options.seed,
            workers=options.workers,
            out=Path(folder, "run"),
            **settings,
        )
        labels = [bot.partition("=")[0] for bot in bots]
        return [row for row in run.summary.itertuples() if row.strategy in labels]


def rate(row: Any) -> str:
    """A win rate with its 95% interval."""
    return f"{row.win_rate:.1%} ({100 * row.ci_low:.1f} to {100 * row.ci_high:.1f})"


def baselines(options: argparse.Namespace) -> Iterator[str]:
    """Every shipped bot against three of its game's baseline."""
    for name, baseline in BASELINES.items():
        rows = []
        for bot in dict.fromkeys([*files_in(folder_of(GAMES[name])), *SEARCHERS]):
            games = SLOW_GAMES if bot in SEARCHERS else FAST_GAMES
            games = CHAMPION_GAMES.get(name, 0) if bot == "champion" else games
            if games and bot != baseline:
                rows += summary(options, [bot], games, game=name, against=[baseline])
        yield f"| {name} | idea | against three `{baseline}` | games |\n|---|---|---|---|"
        lines = [(row.win_rate, row.strategy, rate(row), f"{row.games:,}") for row in rows]
        for _, bot, won, played in sorted([*lines, (0.25, baseline, "25%", "")], reverse=True):
            idea = inspect.getdoc(shipped_class(GAMES[name], bot))
            yield f"| `{bot}` | {idea} | {won} | {played} |"
        yield ""


def scores(options: argparse.Namespace) -> Iterator[str]:
    """The line-up and two searching bots against the middling bot, for each game's own page."""
    for name in [options.game] if options.game else SCORED:
        game, baseline, lines = GAMES[name], SCORED[name], []
        size = game.size(4)
        measure, style = ("margin", "+.2f") if size.team > 1 else ("score", ".2f")
        for bot in [*game.lineup, "monte-carlo", "ismcts"]:
            idea = inspect.getdoc(shipped_class(game, bot))
            if bot == baseline and size.team > 1:
                lines.append((0.0, f"| `{bot}` | {idea} | 0 |  |"))
                continue
            games = SCORED_SLOW_GAMES if bot in SEARCHERS else SCORED_GAMES
            [row] = summary(options, [f"entrant={bot}"], games, game=name, against=[baseline])
            columns = f"mean_{measure}", f"{measure}_ci_low", f"{measure}_ci_high"
            mean, low, high = (getattr(row, column) for column in columns)
            figure = f"{mean:{style}} ({low:{style}} to {high:{style}})"
            lines.append((mean, f"| `{bot}` | {idea} | {figure} | {row.games:,} |"))
        yield f"| {name} | idea | {measure} against `{baseline}` | games |\n|---|---|---|---|"
        yield from (line for _, line in sorted(lines, reverse=not size.lowest_wins))
        yield ""


def fields(options: argparse.Namespace) -> Iterator[str]:
    """The first two places when the default line-up and the searching bots are mixed."""
    yield "| game | players | first | second | games each |\n|---|---|---|---|---|"
    for name, games in FIELD_GAMES.items():
        bots = [*GAMES[name].lineup, *SEARCHERS]
        for players, times in FIELD_SIZES.items():
            total = times * games * len(bots) / players
            rows = summary(options, bots, total, game=name, players=players)
            places = " | ".join(f"`{row.strategy}` {rate(row)}" for row in rows[:2])
            yield f"| {name} | {players} | {places} | {rows[0].games:,} |"


def examples(options: argparse.Namespace) -> Iterator[str]:
    """The searching bots against `random` in the games of docs/examples/games."""
    yield "| game | even share | `monte-carlo` | `ismcts` | games each |\n|---|---|---|---|---|"
    for name, (players, sides, games) in EXAMPLE_TABLES.items():
        bots = [f"{bot}={bot}:iterations={n}" for bot, n in EXAMPLE_BUDGETS.items()]
        table = {"game": EXAMPLES / f"{name}.py", "players": players, "by": "wins"}
        rows = {r.strategy: r for r in summary(options, bots, games, against="random", **table)}
        rates = " | ".join(rate(rows[bot]) for bot in EXAMPLE_BUDGETS)
        yield f"| `{name}.py`, {players} players | {1 / sides:.0%} | {rates} | {games} |"


def main() -> None:
    parts = {part.__name__: part for part in (baselines, scores, fields, examples)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    parser.add_argument("--game", choices=list(SCORED), help="limits `scores` to one game")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of games")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        for line in parts[name](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
