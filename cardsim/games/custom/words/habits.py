"""The kinds of decision and of mistake in a Rules game, from the shapes of its moves."""

from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import Action
from cardsim.core.suits import Suit
from cardsim.core.words import joined
from cardsim.games.custom.values import pieces_of
from cardsim.games.custom.view import RulesView

_MOST_KINDS = 4


def kind_of_decision(view: RulesView) -> str:
    """The game's own `situation`, or else what is on offer and what is empty on the table."""
    shown = view.visible
    if isinstance(own := shown.get("situation"), str) and own.strip():
        return " ".join(own.split())
    kinds = sorted({_kind(move) for move in view.moves})
    if len(kinds) > _MOST_KINDS:
        choosing = "choosing a move"
    elif len(kinds) > 1:
        choosing = f"choosing between {joined(kinds)}"
    else:
        choosing = f"choosing how to {kinds[0]}" if '"' in kinds[0] else f"choosing {kinds[0]}"
    empty = [key for key, value in shown.items() if value is None or _is_empty(value)]
    return choosing + f", with `{empty[0]}` empty" if empty else choosing


def kind_of_mistake(played: Any, better: Any) -> str:
    """How two moves differ: in kind, in their number of cards, in rank or in their one number."""
    if _kind(played) != _kind(better):
        return f"chooses {_kind(played)} over {_kind(better)}"
    ours, best = ([p.rank for p in pieces_of(m) if isinstance(p, Card)] for m in (played, better))
    if len(ours) != len(best):
        return f"chooses too {'many' if len(ours) > len(best) else 'few'} cards"
    noun = "rank"
    if not ours:
        ours, best = ([p for p in pieces_of(m) if _is_number(p)] for m in (played, better))
        noun = "number"
        if not len(ours) == len(best) == 1:
            return ""
    if sum(ours) == sum(best):
        return ""
    return f"chooses too {'high' if sum(ours) > sum(best) else 'low'} a {noun}"


def _kind(move: Any) -> str:
    """A move's first word in quotes, or else what it is made of."""
    pieces = pieces_of(move)
    for piece in pieces:
        if isinstance(piece, str | Action | bool | None) and str(piece).strip("() "):
            return f'"{str(piece).split()[0]}"'
    if any(isinstance(piece, Card) for piece in pieces):
        return "a card" if isinstance(move, Card) else "cards"
    return "a suit" if isinstance(pieces[0], Suit) else "a number"


def _is_number(piece: object) -> bool:
    return isinstance(piece, int | float) and not isinstance(piece, Suit | bool)


def _is_empty(value: object) -> bool:
    return isinstance(value, tuple | Cards | dict) and not value
