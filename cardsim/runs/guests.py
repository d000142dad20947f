"""Bots that sit at a table with people."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from cardsim.bots.loader import Loader
from cardsim.bots.python.generators import generators_restored
from cardsim.bots.select import labels
from cardsim.bots.select.lineup import Strategy
from cardsim.core.game import Game
from cardsim.core.rng import Streams
from cardsim.runs.scout import scouted
from cardsim.runs.settings import checked_settings


@contextmanager
def guests(
    strategies: Sequence[Strategy], game: Game, seed: int
) -> Iterator[list[tuple[str, Callable[[], Any]]]]:
    """A label and a maker for each bot, in the order given, loaded into this process."""
    with scouted(checked_settings(game.name, 2, 1, seed)) as lineup:
        lineup.add(strategies)
        found = [each.entrant for strategy in strategies for each in lineup.find(strategy)]
    # Each seat needs a name of its own, so a bot that is seated twice is numbered.
    named = [each._replace(label=each.label or labels.plain_label(each)) for each in found]
    with closing(Loader(game)) as loader, generators_restored():
        bots = [loader.load(entrant) for entrant in found]
        for seeder in {seeder for bot in bots for seeder in bot.seeders}:
            seeder(Streams(seed, "globals").stream(0).word() >> 32)
        yield [
            (each.label, bot.make) for each, bot in zip(labels.distinct(named), bots, strict=True)
        ]
