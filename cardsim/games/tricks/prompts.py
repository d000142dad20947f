"""What a person is told and asked at a decision in a trick game. It all comes from the view."""

from collections.abc import Sequence

from cardsim.core.card import Card
from cardsim.core.moves import PASS, Move
from cardsim.core.said import Said
from cardsim.core.suits import Suit
from cardsim.core.words import Line, counted, joined, listed, not_a_card
from cardsim.games.tricks.narration import plays, points_taken, totals, tricks_won
from cardsim.games.tricks.variant import NO_CARD, OR_TRUMP, PASSED_CARDS
from cardsim.games.tricks.view import TrickView


def situation(view: TrickView, names: Sequence[str]) -> list[Line]:
    """What a player needs to see of the table."""
    facts = view._facts
    lines = totals(names, facts) if facts.number or any(facts.scores) else []
    if facts.rules.team == 2:
        lines.append([f"Partner: {names[view.partner]}"])
    if view.table and view.turned is None:
        lines.append(["Face-up leftovers: ", view.table])
    lines += _trumps(view, names)
    if view.decision == "give":
        to = names[(view.seat + view.passing) % view.players]
        chosen: Line = [" Chosen so far: ", view.given] if view.given else []
        lines.append([f"Three cards go to {to}.", *chosen])
    elif view.decision == "bid" or (view.decision == "call" and facts.rules.auction):
        seats = [(view.dealer + 1 + step) % view.players for step in range(view.players)]
        bids = [f"{names[n]} ({view.bids[n]})" for n in seats if view.bids[n] is not None]
        lines.append([f"Bids so far: {', '.join(bids) or 'none'}"])
    elif not view._kind:
        lines += _tricks(view, names)
    return lines


def question(view: TrickView) -> str:
    """The prompt for a move."""
    decision = view.decision
    if decision == "give":
        more = "more " * bool(view.given)
        return f"Choose {counted(cards_wanted(view), more + 'card')} to pass"
    if decision == "bid":
        return f"Bid {_bids(view)}"
    if decision == "call":
        suits = joined((_name(suit) for suit in view.moves if suit is not None), " or ")
        return f"Call {suits}, or pass" if None in view.moves else f"You must call {suits}"
    if decision == "bury":
        return "Bury a card"
    if decision == "go_alone":
        return "Play alone? (y or n)"
    if decision == "lead":
        return "Lead a card"
    if decision == "follow":
        if not view._moves & ~view._lead:
            return f"Follow {_name(view.lead_suit)}"
        other = "trump" if view._facts.rules.must_follow == OR_TRUMP else "play another card"
        return f"Follow {_name(view.lead_suit)}, or {other}"
    may_trump = view.legal & view.trumps
    if may_trump == view.legal != view.hand and view._facts.rules.has_duties:
        return f"No {_name(view.lead_suit)}, so you must trump"
    return f"No {_name(view.lead_suit)}, so {'trump or discard' if may_trump else 'discard a card'}"


def cards_wanted(view: TrickView) -> int:
    """How many cards the decision still needs."""
    return PASSED_CARDS - len(view.given) if view.decision == "give" else 1


def refusal(view: TrickView, move: Move) -> Line:
    """Why a move is illegal."""
    if view.decision == "bid":
        fits = isinstance(move, Said) and move.value <= len(view.hand)
        why = view._facts.rules.bid_rule * fits
        return [f"{why} Bid {_bids(view)}.".lstrip()]
    if view.decision == "call" and view.turned is not None:
        if move is PASS:
            return ["Everyone else has passed twice, so the dealer must call."]
        if view.turned.suit in view.moves:
            return ["In this round only ", view.turned.suit, " can be called."]
        return ["Everyone has passed on ", view.turned.suit, ", so that suit cannot be called."]
    if isinstance(move, Card) and view.decision != "call":
        return _why_not(view, move)
    if isinstance(move, Suit):
        return not_a_card(move)
    return [f"{question(view)}." if view._kind else f"You cannot {move} in this game. Play a card."]


def _why_not(view: TrickView, card: Card) -> Line:
    if view.decision == "give":
        return ["You have already chosen ", card, "."]
    if view.decision == "bury":
        return ["You must keep ", card, ", the card that you took. Bury another."]
    rules, first = view._facts.rules, not any(view.tricks_won)
    if view.decision == "follow" and view.suit_of(card) is not view.lead_suit:
        bower: Line = [" ", card, " is a trump."] if card.suit is view.lead_suit else []
        suit: Line = [view.lead_suit, *[" or trump"] * (rules.must_follow == OR_TRUMP)]
        return ["You must follow ", *suit, " while you hold any: ", view.legal, ".", *bower]
    if view.decision == "lead" and first and rules.opening_card != NO_CARD:
        return ["The first lead must be ", view.legal, "."]
    if view.decision != "follow" and first and rules.no_first >> card.number & 1:
        return ["You cannot play ", card, " to the first trick while you hold anything else."]
    if view.decision == "lead":
        unbroken = view.suit_of(card)
        return [
            "You cannot lead ",
            unbroken,
            " until they are broken, while you hold anything else.",
        ]
    if view.winners == view.legal:
        return ["You must beat ", view.winning, " if you can: ", view.legal, "."]
    if card in view.trumps:
        return ["You cannot play a trump that loses while you hold anything else."]
    return ["You must trump when you cannot follow: ", view.legal, "."]


def _trumps(view: TrickView, names: Sequence[str]) -> list[Line]:
    if view.trump is None:
        if view.turned is None:
            return []
        side = "up" if view.turned.suit in view.moves else "down"
        return [[f"Dealer: {names[view.dealer]}. Turned {side}: ", view.turned]]
    line: Line = ["Trumps: ", view.trump]
    if view.caller is not None:
        alone = ", who plays alone" * (view.resting is not None)
        bowers = sorted(view.trumps, key=view.strength)[:-3:-1]
        highest = listed(([card] for card in bowers), " and then ")
        line = [*line, f", called by {names[view.caller]}{alone}. The highest are ", *highest, "."]
    elif view.turned is not None:
        line = [*line, f", as {names[view.dealer]} turned up ", view.turned, "."]
    return [line]


def _tricks(view: TrickView, names: Sequence[str]) -> list[Line]:
    lines: list[Line] = []
    if view.received and not any(view.tricks_won):
        giver = names[(view.seat - view.passing) % view.players]
        lines.append(["Gave ", view.given, ", and got ", view.received, f" from {giver}."])
    if view.buried is not None:
        lines.append(["Buried: ", view.buried])
    if view._facts.rules.bidding or not view._facts.rules.point_cards:
        lines.append(tricks_won(names, view.tricks_won, view._facts))
    if view._facts.rules.point_cards:
        lines.append(points_taken(names, view._facts))
    if view.trick:
        so_far = plays(view.history[-len(view.trick) :], names)
        lines.append(["Trick so far: ", *so_far, ". ", view.winning, " is winning."])
    return lines


def _bids(view: TrickView) -> str:
    least, most = view.moves[0], view.moves[-1]
    barred = [f", but not {bid}" for bid in range(least, most) if bid not in view.moves]
    if len(barred) > 1:
        return joined(view.moves, " or ")
    return f"from {least} to {most}{''.join(barred)}" if least < most else str(least)


def _name(suit: Suit) -> str:
    return suit.name.lower()
