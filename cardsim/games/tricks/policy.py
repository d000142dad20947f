"""A fast learned way to play tricks, for rollouts. Each seat uses only what it can see."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.position import OVER
from cardsim.core.rng import Rng
from cardsim.games.tricks.rules import TrickPosition

UNITS: Final = 1000  # A rating that is higher by this much is better by about a whole win.
NEUTRAL: Final = 128  # Each weight is a byte, which compiled code reads fastest.
# In a rollout each rating gains a random amount up to this, so that close calls go either way.
_WHIM: Final = 32
_LOOSE_WHIM: Final = 120

# The kinds of play. Each has its own block of weights.
_LEAD_LOW: Final = 0
_LEAD_HIGH: Final = 1
_DISCARD: Final = 2
_DUCK: Final = 3  # The lowest card, though another would beat the trick so far.
_COVER: Final = 4  # The lowest card that beats it.
_RISE: Final = 5  # The highest card.

# Where each table starts within a block.
_LENGTHS: Final = 0  # By how many of the suit we and the others hold.
_HONOURS: Final = _LENGTHS + 8 * 11  # By which of the suit's four best cards are ours.
_RISKS: Final = _HONOURS + 16 * 4 * 4  # By the cards that beat the play, and who might hold them.
_ENTRIES: Final = _RISKS + 5 * 4 * 4  # By our sure winners, and the tricks that they leave open.
_BLOCK: Final = _ENTRIES + 4 * 7 * 2
WEIGHTS: Final = 6 * _BLOCK


def _tops(cards: i64) -> tuple[i64, i64, i64, i64]:
    """The best card of every suit, then the second best, the third and the fourth."""
    two = cards & bits.beaten_by(cards)
    three = two & bits.beaten_by(two)
    four = three & bits.beaten_by(three)
    return cards ^ two, two ^ three, three ^ four, four & ~bits.beaten_by(four)


@final
class Policy:
    """Rates a few natural plays by adding up four weights for each, and makes the best.

    `voids` has, for each suit, a mask of the seats that have shown out of it. The seats in the
    mask `greedy` think less: they play their highest card if it might win, and else their lowest.
    Those in the mask `loose` often stray from the best play.
    """

    def __init__(self, weights: list[int]) -> None:
        self._weights: Final = bytes(weights)
        self.voids = [0] * 4
        self.greedy: i64 = 0
        self.loose: i64 = 0
        self._whim: i64 = 0
        self._noted: dict[int, tuple[int, ...]] | None = None
        self._whims: Rng | None = None
        self._best: i64 = 0
        self._best_rating: i64 = 0
        self._entries: i64 = 0
        self._lengths: i64 = 0
        self._honours: i64 = 0
        self._risks: i64 = 0
        self._out: i64 = 0
        self._tops: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)

    def options(self, position: TrickPosition) -> dict[int, tuple[int, ...]]:
        """The plays that `choose` weighs, each with the places of its weights."""
        noted: dict[int, tuple[int, ...]] = {}
        self._noted = noted
        choice = self.choose(position)
        self._noted = None
        return noted or {choice: ()}

    def rating(self, places: tuple[int, ...]) -> int:
        """The worth of one of the `options`, in UNITS."""
        return sum([self._weights[place] - NEUTRAL for place in places])

    def advance(self, position: TrickPosition, card: i64) -> None:
        """Plays a card, and remembers any void that it shows."""
        if position.lead_suit and not position.lead_suit & bits.bit(card):
            suit = position.winning & 3
            self.voids[suit] = i64(self.voids[suit]) | bits.bit(position.turn)
        position._advance(card)

    def finish(self, position: TrickPosition, card: i64, rng: Rng) -> None:
        """Plays a card and then the rest of the game, and leaves `voids` as it was."""
        voids, self.voids = self.voids, self.voids.copy()
        self._whims = rng
        self.advance(position, card)
        while position.turn != OVER:
            self.advance(position, self.choose(position))
        self.voids, self._whims = voids, None

    def choose(self, position: TrickPosition) -> i64:
        """The card that the seat to move plays."""
        legal = position._legal()
        follows = legal & position.lead_suit != 0
        if not legal & (legal - 1) or (follows and not legal >> position.winning):
            return bits.lowest(legal)
        if self.greedy >> position.turn & 1:
            return bits.highest(legal) if follows or not position.in_trick else bits.lowest(legal)
        hand = position.hands[position.turn].mask
        unseen = position.unplayed & ~hand
        sure = bits.count(hand & ~bits.beaten_by(unseen))
        self._entries = _ENTRIES + (min(sure, 3) * 7 + min(position.tricks_left - sure, 6)) * 2
        self._whim = _LOOSE_WHIM if self.loose >> position.turn & 1 else _WHIM
        self._tops = _tops(position.unplayed)
        self._best_rating = -1
        if follows:
            self._weigh_follows(position, legal, unseen & position.lead_suit)
            return self._best
        for suit in range(i64(4)):
            cards = hand & bits.suit_mask(suit)
            if cards:
                voids = bits.count(i64(self.voids[suit]))
                self._study(cards, unseen & bits.suit_mask(suit), voids)
                low = bits.lowest(cards)
                if position.in_trick:
                    self._weigh(_DISCARD, low)
                else:
                    high = bits.highest(cards)
                    self._weigh(_LEAD_HIGH, high)
                    if self._out & (bits.bit(high) - bits.bit(low)):
                        self._weigh(_LEAD_LOW, low)
        return self._best

    def _weigh_follows(self, position: TrickPosition, cards: i64, out: i64) -> None:
        behind: i64 = 0  # The seats yet to play that might hold the suit.
        voids: i64 = self.voids[position.winning & 3]
        seat = position.turn
        for _ in range(position.players - 1 - position.in_trick):
            seat = 0 if seat + 1 == position.players else seat + 1
            behind += ~voids >> seat & 1
        self._study(cards, out, behind)
        low, high = bits.lowest(cards), bits.highest(cards)
        cover = bits.lowest(cards & -bits.bit(position.winning))
        self._weigh(_COVER, cover)
        if low != cover:
            self._weigh(_DUCK, low)
        if behind and out & (bits.bit(high) - bits.bit(cover)):
            self._weigh(_RISE, high)

    def _study(self, cards: i64, out: i64, seats: i64) -> None:
        """Notes the shape of a suit in which we hold `cards` and the others hold `out`.

        `seats` counts those that may yet follow to this trick, or else those void in the suit.
        """
        ours, theirs = bits.count(cards), bits.count(out)
        first, second, third, fourth = self._tops
        honours = bits.count(cards & first) * 8 + bits.count(cards & second) * 4
        honours += bits.count(cards & third) * 2 + bits.count(cards & fourth)
        plenty = min((theirs + 1) >> 1, 4) - 1 if theirs else 0
        self._out = out
        self._lengths = _LENGTHS + (min(ours, 8) - 1) * 11 + min(theirs, 10)
        self._honours = _HONOURS + (honours * 4 + min(ours, 4) - 1) * 4 + plenty
        self._risks = _RISKS + (min(seats, 3) * 4 + plenty) * 5

    def _weigh(self, kind: i64, card: i64) -> None:
        above = bits.count(self._out >> card)
        block, weights = kind * _BLOCK, self._weights
        lengths, honours = block + self._lengths, block + self._honours
        risks = block + self._risks + min(above, 4)
        entries = block + self._entries + min(above, 1)
        rating: i64 = weights[lengths] + weights[honours] + weights[risks] + weights[entries]
        if self._whims is not None:
            rating += self._whims._below(self._whim)
        if rating > self._best_rating:
            self._best, self._best_rating = card, rating
        if self._noted is not None:
            self._noted[card] = (lengths, honours, risks, entries)
