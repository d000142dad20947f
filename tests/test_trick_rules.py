"""Trick games that users describe, against a little model and against the shipped games."""

# ruff: noqa: RUF012

import io
import pickle
import re
from itertools import count

import pytest
from bots import CHECKOUT
from playthrough import deal, fields, finished, moves_of, random_moves, some_steps
from rich.console import Console

from cardsim import Card, GameError, Rng, Suit, TrickRules, UsageError
from cardsim.about import COMPILED
from cardsim.bots.shipped import shipped_class
from cardsim.core.moves import PASS
from cardsim.core.said import Said
from cardsim.core.words import as_held
from cardsim.display.story import tell
from cardsim.games import GAMES, KNOWN, find_game
from cardsim.search import ismcts
from cardsim.search.sampling import Sampler

SUECA = CHECKOUT / "docs/examples/games/sueca.py"
SEEDS = range(40 if COMPILED else 10)
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
_keys = count()


def described(base=TrickRules, **attributes):
    """The Game of a class with those attributes."""
    key = f"described-{next(_keys)}"
    KNOWN[key] = type("Mine", (base,), attributes)._game(key)
    return KNOWN[key]


class Belote(TrickRules):
    teams = True
    deck = order = "A 10 K Q J 9 8 7"
    trump_order = "J 9 A 10 K Q 8 7"
    trumps = "chosen"
    points = {"A": 11, "10": 10, "K": 4, "Q": 3, "J": 2}
    trump_points = {"J": 20, "9": 14}
    must_trump = "unless partner is winning"
    must_beat = "in trumps"

    def score(self, deal, seat):
        return deal.side_points[seat] + 10 * (deal.last_taker in deal.side(seat))


class Pitch(TrickRules):
    players = 3
    hand_size = 6
    bids = (0, 2, 3, 4)
    trumps = "highest bidder"
    top_trumps = "2D 2S"
    must_follow = "or trump"

    def score(self, deal, seat):
        return sum(card.rank for card in deal.taken[seat]) - deal.bids[seat] * (seat == deal.caller)


class Harsh(TrickRules):
    players = 3
    deck = "2 3 4 5 6 7 8"
    order = "3 2 8 7 6 5 4"
    passing = "left right"
    trumps = "dealer's last"
    bids = True
    must_trump = must_beat = True
    no_lead = "trumps"
    no_first_trick = "3"

    def score(self, deal, seat):
        return deal.takers[-2:].count(seat) - abs(deal.bids[seat] - deal.tricks[seat])


class Model:
    """The play of the tricks on cards as text, written from the rules alone."""

    def __init__(self, order, trump, trump_order=None, top=()):
        self.order, self.trump, self.top = order, trump, list(top)
        self.trump_order = trump_order or order
        self.trick, self.tricks = [], []  # Of (seat, card), and of (taker, cards).

    def suit(self, card):
        return self.trump if card in self.top else card[1]

    def power(self, card):
        if card in self.top:
            return 300 - self.top.index(card)
        if card[1] == self.trump:
            return 200 - self.trump_order.index(card[0])
        return 100 - self.order.index(card[0]) if card[1] == self.suit(self.trick[0][1]) else 0

    def best(self):
        return max(self.trick, key=lambda play: self.power(play[1]))

    def of(self, suit, hand):
        return [card for card in hand if self.suit(card) == suit]

    def following(self, hand):
        return self.of(self.suit(self.trick[0][1]), hand) if self.trick else []

    def higher(self, hand):
        return [card for card in hand if self.power(card) > self.power(self.best()[1])]

    def play(self, seat, card, players):
        self.trick.append((seat, card))
        if len(self.trick) == players:
            self.tricks.append((self.best()[0], [card for _, card in self.trick]))
            self.trick = []

    def won(self, *seats):
        return [card for taker, cards in self.tricks if taker in seats for card in cards]


class SuecaModel(Model):
    def __init__(self, trump):
        super().__init__("A7KJQ65432", trump)

    def legal(self, seat, hand):
        return self.following(hand) or hand

    def score(self, seat, bids):
        won = self.won(seat, seat ^ 2)
        points = sum({"A": 11, "7": 10, "K": 4, "J": 3, "Q": 2}.get(card[0], 0) for card in won)
        return 4 if len(won) == 40 else (points > 60) + (points > 90)


