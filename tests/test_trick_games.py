"""Every trick game, option and match against the plain model, and rules that others got wrong."""

import pickle
import random
from collections import Counter
from itertools import permutations, product

import pytest
from model import MOST_DEALS, RANKS, Model, pack
from playthrough import deal, finished, known_elsewhere, rigged, skew, state
from scipy.stats import chisquare

from cardsim import Cards, Hand, Rng
from cardsim.about import COMPILED
from cardsim.games import GAMES
from cardsim.search import Sampler

HEARTS, SPADES, EUCHRE, OH_HELL = (
    GAMES[name] for name in ("hearts", "spades", "euchre", "oh-hell")
)
TRICK_GAMES = ["tricks", "hearts", "spades", "whist", "oh-hell", "euchre"]
SEEDS = 3 if COMPILED else 1


def texts(cards):
    return set(map(str, cards))


def text(thing):
    return None if thing is None else str(thing)


def legal(position):
    """The legal moves, as a history writes them."""
    view = position.view(Rng(0))
    if view.decision == "go_alone":
        return {"alone" if move else "together" for move in view.moves}
    prefix = f"{view.decision}:" if view.decision in ("bid", "call", "bury") else ""
    return {"pass" if move is None else f"{prefix}{move}" for move in view.moves}


def at_random(model, seat, moves, luck):
    """Mostly low bids and passes, so that contracts are made and calling goes round twice."""
    if moves[0].startswith("bid:") and luck.random() < 0.9:
        return luck.choice(sorted(moves, key=lambda move: int(move[4:]))[:4])
    return "pass" if "pass" in moves and luck.random() < 0.6 else luck.choice(moves)


def for_the_moon(model, seat, moves, luck):
    """Seat 0 is given high cards and plays them, and the others play low."""
    high = (seat == 0) != moves[0].startswith("give:")
    return (max if high else min)(moves, key=lambda move: RANKS.index(move[-2]))


def lockstep(model, position, luck, choose=at_random):
    """Plays a whole game in both, and yields before each move."""
    game, players = model.game, model.players
    while True:
        view, hands = position.view(Rng(0)), [texts(hand) for hand in position.hands]
        turned = text(view.turned)
        rest = texts(view.table) | texts(position.face_down())
        assert sorted(card for cards in [*hands, rest] for card in cards) == sorted(
            pack(game, players)
        )
        assert len(set(map(len, hands))) == 1
        assert (turned in hands[view.dealer]) == (game == "whist")
        assert view.passing in model.passings()
        if model.deals:
            assert view.dealer == (model.dealer + 1) % players
            assert len(hands[0]) == model.size - (model.rules.get("series") == "down")
        steps, move = model.deal(hands, view.dealer, turned, view.passing), None
        while True:
            try:
                seat, moves = steps.send(move)
            except StopIteration:
                break
            assert (position.turn, legal(position)) == (seat, moves)
            yield
            move = choose(model, seat, sorted(moves), luck)
            position.play(move)
        assert position.scores == model.scores
        assert position.over == model.is_over()
        if position.over:
            assert position.winners == model.winners()
            return


def check_view(view, model):
    seat, trick, seats = view.seat, model.trick, range(model.players)
    assert texts(view.hand) == model.hands[seat]
    assert [str(card) for card in view.trick] == trick
    assert (text(view.trump), view.caller, view.resting) == (
        model.trump,
        model.caller,
        model.resting,
    )
    assert (list(view.bids), list(view.tricks_won)) == (model.bids, model.tricks)
    assert (list(view.scores), list(view.bags)) == (model.scores, model.bags)
    assert list(view.points) == [model.points(each) for each in seats]
    assert [texts(suits) for suits in view.voids] == model.voids
    assert (texts(view.given), texts(view.received)) == (model.given[seat], model.received[seat])
    assert text(view.buried) == (model.buried if seat == model.dealer else None)
    assert view.partner == ((seat + 2) % model.players if len(model.side(seat)) > 1 else None)
    if trick:
        order = [each for each, _, _ in model.plays[-len(trick) :]]
        best = model.best(trick)
        assert (str(view.winning), view.taker) == (best, order[trick.index(best)])
        assert (view.leader, str(view.lead_suit)) == (order[0], model.suit(trick[0]))
        assert view.to_play == len(model.round_from(0)) - len(trick) - 1
        assert texts(view.winners) == {c for c in texts(view.legal) if model.best([*trick, c]) == c}
        assert (view.decision == "follow") == any(
            model.suit(card) == model.suit(trick[0]) for card in model.hands[seat]
        )


