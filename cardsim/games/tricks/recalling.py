"""Works out a seat's view of a trick game from what its player has typed.

The moves are made twice. With empty hands they show whose each one was. Then every seat is given
the cards that it is known to have held, and the rules say whether each move was legal.
"""

from typing import Any, NamedTuple

from cardsim.core import bits
from cardsim.core.account import Account, Moves, card_in, impossible
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.layout import check_copies
from cardsim.core.moves import ALONE, BURY, CALL, GIVE, PASSING, PLAIN, SECRET, number_in
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.core.words import Slip, counted, seat_names
from cardsim.errors import UsageError
from cardsim.games.tricks.arranging import Arrangement, parts_of
from cardsim.games.tricks.evidence import out_of_reach
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.variant import (
    DEALERS_LAST,
    LEFTOVERS,
    NO_CARD,
    NOTHING,
    OFFERED_CARD,
    PASSED_CARDS,
    Variant,
)


class _Step(NamedTuple):
    number: int  # Among the typed moves.
    seat: int
    kind: int
    move: int  # SECRET for a buried card that was not named.

    @property
    def names_a_card(self) -> bool:
        return self.kind in (PLAIN, BURY) and self.move != SECRET


def recall(account: Account) -> tuple[Size, View]:
    """The table and the view. The last seat is the dealer."""
    usual = account.sized(0)
    size = account.sized(len(account.hand) + Moves(account.played).cards() // usual.players)
    rules: Variant = size.plan
    account.only(rules.name, *parts_of(rules), *["given", "received"] * any(rules.passing))
    if rules.turn_up not in (LEFTOVERS, NOTHING) and not account.layout.turned:
        raise UsageError(f"In {rules.name} a card is turned up. Name it, as in --turned 9H.")
    if rules.opening_card == NO_CARD:
        return size, _Recollection(account, size, None).view()
    # Only the holder of the opening card knows who that is, but some seat must lead to ours.
    turn = _Recollection(account._replace(seat=None), size, 0)
    if account.seat is None and turn.has_led and (rules.bidding or rules.calling):
        raise UsageError("Any seat may have led first. Say which is yours with --seat.")
    leader = 0 if account.seat is None else (account.seat - turn.seat) % size.players
    return size, _Recollection(account, size, leader).view()


class _Recollection:
    """`leader` is the seat that leads first, where that depends on the cards."""

    def __init__(self, account: Account, size: Size, leader: int | None) -> None:
        self._account, self._size, self._leader = account, size, leader
        self._words: Any = account.words
        self._rules: Variant = size.plan
        self._names = seat_names(size.players)
        self._steps: list[_Step] = []
        self._moves = Moves(account.played)
        passing = self._start(None).facts.passing
        is_past = bool(self._moves or account.given or account.received)
        if not passing and (account.given or account.received):
            raise UsageError("No cards are passed in this deal. Check --passing and --given.")
        self._is_giving = bool(passing) and not is_past
        self.seat, self._kind = self._follow()
        self.has_led = any(step.kind == PLAIN for step in self._steps)

    def _start(self, seat: int | None) -> TrickPosition:
        """The deal with empty hands. Scores are typed from our own side on."""
        layout, sides = self._account.layout, self._size.sides
        first = sides - (seat or 0) % sides
        scores, bags = (each[first:] + each[:first] for each in (layout.scores, layout.bags))
        hands = (Cards(),) * self._size.players
        layout = layout._replace(hands=hands, scores=scores, bags=bags)
        arrangement = Arrangement(self._size, layout)
        position = arrangement.laid_out(Rng(0), arrangement.ways[0])
        position.hands, position.stock = [Hand() for _ in hands], []
        if self._rules.turn_up == LEFTOVERS:  # Those that were not named are merely unseen.
            position.facts.table = Cards(layout.turned).mask
            position.unplayed = self._rules.deck & ~position.facts.table
        return position

    def _begun(self, position: TrickPosition) -> TrickPosition:
        """The position after as much of any pass as is over. Our own gift is left to the caller."""
        facts, passing = position.facts, position.facts.passing
        givers = self._account.seat or 0 if self._is_giving else self._size.players
        for seat in range(givers if passing else 0):
            for _ in range(PASSED_CARDS):
                position._note(seat, GIVE << 6 | SECRET)
        facts.passing = passing if self._is_giving else 0
        position.begin()
        facts.passing = passing
        if self._is_giving:
            position.turn = givers
        elif passing:
            facts.shown = 0
        self._seat_leader(position)
        return position

    def _seat_leader(self, position: TrickPosition) -> None:
        is_first = not position.in_trick and position.tricks_left == self._size.hand_size
        if self._leader is not None and is_first and not (position.kind or position.over):
            position.turn = self._leader

    def _make(self, position: TrickPosition, step: _Step) -> None:
        position._record(step.move)
        if step.move == SECRET:
            position.hidden = [Cards()] * position.players
        self._seat_leader(position)

    # Whose moves they were.

    def _follow(self) -> tuple[int, int]:
        """Reads the moves into steps, and returns the seat and the kind of decision after them."""
        position, moves = self._begun(self._start(None)), self._moves
        while not position.over:
            if (move := self._implied(position)) is None:
                if not moves:
                    break
                move = self._read(position)
            self._steps.append(step := _Step(moves.taken, position.turn, position.kind, move))
            self._check_copies()
            self._make(position, step)
        if position.over:
            raise UsageError(
                f"The deal is over after {counted(moves.taken, 'move')}, so nothing is left to "
                "decide. Give --played only the moves before yours, and --hand all your cards."
            )
        self._account.check_seat(position.turn)
        return position.turn, position.kind

    def _implied(self, position: TrickPosition) -> int | None:
        """A move that goes without saying."""
        account, moves, kind = self._account, self._moves, position.kind
        is_later = not moves and account.seat not in (None, position.turn)
        if kind == BURY and not moves.peek().startswith(("bury", "?")):
            has_taken = (
                len(account.hand) > self._size.hand_size or account.layout.turned[0] in account.hand
            )
            is_ours = has_taken if account.seat is None else account.seat == position.turn
            return SECRET if moves or not is_ours else None
        if kind == ALONE and (is_later or card_in(moves.peek())):
            return 0
        may_pass = kind == CALL and position._legal() >> PASSING & 1
        return PASSING if may_pass and is_later else None

    def _read(self, position: TrickPosition) -> int:
        moves, seat, kind = self._moves, position.turn, position.kind
        text = moves.take() if kind in (PLAIN, BURY) else moves.word()
        if kind == BURY and (text := text.removeprefix("bury").removeprefix(":")) in ("", "?"):
            return SECRET
        if kind in (PLAIN, BURY):
            if (card := card_in(text)) is None:
                why = "That seat has to name a card, such as QH or 10S."
                why += " A pass goes in --given and --received." * text.startswith("give")
                raise impossible(moves.taken, seat, text, why)
            return int(card.number)
        position.hands[seat] = Hand(CARDS[: self._size.hand_size])
        view = position.view(Rng(0))
        position.hands[seat] = Hand()
        try:
            return number_in(kind, self._words.read_typed(text, view, self._names)[0])
        except Slip as slip:
            early = ["The bids or calls come before the cards, from seat 0's on."]
            raise impossible(
                moves.taken, seat, text, early if card_in(text) else slip.line
            ) from None

    def _check_copies(self) -> None:
        """The latest step must not name a card that is anywhere else."""
        account, step = self._account, self._steps[-1]
        if not step.names_a_card:
            return
        if CARDS[step.move] in account.hand:
            raise UsageError(
                f"{CARDS[step.move]} is given twice, in your hand and as move {step.number} of "
                "--played. Give --hand only the cards that you hold now."
            )
        named = (each for each in self._steps if each.names_a_card)
        check_copies([(f"move {s.number}", [CARDS[s.move]]) for s in named], self._rules.pack)

    # Whether they were legal.

    def view(self) -> View:
        """Our own view."""
        position = self._begun(self._start(self.seat))
        for seat, cards in enumerate(self._known(position.facts)):
            position.hands[seat] = Hand(cards)
        for step in self._steps:
            if step.names_a_card:
                self._check_legal(position, step)
            self._make(position, step)
        account, seat, facts = self._account, self.seat, position.facts
        if facts.passing and not self._is_giving:
            position.hidden = [Cards()] * position.players
            position.hidden[(seat - facts.passing) % position.players] = account.received
            position.hidden[seat] = account.given
        opening = self._rules.opening_card
        if not (
            position.kind or self.has_led or opening == NO_CARD or CARDS[opening] in account.hand
        ):
            raise UsageError(
                f"Whoever holds {CARDS[opening]} leads it, and you do not. "
                "Give --played the cards so far."
            )
        return position.view(Rng(0))

    def _known(self, facts: Facts) -> list[Cards]:
        """By seat, the cards that it is known to have held before the first step."""
        account, steps = self._account, self._steps
        check_copies([("your hand", account.hand)], self._rules.pack)
        for step in (each for each in steps if each.kind == BURY):
            if step.move == SECRET and step.seat == self.seat:
                raise UsageError("You dealt, so say what you buried: put bury:9C after the call.")
            if step.move != SECRET and step.seat != self.seat:
                raise UsageError("Only the dealer sees the buried card. Leave it out of --played.")
        holders = {CARDS[step.move]: step.seat for step in steps if step.names_a_card}
        holders |= dict.fromkeys(account.hand, self.seat)
        self._place_turned(holders, facts)
        self._place_passed(holders, facts)
        own = sum(step.kind == PLAIN and step.seat == self.seat for step in steps)
        why = f"{facts.hand_size} are dealt to each of {facts.players} players"
        has_taken = self._kind == BURY and account.layout.turned[0] in account.hand
        account.check_count(facts.hand_size - own + has_taken, f"{why}, and you have played {own}")
        return [Cards(c for c in holders if holders[c] == seat) for seat in range(facts.players)]

    def _place_turned(self, holders: dict[Card, int], facts: Facts) -> None:
        turn_up, calls = self._rules.turn_up, [s.move for s in self._steps if s.kind == CALL]
        is_taken = turn_up == OFFERED_CARD and set(calls[: facts.players]) - {PASSING}
        for card in self._account.layout.turned:
            if is_taken:
                if self._kind != BURY:
                    self._place(holders, card, facts.dealer, "was taken by the dealer")
                holders.pop(card, None)  # The rules will hand it over.
            elif turn_up != DEALERS_LAST:
                if card in holders or card in self._account.given | self._account.received:
                    raise UsageError(f"{card} is given twice: it lies face up, and nobody has it.")
            elif not facts.passing or self._kind == GIVE:
                self._place(holders, card, facts.dealer, "is the dealer's turned card")
            elif card in holders and out_of_reach(facts, holders[card]):
                raise UsageError(
                    f"{card} was the dealer's, and cannot be with seat {holders[card]}."
                )

    def _place_passed(self, holders: dict[Card, int], facts: Facts) -> None:
        for name, cards, seat in (
            ("--given", self._account.given, (self.seat + facts.passing) % facts.players),
            ("--received", self._account.received, self.seat),
        ):
            check_copies([(name, cards)], self._rules.pack)
            if len(cards) not in (0, PASSED_CARDS):
                raise UsageError(f"{name} takes {PASSED_CARDS} cards, not {len(cards)}.")
            for card in cards:
                self._place(holders, card, seat, f"is in {name}")

    def _place(self, holders: dict[Card, int], card: Card, seat: int, why: str) -> None:
        """Notes that a seat has held a card. Our own must have been named already."""
        if card not in holders and seat == self.seat:
            raise UsageError(f"{card} {why}, so it must be in your hand or among your plays.")
        if (holder := holders.setdefault(card, seat)) != seat:
            right, wrong = (
                "you" if each == self.seat else f"seat {each}" for each in (seat, holder)
            )
            raise UsageError(
                f"{card} {why}, so it went to {right}, and {wrong} cannot have had it."
            )

    def _check_legal(self, position: TrickPosition, step: _Step) -> None:
        """Holding more cards never makes a move legal, so the known ones can refuse it."""
        card, opening = CARDS[step.move], self._rules.opening_card
        is_first = not step.kind and not position.in_trick and not any(position.tricks_won)
        if is_first and opening not in (NO_CARD, step.move):
            raise impossible(step.number, step.seat, card, f"The first lead is {CARDS[opening]}.")
        if position._legal() & bits.bit(step.move):
            return
        view: Any = position.view(Rng(0))
        revokes = view.decision == "follow" and view.suit_of(card) is not view.lead_suit
        who = (
            "you" if step.seat == self.seat else "that seat, given the cards that it must have held"
        )
        why = [
            "It is a revoke. " * revokes,
            f"The rule for {who}: ",
            *self._words.refusal(view, card),
        ]
        raise impossible(step.number, step.seat, card, why)
