"""Tells the moves of a Rules game."""

from collections.abc import Sequence
from typing import Any

from cardsim.core.cards import Cards
from cardsim.core.rng import Rng
from cardsim.core.words import Gesture, Line
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.shuffler import NEW_DEAL, since_the_deal
from cardsim.games.custom.values import cards_in, same
from cardsim.games.custom.words.phrases import described, described_blind, is_cards, phrase, spelt
from cardsim.games.custom.words.table import facts

_INDENT = "  "
_MEMORY = 60  # The moves for which a reader is taken to remember a card.


def first_sight(start: RulesPosition, names: Sequence[str]) -> list[Line]:
    """What the game shows to the seat that starts, if that has a choice."""
    if len(start.choices) < 2 or not (seen := facts(start.view(Rng(0)), names)):
        return []
    return [[f"{names[start.turn]} starts, and sees:"], *([_INDENT, *line] for line in seen)]


def in_public(after: RulesPosition, names: Sequence[str]) -> list[Line]:
    """The last move as the others saw it.

    This reads only the public log, so not even the wording can tell a bluff from the truth.
    """
    seat, seen, news = after.log[-1]
    words = "makes a secret move" if seen is None and after.setup.has_secrets else ""
    deed = _deed(seat, seen, words or described_blind(after.setup, seat, seen), names)
    return [deed, *_announced(news, names)]


def in_full(before: RulesPosition, after: RulesPosition, names: Sequence[str]) -> list[Line]:
    """The last move as it was, and the cards that it put into any hand without a word."""
    (seat, seen, news), move = after.log[-1], after.made[-1]
    deed = _deed(seat, move, described(before.state, move), names)
    if not same(move, seen):
        shown = ["in secret"] if seen is None else ["the others see: ", *spelt(seen, names)]
        deed = [*deed, " (", *shown, ")"]
    told = Cards(set(cards_in(news)))
    gains = [
        now.cards if NEW_DEAL in news else now.cards - then.cards - told
        for then, now in zip(before.hands, after.hands, strict=True)
    ]
    got: list[Line] = [
        [f"{_INDENT}{names[n]} gets ", new, "."] for n, new in enumerate(gains) if new
    ]
    return [deed, *_announced(news, names), *got, *_turned_up(after, names)]


def gesture(before: RulesPosition, after: RulesPosition, names: Sequence[str]) -> Gesture:
    """The last move as its seat made it, and as the others saw it."""
    (seat, seen, _), move = after.log[-1], after.made[-1]
    words, sweeps = described(before.state, move), NEW_DEAL in before.log[-1][2]

    def brief(move: object, words: str) -> Line:
        if is_cards(move):
            return list(cards_in(move))
        return phrase(words, names) if words else spelt(move, names)

    shown = (
        brief(seen, described_blind(after.setup, seat, seen))
        if seen is not None or not after.setup.has_secrets
        else ["a secret move"]
    )
    told = [] if same(move, seen) else [["In secret, ", *_deed(seat, move, words, names)]]
    return Gesture(brief(move, words), shown, told, sweeps)


def _turned_up(after: RulesPosition, names: Sequence[str]) -> list[Line]:
    """What the next seat sees, where that has a card which has only now come to light."""
    if len(after.choices) < 2:
        return []
    view: Any = after.view(Rng(0))
    log, oldest = after.log, max(len(after.log) - _MEMORY, 0)
    first = max((n for n in range(oldest, len(log)) if NEW_DEAL in log[n][2]), default=oldest)
    sights = [note[2] for diary in after.diaries for note in diary[-_MEMORY:] if note[0] > first]
    told = since_the_deal(None, log[first][2]), log[first + 1 :], after.made[first:]
    known = {*cards_in([told, sights]), *(card for hand in after.hands for card in hand)}
    new = (not known.issuperset(cards_in(value)) for value in view.visible.values())
    lines = zip(facts(view, names), new, strict=True)
    return [[_INDENT, *line] for line, is_new in lines if is_new]


def _deed(seat: int, move: object, words: str, names: Sequence[str]) -> Line:
    if words:
        return [f"{names[seat]} ", *phrase(words, names), "." * (words[-1] not in ".!?")]
    if is_cards(move):
        return [f"{names[seat]} plays ", *spelt(move, names), "."]
    return [f"{names[seat]}: ", *spelt(move, names)]


def _announced(news: Sequence[str], names: Sequence[str]) -> list[Line]:
    return [[_INDENT, *phrase(text, names)] for text in news]
