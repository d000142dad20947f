"""`cardsim.position`."""

from contextlib import nullcontext

from cardsim.core.account import Moves, impossible
from cardsim.core.layout import bounded_text, read_layout
from cardsim.core.options import Rule
from cardsim.core.position import Position
from cardsim.core.rng import Rng, Streams
from cardsim.core.words import Slip, joined, seat_names
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.runs.opening import open_game
from cardsim.runs.settings import checked_settings
from cardsim.usercode.silence import silenced


def position(
    deal: str,
    *,
    game: GameLike = DEFAULT_GAME,
    played: object = "",
    rule: Rule = (),
    players: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    seed: int = 0,
) -> Position:
    """The position after the moves in `played`, from a deal such as "AS KS / 2H 3H".

    The deal is written as for `--deal`, and `seed` deals whatever it leaves open. Raises UsageError
    for an impossible deal or an illegal move.
    """
    settings = checked_settings(
        open_game(game), players, 1, seed, hand_size, decks, rule=rule, deal=deal
    )
    layout = read_layout(deal)
    if not layout.is_open and min(map(len, layout.hands)) < settings.hand_size:
        sizes = [len(hand) for hand in layout.hands]
        why = f"Each hand needs {settings.hand_size} cards."
        if len(set(sizes)) > 1:
            why = f"The hands differ in size: they have {joined(sizes)} cards."
        raise UsageError(f"{why} Add ? to one to have the rest dealt.")
    with silenced() if settings.own_game else nullcontext():
        now = settings.dealing(settings.size, Streams(settings.seed, "deal").stream(0))
        moves, words = Moves(bounded_text("played", played)), settings.rules.words
        while moves:
            if now.over:
                raise UsageError(f"The game is over after move {moves.taken} of `played`.")
            view = now.view(Rng(0))
            names = seat_names(now.players)
            try:
                now.play(words.read_written(moves, view, names))
            except Slip as slip:
                raise impossible(moves.taken, now.turn, moves.last, slip.line) from None
    return now
