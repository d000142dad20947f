"""`cardsim play`."""

from typing import Annotated

from typer import Option

from cardsim.cli.options import GAME_NAMES, Deal, Decks, HandSize, Rule, Seed, Trust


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
) -> None:
    """Play at the keyboard, against other people or bots."""
    from cardsim.api.play import play

    play(
        bot or [],
        game=game,
        rule=rule,
        seed=seed,
        hand_size=hand_size,
        decks=decks,
        deal=deal,
        trust=trust,
    )