class BeloteModel(Model):
    def __init__(self, trump):
        super().__init__("ATKQJ987", trump, "J9ATKQ87")

    def legal(self, seat, hand):
        if not self.trick:
            return hand
        following, trumps = self.following(hand), self.of(self.trump, hand)
        if following and following != trumps:
            return following
        if not following and self.best()[0] == seat ^ 2:
            return hand
        return self.higher(trumps) or trumps or hand

    def score(self, seat, bids):
        plain = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
        values = {self.trump: plain | {"J": 20, "9": 14}}
        points = sum(
            values.get(suit, plain).get(rank, 0) for rank, suit in self.won(seat, seat ^ 2)
        )
        return points + 10 * (self.tricks[-1][0] % 2 == seat % 2)


class PitchModel(Model):
    def __init__(self, trump):
        super().__init__("AKQJT98765432", trump, top=["2D", "2S"])

    def legal(self, seat, hand):
        following = self.following(hand)
        return following + self.of(self.trump, hand) if following else hand

    def score(self, seat, bids):
        pips = sum(14 - self.order.index(card[0]) for card in self.won(seat))
        return pips - bids[seat] * (seat == max(bids, key=bids.get))


class HarshModel(Model):
    def __init__(self, trump):
        super().__init__("3287654", trump)

    def legal(self, seat, hand):
        banned = [card for card in hand if card[0] == "3" and not self.tricks]
        if self.trick:
            choice = self.following(hand) or self.of(self.trump, hand) or hand
            hand = self.higher(choice) or choice
            banned *= not self.following(hand)
        elif not self.of(self.trump, self.won(0, 1, 2)):
            banned += self.of(self.trump, hand)
        return [card for card in hand if card not in banned] or hand

    def score(self, seat, bids):
        takers = [taker for taker, _ in self.tricks]
        return takers[-2:].count(seat) - abs(bids[seat] - takers.count(seat))


@pytest.fixture(params=["sueca", "belote", "pitch", "harsh"])
def modelled(request):
    """A game, its number of players and the class of its model."""
    if request.param == "sueca":
        return find_game(SUECA), 4, SuecaModel
    rules, model = {
        "belote": (Belote, BeloteModel),
        "pitch": (Pitch, PitchModel),
        "harsh": (Harsh, HarshModel),
    }[request.param]
    return described(rules), rules.players, model


def texts(cards):
    return [str(card) for card in cards]


def bids_in(history):
    return {seat: move.value for seat, move in history if getattr(move, "kind", "") == "bid"}


def retraced(model, history, hands):
    """The model after the tricks in a history, which must be legal if those hands are left."""
    plays = [(seat, str(move)) for seat, move in history if isinstance(move, Card)]
    for place, (seat, card) in enumerate(plays):
        held = texts(hands[seat]) + [later for who, later in plays[place:] if who == seat]
        assert card in model.legal(seat, held)
        model.play(seat, card, len(hands))
    return model


def test_play_and_scores_agree_with_the_model(modelled):
    game, players, new_model = modelled
    for seed in SEEDS:
        position, model = deal(game, players, seed), None
        for move in random_moves(position, seed):
            view, seat = position.view(Rng(0)), position.turn
            if view.decision not in ("lead", "follow", "discard"):
                continue
            if model is None:
                model, bids = new_model(str(view.trump)), bids_in(view.history)
                first = max(bids, key=bids.get) if new_model is PitchModel else view.dealer + 1
                assert seat == first % players
                assert view.turned is None or view.turned.suit == view.trump
            hand = texts(view.hand)
            assert set(texts(view.legal)) == set(model.legal(seat, hand))
            assert [str(view.suit_of(card)) for card in hand] == [*map(model.suit, hand)]
            if model.trick:
                assert (view.taker, str(view.winning)) == model.best()
                assert str(view.lead_suit) == model.suit(model.trick[0][1])
                assert texts(view.winners) == model.higher(texts(view.legal))
                rivals = list(dict.fromkeys(model.following(hand) + model.of(model.trump, hand)))
                assert sorted(rivals, key=view.strength) == sorted(rivals, key=model.power)
            model.play(seat, str(move), players)
        assert position.scores == [model.score(seat, bids) for seat in range(players)]


