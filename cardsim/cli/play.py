"""`cardsim play`."""

from typing import Annotated

from typer import Option

import cardsim
from cardsim.cli.asking import asking
from cardsim.cli.options import (
    GAME_NAMES,
    Deal,
    Decks,
    HandSize,
    Rule,
    Seed,
    Share,
    Trust,
    Withhold,
)


def play(
    game: Annotated[
        str | None,
        Option(
            "--game",
            metavar="GAME",
            help=f"{GAME_NAMES} By default the bots' own, or crazy-eights.",
        ),
    ] = None,
    bot: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="Seat a bot. Repeat it for more.")
    ] = None,
    rule: Rule = [],  # noqa: B006
    seed: Seed = None,
    hand_size: HandSize = None,
    decks: Decks = None,
    deal: Deal = None,
    trust: Trust = False,
    share: Share = [],  # noqa: B006
    withhold: Withhold = [],  # noqa: B006
) -> None:
    """Play at the keyboard, against other people or bots."""
    arguments = {name: value for name, value in locals().items() if name != "bot"}
    asking(cardsim.play, bots=bot or [], **arguments)
