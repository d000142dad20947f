"""The games against OpenSpiel, move by move. CARDSIM_PEER_GAMES sets how many of each."""

import os
import random
import re
from collections import Counter

import pytest
from playthrough import deal, random_moves, skew

from cardsim import DRAW, PASS, Card, Rng, Suit
from cardsim.about import COMPILED
from cardsim.core.moves import number_of
from cardsim.games import GAMES
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS

pyspiel = pytest.importorskip("pyspiel")

ONE_NO_TRUMP_PASSED_OUT = [59, 52, 52, 52]
DECLARER, DUMMY = 0, 2
FIRST_DEALER = 52
DEALS = int(os.environ.get("CARDSIM_PEER_GAMES", 600 if COMPILED else 100))


def deal_round_robin(state, hands):
    for cards in zip(*hands, strict=True):
        for card in cards:
            state.apply_action_with_legality_check(card.number)


def test_tricks_is_bridge_at_no_trump():
    bridge = pyspiel.load_game("bridge", {"use_double_dummy_result": False})
    for seed in range(100):
        position, state = deal(TRICKS, 4, seed), bridge.new_initial_state()
        # North declares, so East leads.
        seats = [(position.turn - 1 + compass) % 4 for compass in range(4)]
        deal_round_robin(state, [position.hands[seat] for seat in seats])
        for call in ONE_NO_TRUMP_PASSED_OUT:
            state.apply_action_with_legality_check(call)
        for card in random_moves(position, seed):
            compass = seats.index(position.turn)
            assert state.current_player() == (DECLARER if compass == DUMMY else compass)
            # No two hands share a card, so this also shows who took the trick before.
            assert state.legal_actions() == [move.number for move in position.moves]
            state.apply_action(card.number)
        assert state.is_terminal()
        taken = int(re.search(r"Declarer tricks won: (\d+)", str(state))[1])
        assert taken == position.scores[seats[DECLARER]] + position.scores[seats[DUMMY]]


@pytest.mark.parametrize(("players", "decks", "hand_size"), [(2, 1, 7), (6, 2, 5)])
def test_crazy_eights_is_openspiels(players, decks, hand_size):
    game = pyspiel.load_game(
        "crazy_eights", {"players": players, "max_draw_cards": 200, "max_turns": 1000}
    )
    endings = set()
    for seed in range(150):
        position, state = deal(EIGHTS, players, seed, hand_size, decks), game.new_initial_state()
        (starter,) = position.face_up()
        if starter.rank == 8:
            continue  # OpenSpiel would turn up another.
        state.apply_action(FIRST_DEALER + players - 1)
        deal_round_robin(state, position.hands)
        state.apply_action_with_legality_check(starter.number)
        for move in random_moves(position, seed, draws=seed % 3 / 4):
            assert state.current_player() == position.turn
            theirs = set(state.legal_actions())
            if len(theirs) > 1:
                theirs.discard(number_of(PASS))  # OpenSpiel lets a player pass who could play.
            assert theirs == {number_of(legal) for legal in position.moves}
            state.apply_action(number_of(move))
            if move is DRAW:
                state.apply_action_with_legality_check(position.face_down()[0].number)

        blocked = 0 not in position.scores
        if blocked:
            state.apply_action_with_legality_check(number_of(PASS))  # It needs one pass more.
        assert state.is_terminal()
        endings.add(blocked)
        # Its returns are penalties for the cards held, so the winners are found from the hands.
        sizes = re.search(r"players have: ([\d, ]+) cards", state.observation_string(0))[1]
        held = [int(size) for size in sizes.split(",")]
        assert position.winners == [seat for seat in range(players) if held[seat] == min(held)]
    assert endings == {False, True}


def loaded(name, **parameters):
    return pyspiel.load_game(name, parameters).new_initial_state()


def apply(state, actions):
    for action in actions:
        state.apply_action_with_legality_check(action)


def in_turn(position, first):
    """The hands' cards, one from each in turn, starting with that seat."""
    hands = position.hands[first:] + position.hands[:first]
    return [card for cards in zip(*hands, strict=True) for card in cards]


def start(name, seed, **size):
    """A deal, its first view and some luck. Two deals in three are lopsided."""
    position, luck = deal(GAMES[name], seed=seed, **size), random.Random(seed)
    if seed % 3:
        skew(position, luck)
    return position, position.view(Rng(0)), luck


def play_both(position, state, action_of, choose, first=0, allowed=lambda view: view.moves):
    """Plays to the end in step, with our seat `first` as OpenSpiel's 0. Returns its scores."""
    players, rng = position.players, Rng(0)
    while not position.over:
        view = position.view(rng)
        moves = allowed(view)
        assert state.current_player() == (view.seat - first) % players
        assert sorted(state.legal_actions()) == sorted(map(action_of, moves))
        move = choose(view, moves)
        state.apply_action(action_of(move))
        position.play(move)
    assert state.is_terminal()
    return [state.returns()[(seat - first) % players] for seat in range(players)]


