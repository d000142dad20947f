"""`cardsim play`."""

from typing import Annotated

from typer import Option

from cardsim.cli.options import Decks, HandSize, Seed, Trust
from cardsim.games import GAMES


def play(
    game: Annotated[
        str | None,
        Option(metavar="|".join(GAMES), help="By default crazy-eights, or the bots' own game."),
    ] = None,
    bot: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="Seat a bot. Repeat it for more.")
    ] = None,
    seed: Seed = None,
    hand_size: HandSize = None,
    decks: Decks = None,
    trust: Trust = False,
) -> None:
    """Play at the keyboard, against other people or bots."""
    from cardsim.api.play import play

    play(bot or [], game=game, seed=seed, hand_size=hand_size, decks=decks, trust=trust)
