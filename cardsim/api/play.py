"""`cardsim.play`: a game at the keyboard."""

from collections.abc import Iterable
from contextlib import ExitStack

from cardsim.api.launch import listed
from cardsim.api.notices import warn_of_gaps
from cardsim.bots.select.targets import Strategy
from cardsim.display.keyboard.sitting import Sitting, sit_down
from cardsim.errors import UsageError
from cardsim.games import GAMES
from cardsim.runs.entering import keyboard_bots
from cardsim.runs.settings import checked_settings, fresh_seed

USUAL_GAME = "crazy-eights"


def play(
    bots: Iterable[Strategy] | Strategy = (),
    *,
    game: str | None = None,
    seed: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    trust: bool = False,
) -> Sitting:
    """Plays one game on standard input and output, between people and any `bots`.

    By default the game is Crazy Eights, or else the one that the bots play. Raises UsageError for
    a bad argument, and BotFault if a bot raises or breaks a rule.
    """
    strategies, refusals = listed(bots), []
    with ExitStack() as stack:
        for name in dict.fromkeys([USUAL_GAME, *GAMES]) if game is None else [game]:
            settings = checked_settings(name, 2, 1, seed, trust=trust)
            try:
                seated = stack.enter_context(keyboard_bots(strategies, settings))
            except UsageError as refusal:
                refusals.append(refusal)
                continue
            warn_of_gaps(entrants := [entrant for entrant, _ in seated])
            secret = seed is None and any(entrant.isolated for entrant in entrants)
            players = [(entrant.label, make) for entrant, make in seated]
            chosen = fresh_seed(secret) if secret else settings.seed
            return sit_down(settings.rules, players, chosen, hand_size, decks)
    # A refusal that only points to another game says less than that game's own.
    raise min(refusals, key=lambda refusal: "--game" in str(refusal))
