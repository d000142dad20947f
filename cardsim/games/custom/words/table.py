"""Shows a person what a Rules game's `visible` gives."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.rng import Rng
from cardsim.core.words import Line, Piece, Pile, Scene, by_name, by_suit, listed
from cardsim.errors import GameError
from cardsim.games.custom.description import running
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.values import cards_in, pieces_of
from cardsim.games.custom.view import RulesView
from cardsim.games.custom.words.phrases import is_cards, phrase, spelt

# A number is a seat if its key ends in one of these.
_ROLES = (
    *("attacker", "bidder", "caller", "dealer", "declarer", "defender", "leader", "maker"),
    *("partner", "player", "seat", "taker", "winner"),
)
_SIGHTS = 20  # So many of a seat's first views, and of its latest, tell what a list is.


def situation(view: RulesView, names: Sequence[str]) -> list[Line]:
    """The facts, the cards that are new in the hand, and the seats if moves may name them."""
    lines = facts(view, names)
    if _may_name_seats(view):
        lines.append([f"Seats: {by_name(names, range(view.players))}"])
    earlier = view._earlier_sights()
    if earlier and (new := view.hand - earlier[-1][0]):
        lines.append(["New in your hand: ", new])
    return lines


def facts(view: Any, names: Sequence[str]) -> list[Line]:
    """A line for each key of `visible`."""
    lines: list[Line] = []
    for key, value in view.visible.items():
        if _is_by_seat(key, value, view):
            value = dict(enumerate(value))
        is_seat = key.strip("_ ").replace("_", " ").rpartition(" ")[2] in _ROLES
        shown = [names[value]] if is_seat and _is_seat(value, names) else _shown(value, names)
        lines.append([*_label(key, names), ": ", *shown])
    return lines


def scene(now: RulesPosition, names: Sequence[str]) -> Scene:
    """The hands, and the table as the seat to move is shown it.

    A game owes a view only to a seat with a choice. So any other is shown to no seat, as it may
    give something away, and it is left out if the game cannot make it.
    """
    hands = [by_suit(hand.cards) for hand in now.hands]
    has_choice = len(now.choices) > 1
    view: Any = now.view(Rng(0)) if has_choice else _unowed_view(now)
    piles, lines, shows_counts = [], [], False
    for (key, value), line in zip(view.visible.items(), facts(view, names), strict=True):
        if _may_count_hands(key, value) and value == tuple(map(len, hands)):
            shows_counts = True
        elif is_cards(value):
            piles.append(Pile(_label(key, names), list(cards_in(value))))
        elif not _is_nothing(value):
            lines.append(line)
    return Scene(
        hands,
        piles=piles,
        facts=lines,
        seen_by=[now.turn] * has_choice,
        hides_counts=has_choice and not shows_counts,
    )


def _label(key: str, names: Sequence[str]) -> Line:
    label = key.replace("_", " ").strip()
    return phrase(label[:1].upper() + label[1:], names)


def _unowed_view(now: RulesPosition) -> RulesView:
    seat, seen = max(now.log[-1][0] if now.over else now.turn, 0), {}
    state = now.copy().state
    with suppress(GameError), running(now.setup.game):
        seen = now.setup.visible(state, seat)
    sight = now.hands[seat].cards, seen, now.choices
    return RulesView(now.setup, seat, sight, now.log, now.diaries[seat], Rng(0))


def _may_count_hands(key: str, value: Any) -> bool:
    is_numbers = isinstance(value, tuple) and all(type(each) is int for each in value)
    return is_numbers and any(word in key for word in ("hand", "size", "card", "count", "held"))


def _is_nothing(value: Any) -> bool:
    return value is None or (isinstance(value, tuple | dict | Cards | str) and not value)


def _is_by_seat(key: str, value: Any, view: RulesView) -> bool:
    """A list is taken to be by seat if it has always had that length, and is not a row of cards."""
    if not (isinstance(value, tuple) and len(value) == view.players):
        return False
    sights = view._earlier_sights()
    del sights[_SIGHTS:-_SIGHTS]
    values = [value, *(seen[key] for _, seen, _ in sights if key in seen)]
    fits = all(isinstance(each, tuple) and len(each) == view.players for each in values)
    is_row = fits and all(isinstance(part, Card) for each in values for part in each)
    return fits and not is_row and "suit" not in key


def _is_seat(value: object, names: Sequence[str]) -> bool:
    return type(value) is int and 0 <= value < len(names)


def _shown(value: Any, names: Sequence[str]) -> list[Piece]:
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if _is_nothing(value):
        return ["none"]
    if isinstance(value, dict):
        by_seat = all(_is_seat(key, names) for key in value)
        keys = [[names[key]] if by_seat else _shown(key, names) for key in value]
        values = [_shown(each, names) for each in value.values()]
        return listed([*key, " (", *each, ")"] for key, each in zip(keys, values, strict=True))
    if isinstance(value, tuple) and not all(isinstance(each, Card) for each in value):
        return listed(_bracketed(each, names) for each in value)
    return [f"{value:g}"] if isinstance(value, float) else spelt(value, names)


def _bracketed(value: Any, names: Sequence[str]) -> Line:
    is_group = isinstance(value, tuple | dict | Cards) and len(value) > 1
    return ["(", *_shown(value, names), ")"] if is_group else _shown(value, names)


def _may_name_seats(view: RulesView) -> bool:
    numbers = (p for move in view.moves if isinstance(move, tuple) for p in pieces_of(move))
    seats = [number for number in numbers if type(number) is int and 0 <= number < view.players]
    return bool(seats) and not view._setup.game._defines("describe")
