from cardsim import Cards, Rules

RANKS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
NAMES = dict(enumerate(RANKS.split(), 2))


class GoFish(Rules):
    """Collect books: all four cards of a rank. The most books win.

    Ask another player for a rank that you hold. If they have any, you get them all and ask again.
    If not, you draw a card and your turn ends, unless that card is of the rank that you asked for.

    A player with no cards draws one when it is their turn, or is out if the stock is empty.
    """

    players = range(2, 7)
    score_name = "books"

    def deal(self, deck, rng):
        self.hands = deck.deal(self.players, 7 if self.players < 4 else 5)
        self.stock = deck
        self.books = [[] for _ in self.hands]
        self.misses = 0  # Since the last card changed places.
        for seat in range(self.players):
            self.lay_down(seat)
        self.pass_to(0)

    def legal(self):
        ranks = sorted({card.rank for card in self.hands[self.turn]})
        others = [seat for seat in range(self.players) if seat != self.turn]
        holders = [seat for seat in others if self.hands[seat]] or others
        return [("ask", seat, rank) for rank in ranks for seat in holders]

    def describe(self, move):
        _, asked, rank = move
        return f"asks seat {asked} for {NAMES[rank]}"

    def play(self, move):
        _, asked, rank = move
        hand, name = self.hands[self.turn], NAMES[rank]
        if cards := self.hands[asked].seek(rank):
            for card in cards:
                self.hands[asked].remove(card)
                hand.add(card)
            self.announce(f"Seat {asked} hands over {cards}.")
        elif self.stock:
            cards = Cards(self.stock.draw())
            hand.add(cards[0])
            if cards := cards.of_rank(rank):
                self.announce(f"Seat {self.turn} goes fishing, and catches {cards}.")
            else:
                self.announce(f"Seat {asked} has no {name}. Go fish!")
        else:
            self.announce(f"Seat {asked} has no {name}.")
        self.misses = 0 if cards or self.stock else self.misses + 1
        self.lay_down(self.turn)
        self.pass_to(self.turn if cards else self.turn + 1)

    def lay_down(self, seat):
        hand = self.hands[seat]
        ranks = [card.rank for card in hand]
        for rank, later in zip(ranks, ranks[3:], strict=False):
            if rank == later:
                self.announce(f"Seat {seat} lays down {hand.seek(rank)}.")
                self.books[seat].append(rank)
                for card in hand.seek(rank):
                    hand.remove(card)

    def pass_to(self, seat):
        """Finds who is next. Players who keep asking the wrong seat do not hold up the end."""
        if not (self.stock or any(self.hands)) or self.misses == 10 * self.players:
            self.turn = None
            return
        self.turn = seat % self.players
        if self.stock and not self.hands[self.turn]:
            self.hands[self.turn].draw(self.stock)
        elif not self.hands[self.turn]:
            self.pass_to(seat + 1)

    def score(self, seat):
        return len(self.books[seat])

    def visible(self, seat):
        return {
            "hand_sizes": [len(hand) for hand in self.hands],
            "stock_size": len(self.stock),
            "books": self.books,
        }