def test_search_imagines_only_deals_that_fit_the_play_and_scores_them_whole(modelled):
    game, players, new_model = modelled
    for seed in SEEDS[::2]:
        position = deal(game, players, seed)
        for _ in some_steps(position, seed):
            view = position.view(Rng(seed))
            for holding in game.holdings(view):
                assert not position.hands[holding.seat].mask & holding.barred
            guess = Sampler(view).sample()
            assert [*map(len, guess.hands)] == [*map(len, position.hands)]
            end = finished(guess)
            calls = [move.value for _, move in end.history if getattr(move, "kind", "") == "call"]
            model = retraced(new_model(str(view.trump or calls[0])), end.history, end.hands)
            bids = bids_in(end.history)
            assert end.scores == [model.score(seat, bids) for seat in range(players)]


def test_views_and_positions_survive_a_journey(modelled):
    game, players, _ = modelled
    position = deal(game, players)
    for _ in some_steps(position, 1):
        view = position.view(Rng(0))
        assert fields(pickle.loads(pickle.dumps(view))) == fields(view)
        assert finished(pickle.loads(pickle.dumps(position))).scores == finished(position).scores
        assert view.game == game.name


def test_the_line_up_plays_legally_by_the_numbers_of_its_methods(modelled):
    (game, players, _), asked = modelled, set()
    for seed, name in enumerate(game.lineup):
        position, bot = deal(game, players, seed), shipped_class(game, name)()
        while not position.over:
            view = position.view(Rng(seed))
            assert game.decisions[view.decision_number()] == view.decision
            asked.add(view.decision)
            for move in moves_of(view.ask(bot)):
                position.play(move)
    assert asked == set(game.decisions)


def test_people_are_told_the_game_and_why_a_move_is_refused(modelled):
    game, players, _ = modelled
    start, names, words = deal(game, players, 1), NAMES[:players], game.words
    position = start.copy()
    for _ in random_moves(position, 1):
        view = position.view(Rng(0))
        assert words.question(view)
        assert words.situation(view, names) is not None
        wrong = {"bid": [Said("bid", 30)], "call": [PASS], "give": []}.get(view.decision)
        for move in view.hand - view.legal if wrong is None else wrong:
            assert "ou must" in (why := "".join(map(str, words.refusal(view, move)))) or re.match(
                "You cannot|Bid ", why
            )
    console = Console(file=io.StringIO(), width=200)
    tell(game, game.size(players), start, position.history, names, position.winners, console)
    assert not re.search("moon|euchred|None", console.file.getvalue())


def test_the_rules_are_put_into_words():
    game = described(Belote)
    assert game.words.rules(game.size(4)) == [
        "Each seat has 8 of the 32 cards. Seats opposite are partners. From high to low: "
        "A 10 K Q J 9 8 7. When spades are trumps, those are JS 9S AS TS KS QS 8S 7S.",
        "The seat after the dealer chooses trumps.",
        "Follow suit if you can. If you cannot, you must trump, unless your side is taking the "
        "trick. Play a trump that loses only if you have no other choice.",
        "Points: 11 for A; 10 for 10; 4 for K; 3 for Q; 2 for J. In trumps: 20 for J; 14 for 9.",
    ]


def test_a_hand_is_held_in_the_games_own_order():
    view = deal(find_game(SUECA)).view(Rng(0))
    expected = sorted(texts(view.hand), key=lambda card: (card[1], "23456QJK7A".index(card[0])))
    assert texts(as_held(view)) == expected


