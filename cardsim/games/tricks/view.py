"""What a seat can see in a trick game."""

from collections.abc import Iterable
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, SUIT_LIST, Card, CardLike, as_card
from cardsim.core.cards import Cards, masked
from cardsim.core.history import Pages, Rewinder, chained
from cardsim.core.moves import GIVE, NO_MOVE, number_in
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.said import Said
from cardsim.core.suits import Suit
from cardsim.core.view import View
from cardsim.games.tricks.facts import Facts, tricks_of, unpacked
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.variant import NO_BID, NO_CARD, NO_SEAT, OFFERED_CARD, PASSED_CARDS

_PLAYS: Final = ["lead", "follow", "discard"]
METHODS: Final = ["", "bid", "give", "bury", "call", "go_alone"]  # By kind of decision.
_is_callable: Final[Any] = callable  # Compiled code would look a built-in up at each call.
_SUIT_SETS: Final = [frozenset(SUIT_LIST[n] for n in bits.members(mask)) for mask in range(16)]


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class TrickView(View):
    """What you know when it is your turn in a trick game."""

    __slots__ = (
        "_facts", "_lead", "_mine", "_pile", "_received", "_taker", "_unplayed", "_voids",
        "_winning", "_won",
    )  # fmt: skip

    def __init__(
        self,
        seat: i64,
        hand: Hand,
        moves: i64,
        pages: Pages | None,
        page: i64,
        rng: Rng,
        facts: Facts,
        deal: tuple[i64, i64, i64, i64, i64],
        trick: tuple[i64, i64, i64, i64],
        voids: tuple[i64, i64, i64, i64],
    ) -> None:
        super().__init__(seat, facts.players, hand, moves, pages, page, rng, deal[0])
        self._facts: Final = facts
        self._unplayed: Final = deal[1]
        self._won: Final = deal[2]
        self._mine: Final = deal[3]  # The cards that this seat has given away or buried.
        self._received: Final = deal[4]
        self._pile: Final = trick[0]
        self._lead: Final = trick[1]  # All the cards of the lead suit.
        self._winning: Final = trick[2]
        self._taker: Final = trick[3]
        self._voids: Final = voids

    # What may be None is typed as Any, which spares every `follow` an assertion.

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards of this trick, in the order played. Empty when you lead."""
        turns, place = Rewinder(self._pages, self._page), bits.count(self._pile)
        cards: list[Card] = bits.blanks(place)
        while place and turns.step():
            place -= 1
            cards[place] = CARDS[turns.move]
        return tuple(cards)

    @property
    def leader(self) -> i64:
        """The seat that leads this trick."""
        seat = self._seat
        for _ in range(bits.count(self._pile)):
            seat = (seat - 1) % self._players
            if seat == self._facts.resting:
                seat = (seat - 1) % self._players
        return seat

    @property
    def to_play(self) -> i64:
        """How many seats play to this trick after you."""
        return self._players - i64(self._facts.resting != NO_SEAT) - bits.count(self._pile) - 1

    @property
    def lead_suit(self) -> Suit | Any:
        """The suit to follow. None when you lead."""
        return SUIT_LIST[self._facts.order.suit_of(bits.lowest(self._lead))] if self._lead else None

    @property
    def winning(self) -> Card | Any:
        """The card that takes the trick so far. None when you lead."""
        return _card(self._winning)

    @property
    def taker(self) -> int | Any:
        """The seat that played that card. None when you lead."""
        return _seat(self._taker if self._pile else NO_SEAT)

    @property
    def winners(self) -> Cards:
        """The legal cards that would take the trick so far, with trumps and bowers counted."""
        if self._winning == NO_CARD:
            return self.legal
        return masked(self._moves & self._facts.order.beating(self._winning), 0)

    @property
    def trump(self) -> Suit | Any:
        """The suit of trumps. None if there is none, or none yet."""
        return _suit(self._facts.order.trump)

    @property
    def trumps(self) -> Cards:
        """Every card that is a trump, whoever has it. Yours are `view.hand & view.trumps`."""
        return masked(self._facts.order.trumps & self._facts.rules.deck, 0)

    def suit_of(self, card: CardLike) -> Suit:
        """The suit that a card counts as. A trump such as the left bower may leave its own."""
        return SUIT_LIST[self._facts.order.suit_of(as_card(card).number)]

    def strength(self, card: CardLike) -> i64:
        """A key to sort by: 14 for a suit's best, 15 up for bowers, and 20 more for a trump."""
        order, number = self._facts.order, as_card(card).number
        return order.rank_of(number) + 20 * (order.trumps >> number & 1)

    @property
    def table(self) -> Cards:
        """The cards that lie face up and are not played: leftovers, or a turned card."""
        return masked(self._facts.table, 0)

    @property
    def turned(self) -> Card | Any:
        """The card that was turned up for trumps, wherever it is now. None if there is none."""
        return _card(self._facts.turned)

    @property
    def unseen(self) -> Cards:
        """The cards that others may still play: those in their hands, and any left face down."""
        return masked(self._unplayed & ~self._mask & ~self._buried(), 0)

    @property
    def tricks_won(self) -> tuple[int, ...]:
        """How many tricks each seat has taken."""
        players = self._players
        return tuple(tricks_of(self._won, seat, players) for seat in bits.SEATS[players])

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """For each seat, the suits that it has failed to follow."""
        return tuple(_SUIT_SETS[self._void_suits(seat)] for seat in bits.SEATS[self._players])

    @property
    def dealer(self) -> i64:
        """The seat that dealt."""
        return self._facts.dealer

    @property
    def partner(self) -> int | Any:
        """The next seat on your side. None if there are no partners."""
        team = self._facts.rules.team
        return None if team == 1 else (self._seat + self._players // team) % self._players

    @property
    def bids(self) -> tuple[int | Any, ...]:
        """Each seat's bid, or None if it has made none."""
        return tuple(None if bid == NO_BID else bid for bid in self._facts.bids)

    @property
    def caller(self) -> int | Any:
        """The seat that called trumps. None if none has."""
        return _seat(self._facts.caller)

    @property
    def resting(self) -> int | Any:
        """The seat that sits out because its partner plays alone. None if all play."""
        return _seat(self._facts.resting)

    @property
    def points(self) -> tuple[int, ...]:
        """What the cards that each seat has taken in this deal count."""
        return tuple(self._facts.points())

    @property
    def passing(self) -> i64:
        """How many seats on the cards that you give will go. 0 if none are given."""
        return self._facts.passing

    @property
    def given(self) -> Cards:
        """The cards that you have chosen to give."""
        return masked(self._mine & ~self._buried(), 0)

    @property
    def received(self) -> Cards:
        """The cards that you were given."""
        return masked(self._received, 0)

    @property
    def buried(self) -> Card | Any:
        """The card that you buried. None if you buried none."""
        return _card(bits.lowest(self._buried()) if self._buried() else NO_CARD)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score from the match's earlier deals."""
        return tuple(self._facts.scores)

    @property
    def bags(self) -> tuple[int, ...]:
        """The bags that each seat's side carries from those deals."""
        return tuple(self._facts.bags)

    @property
    def game(self) -> str:
        return self._facts.rules.name

    def _key(self) -> str:
        key: str = self._facts.rules.key[0]
        return key

    def _place(self, card: Card) -> int:
        if not self._facts.rules.has_own_order:
            return 0
        return 100 * self._facts.order.suit_of(card.number) + self.strength(card)

    @property
    def rules(self) -> dict[str, Any]:
        return dict(self._facts.rules.key[3])

    @property
    def decision(self) -> str:
        return METHODS[self._kind] if self._kind else _PLAYS[self.decision_number()]

    def decision_number(self) -> i64:
        if self._kind:
            return self._facts.rules.methods[self._kind]
        return i64(self._lead != 0) << i64(self._moves & self._lead == 0)

    def _call(self, player: Any) -> object:
        if self._kind:
            return self._call_before_play(player)
        if self._moves & self._lead:
            return player.follow(self)
        return player.discard(self) if self._lead else player.lead(self)

    def _call_before_play(self, player: Any) -> object:
        """Any TrickPlayer may play, and need not know of this decision."""
        method: Any = getattr(player, METHODS[self._kind], None)
        return method(self) if _is_callable(method) else self.at_random()

    def at_random(self) -> Any:
        """A legal answer, each as likely as the next."""
        if self._kind != GIVE:
            return self._rng.choice(self.moves)
        cards: i64 = 0
        for _ in range(PASSED_CARDS - bits.count(self._mine)):
            cards |= bits.bit(self._rng._pick(self._moves & ~cards))
        return masked(cards, 0)

    def chosen(self, answer: object) -> i64:
        if self._kind != GIVE or (isinstance(answer, tuple) and isinstance(answer, Said)):
            return super().chosen(answer)
        cards: i64 = 0
        count: i64 = 0
        if isinstance(answer, Cards):
            cards, count = answer.mask, answer.size()
        else:
            for each in answer if isinstance(answer, list) else _several(answer):
                number = number_in(GIVE, each)
                count += 1
                if number == NO_MOVE or count > PASSED_CARDS:
                    return 0
                cards |= bits.bit(number)
        wanted = PASSED_CARDS - bits.count(self._mine)
        return cards if count == wanted and bits.count(cards) == wanted else i64(0)

    def numbers(self) -> list[Any]:
        known = super().numbers()
        known.append(self._facts.packed())
        known.append((self._kind, self._unplayed, self._won, self._mine, self._received))
        known.append((self._pile, self._lead, self._winning, self._taker))
        known.append(self._voids)
        return known

    def _buried(self) -> i64:
        return self._mine if self._facts.rules.turn_up == OFFERED_CARD else i64(0)

    def _void_suits(self, seat: i64) -> i64:
        clubs, diamonds, hearts, spades = self._voids
        low = (clubs >> seat & 1) | (diamonds >> seat & 1) << 1
        return low | (hearts >> seat & 1) << 2 | (spades >> seat & 1) << 3

    def __reduce__(self) -> tuple[object, ...]:
        return restore, (self.numbers(), self._rng)


def restore(numbers: list[Any], rng: Rng) -> TrickView:
    """The view that gave these `numbers`."""
    seat, _, mask, _, moves, pages, page, facts, deal, trick, voids = numbers
    hand = Hand()
    hand.mask = mask
    parts: Any = tuple(deal), tuple(trick), tuple(voids)
    return TrickView(
        seat, hand, moves, chained(pages), page, rng, unpacked(facts), parts[0], parts[1], parts[2]
    )


def _several(answer: object) -> Iterable[object]:
    return answer if isinstance(answer, Iterable) else [answer]


def _suit(suit: i64) -> Suit | None:
    return None if suit == NO_SUIT else SUIT_LIST[suit]


def _card(card: i64) -> Card | None:
    return None if card == NO_CARD else CARDS[card]


def _seat(seat: i64) -> int | None:
    return None if seat == NO_SEAT else int(seat)
