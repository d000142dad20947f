from cardsim import Rules

ORDER = [2, 4, 5, 6, 7, 11, 12, 13, 3, 14]  # From low to high.
POINTS = {14: 11, 3: 10, 13: 4, 12: 3, 11: 2}


class Briscola(Rules):
    """Take tricks that hold points: ace 11, three 10, king 4, queen 3 and jack 2.

    The cards rank A 3 K Q J 7 6 5 4 2. The card that is turned up names trumps, and is drawn last.

    Play any card. The highest trump, or else the highest card of the suit led, takes the trick.
    Then everyone draws a card, starting with the taker, who leads next. Four play as partners.
    """

    players = (2, 4)
    teams = True
    deck = "A 3 K Q J 7 6 5 4 2"

    def deal(self, deck, rng):
        self.hands = deck.deal(self.players, 3)
        self.turned = deck.draw()
        self.stock = [self.turned, *deck]  # Drawn from the end.
        self.trick = []
        self.taken = [[], []]  # By side.
        self.turn = 0
        self.announce(f"{self.turned} is turned up for trumps.")

    def legal(self):
        return self.hands[self.turn]

    def play(self, card):
        self.hands[self.turn].remove(card)
        self.trick.append(card)
        self.turn = (self.turn + 1) % self.players
        if len(self.trick) == self.players:
            self.finish_trick(leader=self.turn)

    def finish_trick(self, leader):
        trump, led = self.turned.suit, self.trick[0].suit
        best = max(self.trick, key=lambda c: (c.suit == trump, c.suit == led, ORDER.index(c.rank)))
        taker = (leader + self.trick.index(best)) % self.players
        self.announce(f"Seat {taker} takes the trick.")
        self.taken[taker % 2] += self.trick
        self.trick = []
        for step in range(self.players if self.stock else 0):
            self.hands[(taker + step) % self.players].add(self.stock.pop())
        self.turn = taker if self.hands[taker] else None

    def score(self, seat):
        return sum(POINTS.get(card.rank, 0) for card in self.taken[seat % 2])

    def visible(self, seat):
        return {
            "turned": self.turned,
            "trick": self.trick,
            "stock_size": len(self.stock),
            "points": self.score(seat),
        }
