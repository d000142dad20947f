"""A seat's view, worked out from what its player types."""

from collections import defaultdict

import pytest
from bots import CHECKOUT
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cardsim
from cardsim import Rng, UsageError
from cardsim.api.questions import checked_fit, typed_question
from cardsim.games import game_of
from cardsim.runs.settings import checked_settings
from cardsim.search import Sampler

EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
BRISCOLA, GO_FISH, PRESIDENT = (EXAMPLES / f"{n}.py" for n in ("briscola", "go_fish", "president"))
HOUSE = {"twos": "draw", "aces": "reverse", "draw": "one", "queens": "skip"}
TABLES = [
    *[(game, 4, {}) for game in ("tricks", "hearts", "spades", "whist", "euchre")],
    *[("tricks", 3, {}), ("hearts", 5, {}), ("oh-hell", 5, {}), (EXAMPLES / "sueca.py", 4, {})],
    *[("crazy-eights", 3, {}), ("crazy-eights", 4, HOUSE)],
]
TWELVE = "AS KS 4S 2H 7H 9H JH 3D 4D QD 5C 6C"
FULL = f"{TWELVE} TC"
FIVE = "JH JD AH 9C KS"


def recalled(game, hand, players=None, rule=(), hand_size=None, decks=None, **facts):
    table = checked_settings(game, players, 1, 0, hand_size, decks, rule=rule)
    facts = defaultdict(lambda: None, hand=hand, **facts)
    checked_fit(question := typed_question(table, hand_size is not None, facts))
    return question.view


def played_into(game, players, rule, seed, moves):
    start = cardsim.position("?", game=game, players=players, rule=rule, seed=seed)
    now, rng = start.copy(), Rng(seed)
    for _ in range(moves):
        (later := now.copy())._record(now._random_move(rng))
        now = now if later.over else later
    return start, now


@pytest.mark.parametrize(("game", "players", "rule"), TABLES)
@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), moves=st.integers(0, 45))
def test_the_view_is_that_of_the_real_game_and_its_samples_rewind(game, players, rule, seed, moves):
    start, now = played_into(game, players, rule, seed, moves)
    true = now.view(Rng(0))
    assume(not (true.decision == "give" and true.given))
    pairs = zip(now.history, true.history, strict=True)
    moves = (str(made.move if made.seat == true.seat else seen.move) for made, seen in pairs)
    seen = [move for move in moves if not move.startswith("give")]
    facts = {"played": seen, "turned": start.face_up(), "seat": true.seat}
    if game == "hearts":
        facts |= {"passing": true.passing, "given": true.given, "received": true.received}
    view = recalled(game, true.hand, players, rule, **facts)
    describe = checked_settings(game, players, 1, 0).rules.describe
    assert describe(view) == describe(true)
    assert (view.history, view.moves, view.unseen) == (true.history, true.moves, true.unseen)

    sample = Sampler(view).sample()
    again, past = sample._rewound(Rng(seed))
    for move in past:
        assert again._legal() >> move & 1
        again._record(move)
    assert [hand.cards for hand in again.hands] == [hand.cards for hand in sample.hands]
    assert describe(again.view(Rng(0))) == describe(true)


def test_a_turned_card_may_have_been_passed_on():
    class Passed(cardsim.TrickRules):
        trumps, passing, hand_size = "dealer's last", "left", 3

    view = recalled(Passed, "9S JC JD", turned="QS", played="AS")
    for seed in range(20):
        start, past = Sampler(view).sample()._rewound(Rng(seed))
        assert (start.face_up(), len(past)) == (cardsim.Cards("QS"), 13)
    with pytest.raises(UsageError, match="9S was the dealer's, and cannot be with seat 1"):
        recalled(Passed, "9S JC JD", turned="9S", played="AS")