class Spades(TrickRules):
    teams = True
    trumps = no_lead = "spades"
    floor = -200

    def bids(self, deal, seat):
        return range(14 - deal.side_bids[seat])

    def _over(self, deal, seat):
        return deal.side_tricks[seat] - deal.side_bids[seat]

    def bags(self, deal, seat):
        return (deal.bags[seat] + max(self._over(deal, seat), 0)) % 10

    def score(self, deal, seat):
        bid, over = deal.side_bids[seat], self._over(deal, seat)
        nils = sum(-100 if deal.tricks[n] else 100 for n in deal.side(seat) if deal.bids[n] == 0)
        if over < 0:
            return nils - 10 * bid
        return nils + 10 * bid + over - 100 * ((deal.bags[seat] + over) // 10)


class OhHell(TrickRules):
    players = range(3, 8)
    options = {"series": ("one", "down")}
    hand_size = {3: 10, 4: 10, 5: 10, 6: 8, 7: 7}
    trumps = "turned"

    @property
    def shrinks(self):
        return self.rules["series"] == "down"

    def bids(self, deal, seat):
        hook = deal.hand_size - sum(bid or 0 for bid in deal.bids)
        return (bid for bid in range(deal.hand_size + 1) if seat != deal.dealer or bid != hook)

    def score(self, deal, seat):
        return deal.tricks[seat] + 10 * (deal.tricks[seat] == deal.bids[seat])


class Euchre(TrickRules):
    options = {"stick": True}
    deck = "9 10 J Q K A"
    trumps = "called"
    teams = bowers = go_alone = True
    stick_dealer = property(lambda self: self.rules["stick"])

    def score(self, deal, seat):
        tricks = deal.side_tricks[seat]
        if deal.caller not in deal.side(seat):
            return 2 * (tricks >= 3)
        return 0 if tricks < 3 else 1 if tricks < 5 else 4 if deal.alone else 2


class Tricks(TrickRules):
    players = range(2, 7)
    show_leftovers = True


@pytest.mark.parametrize(
    ("name", "rules", "size"),
    [
        ("hearts", "described_hearts.py", {}),
        ("hearts", "described_hearts.py", {"rule": "to=30"}),
        ("whist", "described_whist.py", {"rule": "to=3"}),
        ("spades", Spades, {"rule": "to=200"}),
        ("oh-hell", OhHell, {"players": 6}),
        ("oh-hell", OhHell, {"players": 7, "rule": "series=down"}),
        ("euchre", Euchre, {"rule": "to=10"}),
        ("euchre", Euchre, {"rule": "stick=false"}),
        ("tricks", Tricks, {"players": 5, "hand_size": 4}),
    ],
)
def test_a_shipped_game_described_again_is_the_same_game(name, rules, size):
    is_file = isinstance(rules, str)
    game = find_game(CHECKOUT / "benchmarks/games" / rules) if is_file else described(rules)
    assert game.decisions == GAMES[name].decisions
    for seed in SEEDS[::2]:
        ours, theirs = deal(game, seed=seed, **size), deal(GAMES[name], seed=seed, **size)
        for move in random_moves(theirs, seed):
            assert (ours.turn, ours.moves) == (theirs.turn, theirs.moves)
            ours.play(move)
        assert (ours.over, ours.scores, ours.winners) == (True, theirs.scores, theirs.winners)


def test_nobody_scores_when_nobody_calls():
    position = deal(described(Euchre), rule="stick=false")
    for _ in range(8):
        position.play(PASS)
    assert (position.over, position.scores) == (True, [0] * 4)


def test_without_a_method_the_score_is_the_points_or_else_the_tricks():
    points = {"hearts": 1, "Q K": 2, Card("QH"): 50, Suit.CLUBS: 0}
    assert sum(finished(deal(described(points=points))).scores) == 12 + 7 * 2 + 50
    scores = finished(deal(described(players=6, teams=3), 6)).scores
    assert (sum(scores), scores[:3]) == (2 * 8, scores[3:])


def test_ranks_written_from_low_to_high_leave_aces_high():
    view = deal(described(deck="7 8 9 10 J Q K A")).view(Rng(0))
    assert view.strength("AS") > view.strength("7S")


def test_options_may_change_the_deck_the_hands_and_the_decisions():
    game = described(
        options={"short": False, "trumps": ("none", "dealers-last", "chosen")},
        deck=property(lambda self: "A K Q J" if self.rules["short"] else None),
        trumps=property(lambda self: self.rules["trumps"]),
        to=5,
    )
    assert [game.size(4, rule={"short": short}).hand_size for short in (False, True)] == [13, 4]
    assert "call" in game.decisions
    assert deal(game, rule="trumps=dealers-last").view(Rng(0)).trump is not None
    assert max(finished(deal(game, hand_size=1)).scores) == 5
    with pytest.raises(UsageError, match="--hand-size from 1 to 4"):
        game.size(4, 5, rule="short=true")


def test_a_seat_that_need_not_follow_shows_no_void():
    position = deal(described(must_follow=False))
    for _ in random_moves(position, 0):
        view = position.view(Rng(0))
        assert (view.legal, view.voids) == (view.hand, (frozenset(),) * 4)


def nothing(self, deal, seat):
    return 0


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"trump": "hearts"}, "Mine.trump is not part of TrickRules. Did you mean trumps?"),
        ({"POINTS": {"A": 1}}, "Did you mean points?"),
        ({"scoring": nothing}, "Did you mean score?"),
        ({"legal": nothing}, "subclass cardsim.Rules"),
        ({"__init__": lambda self: setattr(self, "bower", True)}, "Did you mean bowers?"),
        ({"trumps": "random"}, 'cannot be \'random\'. Give "none", "clubs"'),
        ({"deck": "A 10 K Q J 9"}, 'write deck = order = "..."'),
        ({"deck": "A A K K"}, "has KC twice"),
        ({"deck": "AS KS"}, "too small for 4 players"),
        ({"order": "A 10 K Q J 9 8"}, "leaves out 7 6 5 4 3 2"),
        ({"order": "AS KS"}, "Give each rank once"),
        ({"bowers": True}, "needs trumps"),
        ({"trumps": "S", "top_trumps": "J"}, "which suit is highest"),
        ({"trumps": "S", "top_trumps": "JC", "bowers": True}, "in two places"),
        ({"points": {"A": 0.5}}, "takes whole numbers"),
        ({"points": {"joker": 1}}, "cannot be read"),
        ({"points": [11, 10]}, "is not a dict"),
        ({"deck": "A K Q J", "points": {"10": 10}}, "has 10, which is not in the deck"),
        (
            {"hand_size": 13, "trumps": "turned"},
            "one of them turned up. Give a number from 1 to 12",
        ),
        ({"hand_size": {3: 5}}, "for 4 players"),
        ({"hand_size": 2, "passing": "left"}, "from 3 to 13"),
        ({"hand_size": 5, "opening_card": "2C"}, "may not be dealt"),
        ({"opening_card": "2"}, "is not one card"),
        ({"passing": "up"}, 'Give "left", "right", "across" or "none"'),
        ({"passing": "left", "trumps": "called"}, "cannot go with"),
        ({"go_alone": True, "trumps": "called"}, "needs sides of two"),
        ({"stick_dealer": True}, 'needs trumps = "called"'),
        ({"trumps": "highest bidder"}, "Set `bids` too"),
        ({"bids": True}, "would count for nothing"),
        ({"bids": range(80, 160), "score": nothing}, "from 0 to 57"),
        ({"must_beat": "yes"}, 'Give True, False or "in trumps"'),
        ({"must_beat": True, "must_follow": False}, "cannot go with must_follow = False"),
        ({"broken_by": "QS"}, "Set `no_lead`"),
        ({"lowest_wins": "no"}, "Give True or False"),
        ({"to": "100"}, "the score that ends a match"),
        ({"score": lambda self, deal: 0}, "Write def score(self, deal, seat)"),
        ({"trumps": property(lambda self: 1 / 0)}, "raised ZeroDivisionError"),
    ],
)
def test_a_wrong_description_is_refused_with_its_remedy(attributes, message):
    with pytest.raises(GameError, match=re.escape(message)):
        described(**attributes).size(4)


