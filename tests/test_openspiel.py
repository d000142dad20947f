"""Both games against OpenSpiel, move by move. It numbers cards and moves as we do."""

import re

import pytest
from playthrough import deal, random_moves

from cardsim import DRAW, PASS
from cardsim.core.moves import number_of
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS

pyspiel = pytest.importorskip("pyspiel")

ONE_NO_TRUMP_PASSED_OUT = [59, 52, 52, 52]
DECLARER, DUMMY = 0, 2
FIRST_DEALER = 52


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