def test_hearts_is_openspiels():
    seen = Counter()
    for seed in range(DEALS):
        jack, breaks = seed % 5 == 0, seed % 7 != 0
        position, opening, luck = start("hearts", seed, rule={"jack": jack, "queen-breaks": breaks})
        first = (opening.dealer + 1) % 4
        state = loaded("hearts", jd_bonus=jack, qs_breaks_hearts=breaks)
        apply(state, [opening.passing, *(card.number for card in in_turn(position, first))])
        shooter = max(range(4), key=lambda seat: sum(card.rank for card in position.hands[seat]))

        def choose(view, moves, luck=luck, shooter=shooter if seed % 2 else None):
            if view.decision == "discard" and not any(view.tricks_won):
                seen["points at once"] += view.legal == view.legal.of_suit(Suit.HEARTS)
            if shooter is None:
                return luck.choice(moves)
            return moves[-((view.seat == shooter) != (view.decision == "give"))]

        theirs = play_both(
            position, state, lambda move: getattr(move, "value", move).number, choose, first
        )
        assert theirs == [26 - score for score in position.scores]
        seen["moon"] += sum(position.scores) > 26
        seen[f"passing {opening.passing}"] += 1
    assert len(+seen) == 6, seen


def test_spades_is_openspiels():
    seen = Counter()

    def action_of(move):
        return 13 * int(move.suit) + move.rank - 2 if isinstance(move, Card) else 52 + move

    def allowed(view):
        """OpenSpiel never lets a spade be led from a mixed hand."""
        if (
            view.decision != "lead"
            or len(view.hand & view.trumps) + len(view.unseen & view.trumps) == 13
        ):
            return view.moves
        assert view.legal == view.hand
        return list(view.hand - view.trumps or view.hand)

    for seed in range(DEALS):
        position, opening, luck = start("spades", seed)
        first, state, bids = (opening.dealer + 1) % 4, loaded("spades"), {}
        apply(state, map(action_of, in_turn(position, first)))

        def choose(view, moves, luck=luck, bids=bids, most=(2, 5, 14, 2)[seed % 4]):
            if view.decision != "bid":
                return luck.choice(moves)
            return bids.setdefault(view.seat, luck.choice(moves[:most]))

        assert play_both(position, state, action_of, choose, first, allowed) == position.scores
        for seat, won in enumerate(position.tricks_won):
            over = won + position.tricks_won[seat ^ 2] - bids[seat] - bids[seat ^ 2]
            seen["set" if over < 0 else "made" if over < 10 else "ten bags"] += 1
            seen["failed nil" if won else "nil"] += bids[seat] == 0
            seen["two nils"] += bids[seat] == bids[seat ^ 2] == 0
    assert len(+seen) == 6, seen


def test_euchre_is_openspiels():
    seen = Counter()

    def action_of(move):
        if isinstance(move, Card):
            return move.number - Card("9C").number
        return 24 if move is None else 30 - move if isinstance(move, bool) else 25 + int(move)

    for seed in range(2 * DEALS):
        stick = seed % 4 > 1
        position, opening, luck = start("euchre", seed, rule={"stick": stick})
        state = loaded("euchre", stick_the_dealer=stick)
        cards = [*in_turn(position, opening.dealer), opening.turned]
        apply(state, [opening.dealer, *map(action_of, cards)])

        def choose(view, moves, luck=luck):
            return None if moves[0] is None and luck.random() < 0.6 else luck.choice(moves)

        theirs, scores = play_both(position, state, action_of, choose), position.scores
        assert theirs == [scores[seat] - scores[seat ^ 1] for seat in range(4)]
        assert min(scores) == 0
        seen[max(scores)] += 1
    assert set(seen) == {0, 1, 2, 4}, seen


def test_oh_hell_is_openspiels():
    seen = Counter()

    def action_of(move):
        return move.number if isinstance(move, Card) else 52 + move

    for seed in range(DEALS):
        players = 3 + seed % 5
        tricks = 1 + seed // 5 % (51 // players)
        position, opening, luck = start("oh-hell", seed, players=players, hand_size=tricks)
        state = loaded("oh_hell", players=players, num_tricks_fixed=tricks)
        cards = [*in_turn(position, 0), opening.turned]
        apply(state, [tricks, opening.dealer, *map(action_of, cards)])

        def choose(view, moves, luck=luck, most=(3, 99)[seed % 2]):
            if view.decision != "bid":
                return luck.choice(moves)
            seen["hooked"] += len(moves) == len(view.hand)
            return luck.choice(moves[:most])

        assert play_both(position, state, action_of, choose) == position.scores
        seen["exact"] += position.scores != position.tricks_won
    assert len(+seen) == 2, seen
