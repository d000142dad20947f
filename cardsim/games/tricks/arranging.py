"""Deals of a trick game in which some cards, or the dealer, the pass or the scores, are fixed."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core.game import Deal, Size
from cardsim.core.layout import Layout, check_cards, check_room, fixed_places
from cardsim.core.rng import Rng
from cardsim.core.stacking import Stacking
from cardsim.core.words import joined
from cardsim.errors import UsageError
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.rules import TrickPosition, laid_out
from cardsim.games.tricks.variant import DEALERS_LAST, LEFTOVERS, NOTHING, Variant


def arrange(size: Size, layout: Layout) -> Deal:
    """What deals games with that layout. Unless it says otherwise, the last seat deals."""
    return Arrangement(size, layout).deal


@final
class Arrangement:
    """A layout that has been checked against a game's rules."""

    def __init__(self, size: Size, layout: Layout) -> None:
        rules: Variant = size.plan
        layout.only(rules.name, *parts_of(rules))
        self._rules: Final = rules
        self._players: Final[i64] = size.players
        self._hand_size: Final[i64] = size.hand_size
        self._dealer: Final[i64] = size.players - 1 if layout.dealer is None else layout.dealer
        if not 0 <= self._dealer < self._players:
            raise UsageError(
                f"`dealer` is a seat from 0 to {size.players - 1}, not {layout.dealer}."
            )
        self.ways: Final = _ways(rules, size.players, layout.passing)
        self._scores: Final = _by_seat("scores", layout.scores, size)
        self._bags: Final = _by_seat("bags", layout.bags, size)
        self._shows_any: Final = rules.turn_up == DEALERS_LAST and not layout.turned
        self._stacking: Final = self._stacked(layout)
        if layout.scores and self.laid_out(Rng(0), 0)._is_decided():
            raise UsageError("With those scores the match is already over. Check `scores`.")

    def _stacked(self, layout: Layout) -> Stacking:
        rules, size, dealer = self._rules, self._hand_size, self._dealer
        spare = len(rules.pack) - self._players * size
        shown = spare if rules.turn_up == LEFTOVERS else i64(rules.turn_up != NOTHING)
        check_room("turned", layout.turned, shown)
        last = layout.turned if rules.turn_up == DEALERS_LAST else ()
        if rules.turn_up == DEALERS_LAST:  # That card is one of the dealer's, and may be named so.
            hands, shown = list(layout.hands), 0
            hands[dealer] = hands[dealer] | last
            layout = layout._replace(hands=tuple(hands), turned=())
        check_cards(layout, rules.pack, size)
        check_room("stock", layout.stock, spare - shown)
        fixed = fixed_places(layout, size, shown)
        for card in last:
            place, end = dealer * size + layout.hands[dealer].index(card), (dealer + 1) * size - 1
            del fixed[place]
            if end in fixed:
                fixed[place] = fixed[end]
            fixed[end] = card
        return Stacking(rules.pack, fixed)

    def deal(self, size: Size, rng: Rng) -> TrickPosition:
        """The first deal of a game."""
        way = self.ways[0] if self._rules.is_match else self.ways[rng._below(len(self.ways))]
        position = self.laid_out(rng, way)
        position._prolong(rng)
        position.begin()
        return position

    def laid_out(self, rng: Rng, way: i64) -> TrickPosition:
        """A deal that has yet to `begin`. `way` is the place of its pass among the game's."""
        rules, size, cards = self._rules, self._hand_size, self._stacking.shuffled(rng)
        if self._shows_any:
            last = (self._dealer + 1) * size - 1
            other = last - rng._below(size)
            cards[last], cards[other] = cards[other], cards[last]
        position = laid_out(rules, cards, self._players, size, self._dealer)
        facts: Facts = position.facts
        facts.passing, facts.number = rules.passing[way], way if rules.is_match else i64(0)
        facts.scores, facts.bags = self._scores, self._bags
        return position


def parts_of(rules: Variant) -> list[str]:
    """The parts of a layout that a game has."""
    return ["turned", "stock", "dealer", "passing"] + ["scores", "bags"] * int(rules.is_match)


def direction(seats: int, players: int) -> str:
    """The word for a pass that goes so many seats on."""
    return {0: "none", 1: "left", players - 1: "right"}.get(seats, "across")


def _ways(rules: Variant, players: int, passing: str) -> list[int]:
    """The places, among the game's passes, of those that the word allows."""
    names = [direction(seats, players) for seats in rules.passing]
    places = range(len(names))
    ways = [n for n in places if passing in ("", names[n], str(rules.passing[n]))]
    if not ways:
        allowed = joined(dict.fromkeys(names), " or ")
        raise UsageError(f"In this game `passing` is {allowed}, not {passing[:20]!r}.")
    return ways


def _by_seat(name: str, numbers: tuple[int, ...], size: Size) -> list[int]:
    if numbers and len(numbers) != size.sides:
        each = "side" if size.team > 1 else "player"
        raise UsageError(f"`{name}` needs {size.sides} numbers, one for each {each}.")
    if name == "bags" and min(numbers, default=0) < 0:
        raise UsageError("`bags` cannot be below 0.")
    return list(numbers) * size.team or [0] * size.players