def test_constants_and_private_helpers_are_allowed():
    assert described(BONUS=10, _helper=nothing).size(4).hand_size == 13


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"score": lambda self, deal, seat: deal.trick}, "Mine raised AttributeError"),
        ({"score": lambda self, deal, seat: 0.5}, r"score\(\) returned 0.5 .*line.*whole number"),
        ({"score": lambda self, deal, seat: None}, "returned None"),
        ({"score": lambda self, deal, seat: 2**31}, "within two billion"),
        (
            {"score": lambda self, deal, seat: seat, "teams": True},
            "partners different scores, 0 and 2",
        ),
        ({"score": lambda self, deal, seat: setattr(deal, "tricks", ())}, "AttributeError"),
        ({"score": nothing, "bids": lambda self, deal, seat: []}, "at least one bid"),
        ({"score": nothing, "bids": lambda self, deal, seat: [1 / 0]}, "ZeroDivisionError"),
    ],
)
def test_a_method_that_goes_wrong_is_the_games_error(attributes, message):
    game = described(hand_size=2, **attributes)
    with pytest.raises(GameError, match=message):
        finished(deal(game))


@pytest.mark.skipif(not COMPILED, reason="It needs too many rollouts.")
def test_search_clearly_beats_random_play_in_sueca():
    game, lead, games = find_game(SUECA), 0, 120
    for seed in range(games):
        position, side = deal(game, seed=seed // 2), seed % 2
        while not position.over:
            view = position.view(Rng(len(position.history) + 100 * seed))
            searches = view.seat % 2 == side and len(view.moves) > 1
            position.play(ismcts(view, 100) if searches else view.at_random())
        lead += position.scores[side] - position.scores[1 - side]
    assert lead / games > 0.4