def begun(game, players=4, seed=0, hand_size=None, rule=(), lopsided=False):
    position, luck = deal(GAMES[game], players, seed, hand_size, rule=rule), random.Random(seed)
    if lopsided:
        skew(position, luck)
    return Model(game, players, position.view(Rng(0)).rules), position, luck


def checked(game, players=4, seed=0, choose=at_random, **options):
    """The model at the end of a game in which the engine agreed with it."""
    model, position, luck = begun(game, players, seed, **options)
    for step, _ in enumerate(lockstep(model, position, luck, choose)):
        if COMPILED or step % 5 == 0:
            check_view(position.view(Rng(0)), model)
    return model


@pytest.mark.parametrize("game", TRICK_GAMES)
def test_every_choice_of_options_at_every_table(game):
    options = [option for option in GAMES[game].options if option.name != "to"]
    choices = list(product(*[option.values for option in options]))
    seats = [2, 6] if game == "tricks" else GAMES[game].seats
    cases = list(product(seats, choices))
    for seed, (players, values) in enumerate(cases * max(SEEDS, 8 * SEEDS // len(cases))):
        rule = {option.name: value for option, value in zip(options, values, strict=True)}
        short = 4 if game in ("tricks", "oh-hell") else None
        lopsided = seed % 3 == 0 and game != "whist"
        model = checked(game, players, seed, hand_size=short, rule=rule, lopsided=lopsided)
        assert model.rules == rule | {"to": None}
        assert model.deals == (4 if rule.get("series") == "down" else 1)


@pytest.mark.parametrize(
    ("game", "players", "rule"),
    [
        ("tricks", 3, "to=20,goal=fewest"),
        ("tricks", 52, "to=2,teams=true,trump=hearts"),
        ("hearts", 3, "to=100"),
        ("hearts", 4, "to=100"),
        ("hearts", 5, "to=60,jack=true"),
        ("hearts", 4, "to=30,pass=left"),
        ("spades", 4, "to=500"),
        ("whist", 4, "to=7"),
        ("oh-hell", 4, "to=30"),
        ("oh-hell", 7, "series=down"),
        ("oh-hell", 3, "series=down,to=25,hook=false"),
        ("euchre", 4, "to=10"),
        ("euchre", 4, "to=10,stick=false"),
    ],
)
def test_matches(game, players, rule):
    assert max(checked(game, players, seed, rule=rule).deals for seed in range(SEEDS)) > 1


@pytest.mark.parametrize(
    ("event", "game", "options"),
    [
        ("played on", "tricks", {"players": 2, "hand_size": 2, "rule": "to=1"}),
        ("played on", "tricks", {"hand_size": 2, "rule": "to=1,teams=true"}),
        ("played on", "hearts", {"players": 5, "rule": "to=1"}),
        ("played on", "oh-hell", {"hand_size": 1, "rule": "to=5"}),
        ("sunk", "spades", {"rule": "to=500"}),
        ("passed out", "euchre", {"rule": "to=3,stick=false"}),
        ("moon", "hearts", {"players": 3, "choose": for_the_moon, "lopsided": True}),
        ("moon", "hearts", {"players": 5, "choose": for_the_moon, "lopsided": True}),
        ("moon", "hearts", {"rule": "jack=true", "choose": for_the_moon, "lopsided": True}),
    ],
)
def test_rare_events(event, game, options):
    assert any(event in checked(game, seed=seed, **options).events for seed in range(100))


def test_a_match_ends_at_the_limit_of_deals_and_can_still_be_pickled():
    options = {"players": 2, "hand_size": 1, "rule": "to=10000"}
    assert checked("tricks", **options).deals == MOST_DEALS
    end = finished(deal(GAMES["tricks"], **options))
    assert len(end.history) == 2 * MOST_DEALS
    assert state(pickle.loads(pickle.dumps(end))) == state(end)


def test_a_match_of_euchre_in_which_nobody_calls_is_a_tie():
    def passes(*_):
        return "pass"

    model = checked("euchre", rule="to=10,stick=false", choose=passes)
    assert (model.deals, model.winners()) == (MOST_DEALS, [0, 1, 2, 3])


def test_each_deal_of_a_match_is_new_and_does_not_depend_on_the_play():
    def deals(seed):
        model, position, _ = begun("oh-hell", hand_size=3, rule="to=40")
        steps = lockstep(model, position, random.Random(seed))
        return [str(position.hands) for _ in steps if not any(b is not None for b in model.bids)]

    one, other = deals(1), deals(2)
    assert one[:4] == other[:4]
    assert len(set(one)) == len(one) >= 4


def test_the_dealer_and_the_passing_are_drawn_evenly():
    views = [deal(HEARTS, seed=seed).view(Rng(0)) for seed in range(320)]
    drawn = Counter((view.dealer, view.passing) for view in views)
    assert chisquare([drawn[pair] for pair in product(range(4), repeat=2)]).pvalue > 0.001


@pytest.mark.parametrize(("players", "cards"), [(3, 10), (5, 10), (6, 8), (7, 7)])
def test_the_hands_of_oh_hell_leave_a_card_over(players, cards):
    assert {len(hand) for hand in deal(OH_HELL, players).hands} == {cards}


# What a seat knows.


def fits(hands, view, model):
    """Whether, from those hands, every card so far was legal and the known ones are in place."""
    known, holder = texts(known_elsewhere(view)), (view.seat + view.passing) % model.players
    if not known <= hands[holder if view.passing else model.dealer]:
        return False
    if text(view.buried) in set().union(*hands):
        return False
    hands, played = [set(hand) for hand in hands], [card for _, card, _ in model.plays]
    for seat, card, trick in reversed(model.plays):
        hands[seat].add(played.pop())
        if card not in model.legal(hands[seat], trick, played):
            return False
    return True


KNOWING = [
    *[("hearts", 4, "pass=left"), ("hearts", 3, "to=27"), ("hearts", 5, "queen-breaks=false")],
    *[("spades", 4, ()), ("whist", 4, ()), ("oh-hell", 5, ()), ("euchre", 4, "to=5")],
]


@pytest.mark.parametrize(("game", "players", "rule"), KNOWING)
def test_samples_fit_what_the_seat_knows_and_the_truth_is_not_ruled_out(game, players, rule):
    for seed in range(2 * SEEDS):
        lopsided = seed % 2 and game != "whist"
        model, position, luck = begun(game, players, seed, rule=rule, lopsided=lopsided)
        for _ in lockstep(model, position, luck):
            if luck.random() > 0.3:
                continue
            view = position.view(Rng(seed))
            sample = Sampler(view).sample()
            hands = [texts(hand) for hand in sample.hands]
            assert list(map(len, hands)) == list(map(len, model.hands))
            assert len(sample.face_down()) == len(position.face_down())
            assert fits(hands, view, model)
            assert sample.view(Rng(0)).numbers() == view.numbers()
            for holding in GAMES[game].holdings(view):
                assert not position.hands[holding.seat].mask & holding.barred
            assert finished(sample).over


@pytest.mark.parametrize("game", ["hearts", "spades", "whist", "euchre"])
def test_near_the_end_the_sampler_deals_exactly_the_hands_that_fit(game):
    tried = 0
    for seed in range(3 * SEEDS):
        model, position, luck = begun(game, 4, seed, lopsided=seed % 2 and game != "whist")
        steps = lockstep(model, position, luck)
        if not any(len(position.view(Rng(0)).unseen) <= 6 for _ in steps):
            continue  # A resting seat keeps its cards.
        view, deals = position.view(Rng(seed)), set()
        for order in permutations(map(str, view.unseen)):
            cards = iter(order)
            hands = [
                frozenset(hand if seat == view.seat else [next(cards) for _ in hand])
                for seat, hand in enumerate(model.hands)
            ]
            deals.add(tuple(hands))
        fitting = {hands for hands in deals if fits(hands, view, model)}
        sampler = Sampler(view)
        samples = [sampler.sample().hands for _ in range(12 * len(fitting))]
        assert {tuple(frozenset(texts(hand)) for hand in each) for each in samples} == fitting
        assert tuple(map(frozenset, model.hands)) in fitting
        tried += 1
    assert tried


def suit(letter, ranks=RANKS):
    return " ".join(rank + letter for rank in ranks)


def after(position, moves):
    for move in moves.split():
        position.play(move)
    return position


def sampled(position, seat):
    sampler = Sampler(position.view(Rng(0)))
    return [sampler.sample().hands[seat].cards for _ in range(40)]


def test_a_forced_lead_of_a_banned_suit_shows_the_whole_hand():
    hands = [f"AC {suit('H', RANKS[1:])}", f"2H {suit('C', RANKS[:-1])}", suit("D"), suit("S")]
    position = after(rigged(HEARTS, hands, rule="pass=none"), "2C 2D 2S AC 3H 2H")
    assert set(sampled(position, 0)) == {Cards(suit("H", RANKS[2:]))}
    bidding = rigged(SPADES, [suit("S"), suit("C"), suit("D"), suit("H")])
    position = after(bidding, "bid:1 bid:1 bid:1 bid:1 2S")
    assert set(sampled(position, 0)) == {Cards(suit("S", RANKS[1:]))}


def test_points_on_the_first_trick_show_that_the_hand_has_nothing_else():
    position = after(rigged(HEARTS, ONE_SUIT_EACH, rule="pass=none"), "2C 2D 2H")
    assert set(sampled(position, 2)) == {Cards(suit("H", RANKS[1:]))}


def test_a_void_in_trumps_covers_the_left_bower_and_one_in_its_suit_does_not():
    hands = ["AH AD 9C TC JC", "9S TS JS QS KS", "9D TD QH KH QC", "TH JH JD QD KC"]
    start = after(rigged(EUCHRE, hands, "9H"), "call:H bury:KC together")
    no_trumps = sampled(after(start.copy(), "AH 9S"), 1)
    no_diamonds = sampled(after(start.copy(), "AD 9S"), 1)
    assert not any("JD" in hand for hand in no_trumps)
    assert any("JD" in hand for hand in no_diamonds)


@pytest.mark.parametrize("game", ["hearts", "euchre"])
def test_a_game_replayed_with_other_secrets_looks_the_same(game):
    """Unlike a disguise in mid-game, this would show a secret that an earlier move had stored."""
    changed = 0
    for seed in range(8):
        rule = "pass=left" if game == "hearts" else ()
        model, position, luck = begun(game, seed=seed, rule=rule)
        start = position.copy()
        for _ in lockstep(model, position, luck):
            if len(model.plays) > 6:
                break
            view, twin = position.view(Rng(0)), start.copy()
            hidden = (view.unseen - known_elsewhere(view)).to_list()
            swap = dict(zip(hidden, luck.sample(hidden, len(hidden)), strict=True))
            twin.hands = [Hand([swap.get(card, card) for card in hand]) for hand in twin.hands]
            twin._restock([swap.get(card, card) for card in twin.face_down()])
            moves = [
                move._replace(value=swap.get(move.value, move.value))
                if str(move).startswith(("give", "bury"))
                else move
                for _, move in position.history
            ]
            try:
                after(twin, " ".join(map(str, moves)))
            except ValueError:
                continue  # A seat now holds a suit that it did not follow.
            if twin.turn == view.seat:
                assert twin.view(Rng(0)).numbers() == view.numbers()
                changed += twin.history != position.history
    assert changed


# Rules that other programs got wrong.

ONE_SUIT_EACH = [suit(letter) for letter in "CDHS"]


def test_hearts_has_no_points_on_the_first_trick_unless_the_hand_has_nothing_else():
    position = after(rigged(HEARTS, ONE_SUIT_EACH, rule="pass=none"), "2C 2D")
    assert legal(position) == texts(Cards(suit("H")))
    assert legal(after(position, "2H")) == texts(Cards(suit("S")) - "QS")
    mixed = [suit("C"), f"2D {suit('H', RANKS[1:])}", f"2H {suit('D', RANKS[1:])}", suit("S")]
    assert legal(after(rigged(HEARTS, mixed, rule="pass=none"), "2C")) == {"2D"}


@pytest.mark.parametrize(
    ("kept", "scores"), [("", [0, 26, 26, 26]), ("AH", [25, 1, 0, 0]), ("QS 3S", [13, 13, 0, 0])]
)
def test_a_moon_needs_all_the_hearts_and_the_queen(kept, scores):
    """Seat 0 takes twelve tricks. If a card is kept back, it falls on seat 1's one trick."""
    hands = [f"2D {suit('C', RANKS[1:])}", f"2C {suit('D', RANKS[1:])}"]
    hands = hands if kept else ONE_SUIT_EACH[:2]
    hands += [f"2S 3S {suit('H', RANKS[2:])}", f"2H 3H {suit('S', RANKS[2:])}"]
    position = rigged(HEARTS, hands, rule="pass=none")
    while not position.over:
        cards = position.view(Rng(0)).legal
        position.play((cards - f"{kept} 2D" or cards).lowest())
    assert position.scores == scores


@pytest.mark.parametrize(("players", "club"), [(3, "2C"), (4, "2C"), (5, "3C")])
@pytest.mark.parametrize("passing", ["none", "left"])
def test_the_lowest_club_opens_whether_or_not_cards_were_passed(players, club, passing):
    for seed in range(5):
        position = deal(HEARTS, players, seed, rule={"pass": passing})
        while position.view(Rng(0)).decision == "give":
            position.play(position.moves[0])
        assert legal(position) == {club}
        assert club in position.hands[position.turn]


@pytest.mark.parametrize(
    ("discard", "rule", "broken"),
    [("3H", "true", True), ("3S", "true", False), ("QS", "true", True), ("QS", "false", False)],
)
def test_any_heart_breaks_hearts_and_only_leads_are_restricted(discard, rule, broken):
    hands = [f"2H {suit('C', RANKS[1:])}", f"2C {suit('D', RANKS[1:])}"]
    hands += [f"2D 2S {suit('H', RANKS[2:])}", f"3H {suit('S', RANKS[1:])}"]
    position = rigged(HEARTS, hands, rule=f"pass=none,queen-breaks={rule}")
    assert "2H" not in legal(after(position, "2C 2D 4S 3C"))
    assert "4H" in legal(after(position, "4C 3D"))
    assert ("2H" in legal(after(position, f"2S {discard}"))) == broken


def test_bags_carry_between_deals_and_so_does_the_excess_over_ten():
    position = rigged(SPADES, [suit(letter) for letter in "SCDH"], rule="to=500")
    after(position, "bid:1 bid:1 bid:1 bid:1")
    for _ in range(52):
        position.play(position.moves[0])
    view = position.view(Rng(0))
    assert (view.scores, view.bags) == ((20 + 11 - 100, -20) * 2, (1, 0) * 2)
    position.hands = [Hand(suit(letter)) for letter in "SCDH"]
    after(position, "bid:1 bid:2 bid:1 bid:2")
    for _ in range(52):
        position.play(position.moves[0])
    view = position.view(Rng(0))
    assert (view.scores, view.bags) == ((-69 + 40 + 9 - 100, -40) * 2, (0, 0) * 2)


def test_spades_may_be_led_once_one_has_been_played():
    hands = [f"2S {suit('C', RANKS[1:])}", f"2D {suit('S', RANKS[1:])}"]
    position = rigged(SPADES, [*hands, f"2C {suit('D', RANKS[1:])}", suit("H")])
    assert "2S" not in legal(after(position, "bid:1 bid:1 bid:1 bid:1"))
    assert {"2D", "4S"} <= legal(after(position, "3C 3S 2C 2H"))


BOWERS = ["JD AD 9C TC JC", "TH 9D JS QS KS", "TD QD 9S TS QC", "QH JH KD AS KC"]


def test_a_led_left_bower_asks_for_trumps_and_does_not_follow_its_printed_suit():
    position = after(rigged(EUCHRE, BOWERS, "9H"), "call:H bury:KC together JD")
    assert legal(position) == {"TH"}
    assert legal(after(position, "TH")) == set(BOWERS[2].split())
    assert legal(after(position, "9S JH KD")) == {"AD"}
    position = after(rigged(EUCHRE, BOWERS, "9H"), "call:H bury:KC together 9C JS QC AS TD KD")
    assert legal(position) == {"AD"}


def test_the_seat_that_sits_out_never_leads():
    position = after(rigged(EUCHRE, BOWERS, "9H"), "pass pass call:H bury:KC alone")
    assert position.turn == 1
    for seed in range(10):
        end = finished(position, seed)
        assert Counter(seat for seat, _ in end.history[5:]) == {1: 5, 2: 5, 3: 5}


@pytest.mark.parametrize(
    ("bids", "rule", "allowed"),
    [
        ("1 0", (), "02"),
        ("0 0", (), "01"),
        ("2 0", (), "12"),
        ("2 1", (), "012"),
        ("1 0", "hook=false", "012"),
    ],
)
def test_the_dealer_cannot_make_the_bids_add_up_to_the_tricks(bids, rule, allowed):
    position = deal(OH_HELL, 3, hand_size=2, rule=rule)
    for bid in bids.split():
        assert position.moves == [0, 1, 2]
        position.play(int(bid))
    assert position.moves == list(map(int, allowed))


def test_a_copy_made_during_the_pass_gives_its_own_cards():
    position = deal(HEARTS, rule={"pass": "left"})
    position.play(position.moves[0])
    twin, first, (low, *_, high) = position.copy(), position.view(Rng(0)).given, position.moves
    position.play(low)
    twin.play(high)
    assert position.view(Rng(0)).given == first + low.value
    assert twin.view(Rng(0)).given == first + high.value
