"""The weights that come with cardsim, and which of them suit a game that has none of its own."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Final

from cardsim.core.rng import Streams
from cardsim.games.tricks.rules import single_deal
from cardsim.games.tricks.skill.knowledge import Knowledge, read
from cardsim.games.tricks.skill.outlook import Outlook
from cardsim.games.tricks.skill.policy import Policy
from cardsim.games.tricks.skill.table import Table
from cardsim.games.tricks.variant import Variant

_FOLDER: Final = files(__package__)
_FIRST_ROUND: Final = 60  # Deals. Each later round has twice as many, and half of the field.


@lru_cache(maxsize=64)
def measured(rules: Variant) -> tuple[Table, Outlook]:
    """What is worked out once for a table."""
    _, players, hand_size, _ = rules.key
    return Table(rules, players), Outlook(rules, players, hand_size)


@lru_cache(maxsize=64)
def knowledge_of(rules: Variant, weights: bytes | None) -> Knowledge:
    """That in the weights, if there are any, or else the shipped knowledge that suits the rules."""
    return shipped(rules.skill or best_suited(rules)) if weights is None else read(weights)


@cache
def shipped(name: str) -> Knowledge:
    """One of the files that benchmarks/train.py writes."""
    return read(_FOLDER.joinpath(f"{name}.bin").read_bytes())


def best_suited(rules: Variant) -> str:
    """The name of the shipped weights that win a short knockout under these rules."""
    field = sorted(file.name[:-4] for file in _FOLDER.iterdir() if file.name.endswith(".bin"))
    deals = _FIRST_ROUND
    while len(field) > 1:
        totals = {name: _total(rules, name, field, deals) for name in field}
        field = sorted(field, key=lambda name: -totals[name])[: (len(field) + 1) // 2]
        deals *= 2
    return field[0]


def _total(rules: Variant, name: str, field: list[str], deals: int) -> int:
    """What one side makes of some deals, against each of the field in turn."""
    (table, outlook), streams = measured(rules), Streams(deals, "knockout")
    ours, *rivals = (Policy(shipped(each).networks, table) for each in (name, *field))
    total = 0
    for number in range(deals):
        rng, theirs = streams.stream(number), rivals[number % len(rivals)]
        position = single_deal(rules, rules.key[1], rules.key[2], rng)
        while not position.over:
            policy = ours if table.sides[position.turn] & 1 else theirs
            position._advance(policy.choose(position, rng))
        total += outlook.of_deal(position, 0)
    return total