@pytest.mark.parametrize(
    ("hand", "seats", "is_weighted"),
    [("9S JC JD", {0}, False), ("9S JC JD", {0}, True), ("9S JC JD 2H 3H", {0, 3}, False)],
)
def test_a_turned_card_is_with_the_dealer_or_the_seat_it_passed_to(hand, seats, is_weighted):
    class Passed(cardsim.TrickRules):
        trumps, passing, hand_size = "dealer's last", "left", len(hand.split())

    view, queen = recalled(Passed, hand, turned="QS", played="AS"), cardsim.Card("QS")
    sampler = Sampler(view, game_of(view).tactics(view) if is_weighted else None)
    holders = set()
    for seed in range(60):
        sample = sampler.sample()
        (holder,) = (seat for seat, each in enumerate(sample.hands) if queen in each.cards)
        holders.add(holder)
        assert len(sample.face_down()) == 52 - 4 * Passed.hand_size
        assert queen in sample._rewound(Rng(seed))[0].hands[3].cards
    assert holders == seats


@pytest.mark.parametrize("seed", range(3))
def test_draws_from_a_reshuffled_stock_are_named(seed):
    table = {"players": 5, "rule": "reshuffle=true", "decks": 1, "hand_size": 9}
    now = cardsim.position("?", game="crazy-eights", seed=seed, **table)
    starter, rng, moves = now.face_up(), Rng(seed), []
    while not now.reshuffles() or not now.shuffler.taken[now.turn]:
        move = now._random_move(rng)
        drawn = f":{now.face_down()[0]}" if move == 52 else ""
        now._record(move)
        moves.append(f"{now.history[-1].move}{drawn}")
    true = now.view(rng)
    view = recalled("crazy-eights", true.hand, played=moves, turned=starter, **table)
    assert view.numbers() == true.numbers()
    with pytest.raises(UsageError, match="Name each card that you drew"):
        recalled("crazy-eights", true.hand, played=[m[:4] for m in moves], turned=starter, **table)


@pytest.mark.parametrize(("game", "players"), [(BRISCOLA, 2), (BRISCOLA, 4), (PRESIDENT, 4)])
def test_a_rules_game_is_recalled_from_its_moves(game, players):
    _, now = played_into(game, players, {}, 1, 9)
    true = now.view(Rng(0))
    turned = true.visible.get("turned")
    view = recalled(game, true.hand, players, played=true.history, turned=turned)
    assert (view.hand, view.moves) == (true.hand, true.moves)
    assert [move for _, move in view.history] == [move for _, move in true.history]


@pytest.mark.parametrize(
    "typed",
    [
        "10h Q♠ 2c",
        "TH,qs,2C",
        "\ufeff10 h, queen of spades, two of clubs",
        "ThQs2c",
        "♥10 ♠Q ♣2",
        "10h Q\udce2\udc99\udca0 2c",
        "10♥️ q♤; 2♣\r\n",
    ],
)
def test_cards_as_people_type_them(typed):
    assert recalled("tricks", typed).hand == cardsim.Cards("TH QS 2C")


def test_a_hand_may_be_written_suit_by_suit():
    assert recalled("hearts", "♠AK4 ♥J972 ♦q43♣1065").hand == cardsim.Cards(FULL)


@pytest.mark.parametrize(
    ("hand", "facts", "seat", "decision"),
    [
        (FIVE, {}, 0, "call"),
        (FIVE, {"seat": "dealer"}, 3, "call"),
        (FIVE, {"played": "pass, order it up"}, 1, "go_alone"),
        (FIVE, {"played": "pass H", "seat": 0}, 0, "lead"),
        (f"{FIVE} 9H", {"played": "call hearts"}, 3, "bury"),
        (FIVE, {"played": "h", "seat": 3}, 3, "bury"),
        (FIVE, {"played": "p p p p p spades go alone AS"}, 1, "follow"),
        ("JH JD AH 9H KS", {"played": "H bury 9C AS 9S TS"}, 3, "follow"),
    ],
)
def test_what_goes_without_saying_in_euchre(hand, facts, seat, decision):
    view = recalled("euchre", hand, turned="9H", **facts)
    assert (view.seat, view.decision) == (seat, decision)


def test_scores_are_typed_from_our_own_side_on():
    view = recalled("spades", FULL, rule="to=500", played="3", scores="410, 90", bags="9/2")
    assert (view.seat, view.scores, view.bags) == (1, (90, 410, 90, 410), (2, 9, 2, 9))


def test_the_others_hand_sizes_are_those_of_now():
    view = recalled("crazy-eights", "5S 9D", 3, turned="5H", played="d d 8H:S", others="4,3")
    assert (view.seat, view.hand_sizes, view.suit) == (1, (3, 2, 4), cardsim.Suit.SPADES)


