"""Small games, each with another way of hiding things and of keeping its state."""

from collections import deque
from dataclasses import dataclass, field

from cardsim import Deck, Rules, Suit


class Follow(Rules):
    """Tricks in plain lists. Not following suit proves a void."""

    players = (2, 3, 4)
    options = {"cards": 8, "deals": 1}

    def deal(self, deck, rng):
        self.won = [0] * self.players
        self.deals = 0
        self.turn = rng.randrange(self.players) if self.options["deals"] > 2 else 0
        self.start(list(deck))

    def start(self, cards):
        size = self.rules["cards"]
        self.hands = [cards[seat * size : (seat + 1) * size] for seat in range(self.players)]
        self.trick = []
        self.deals += 1

    def legal(self):
        hand = self.hands[self.turn]
        return [card for card in hand if self.trick and card.suit == self.trick[0].suit] or hand

    def play(self, card):
        self.hands[self.turn].remove(card)
        self.trick.append(card)
        self.turn = (self.turn + 1) % self.players
        if len(self.trick) < self.players:
            return
        best = max(card for card in self.trick if card.suit == self.trick[0].suit)
        self.turn = (self.turn + self.trick.index(best)) % self.players
        self.won[self.turn] += 1
        self.trick = []
        if not self.hands[0] and self.deals == self.rules["deals"]:
            self.turn = None
        elif not self.hands[0]:
            cards = list(Deck())
            self.rng.shuffle(cards)
            self.start(cards)

    def score(self, seat):
        return self.won[seat]

    def visible(self, seat):
        return {"trick": self.trick, "won": self.won}


class Auction(Rules):
    """Sealed bids, which are numbers, for the next card. There are more than a mask can hold."""

    players = (2, 3)
    spread = 30

    def deal(self, deck, rng):
        self.prizes = deque(list(deck)[:4])
        self.purses = [80] * self.players
        self.points = [0] * self.players
        self.bids = []

    def legal(self):
        return range(self.purses[self.turn] + 1)

    def public(self, move):
        return "bid"

    def play(self, bid):
        self.bids.append(bid)
        if len(self.bids) == self.players:
            buyer = self.bids.index(max(self.bids))
            self.purses[buyer] -= max(self.bids)
            self.points[buyer] += self.prizes.popleft().rank
            self.bids = []
        self.turn = len(self.bids) if self.prizes else None

    def score(self, seat):
        return self.points[seat]

    def visible(self, seat):
        return {"prize": self.prizes[0], "purses": self.purses}


class Cheat(Rules):
    """Cards are played face down, and shown only when the claim is doubted."""

    players = 3
    deck = "A K Q J 10 9"
    lowest_wins = True

    def deal(self, deck, rng):
        self.hands = [set(hand) for hand in deck.deal(3, 8)]
        self.pile, self.claims, self.doubting = [], 0, False

    def legal(self):
        return ["doubt", "accept"] if self.doubting else self.hands[self.turn]

    def public(self, move):
        return move if self.doubting else "a card"

    def play(self, move):
        if not self.doubting:
            self.hands[self.turn].remove(move)
            self.pile.append(move)
            self.turn, self.doubting = (self.turn + 1) % 3, True
            return
        if move == "doubt":
            self.announce(f"It was {self.pile[-1]}.")
            lied = self.pile[-1].rank != 9 + self.claims % 6
            self.hands[(self.turn - lied) % 3].update(self.pile)
            self.pile = []
        self.claims, self.doubting = self.claims + 1, False
        if self.claims == 24 or not all(self.hands):
            self.turn = None

    def score(self, seat):
        return len(self.hands[seat])

    def visible(self, seat):
        return {"rank": 9 + self.claims % 6, "sizes": [len(hand) for hand in self.hands]}


@dataclass
class Piles:
    stock: Deck
    discards: list = field(default_factory=list)


class Shed(Rules):
    """Two of each card, a reshuffle, moves of several types, and state in a class of its own."""

    players = (2, 3)
    deck = "A K Q J 10 9 " * 2
    lowest_wins = True

    def deal(self, deck, rng):
        self.hands = deck.deal(self.players, 12)
        self.piles = Piles(deck, [deck.draw()])
        self.suit, self.luck, self.moves = self.piles.discards[0].suit, rng, 0
        self.step = self.shed

    def legal(self):
        if self.step == self.name:
            return list(Suit)
        top = self.piles.discards[-1]
        fitting = [c for c in self.hands[self.turn] if c.suit == self.suit or c.rank == top.rank]
        return [*fitting, "draw"]

    def play(self, move):
        self.step(move)
        self.moves += 1
        if self.step == self.shed:
            going = all(self.hands) and self.moves < 70
            self.turn = (self.turn + 1) % self.players if going else None

    def shed(self, move):
        piles = self.piles
        if move != "draw":
            self.hands[self.turn].remove(move)
            piles.discards.append(move)
            self.suit, self.step = move.suit, self.name if move.rank == 11 else self.shed
            return
        if not piles.stock:
            piles.stock, piles.discards = Deck(piles.discards[:-1]), piles.discards[-1:]
            piles.stock.shuffle(self.luck)
        self.hands[self.turn].draw(piles.stock, min(2, len(piles.stock)))

    def name(self, suit):
        self.suit, self.step = suit, self.shed

    def score(self, seat):
        return len(self.hands[seat])

    def visible(self, seat):
        return {"top": self.piles.discards[-1], "suit": self.suit}


class Steal(Rules):
    """A card is taken by lot from another hand, and a die is thrown."""

    players = 3

    def deal(self, deck, rng):
        self.hands = deck.deal(3, 6)
        self.rounds = 12

    def legal(self):
        return [seat for seat in range(3) if seat != self.turn and self.hands[seat]] or ["pass"]

    def play(self, victim):
        self.announce(f"The die shows {(die := self.rng.randint(1, 6))}.")
        if die > 2 and victim != "pass":
            card = self.rng.choice(self.hands[victim].cards)
            self.hands[victim].remove(card)
            self.hands[self.turn].add(card)
        self.rounds -= 1
        self.turn = (self.turn + 1) % 3 if self.rounds else None

    def score(self, seat):
        return sum(card.rank for card in self.hands[seat])


class Knock(Rules):
    """Draw and discard for the best suit. A discard that is picked up stays known."""

    players = (2, 3)

    def deal(self, deck, rng):
        self.hands = deck.deal(self.players, 3)
        self.stock, self.discards = deck, [deck.draw()]

    def legal(self):
        hand = self.hands[self.turn]
        return ["stock", "pile"] if len(hand) == 3 else [("drop", card) for card in hand]

    def play(self, move):
        hand = self.hands[self.turn]
        if move in ("stock", "pile"):
            hand.add(self.stock.draw() if move == "stock" else self.discards.pop())
            return
        hand.remove(move[1])
        self.discards.append(move[1])
        self.drops = getattr(self, "drops", 0) + 1
        self.turn = (self.turn + 1) % self.players if self.drops < 6 * self.players else None

    def score(self, seat):
        return max(sum(card.rank for card in self.hands[seat].seek(suit=suit)) for suit in Suit)

    def visible(self, seat):
        return {"discards": self.discards}
