"""The parts of a deal that someone has fixed, and how they are typed: `AS KS / ? ; turned=9H`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.notation import typed_words, words_and_cards
from cardsim.core.words import by_suit, counted
from cardsim.errors import UsageError, suggest

LONGEST_TEXT = 20_000
_SYNONYMS = {"table": "turned", "starter": "turned", "top": "turned", "pass": "passing"}
_CLAUSE = re.compile(r"\s*([^\W\d]+)\s*[=:\s]\s*(.*?)\s*", re.DOTALL)


class Layout(NamedTuple):
    """Whatever is empty or None is left to chance, or is as usual. Seat 0 has the first hand."""

    hands: tuple[Cards, ...] = ()  # The cards that each seat is sure to get.
    is_open: bool = True  # Whether any hand was said to have more cards.
    turned: tuple[Card, ...] = ()  # The cards that the deal shows to all.
    stock: tuple[Card, ...] = ()  # The first of those left face down, in order.
    dealer: int | None = None
    passing: str = ""
    scores: tuple[int, ...] = ()  # By side, from earlier deals of a match.
    bags: tuple[int, ...] = ()

    @property
    def hand_size(self) -> int | None:
        """The size of the hands, if they seem to be whole."""
        sizes = {len(hand) for hand in self.hands}
        return sizes.pop() if len(sizes) == 1 and not self.is_open else None

    def only(self, game: str, *parts: str) -> None:
        """Refuses all but the hands and those parts."""
        for name in _READERS:
            if name not in parts and getattr(self, name) not in ((), "", None):
                raise UsageError(f"`{name}` does not apply to this game of {game}. Leave it out.")

    def text(self, hand_size: int) -> str:
        """The form that `read_layout` reads."""
        hands = ([*by_suit(hand), *"?" * (len(hand) < max(hand_size, 1))] for hand in self.hands)
        parts = {name: getattr(self, name) for name in _READERS}
        clauses = [
            f"{name}={spaced(value) if isinstance(value, tuple) else value}"
            for name, value in parts.items()
            if value not in ((), "", None)
        ]
        return "; ".join([" / ".join(map(spaced, hands)), *clauses])


def spaced(items: Iterable[object]) -> str:
    """The items with spaces between."""
    return " ".join(map(str, items))


def read_layout(text: object) -> Layout:
    """The layout in some text. Only a game can tell whether it is a possible one."""
    if not isinstance(text, str):
        raise UsageError(f'A deal is text, such as "AS KS / ? / ? / ?", not {text!r:.60}.')
    listed, *clauses = bounded_text("The deal", text).split(";")
    hands = [read_cards(hand.replace("?", " ")) for hand in re.split(r"[/|]", listed)]
    check_copies([(f"hand {n}", hand) for n, hand in enumerate(hands, 1)], None)
    parts: dict[str, str] = {}
    for clause in filter(str.strip, clauses):
        found = _CLAUSE.fullmatch(clause)
        word = found[1].lower() if found else ""
        if not found or (name := _SYNONYMS.get(word, word)) not in _READERS:
            raise UsageError(
                f"{clause.strip()[:40]!r} is no part of a deal.{suggest(word, _READERS)} After "
                f"the hands come any of {', '.join(_READERS)}, as in `; turned=9H`."
            )
        if name in parts:
            raise UsageError(f"The deal gives `{name}` twice. Leave one out.")
        parts[name] = found[2]
    is_open = "?" in listed or len(hands) == 1 or not all(hands)
    return Layout(tuple(map(Cards, hands)), is_open, **read_parts(parts))


def read_parts(parts: dict[str, Any]) -> dict[str, Any]:
    """Some fields of a Layout, from their text or their values. Those that are None are dropped."""
    return {name: _READERS[name](each) for name, each in parts.items() if each is not None}


def bounded_text(what: str, given: object) -> str:
    """Text, or the items of a collection with a comma after each."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        items: Any = (getattr(each, "move", each) for each in given)  # A history has Turns.
        given = "".join(f"{spaced(e) if type(e) in (tuple, list) else e}, " for e in items)
    if len(text := str(given)) > LONGEST_TEXT:
        raise UsageError(f"{what} has over {LONGEST_TEXT:,} characters. Give less.")
    with suppress(UnicodeError):  # Under an ASCII locale, a typed ♠ comes as its bytes.
        return text.encode("utf-8", "surrogateescape").decode()
    return text


