"""Puts a described trick game into words, so that players and its author see what it says."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.game import Size
from cardsim.core.suits import SUITS
from cardsim.core.words import joined
from cardsim.games.tricks import variant as v
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.variant import Variant

_TURNED = {
    v.DEALERS_LAST: "The dealer's last card is shown, and its suit is trumps.",
    v.NEXT_CARD: "A card is turned up, and its suit is trumps.",
    v.OFFERED_CARD: "In turn, pass or call the turned card's suit as trumps, and the dealer takes "
    "that card and buries another. If all pass, each may call another suit.",
}
_FOLLOW = {
    v.ALWAYS: "Follow suit if you can.",
    v.OR_TRUMP: "Follow suit if you can, or trump.",
    v.NEVER: "You need not follow suit.",
}
_TRUMP = {
    v.ALWAYS: "If you cannot, you must trump.",
    v.UNLESS_PARTNER: "If you cannot, you must trump, unless your side is taking the trick.",
}
_BEAT = {
    v.ALWAYS: "You must beat the trick so far if you can.",
    v.IN_TRUMPS: "Play a trump that loses only if you have no other choice.",
}


def summary(size: Size, has_score: bool) -> list[str]:
    """The rules that follow from the attributes, a few sentences at a time."""
    rules: Variant = size.plan
    parts = _cards(rules, size), _opening(rules), _play(rules), _points(rules, has_score)
    return [text for part in parts if (text := " ".join(filter(None, part)))]


def _cards(rules: Variant, size: Size) -> Iterator[str]:
    yield f"Each seat has {size.hand_size} of the {len(rules.pack)} cards."
    if rules.team > 1:
        yield "Seats opposite are partners." if rules.team == 2 else "Sides sit alternately."
    yield f"From high to low: {_ranks(rules)}."
    plain = rules.orders[NO_SUIT]
    order = rules.orders[SUITS[3] if rules.trump == NO_SUIT else rules.trump]
    trumps = sorted(masked(order.trumps & rules.deck, 0), key=lambda c: -order.rank_of(c.number))
    if any(order.rank_of(card.number) != plain.rank_of(card.number) for card in trumps):
        names = " ".join(map(str, trumps))
        yield f"When {SUITS[order.trump].name.lower()} are trumps, those are {names}."


def _opening(rules: Variant) -> Iterator[str]:
    if any(rules.passing):
        yield "First you pass three cards" + ", except in some deals" * (0 in rules.passing) + "."
    if rules.turn_up in _TURNED:
        yield _TURNED[rules.turn_up]
    elif rules.calling:
        yield "The seat after the dealer chooses trumps."
    elif not rules.auction:
        yield f"{'There are no' if rules.trump == NO_SUIT else _suit(rules.trump) + ' are'} trumps."
    if rules.stick and rules.turn_up == v.OFFERED_CARD:
        yield "The dealer then must."
    yield "The caller may play alone." * rules.alone
    yield "Each seat bids once, and the dealer last." * bool(rules.bidding)
    yield "The first to make the highest bid chooses trumps, and leads." * rules.auction


def _play(rules: Variant) -> Iterator[str]:
    if rules.opening_card != v.NO_CARD:
        yield f"{CARDS[rules.opening_card]} opens."
    yield _FOLLOW[rules.must_follow]
    yield _TRUMP.get(rules.must_trump, "")
    yield _BEAT.get(rules.must_beat, "")
    if held := _named(rules.no_lead, rules) + ["trumps"] * rules.no_trump_lead:
        breakers = joined(["one", *_named(rules.breakers & ~rules.no_lead, rules)], " or ")
        yield f"Lead {joined(held, ' or ')} only once {breakers} has been played, or if you must."
    if rules.no_first:
        cards = joined(_named(rules.no_first, rules), " or ")
        yield f"Lead or discard {cards} to the first trick only if you must."


def _points(rules: Variant, has_score: bool) -> Iterator[str]:
    pairs = zip(rules.trump_points, rules.points, strict=True)
    in_trumps = [own if own != plain else None for own, plain in pairs]
    if any(rules.points):
        yield f"Points: {_values([points or None for points in rules.points], rules)}."
    if any(points is not None for points in in_trumps):
        yield f"In trumps: {_values(in_trumps, rules)}."
    if not has_score:
        who = "A side" if rules.team > 1 else "A seat"
        yield f"{who} scores the {'points' if rules.point_cards else 'tricks'} that it takes."
    yield "The lowest score wins." * (rules.lowest_wins and not rules.is_match)


def _values(points: Sequence[int | None], rules: Variant) -> str:
    """`11 for A; 1 for hearts and QS`."""
    worth = sorted(((n, card) for card, n in enumerate(points) if n is not None), reverse=True)
    return "; ".join(
        f"{n} for {joined(_named(sum(1 << card for _, card in cards), rules))}"
        for n, cards in groupby(worth, key=lambda pair: pair[0])
    )


def _named(mask: int, rules: Variant) -> list[str]:
    """Some cards as whole suits, whole ranks and the rest."""
    deck = masked(rules.deck, 0)
    rest = masked(mask, 0) & deck
    names: list[str] = []
    groups: list[tuple[str, Cards]] = [(_suit(suit).lower(), deck.of_suit(suit)) for suit in SUITS]
    groups += [(_rank(card), deck.of_rank(card.rank)) for card in CARDS[::-4]]
    for name, cards in groups:
        if cards and cards <= rest:
            rest, names = rest - cards, [*names, name]
    return [*names, *map(str, reversed(rest))]


def _ranks(rules: Variant) -> str:
    order = rules.orders[NO_SUIT]
    cards = sorted(rules.pack, key=lambda card: -order.rank_of(card.number))
    return " ".join(dict.fromkeys(map(_rank, cards)))


def _rank(card: Card) -> str:
    return str(card)[0].replace("T", "10")


def _suit(suit: int) -> str:
    return SUITS[suit].name.title()