@pytest.mark.parametrize(
    ("game", "hand", "facts", "words"),
    [
        ("tricks", "AS AS", {}, "AS is given twice"),
        ("tricks", "AS 1S", {}, "'1S' is not a card"),
        ("tricks", "AS KS", {"played": "AS"}, "AS is given twice, in your hand and as move 1"),
        ("tricks", "AS KS", {"played": "2H 2H"}, "2H is given twice, in move 1 and in move 2"),
        ("tricks", "AS KS", {"played": "2H 3"}, "has to name a card"),
        ("tricks", "AS KS", {"turned": "KS"}, "KS is given twice: it lies face up"),
        ("tricks", "AS", {"played": "2H 3C 4H 5H 6H 7H 8H"}, "Move 2 .* 3C by seat 1, .* revoke"),
        ("tricks", "AH", {"played": "2H 3C 4H 5H 6D 7D"}, "revoke. The rule for you: You must fol"),
        ("tricks", "AS KS", {"hand_size": 3}, "has 2 cards, and should have 3"),
        ("tricks", "AS KS", {"played": "2H", "seat": 2}, "seat 1's turn, and you are seat 2"),
        ("tricks", "AS KS", {"given": "2H 3H 4H"}, "`given` does not apply"),
        ("tricks", "AS KS", {"scores": "1,2,3,4"}, "`scores` does not apply"),
        ("hearts", TWELVE, {}, "has 12 cards, and should have 13"),
        ("hearts", FULL, {"passing": "none"}, "Whoever holds 2C leads it"),
        ("hearts", FULL, {"played": "3C"}, "The first lead is 2C"),
        ("hearts", FULL, {"passing": "up"}, "left, right, across or none"),
        ("hearts", FULL, {"played": "2C", "given": "AS 3S 5S"}, "AS is in --given"),
        ("hearts", FULL, {"played": "2C", "given": "2C 3S 5S"}, "went to seat 2, and seat 0"),
        ("hearts", FULL, {"played": "2C", "received": "3S 5S 6S"}, "must be in your hand"),
        ("hearts", FULL, {"played": "2C", "given": "3S"}, "takes 3 cards"),
        ("hearts", TWELVE, {"played": "2C AC 3C 4C 3H"}, "Seat 1 must hold 11 more cards"),
        ("spades", FULL, {"played": "9 3 9"}, "Partners may not bid more"),
        ("spades", FULL, {"played": "2D"}, "bids or calls come before"),
        ("spades", FULL, {"rule": "to=500", "scores": "510,3"}, "already over"),
        ("oh-hell", "AS", {"turned": "2C", "played": "0 0 0 1"}, "dealer may not make the bids"),
        ("whist", FULL, {}, "Name it, as in --turned"),
        ("whist", FULL, {"turned": "AS"}, "went to seat 3, and you"),
        ("euchre", "JH JD AH 2C KS", {"turned": "9H"}, "deck has no 2C"),
        ("euchre", FIVE, {"turned": "9H", "played": "S"}, "only H can be called"),
        ("euchre", "JH JD AH 9H KS", {"turned": "9H", "played": "H AS 9S TS"}, "what you buried"),
        ("crazy-eights", "5S", {}, "Name the face-up card"),
        ("crazy-eights", "5S 5S", {"turned": "5S"}, "5S is given three times"),
        ("crazy-eights", "5S", {"turned": "5H", "played": "9C"}, "9C does not go on 5H"),
        ("crazy-eights", "5S", {"turned": "5H", "played": "pass"}, "cards to draw"),
        ("crazy-eights", "5S", {"turned": "5H", "played": "9H"}, "should have 7"),
        (BRISCOLA, "AS 3H 4C", {}, "Name the cards that the deal shows with --turned"),
        (BRISCOLA, "AS 3H", {"turned": "7H"}, "has 2 cards, and should have 3"),
        (GO_FISH, "AS 3H 4C 4D 9S 9D", {"played": "ask 2 4"}, "does not settle what you saw"),
    ],
)
def test_a_contradiction_is_named(game, hand, facts, words):
    with pytest.raises(UsageError, match=words):
        recalled(game, hand, **facts)
