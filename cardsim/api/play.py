"""`cardsim.play`: a game at the keyboard."""

from collections.abc import Iterable, Sequence
from typing import Any

from cardsim.api.launch import listed
from cardsim.api.notices import warn_of_gaps
from cardsim.bots.select.targets import Strategy, kind_in
from cardsim.core.game import Game
from cardsim.core.options import Rule
from cardsim.display.keyboard.sitting import Sitting, sit_down
from cardsim.display.output import log
from cardsim.games import GAMES, GameLike
from cardsim.runs.entering import keyboard_bots, own_games
from cardsim.runs.opening import open_game
from cardsim.runs.settings import Files, checked_settings, fresh_seed, whole

USUAL_GAME = "crazy-eights"


def play(
    bots: Iterable[Strategy] | Strategy = (),
    *,
    game: GameLike | None = None,
    rule: Rule = (),
    seed: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    deal: str | None = None,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
) -> Sitting:
    """Plays one game on standard input and output, between people and any `bots`.

    By default the game is the bots' own, or else Crazy Eights. Seats that the game needs and nobody
    takes go to more bots. Raises UsageError for a bad argument, and BotFault if a bot raises or
    breaks a rule.
    """
    strategies = listed(bots)
    isolation: dict[str, Any] = {"trust": trust, "share": share, "withhold": withhold}
    rules = _game_for(strategies, isolation) if game is None else open_game(game)
    hand_size = None if hand_size is None else whole("hand-size", hand_size)
    decks = None if decks is None else whole("decks", decks)
    sizes = {n: rules.size(n, hand_size, decks, rule) for n in rules.tables(hand_size, decks, rule)}
    players = min(sizes) if deal is None else None
    settings = checked_settings(
        rules, players, 1, seed, hand_size, decks, rule=rule, deal=deal, **isolation
    )
    if settings.deal:
        rules, sizes = rules._replace(deal=settings.dealing), {settings.players: settings.size}
    wanted = strategies or [rules.opponent or rules.lineup[-1]]
    with keyboard_bots(wanted, settings) as (seated, given, withheld):
        for line in withheld:
            log.warning(line)
        warn_of_gaps(entrants := [entrant for entrant, _ in seated[:given]])
        secret = seed is None and any(entrant.isolated for entrant in entrants)
        starts = [(entrant.label, start) for entrant, start in seated]
        chosen = fresh_seed(secret) if secret else settings.seed
        return sit_down(rules, sizes, starts, given if strategies else 0, chosen)


def _game_for(strategies: Sequence[Strategy], isolation: dict[str, Any]) -> Game:
    """A game that all the bots can play, and if possible one that they were written for."""
    homes = {each: own for each, own in own_games(strategies, **isolation).items() if own}

    def suits(game: Game, strategy: Strategy) -> bool:
        own = homes[strategy]
        if kind_in(own[0], strategy) == "shipped":
            return game in own
        return any(issubclass(home.player, game.accepts) for home in own)

    def merit(game: Game) -> tuple[object, ...]:
        at_home = [len(own) for own in homes.values() if game in own]
        is_special = game.player is not game.accepts and 1 in at_home
        able = sum(suits(game, each) for each in homes)
        return able, is_special, len(at_home), game.name == USUAL_GAME

    return max(GAMES.values(), key=merit)