def read_cards(given: object) -> tuple[Card, ...]:
    """Cards as people type them, in order."""
    try:
        words = typed_words(bounded_text("A list of cards", given))
        return tuple(map(Card, words_and_cards(words)))
    except ValueError as error:
        raise UsageError(str(error)) from None


def read_numbers(given: object) -> tuple[int, ...]:
    """Whole numbers, with spaces, commas or slashes between them."""
    words = re.split(r"[\s,/]+", bounded_text("A list of numbers", given).strip(", \t\r\n"))
    if not all(re.fullmatch(r"[-+]?[0-9]{1,7}", word) for word in words):
        raise UsageError(f"Expected whole numbers, as in `40,55`, not {str(given)[:40]!r}.")
    return tuple(map(int, words))


def _one_number(given: object) -> int:
    if len(numbers := read_numbers(given)) > 1:
        raise UsageError(f"Expected one seat's number, not {str(given)[:40]!r}.")
    return numbers[0]


_READERS: dict[str, Any] = {
    "turned": read_cards,
    "stock": read_cards,
    "dealer": _one_number,
    "passing": lambda given: str(given).strip().lower(),
    "scores": read_numbers,
    "bags": read_numbers,
}


def check_copies(places: Sequence[tuple[str, Iterable[Card]]], pack: Sequence[Card] | None) -> None:
    """Refuses a card that is named more often than the pack has it. No pack has three."""
    copies = Counter(pack)
    met: dict[Card, list[str]] = {}
    for place, cards in places:
        for card in cards:
            met.setdefault(card, []).append(place)
            most = 2 if pack is None else copies[card]
            if not most:
                raise UsageError(f"{card} is in {place}, but this game's deck has no {card}.")
            if len(met[card]) > most:
                times = "twice" if most == 1 else "three times"
                where = " and in ".join(dict.fromkeys(met[card]))
                has = "no game has so many" if pack is None else f"the deck has only {most}"
                raise UsageError(f"{card} is given {times}, in {where}, and {has}.")


def check_cards(layout: Layout, pack: Sequence[Card], hand_size: int) -> None:
    """Refuses cards that the pack cannot give, and hands that are too large. 0 is any size."""
    hands = [(f"hand {number}", hand) for number, hand in enumerate(layout.hands, 1)]
    check_copies([*hands, ("`turned`", layout.turned), ("`stock`", layout.stock)], pack)
    for name, hand in hands:
        if len(hand) > hand_size > 0:
            raise UsageError(
                f"{name.capitalize()} has {counted(len(hand), 'card')}, "
                f"and each player is dealt only {hand_size}."
            )


def check_room(name: str, cards: Sequence[Card], room: int) -> None:
    """Refuses more cards than a part of the deal has room for."""
    if len(cards) > room:
        raise UsageError(
            f"`{name}` has {counted(len(cards), 'card')}, and there is room for {room or 'none'}."
        )


def fixed_places(layout: Layout, hand_size: int, turned: int) -> dict[int, Card]:
    """Where the cards go in a row of all the hands, then so many turned cards, then the stock."""
    table = len(layout.hands) * hand_size
    piles = [(seat * hand_size, hand) for seat, hand in enumerate(layout.hands)]
    starts: list[tuple[int, Iterable[Card]]] = [
        *piles,
        (table, layout.turned),
        (table + turned, layout.stock),
    ]
    return {place: card for start, cards in starts for place, card in enumerate(cards, start)}
