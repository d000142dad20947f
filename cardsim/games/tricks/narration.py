"""Tells what happens in a trick game, from the deal to its score."""

from collections.abc import Iterable, Sequence

from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.moves import BURY, CALL, GIVE, Move, Turn
from cardsim.core.said import Said, made_together
from cardsim.core.suits import SUITS
from cardsim.core.words import (
    Gesture,
    Line,
    Piece,
    Pile,
    Scene,
    by_name,
    counted,
    listed,
    side_names,
)
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.variant import LEFTOVERS, NO_BID, NO_CARD, NO_SEAT, OFFERED_CARD


def opening(start: TrickPosition, names: Sequence[str]) -> list[Line]:
    """What everyone sees of a deal."""
    facts, rules = start.facts, start.facts.rules
    line: list[Piece] = []
    if rules.spread or rules.is_match or rules.turn_up != LEFTOVERS:
        turned: Line = [] if facts.turned == NO_CARD else [" and turns up ", CARDS[facts.turned]]
        line += [f"{names[facts.dealer]} deals", *turned, ". "]
    if facts.order.trump != NO_SUIT:
        line += ["Trumps are ", SUITS[facts.order.trump], ". "]
    if facts.passing or any(rules.passing):
        line.append(f"Cards are {_direction(facts)}. ")
    lines: list[Line] = [[*line[:-1], str(line[-1]).rstrip()]] if line else []
    if rules.turn_up == LEFTOVERS and (facts.table or not rules.spread):
        lines.append(["Face-up leftovers: ", start.face_up() or "none"])
    return lines


def passage(
    before: TrickPosition, after: TrickPosition, names: Sequence[str], reveal: bool
) -> list[Line]:
    """The moves between two positions of one deal, and its result if they end it."""
    now = _same_deal(before, after)
    turns = _this_deal(now)[len(_this_deal(before)) :]
    lines: list[Line]
    if before.kind == GIVE:
        lines = _gifts(turns, now.facts, names) if reveal else [["The cards are passed."]]
    elif before.kind:
        lines = [[names[seat], *_deed(move, now, names, reveal), "."] for seat, move in turns]
    else:
        points = sum(now.facts.points()) - sum(before.facts.points())
        worth = f", with {counted(points, 'point')}" if points else ""
        taken = "" if now.in_trick else f" {names[now.taker]} takes it{worth}."
        lines = [[f"Trick {sum(before.tricks_won) + 1}: ", *plays(turns, names), f".{taken}"]]
    return lines + (_result(now, names) if now.over else [])


def scene(before: TrickPosition | None, after: TrickPosition, names: Sequence[str]) -> Scene:
    """The table after a move. A finished trick lies there until the next is led."""
    now = after if before is None else _same_deal(before, after)
    facts = now.facts
    leaving = [cards.mask for cards in now.hidden] if now.kind == GIVE else [0] * now.players

    def place(card: Card) -> tuple[int, int]:
        return facts.order.suit_of(card.number), facts.order.rank_of(card.number)

    hands = [hand.cards - masked(gone, 0) for hand, gone in zip(now.hands, leaving, strict=True)]
    return Scene(
        hands=[sorted(hand, key=place) for hand in hands],
        tags=_tags(now),
        gesture=Gesture() if before is None else _gesture(before, now, names),
        taker=None if before is None or before.kind else now.taker,
        piles=_piles(now),
        facts=[["Trumps: ", SUITS[facts.order.trump]]] if facts.order.trump != NO_SUIT else [],
    )


def plays(turns: Iterable[Turn], names: Sequence[str]) -> list[Piece]:
    """The cards of a trick, each with its player."""
    return listed([f"{names[seat]} ", move] for seat, move in turns)


def by_side(names: Sequence[str], numbers: Sequence[int], facts: Facts) -> str:
    """A number for each side, from those of the seats, where partners have the same."""
    sides = facts.players // facts.rules.team
    return by_name(side_names(names, sides), numbers[:sides])


def totals(names: Sequence[str], facts: Facts) -> list[Line]:
    """How a match stands."""
    lines: list[Line] = [[f"Match score: {by_side(names, facts.scores, facts)}"]]
    if any(facts.bags):
        lines.append([f"Bags: {by_side(names, facts.bags, facts)}"])
    return lines


def tricks_won(names: Sequence[str], tricks: Sequence[int], facts: Facts) -> Line:
    """Each seat's tricks, beside its bid if it has made one."""
    bids = ("" if facts.rules.bidding is None else f", bid {bid}" for bid in facts.bids)
    counts = [f"{won}{bid}" for won, bid in zip(tricks, bids, strict=True)]
    return [f"Tricks won: {by_name(names, counts)}"]


def points_taken(names: Sequence[str], facts: Facts) -> Line:
    """What each seat's cards count."""
    return [f"Points taken: {by_name(names, facts.points())}"]


