"""The base of every bot."""


class Player:
    """A strategy. Subclass TrickPlayer or EightsPlayer, and define the decisions you care about.

    Each seat gets a new instance for each game, so state on `self` lasts one game. Arguments of
    `__init__` become the strategy's parameters. A move with no alternative is made for you.
    """
