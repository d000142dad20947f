"""`cardsim.play`: a game at the keyboard."""

from collections.abc import Iterable

from cardsim.api.launch import listed
from cardsim.bots.select.lineup import Strategy
from cardsim.display.keyboard.sitting import Sitting, sit_down
from cardsim.games import find_game
from cardsim.runs.entering import keyboard_bots
from cardsim.runs.settings import fresh_seed


def play(
    bots: Iterable[Strategy] | Strategy = (),
    *,
    game: str = "crazy-eights",
    seed: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
) -> Sitting:
    """Plays one game on standard input and output, between people and any `bots`.

    Raises UsageError for a bad argument, and BotFault if a bot raises or breaks a rule.
    """
    rules = find_game(game)
    seed = fresh_seed() if seed is None else seed
    with keyboard_bots(listed(bots), rules, seed) as seated:
        return sit_down(rules, seated, seed, hand_size, decks)