def _tags(now: TrickPosition) -> list[list[str]]:
    facts, rules = now.facts, now.facts.rules
    roles = {"dealer": facts.dealer, "called trumps": facts.caller, "sits out": facts.resting}
    tags = []
    for seat, (tricks, points) in enumerate(zip(now.tricks_won, facts.points(), strict=True)):
        shown = {
            f"bid {facts.bids[seat]}": facts.bids[seat] != NO_BID,
            counted(tricks, "trick"): True,
            counted(points, "point"): rules.point_cards,
            f"score {facts.scores[seat]}": rules.is_match,
            counted(facts.bags[seat], "bag"): rules.is_match and facts.bags[seat],
        } | {role: holder == seat for role, holder in roles.items()}
        tags.append([tag for tag, applies in shown.items() if applies])
    return tags


def _piles(now: TrickPosition) -> list[Pile]:
    facts = now.facts
    if not facts.table:
        return []
    cards = list(masked(facts.table, 0))
    if facts.rules.turn_up == LEFTOVERS:
        return [Pile(["Leftovers"], cards)]
    if facts.rules.turn_up != OFFERED_CARD or (now.kind == CALL and facts.calls < now.players):
        return [Pile(["Turned up"], cards)]
    return [Pile(["Turned down"], cards)] if facts.caller == NO_SEAT else []


def _gesture(before: TrickPosition, now: TrickPosition, names: Sequence[str]) -> Gesture:
    turns = _this_deal(now)
    move = turns[-1].move
    if not isinstance(move, Said):
        return Gesture([move], sweeps=not (before.kind or before.in_trick))
    if before.kind == GIVE:
        cards = [each.value for each in made_together(turns, len(turns) - 1)]
        told = _gifts(turns[-len(cards) :], now.facts, names)
        return Gesture(cards, [], told) if now.kind == GIVE else Gesture(told=told, sweeps=True)
    if before.kind == BURY:
        return Gesture([move.value], [], [[f"{names[before.turn]} buried ", move.value, "."]])
    return Gesture([str(move)] if move.kind == "alone" else [f"{move.kind}s ", move.value])


def _same_deal(before: TrickPosition, after: TrickPosition) -> TrickPosition:
    """`after`, or else how the deal of `before` ended."""
    dealt_again = after.facts.number != before.facts.number
    return after.previous if dealt_again and after.previous else after


def _this_deal(position: TrickPosition) -> list[Turn]:
    alone = position.copy()
    alone.previous = None
    return alone.history


def _direction(facts: Facts) -> str:
    ways = {0: "not passed", 1: "passed to the left", facts.players - 1: "passed to the right"}
    return ways.get(facts.passing, "passed across")


def _gifts(turns: Sequence[Turn], facts: Facts, names: Sequence[str]) -> list[Line]:
    given: dict[int, Cards] = {}
    for seat, move in turns:
        if isinstance(move, Said):
            given[seat] = given.get(seat, Cards()) + move.value
    return [
        [f"{names[seat]} gives ", cards, f" to {names[(seat + facts.passing) % facts.players]}."]
        for seat, cards in given.items()
    ]


def _deed(move: Move, now: TrickPosition, names: Sequence[str], reveal: bool) -> Line:
    facts = now.facts
    if not isinstance(move, Said):
        if facts.calls == facts.players:
            return [" passes and turns ", CARDS[facts.turned], " down"]
        return [" passes"]
    if move.kind == "bid":
        return [f" bids {move.value}"]
    if move.kind == "call":
        return [" calls ", move.value]
    if move.kind == "bury":
        return [" takes ", CARDS[facts.turned], " and buries ", move.value if reveal else "a card"]
    if move.value:
        return [f" plays alone, so {names[facts.resting]} sits out"]
    return [f" plays with {names[(facts.caller + facts.players // 2) % facts.players]}"]


def _result(end: TrickPosition, names: Sequence[str]) -> list[Line]:
    facts, rules, tricks = end.facts, end.facts.rules, end.tricks_won
    lines: list[Line] = []
    remark = rules.remark or (lambda *_: "")
    remarks = [f"{name} {said}" for seat, name in enumerate(names) if (said := remark(facts, seat))]
    if not any(tricks):
        lines.append(["Nobody has called trumps, so nobody scores."])
    elif rules.bidding or ((rules.spread or rules.keeps_tricks) and not rules.point_cards):
        lines.append(tricks_won(names, tricks, facts))
    if rules.point_cards and not remarks and facts.points() != facts.gains:
        lines.append(points_taken(names, facts))
    lines += [[said] for said in remarks]
    if rules.is_match:
        lines += [[f"This deal: {by_side(names, facts.gains, facts)}"], *totals(names, facts)]
    return lines
