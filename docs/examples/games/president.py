from itertools import groupby

from cardsim import Card, Hand, Rules


def strength(card):
    return 15 if card.rank == 2 else card.rank


class President(Rules):
    """Get rid of your cards. You score a point for each player who is still in when you go out.

    The cards rank from the three up to the ace and then the two. The three of clubs starts.

    Lead one card, or several of a rank. Each player in turn passes, or plays as many cards of one
    higher rank. When all the others have passed, the last to play leads again.

    With the rule `swap`, everyone first gives a card, face down, to the next seat.
    """

    players = range(3, 8)
    options = {"swap": False}

    def deal(self, deck, rng):
        cards = list(deck)
        self.hands = [Hand(cards[seat :: self.players]) for seat in range(self.players)]
        self.gifts = [] if self.rules["swap"] else None
        self.pile = []  # The plays since the last lead.
        self.gone = []
        self.last = None  # The seat that made the last play.
        self.out = []
        self.turn = 0 if self.rules["swap"] else self.starter()

    def starter(self):
        return next(seat for seat, hand in enumerate(self.hands) if Card("3C") in hand)

    def legal(self):
        hand = sorted(self.hands[self.turn], key=strength)
        if self.gifts is not None:
            return [("give", card) for card in hand]
        sets = [tuple(cards) for _, cards in groupby(hand, strength)]
        if not self.pile:  # Suits do not matter, so each size of each rank is one move.
            return [cards[:size] for cards in sets for size in range(len(cards), 0, -1)]
        size, top = len(self.pile[-1]), strength(self.pile[-1][0])
        return [*(s[:size] for s in sets if len(s) >= size and strength(s[0]) > top), "pass"]

    def public(self, move):
        return move if self.gifts is None else "give"

    def play(self, move):
        if self.gifts is not None:
            self.give(move[1])
            return
        if move != "pass":
            for card in move:
                self.hands[self.turn].remove(card)
            self.pile.append(move)
            self.last = self.turn
            if not self.hands[self.turn]:
                self.out.append(self.turn)
                self.announce(f"Seat {self.turn} is out.")
        self.next_turn()

    def give(self, card):
        self.hands[self.turn].remove(card)
        self.gifts.append(card)
        self.turn += 1
        if self.turn == self.players:
            for seat, gift in enumerate(self.gifts):
                self.hands[(seat + 1) % self.players].add(gift)
            self.gifts, self.turn = None, self.starter()

    def next_turn(self):
        if len(self.out) == self.players - 1:
            self.turn = None
            return
        self.turn = (self.turn + 1) % self.players
        if self.turn == self.last and self.pile:
            self.announce("The pile is cleared.")
            self.gone += self.pile
            self.pile = []
        if not self.hands[self.turn]:
            self.next_turn()

    def score(self, seat):
        return self.players - 1 - self.out.index(seat) if seat in self.out else 0

    def visible(self, seat):
        return {
            "to_beat": self.pile[-1] if self.pile else None,
            "hand_sizes": [len(hand) for hand in self.hands],
        }
