"""The decision that `analyse` is asked about: from text, or from a recorded game."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.core.account import Account
from cardsim.core.cards import Cards, masked
from cardsim.core.layout import (
    Layout,
    bounded_text,
    check_copies,
    read_cards,
    read_numbers,
    read_parts,
)
from cardsim.core.moves import Move
from cardsim.core.rng import Rng
from cardsim.core.said import made_together
from cardsim.core.view import View
from cardsim.core.words import counted, joined, some_of
from cardsim.errors import UsageError
from cardsim.runs.settings import Settings, bounded, with_hand_size
from cardsim.search.sampling import Sampler

if TYPE_CHECKING:
    from cardsim.api.load import Run

_MOST_BLAMED = 3  # Seats whose hands are named together as the cause of a contradiction.


class Question(NamedTuple):
    """One decision, and the table that it is at."""

    settings: Settings
    view: View
    made: Sequence[Move] = ()  # What was chosen, in a recorded game.


def typed_question(settings: Settings, fixed_size: bool, facts: dict[str, Any]) -> Question:
    """The decision that the options of `cardsim analyse` describe."""
    game, size = settings.rules, settings.size
    parts = read_parts({name: facts[name] for name in ("turned", "passing", "scores", "bags")})
    if not (hand := _cards("your hand", facts["hand"])):
        raise UsageError('Give the cards that you hold, as in --hand "AS KS 4S".')
    account = Account(
        hand,
        bounded_text("--played", facts["played"] or ""),
        Layout(**parts),
        game.words,
        (lambda _: size) if fixed_size else partial(with_hand_size, game, size),
        _seat(facts["seat"], size.players),
        _cards("--given", facts["given"]),
        _cards("--received", facts["received"]),
        () if facts["others"] is None else read_numbers(facts["others"]),
    )
    size, view = game.recall(account)
    return Question(settings.with_size(game, size), view)


def _cards(name: str, given: object) -> Cards:
    check_copies([(name, cards := read_cards(given or ""))], None)
    return Cards(cards)


def _seat(given: object, players: int) -> int | None:
    if given is None:
        return None
    word = str(given).strip().lower()
    if word in ("dealer", "last", "first"):
        return 0 if word == "first" else players - 1
    if not (word.isascii() and word.isdecimal() and len(word) < 4 and int(word) < players):
        raise UsageError(f"--seat is from 0 to {players - 1}, or dealer, not {word[:20]!r}.")
    return int(word)


def recorded_question(
    run: Run | str | os.PathLike[str], game: int | str, move: int | None, trust: bool
) -> Question:
    """A move of a recorded game, counted from 1, as its seat saw it."""
    from cardsim.api.load import load
    from cardsim.api.replay import transcripts

    if not str(game).strip().isdecimal():
        raise UsageError(f"{str(game)[:20]!r} is not a game. Write one number, such as 17.")
    opened = load(run)
    (played,) = transcripts(opened, [game], None, retry=False, current=False, trust=trust)
    settings, history, position = opened.record.settings, played.end.history, played.start.copy()
    if move is None:
        listed = []
        for number, turn in enumerate(history, 1):
            if len(position.moves) > 1:
                text = settings.rules.words.move_text(turn.move, position)
                listed.append(f"{number} (seat {turn.seat}, {text})")
            position.play(turn.move)
        raise UsageError(f"Choose a --move. Those with a choice are {some_of(listed, 4000)}.")
    place = bounded("move", move, 1, len(history)) - 1
    made = made_together(history, place)
    for turn in history[: place - (made.index(history[place].move) if len(made) > 1 else 0)]:
        position.play(turn.move)
    return Question(settings, position.view(Rng(0)), made)


def checked_fit(question: Question) -> str:
    """How well deals can be made to fit the view: `exact` or `rough`. Refuses if none can."""
    try:
        (sampler := Sampler(question.view)).sample()
    except ValueError as error:
        raise UsageError(_shortage(question) or f"{error} Check --hand and --played.") from None
    if sampler.fit == "none":
        raise UsageError(
            "No deal was found that fits what this seat saw. The game needs an imagine() method."
        )
    return sampler.fit


def _shortage(question: Question) -> str:
    """Names some seats that need more cards than they could hold between them."""
    view, game = question.view, question.settings.rules
    hidden = view.unseen
    for hand in (each for seat, each in enumerate(game.imagine(view).hands) if seat != view.seat):
        hidden -= hand.cards
    holdings = sorted(game.holdings(view), key=lambda holding: holding.seat)
    sizes = dict.fromkeys([*range(1, _MOST_BLAMED + 1), len(holdings)])
    for group in (each for size in sizes for each in combinations(holdings, size)):
        barred = -1
        for holding in group:
            barred &= holding.barred
        cards = masked(hidden.mask & ~barred, hidden.doubles & ~barred)
        if (needed := sum(holding.size for holding in group)) > len(cards):
            who = f"Seat{'s' * (len(group) > 1)} {joined(holding.seat for holding in group)}"
            left = f" but {cards}" * bool(cards)
            return (
                f"{who} must hold {counted(needed, 'more card')}, yet the moves rule out all the "
                f"unseen cards{left}. Is there a revoke in --played, or a wrong card?"
            )
    return ""
