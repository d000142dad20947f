"""What a seat has seen, step by step, and how far a made-up game is from that."""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.games.custom.shuffler import since_the_deal
from cardsim.games.custom.values import cards_in, same
from cardsim.games.custom.view import RulesView

# What each kind of difference weighs. Cards come before the numbers that follow from them.
_OTHER: Final = 99
_CARD: Final = 10_000
_ASTRAY: Final = 1 << 30
ILLEGAL: Final = 1 << 40
FAILED: Final = 1 << 50


@final
class Clue:
    """The deal or one move, and what the seat knew right after it."""

    def __init__(self, move: Any, is_own: bool, news: Any, turn: i64, sight: Any) -> None:
        self.move: Final = move
        self.is_own: Final = is_own  # Or else the move is only what was shown of it.
        self.news: Final = news
        self.turn: Final = turn
        self.sight: Final = sight  # None unless the seat then had a choice.
        # The cards whose place all that tells.
        self.shown: Final[i64] = card_mask(cards_in([since_the_deal(move, news), sight]))


def story_of(view: RulesView) -> list[Any]:
    """The arguments of each Clue. A later view of that seat has the same, and more."""
    entries = view._entries()
    sights = {note[0]: note[2] for note in view._diary[: view._noted]}
    story: list[Any] = []
    for place, (_, move, news) in enumerate(entries):
        is_last = place + 1 == len(entries)
        turn = view.seat if is_last else entries[place + 1][0]
        sight = view._sight if is_last else sights.get(place + 1)
        story.append((move, place in sights, news, turn, sight))
    return story


@final
class Gap:
    """How one step of a made-up game differs from its Clue."""

    def __init__(self, size: i64 = 0) -> None:
        self.size = size
        self.is_on_course = not size  # The move could be made, and the right seat is next.
        self.has_right_moves = True
        # Each hint has cards that should have been somewhere, and those that were there instead.
        self.hints: list[tuple[list[Card], list[Card]]] = []

    def add_turn(self, true: i64, made: i64) -> None:
        """Compares who is next."""
        if true != made:
            self.size += _ASTRAY
            self.is_on_course = False

    def add_moves(self, true: list[Any], made: list[Any]) -> None:
        """Compares legal moves, whose order may follow from that of a hand."""
        if not same(true, made) and (odd := len(set(true) ^ set(made))):
            self.size += min(odd, _OTHER)
            self.has_right_moves = False

    def add(self, true: Any, made: Any) -> None:
        """Compares two frozen values."""
        if same(true, made):
            return
        if isinstance(true, dict) and isinstance(made, dict) and true.keys() == made.keys():
            for key in true:
                self.add(true[key], made[key])
        elif isinstance(true, int) and isinstance(made, int):
            self.size += min(abs(true - made), _OTHER)
        elif self.add_cards(cards_in(true), cards_in(made)):
            self.size += 1
        elif isinstance(true, str) and isinstance(made, str):
            self.size += 1
            words, others = true.split(), made.split()
            for place in range(min(len(words), len(others))):
                if not self.add_cards(cards_in(words[place]), cards_in(others[place])):
                    self.size += words[place] != others[place]
        elif isinstance(true, tuple) and isinstance(made, tuple):
            self.size += abs(len(true) - len(made))
            for place in range(min(len(true), len(made))):
                self.add(true[place], made[place])
        else:
            self.size += 1

    def add_cards(self, true: list[Card], made: list[Card]) -> bool:
        """Compares cards in any order, and says whether they differ."""
        wanted, surplus = without(true, made), without(made, true)
        if wanted or surplus:
            self.size += _CARD * (len(wanted) + len(surplus))
            self.hints.append((wanted, surplus))
        return bool(wanted or surplus)


def illegal(move: Any, moves: list[Any], hand: Cards) -> Gap:
    """The gap where a move was not legal: its seat lacked a card, or had one that came first."""
    offered = cards_in(moves)
    at_hand = hand.to_list() + without(offered, hand.to_list())
    lacking = without(cards_in(move), at_hand)
    gap = Gap(ILLEGAL + len(lacking))
    gap.hints.append((lacking, at_hand if lacking else offered or at_hand))
    return gap


def card_mask(cards: list[Card]) -> i64:
    """The mask of some cards, however often each is among them."""
    mask: i64 = 0
    for card in cards:
        mask |= i64(1) << card.number
    return mask


def without(cards: list[Card], others: list[Card]) -> list[Card]:
    """The cards that are left when one is taken out for each of the others."""
    counts = [0] * 52
    for card in others:
        counts[card.number] += 1
    left: list[Card] = []
    for card in cards:
        counts[card.number] -= 1
        if counts[card.number] < 0:
            left.append(card)
    return left
