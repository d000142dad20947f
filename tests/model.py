"""The trick games, written plainly from their rules pages. It shares no code with the engine.

Cards and moves are text. `Model.deal` is a generator: it yields the seat to move with its legal
moves, and is sent the move that was made.
"""

RANKS, SUITS = "23456789TJQKA", "CDHS"
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
MOST_DEALS = 200


def pack(game, players):
    cards = {rank + suit for rank in RANKS[7 * (game == "euchre") :] for suit in SUITS}
    return cards - set(["2D", "", "2D 2C"][players - 3].split() if game == "hearts" else [])


class Model:
    def __init__(self, game, players, rules):
        self.game, self.players, self.rules = game, players, rules
        self.teams = game in ("spades", "whist", "euchre") or rules.get("teams", False)
        self.lowest_wins = game == "hearts" or rules.get("goal") == "fewest"
        self.is_match = bool(rules["to"]) or rules.get("series") == "down"
        self.scores, self.bags = [0] * players, [0] * players
        self.deals = 0
        self.events = set()  # The rare things that have happened.

    def passings(self):
        """How many seats on the next deal's cards may go."""
        ways = {
            "cycle": [1, 3, 2, 0] if self.players == 4 else [1, self.players - 1, 0],
            "left": [1],
            "none": [0],
        }[self.rules.get("pass", "none")]
        return [ways[self.deals % len(ways)]] if self.is_match else ways

    def winners(self):
        best = (min if self.lowest_wins else max)(self.scores)
        return [seat for seat, score in enumerate(self.scores) if score == best]

    def is_over(self):
        if not self.is_match or self.deals == MOST_DEALS:
            return True
        if self.rules.get("series") == "down" and self.size == 1:
            return True
        reached = self.rules["to"] and max(self.scores) >= self.rules["to"]
        if self.game == "spades" and min(self.scores) <= -200:
            reached = True
            self.events.add("sunk")
        if reached and self.winners() != self.side(self.winners()[0]):
            self.events.add("played on")
            return False
        return bool(reached)

    def side(self, seat):
        return list(range(seat % 2, self.players, 2)) if self.teams else [seat]

    def round_from(self, first):
        seats = [(first + step) % self.players for step in range(self.players)]
        return [seat for seat in seats if seat != self.resting]

    def suit(self, card):
        return self.trump if self.bower(card) else card[1]

    def bower(self, card):
        if self.game != "euchre" or self.trump is None:
            return 0
        return {"J" + self.trump: 2, "J" + SAME_COLOUR[self.trump]: 1}.get(card, 0)

    def best(self, trick):
        def height(card):
            suit = self.suit(card)
            led = suit == self.suit(trick[0])
            return suit == self.trump, led, self.bower(card), RANKS.index(card[0])

        return max(trick, key=height)

    def points(self, seat):
        if self.game != "hearts":
            return 0
        taken = self.taken[seat]
        jack = self.rules["jack"] and "JD" in taken
        return sum(card[1] == "H" for card in taken) + 13 * ("QS" in taken) - 10 * jack

    def legal(self, hand, trick, played):
        """The cards that may be played, when `played` has all of the deal's so far."""
        if trick and (following := {c for c in hand if self.suit(c) == self.suit(trick[0])}):
            return following
        banned = set()
        if self.game == "hearts":
            hearts = {card for card in hand if card[1] == "H"}
            queen = "QS" in played and self.rules["queen-breaks"]
            if not played:
                return {self.lowest_club()}
            if len(played) < self.players:
                banned = hearts | {"QS"}
            elif not trick and not queen and not any(card[1] == "H" for card in played):
                banned = hearts
        if self.game == "spades" and not trick and not any(card[1] == "S" for card in played):
            banned = {card for card in hand if card[1] == "S"}
        return hand - banned or set(hand)

    def lowest_club(self):
        return "2C" if "2C" in pack(self.game, self.players) else "3C"

    def deal(self, hands, dealer, turned, passing):
        seats = range(self.players)
        self.hands, self.size, self.dealer = hands, len(hands[0]), dealer
        self.trick, self.plays, self.bids = [], [], [None for _ in seats]
        self.tricks, self.taken = [0 for _ in seats], [set() for _ in seats]
        self.given, self.received = [set() for _ in seats], [set() for _ in seats]
        self.voids = [set() for _ in seats]
        self.caller = self.resting = self.buried = None
        named = self.rules.get("trump", "none")
        self.trump = None if named == "none" else named[0].upper()
        if self.game in ("spades", "whist", "oh-hell"):
            self.trump = "S" if self.game == "spades" else turned[1]
        if passing:
            yield from self.pass_cards(passing)
        if self.game in ("spades", "oh-hell"):
            yield from self.bid()
        if self.game == "euchre":
            yield from self.call(turned)
        if self.game != "euchre" or self.caller is not None:
            yield from self.play()
        gains = [self.score(seat) for seat in seats]
        self.scores = [old + gain for old, gain in zip(self.scores, gains, strict=True)]
        self.deals += 1

    def pass_cards(self, passing):
        for seat in self.round_from(self.dealer + 1):
            for _ in range(3):
                move = yield seat, {f"give:{card}" for card in self.hands[seat] - self.given[seat]}
                self.given[seat].add(move[-2:])
        for seat, hand in enumerate(self.hands):
            self.received[seat] = self.given[(seat - passing) % self.players]
            self.hands[seat] = hand - self.given[seat] | self.received[seat]

    def bid(self):
        for seat in self.round_from(self.dealer + 1):
            bids = set(range(self.size + 1))
            if self.game == "spades":
                bids = {bid for bid in bids if bid + (self.bids[(seat + 2) % 4] or 0) <= 13}
            elif seat == self.dealer and self.rules["hook"]:
                bids.discard(self.size - sum(bid or 0 for bid in self.bids))
            move = yield seat, {f"bid:{bid}" for bid in bids}
            self.bids[seat] = int(move[4:])

    def call(self, turned):
        for turn, seat in enumerate(2 * self.round_from(self.dealer + 1)):
            calls = {f"call:{suit}" for suit in SUITS if (suit == turned[1]) == (turn < 4)}
            move = yield seat, calls if turn == 7 and self.rules["stick"] else calls | {"pass"}
            if move != "pass":
                break
        else:
            self.events.add("passed out")
            return
        self.caller, self.trump = seat, move[-1]
        if turn < 4:
            hand = self.hands[self.dealer]
            hand.add(turned)
            move = yield self.dealer, {f"bury:{card}" for card in hand - {turned}}
            self.buried = move[-2:]
            hand.remove(self.buried)
        if (yield seat, {"alone", "together"}) == "alone":
            self.resting = (seat + 2) % 4

    def play(self):
        leader = self.dealer + 1
        if self.game == "hearts":
            leader = next(n for n, hand in enumerate(self.hands) if self.lowest_club() in hand)
        for _ in range(self.size):
            seats = self.round_from(leader)
            for seat in seats:
                played = [card for _, card, _ in self.plays]
                card = yield seat, self.legal(self.hands[seat], self.trick, played)
                self.hands[seat].remove(card)
                self.plays.append((seat, card, self.trick))
                self.trick = [*self.trick, card]
                if self.suit(card) != self.suit(self.trick[0]):
                    self.voids[seat].add(self.suit(self.trick[0]))
            leader = seats[self.trick.index(self.best(self.trick))]
            self.tricks[leader] += 1
            self.taken[leader].update(self.trick)
            self.trick = []

    def score(self, seat):
        tricks = sum(self.tricks[each] for each in self.side(seat))
        if self.game == "hearts":
            return self.hearts_score(seat)
        if self.game == "spades":
            return self.spades_score(seat, tricks)
        if self.game == "euchre":
            return self.euchre_score(seat, tricks)
        if self.game == "oh-hell":
            return tricks + 10 * (tricks == self.bids[seat])
        return max(tricks - 6, 0) if self.game == "whist" else tricks

    def hearts_score(self, seat):
        moon = {"QS", *(rank + "H" for rank in RANKS)}
        if not any(moon <= taken for taken in self.taken):
            return self.points(seat)
        self.events.add("moon")
        return self.points(seat) + (-26 if moon <= self.taken[seat] else 26)

    def spades_score(self, seat, tricks):
        bid = sum(self.bids[each] for each in self.side(seat))
        score = 10 * bid if tricks >= bid else -10 * bid
        for _ in range(tricks - bid):
            score += 1
            self.bags[seat] += 1
            if self.bags[seat] == 10:
                score, self.bags[seat] = score - 100, 0
                self.events.add("ten bags")
        nils = [each for each in self.side(seat) if self.bids[each] == 0]
        return score + sum(-100 if self.tricks[each] else 100 for each in nils)

    def euchre_score(self, seat, tricks):
        if self.caller not in self.side(seat):
            return 2 if tricks >= 3 else 0
        if tricks == 5:
            return 2 if self.resting is None else 4
        return 1 if tricks >= 3 else 0
