"""The engine of every trick game: passing, calling, bidding, the tricks, and the next deal."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr, u64

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import NO_CARDS, Cards, masked
from cardsim.core.game import Size
from cardsim.core.moves import (
    ALONE,
    BID,
    BURY,
    CALL,
    GIVE,
    NAMING,
    PASSING,
    PLAIN,
    SECRET,
)
from cardsim.core.piles import Hand
from cardsim.core.position import OVER, Position, lead_share, side_share, with_partners
from cardsim.core.rng import Rng, resumed
from cardsim.games.tricks.facts import Facts, changed, count_width, tricks_of
from cardsim.games.tricks.outcome import Outcome, Trick
from cardsim.games.tricks.variant import (
    ALWAYS,
    DEALERS_LAST,
    IN_TRUMPS,
    LEFTOVERS,
    MOST_DEALS,
    NEVER,
    NEXT_CARD,
    NO_CARD,
    NO_SEAT,
    NOTHING,
    OFFERED_CARD,
    PASSED_CARDS,
    UNLESS_PARTNER,
    Variant,
)
from cardsim.games.tricks.view import TrickView

_NO_STOCK: Final[list[Card]] = []
_NOTHING_HIDDEN: Final[list[Cards]] = []


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class TrickPosition(Position):
    """A deal in progress, with the deals of its match before it. Its copies share its lists."""

    __slots__ = (
        "beating", "facts", "has_duties", "hidden", "in_trick", "last", "lead_suit", "luck", "pile",
        "previous", "secrets", "shared", "stock", "taker", "tricks_left", "unplayed", "voids",
        "winning", "won",
    )  # fmt: skip

    def __init__(self, hands: list[Hand], facts: Facts) -> None:
        super().__init__(hands, OVER)
        self.facts = facts
        self.has_duties: Final = facts.rules.has_duties
        self.shared = True  # Whether a view or another position may have the same facts.
        self.stock = _NO_STOCK
        # By seat, the cards that it has given away or buried. It is not shared during the giving.
        self.hidden = _NOTHING_HIDDEN
        self.secrets = 0  # The moves that the pages conceal, six bits each, the latest lowest.
        self.luck: u64 = 0  # The stream of a match's next deal. 0 makes this deal the last.
        self.previous: TrickPosition | None = None  # The match's last deal, as it ended.
        self.unplayed: i64 = facts.rules.deck & ~facts.table
        self.tricks_left: i64 = facts.hand_size
        self.won: i64 = 0  # Every seat's count of tricks.
        self.last: Trick | None = None  # The latest trick, if the rules keep them.
        self.voids: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)  # By suit, the seats that lack it.
        self.pile: i64 = 0  # The cards of the current trick.
        self.in_trick: i64 = 0  # How many those are.
        self.lead_suit: i64 = 0  # All the cards of the suit that was led.
        self.winning: i64 = NO_CARD
        self.beating: i64 = bits.ALL_CARDS  # The cards that would take the trick so far.
        self.taker: i64 = NO_SEAT  # The seat that played the winning card.

    def begin(self) -> None:
        """Opens a deal whose cards are in place."""
        self.turn = self._after(self.facts.dealer)
        if self.facts.rules.has_secrets:
            self.hidden = [NO_CARDS] * len(self.hands)
        if self.facts.passing:
            self.kind = GIVE
        else:
            self._start_calls()

    # Tricks.

    def _legal(self) -> i64:
        hand = self.hands[self.turn].mask
        if hand & self.lead_suit and not self.has_duties:
            return hand & self.lead_suit
        return self._legal_otherwise(hand)

    def _legal_otherwise(self, hand: i64) -> i64:
        if self.has_duties and self.in_trick:
            return self._dutiful(hand)
        if self.kind:
            return self._legal_before_play(hand)
        return hand & ~self._banned() or hand if self.facts.rules.has_bans else hand

    def _banned(self) -> i64:
        """The cards that a seat may play only if it has no others."""
        rules, first = self.facts.rules, self.tricks_left == self.facts.hand_size
        if self.in_trick:
            return rules.no_first if first else i64(0)
        if first and rules.opening_card != NO_CARD:
            return bits.ALL_CARDS & ~bits.bit(rules.opening_card)
        trumps = self.facts.order.trumps if rules.no_trump_lead else i64(0)
        played = rules.deck & ~self.unplayed & ~self.facts.table
        if (rules.breakers | trumps) & played:
            return 0
        return rules.no_lead | trumps | (rules.no_first if first else i64(0))

    def _dutiful(self, hand: i64) -> i64:
        """The legal cards after the lead, where the rule is not simply to follow suit."""
        free = hand & self._free()
        follow, trump, beat, unbanned = self._duties()
        hand = hand & follow or hand
        hand = hand & trump or hand
        hand = hand & beat or hand
        return (hand & unbanned or hand) | free

    def _free(self) -> i64:
        """The cards that may be played even by a seat that could follow suit."""
        must_follow = self.facts.rules.must_follow
        if must_follow == ALWAYS:
            return 0
        return i64(bits.ALL_CARDS) if must_follow == NEVER else self.facts.order.trumps

    def _duties(self) -> tuple[i64, i64, i64, i64]:
        """Sets of cards. Each in turn narrows a seat's choice, unless that would leave it none."""
        rules, trumps = self.facts.rules, self.facts.order.trumps
        trump = i64(0) if rules.must_trump == NEVER else trumps
        beat = i64(0) if rules.must_beat == NEVER else self.beating
        if rules.must_beat == IN_TRUMPS:
            beat |= bits.ALL_CARDS & ~trumps
        sides = self.players // rules.team
        if rules.must_trump == UNLESS_PARTNER and self.taker % sides == self.turn % sides:
            trump, beat = 0, beat & self.lead_suit
        return self.lead_suit, trump, beat, bits.ALL_CARDS & ~self._banned() | self.lead_suit

    def _advance(self, move: i64) -> None:
        if self.kind:
            self._advance_before_play(move)
            return
        card = bits.bit(move)
        if self.has_duties and self.in_trick:
            self._note_duties(card)
        elif not card & self.lead_suit:
            if self.facts.rules.has_bans and card & self._banned():
                self._note_lacking(bits.ALL_CARDS & ~self._banned())
            if self.in_trick:
                self._note_void()
            else:
                self.lead_suit = self.facts.order.cards_of(self.facts.order.suit_of(move))
        self.hands[self.turn].mask &= ~card
        self.unplayed &= ~card
        self.pile |= card
        if card & self.beating:
            self.winning, self.taker = move, self.turn
            self.beating = self.facts.order.beating(move)
        self.in_trick += 1
        if self.in_trick < self.players - i64(self.facts.resting != NO_SEAT):
            self.turn = self._after(self.turn)
        else:
            self._take_trick()

    def _note_duties(self, card: i64) -> None:
        """A seat that does not meet a duty has no card that would have met it."""
        if card & self._free():
            return
        follow, trump, beat, unbanned = self._duties()
        choice: i64 = bits.ALL_CARDS
        lacking: i64 = 0
        for duty in [follow, trump, beat, unbanned]:
            if card & duty:
                choice &= duty
            else:
                lacking |= choice & duty
        if not card & follow:
            self._note_void()
        if lacking & ~(i64(0) if card & follow else follow):
            self._note_lacking(lacking)

    def _note_lacking(self, cards: i64) -> None:
        barred = self.facts.barred
        self._facts().barred = changed(barred, self.turn, i64(barred[self.turn]) | cards)

    def _note_void(self) -> None:
        clubs, diamonds, hearts, spades = self.voids
        suit, seat = bits.bit(self.facts.order.suit_of(bits.lowest(self.lead_suit))), self.turn
        self.voids = (
            clubs | (suit & 1) << seat,
            diamonds | (suit >> 1 & 1) << seat,
            hearts | (suit >> 2 & 1) << seat,
            spades | (suit >> 3 & 1) << seat,
        )

    def _take_trick(self) -> None:
        facts, taker = self.facts, self.taker
        self.won += bits.bit(taker * count_width(self.players))
        if self.pile & facts.rules.point_cards:
            taken = i64(facts.taken[taker]) | self.pile & facts.rules.point_cards
            self._facts().taken = changed(facts.taken, taker, taken)
        if facts.rules.keeps_tricks:
            self.last = Trick(self.last, self.pile, taker)
        self.tricks_left -= 1
        self.pile = self.in_trick = self.lead_suit = 0
        self.winning, self.beating = NO_CARD, bits.ALL_CARDS
        self.turn = taker
        if not self.tricks_left:
            self._end_deal()

    def _after(self, seat: i64) -> i64:
        """The next seat that plays."""
        seat = i64(0) if seat + 1 == self.players else seat + 1
        return (seat + 1) % self.players if seat == self.facts.resting else seat

    def _facts(self) -> Facts:
        """The facts, ready to be changed."""
        if self.shared:
            self.facts, self.shared = self.facts.copy(), False
        return self.facts

    # Before the first trick.

    def _legal_before_play(self, hand: i64) -> i64:
        facts, seat = self.facts, self.turn
        if self.kind == GIVE:
            return hand & ~self.hidden[seat].mask
        if self.kind == BURY:
            return hand & ~facts.shown
        if self.kind == ALONE:
            return 0b11
        if self.kind == BID:
            bidding: Any = facts.rules.bidding
            bids: i64 = bidding(facts, int(seat))
            return bids
        if facts.rules.turn_up != OFFERED_CARD:
            return 0b1111 << NAMING
        turned = bits.bit(NAMING + (facts.turned & 3))
        suits = turned if facts.calls < self.players else (0b1111 << NAMING) ^ turned
        stuck = facts.rules.stick and facts.calls == 2 * self.players - 1
        return suits if stuck else suits | bits.bit(PASSING)

    def _advance_before_play(self, move: i64) -> None:
        seat = self.turn
        if self.kind == GIVE:
            self._give(move)
        elif self.kind == BID:
            self._facts().bids = changed(self.facts.bids, seat, move)
            self.turn = self._after(seat)
            if seat == self.facts.dealer:
                self._end_bids()
        elif self.kind == CALL:
            self._call(move)
        elif self.kind == BURY:
            self.hands[seat]._drop(bits.bit(move))
            self._hide(seat, bits.bit(move))
            self._end_calls()
        else:
            if move:
                self._facts().resting = (seat + self.players // 2) % self.players
            self._start_play()

    def _give(self, card: i64) -> None:
        seat = self.turn
        given = self.hidden[seat].mask | bits.bit(card)
        self.hidden[seat] = masked(given, 0)
        if bits.count(given) < PASSED_CARDS:
            return
        self.turn = self._after(seat)
        if seat == self.facts.dealer:
            for giver in range(self.players):
                cards = self.hidden[giver].mask
                self.hands[giver].mask &= ~cards
                self.hands[(giver + self.facts.passing) % self.players].mask |= cards
            if self.facts.shown:  # It may have been given away.
                self._facts().shown = 0
            self._start_calls()

    def _hide(self, seat: i64, cards: i64) -> None:
        """Says which cards a seat has given away or buried."""
        self.hidden = self.hidden.copy()
        self.hidden[seat] = masked(cards, 0)

    def _call(self, move: i64) -> None:
        facts = self._facts()
        if move == PASSING:
            facts.calls += 1
            self.turn = self._after(self.turn)
            if facts.calls == 2 * self.players:
                self._end_deal()
            return
        facts.caller, facts.order = self.turn, facts.rules.orders[move - NAMING]
        if facts.rules.turn_up == OFFERED_CARD and facts.calls < self.players:
            facts.shown, facts.table = facts.table, 0
            self.unplayed |= facts.shown
            self.hands[facts.dealer].mask |= facts.shown
            self.kind, self.turn = BURY, facts.dealer
        else:
            self._end_calls()

    def _start_calls(self) -> None:
        if self.facts.rules.calling:
            self.kind = CALL
        else:
            self._start_bids()

    def _end_calls(self) -> None:
        if self.facts.rules.alone:
            self.kind, self.turn = ALONE, self.facts.caller
        elif self.facts.rules.auction:
            self._start_play()
        else:
            self._start_bids()

    def _start_bids(self) -> None:
        if self.facts.rules.bidding is None:
            self._start_play()
        else:
            self.kind, self.turn = BID, self._after(self.facts.dealer)

    def _end_bids(self) -> None:
        if not self.facts.rules.auction:
            self._start_play()
            return
        self.kind, highest = CALL, max(self.facts.bids)
        while self.facts.bids[self.turn] != highest:  # The first to bid it has it.
            self.turn = self._after(self.turn)

    def _start_play(self) -> None:
        self.kind = PLAIN
        self.turn = (
            self.facts.caller if self.facts.rules.auction else self._after(self.facts.dealer)
        )
        opening = self.facts.rules.opening_card
        for seat in range(i64(0) if opening == NO_CARD else self.players):
            if self.hands[seat].mask >> opening & 1:
                self.turn = seat

    def _public(self, move: i64) -> i64:
        if self.kind != GIVE and self.kind != BURY:
            return move
        self.secrets = self.secrets << 6 | int(move)
        return SECRET

    # The end of a deal.

    def _end_deal(self) -> None:
        self.kind, self.turn = PLAIN, OVER
        score = self.facts.rules.score
        if score is None:
            return
        facts = self._facts()
        outcome = Outcome(facts, self.tricks_won, self.last)
        before, gains = facts.scores, score(outcome)
        facts.gains, facts.scores, facts.bags = gains, gains, outcome.bags
        if facts.rules.is_match:
            facts.scores = [before[seat] + gains[seat] for seat in range(self.players)]
        if self.luck and not self._is_decided():
            self._deal_again()

    def _is_decided(self) -> bool:
        facts, rules = self.facts, self.facts.rules
        reached = rules.target is not None and max(facts.scores) >= rules.target
        sunk = rules.floor is not None and min(facts.scores) <= rules.floor
        if (reached or sunk) and bits.count(self.winner_mask(0)) == rules.team:
            return True
        return facts.number + 1 == MOST_DEALS or (rules.shrinks and facts.hand_size == 1)

    def _deal_again(self) -> None:
        old, rules, rng = self.facts, self.facts.rules, resumed(self.luck)
        size, dealer = old.hand_size - i64(rules.shrinks), (old.dealer + 1) % self.players
        fresh = _dealt(rules, self.players, size, dealer, old.number + 1, rng)
        fresh.facts.scores, fresh.facts.bags = old.scores, old.bags
        fresh.previous = self.copy()
        self.hands, self.facts = fresh.hands, fresh.facts
        fresh._copy_into(self)

    def _score(self, seat: i64) -> i64:
        if self.facts.rules.score is None:
            return tricks_of(self.won, seat, self.players)
        return self.facts.scores[seat]

    def _merit(self, seat: i64) -> i64:
        return -self._score(seat) if self.facts.rules.lowest_wins else self._score(seat)

    def winner_mask(self, barred: i64) -> i64:
        return super().winner_mask(with_partners(barred, self.players, self.facts.rules.team))

    def _win_share(self, seat: i64, winners: i64) -> i64:
        return side_share(winners, seat, self.facts.rules.team)

    def _reward(self, seat: i64, winners: i64) -> i64:
        rules = self.facts.rules
        if not rules.spread:
            return self._win_share(seat, winners)
        spread = -rules.spread if rules.lowest_wins else rules.spread
        return lead_share(self.facts.gains, seat, rules.team, spread)

    # What others ask of a position.

    @property
    def tricks_won(self) -> list[int]:
        """How many tricks each seat has taken in this deal."""
        return [tricks_of(self.won, seat, self.players) for seat in bits.SEATS[self.players]]

    def _turn_numbers(self) -> list[int]:
        turns, secrets = super()._turn_numbers(), self.secrets
        for place in range(len(turns) - 1 if self.facts.rules.has_secrets else -1, -1, -1):
            if turns[place] & 63 == SECRET:
                turns[place] += (secrets & 63) - SECRET
                secrets >>= 6
        return turns if self.previous is None else self.previous._turn_numbers() + turns

    def face_up(self) -> Cards:
        return masked(self.facts.table | self.facts.shown, 0)

    def face_down(self) -> list[Card]:
        offered = self.facts.rules.turn_up == OFFERED_CARD
        return self.stock + (self.hidden[self.facts.dealer] if offered else NO_CARDS).to_list()

    def deal_number(self) -> int | None:
        return int(self.facts.number) if self.facts.rules.is_match else None

    def particulars(self) -> dict[str, Any]:
        return {"dealer": self.facts.dealer, "passing": self.facts.passing}

    def _restock(self, cards: list[Card]) -> None:
        self.stock = cards

    def _dealt_out(self) -> i64:
        return bits.bit(self.facts.turned) if self.facts.rules.turn_up == DEALERS_LAST else i64(0)

    def _filled(self, rng: Rng) -> None:
        seat = self._after(self.facts.dealer)
        while self.kind == GIVE and seat != self.turn:  # These have chosen, but we know not what.
            cards: i64 = 0
            for _ in range(PASSED_CARDS):
                cards |= bits.bit(rng._pick(self.hands[seat].mask & ~cards))
            self._hide(seat, cards)
            seat = self._after(seat)

    def _prolong(self, rng: Rng) -> None:
        if self.facts.rules.is_match:
            self.luck = rng.word() | 1

    def _rewound(self, rng: Rng) -> tuple[Position, list[int]]:
        from cardsim.games.tricks.setups import rewound  # It needs this class.

        return rewound(self, rng)

    def _likely_move(self, rng: Rng) -> i64:
        legal = self._legal()
        if self.kind == BID:  # Near an even share of the tricks.
            bid = (self.facts.hand_size + rng._below(self.players)) // self.players
            return bits.highest(legal & bits.bit(bid + 1) - 1 or legal & -legal)
        if self.kind == CALL and legal >> PASSING & 1 and rng._below(5):
            return PASSING
        return i64(0) if self.kind == ALONE else rng._pick(legal)

    def _view(self, rng: Rng, legal: i64) -> TrickView:
        seat, self.shared = self.turn, True
        mine: i64 = 0
        received: i64 = 0
        if self.facts.rules.has_secrets:
            mine, giver = self.hidden[seat].mask, seat - self.facts.passing
            if giver != seat and self.kind != GIVE:
                received = self.hidden[giver].mask  # It may count from the end.
        return TrickView(
            seat,
            self.hands[seat],
            legal,
            self.pages,
            self.page,
            rng,
            self.facts,
            (self.kind, self.unplayed, self.won, mine, received),
            (self.pile, self.lead_suit, self.winning, self.taker),
            self.voids,
        )

    def key(self) -> tuple[object, ...]:
        facts, last = self.facts, self.last
        tricks: list[tuple[int, int]] = []
        while last is not None:
            tricks.append((last.cards, last.taker))
            last = last.earlier
        hands = [hand.mask for hand in self.hands]
        lists: list[Any] = [hands, self.stock, self.hidden, tricks]
        lists += [facts.bids, facts.taken, facts.scores, facts.bags]
        deal = facts.dealer, facts.hand_size, facts.number, facts.turned, facts.table, facts.passing
        calls = facts.order.trump, facts.calls, facts.caller, facts.resting
        trick = self.pile, self.lead_suit, self.winning, self.taker if self.pile else i64(NO_SEAT)
        course = self.turn, self.kind, self.unplayed, self.won, self.luck
        return facts.rules.key, deal, calls, trick, course, tuple([tuple(each) for each in lists])

    def copy(self) -> TrickPosition:
        twin = TrickPosition(self.copy_hands(), self.facts)
        self._copy_into(twin)
        return twin

    def _copy_into(self, twin: TrickPosition) -> None:
        twin.turn, twin.kind, twin.pages, twin.page = self.turn, self.kind, self.pages, self.page
        twin.stock, twin.secrets = self.stock, self.secrets
        twin.hidden = self.hidden.copy() if self.kind == GIVE else self.hidden
        twin.luck, twin.previous, twin.voids = self.luck, self.previous, self.voids
        twin.unplayed, twin.tricks_left, twin.won = self.unplayed, self.tricks_left, self.won
        twin.pile, twin.in_trick = self.pile, self.in_trick
        twin.lead_suit, twin.winning, twin.beating = self.lead_suit, self.winning, self.beating
        twin.taker, twin.last = self.taker, self.last
        self.shared = twin.shared = True

    def __reduce__(self) -> tuple[object, ...]:
        self.shared = True
        return self._pickled((self.hands, self.facts), _STATE)


_STATE: Final = (
    *("beating", "hidden", "in_trick", "kind", "last", "lead_suit", "luck", "pile", "previous"),
    *("secrets", "stock", "taker", "tricks_left", "unplayed", "voids", "winning", "won"),
)


def deal(size: Size, rng: Rng) -> TrickPosition:
    """The first deal of a game."""
    return _dealt(size.plan, size.players, size.hand_size, NO_SEAT, 0, rng)


def single_deal(rules: Variant, players: i64, hand_size: i64, rng: Rng) -> TrickPosition:
    """A deal with none to follow, even in a match."""
    position = _dealt(rules, players, hand_size, NO_SEAT, 0, rng)
    position.luck = 0
    return position


def _dealt(
    rules: Variant, players: i64, hand_size: i64, dealer: i64, number: i64, rng: Rng
) -> TrickPosition:
    """Shuffles, deals and turns up. A first deal also draws its dealer."""
    cards = rules.pack.copy()
    rng.shuffle_list(cards)
    if dealer == NO_SEAT:
        dealer = (rng._below(players) + players - 1) % players
    position = laid_out(rules, cards, players, hand_size, dealer)
    facts = position.facts
    ways: i64 = len(rules.passing)
    facts.number = number
    facts.passing = rules.passing[
        number % ways if rules.is_match or ways == 1 else rng._below(ways)
    ]
    position._prolong(rng)
    position.begin()
    return position


def laid_out(
    rules: Variant, cards: list[Card], players: i64, hand_size: i64, dealer: i64
) -> TrickPosition:
    """Deals a row of cards, a hand at a time, and turns up. The deal has yet to `begin`."""
    hands = [Hand() for _ in bits.SEATS[players]]
    for seat in range(players):
        hand = hands[seat]
        for place in range(seat * hand_size, (seat + 1) * hand_size):
            hand.mask |= bits.bit(cards[place].number)
    rest = cards[players * hand_size :]
    trump, turned = rules.trump, i64(NO_CARD)
    if rules.turn_up != LEFTOVERS and rules.turn_up != NOTHING:
        last = cards[(dealer + 1) * hand_size - 1] if rules.turn_up == DEALERS_LAST else rest.pop(0)
        turned = last.number
        trump = turned & 3 if rules.turn_up in (DEALERS_LAST, NEXT_CARD) else trump
    facts = Facts(rules, rules.orders[trump], players, hand_size, dealer)
    facts.turned = turned
    if rules.turn_up == LEFTOVERS:
        while rest:
            facts.table |= bits.bit(rest.pop().number)
    elif rules.turn_up == DEALERS_LAST:
        facts.shown = bits.bit(turned)
    elif turned != NO_CARD:
        facts.table = bits.bit(turned)
    position = TrickPosition(hands, facts)
    position.stock = rest
    return position
