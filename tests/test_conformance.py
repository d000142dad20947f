"""What every game must do. A new game is tested here as soon as it is in GAMES."""

import copy
import json
import marshal
import pickle
import random
from collections import Counter
from contextlib import suppress

import pytest
from playthrough import deal, fields, finished, random_moves, state, views

from cardsim import Card, Deck, Hand, Rng, UsageError
from cardsim.core.moves import MOVES, read_history, write_history
from cardsim.games import GAMES, game_of


def tables(game):
    """The smallest, a usual and the largest table, and a short deal from each number of decks."""
    usual = [{"players": players} for players in (2, 4, game.most_players)]
    return usual + [{"players": 3, "hand_size": 2, "decks": decks} for decks in game.decks]


every_table = pytest.mark.parametrize(
    ("game", "size"),
    [
        pytest.param(game, size, id="-".join(map(str, [name, *size.values()])))
        for name, game in GAMES.items()
        for size in tables(game)
    ],
)
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@every_table
@pytest.mark.parametrize("draws", [0, 0.3, 1])
def test_games_end_with_every_card_accounted_for(game, size, draws):
    position = deal(game, **size)
    pack = Counter(Deck(decks=game.size(**size).decks))

    def shown():
        played = [move for _, move in position.history if isinstance(move, Card)]
        return Counter([*position.face_up(), *played])

    def hidden():
        return Counter([*position.face_down(), *(card for hand in position.hands for card in hand)])

    for count, _ in enumerate(random_moves(position, 1, draws)):
        view = position.view(Rng(0))
        assert shown() + hidden() == pack
        assert Counter(view.unseen) == hidden() - Counter(view.hand)
        assert count < 2000
    assert shown() + hidden() == pack
    assert position.winners
    assert len({position.scores[seat] for seat in position.winners}) == 1


@every_table
def test_only_legal_moves_are_accepted(game, size):
    position, luck = deal(game, **size), random.Random(2)
    for _ in random_moves(position, 2):
        before, legal = state(position), position.moves
        assert position.view(Rng(0)).moves == legal
        for move in legal:
            position.copy().play(move)
        for move in luck.sample(MOVES, 6) + list(MOVES[52:]):
            if move not in legal:
                with pytest.raises(ValueError, match="not legal"):
                    position.play(move)
        assert state(position) == before
    with pytest.raises(ValueError, match="game is over"):
        position.play(MOVES[0])


@every_table
def test_a_view_does_not_depend_on_hidden_cards(game, size):
    position, luck = deal(game, **size), random.Random(3)
    for _ in random_moves(position, 3):
        twin = position.copy()
        others = [seat for seat in range(twin.players) if seat != twin.turn]
        hidden = [*twin.face_down(), *(card for seat in others for card in twin.hands[seat])]
        luck.shuffle(hidden)
        for seat in others:
            twin.hands[seat] = Hand([hidden.pop() for _ in twin.hands[seat]])
        if hidden:
            twin._restock(hidden)
        assert fields(twin.view(Rng(0))) == fields(position.view(Rng(0)))


@every_game
def test_a_view_holds_no_piece_of_the_position(game):
    position = deal(game)
    found = [position.view(Rng(0))]
    for thing in found:
        assert not isinstance(thing, Hand | Deck | type(position))
        if type(thing).__module__.startswith("cardsim.games"):
            found += [getattr(thing, name) for name in dir(thing) if not name.startswith("__")]


@every_game
def test_a_view_is_a_snapshot(game):
    position = deal(game)
    kept = [(view := position.view(Rng(0)), fields(view)) for _ in random_moves(position, 4)]
    for view, seen in kept:
        assert fields(view) == fields(copy.deepcopy(view)) == seen


@every_game
def test_a_bot_cannot_change_the_game_through_its_view(game):
    position = deal(game)
    for _ in random_moves(position, 5):
        view = position.view(Rng(0))
        before = copy.deepcopy(fields(view))
        for name, value in fields(view).items():
            with pytest.raises(AttributeError):
                setattr(view, name, None)
            with suppress(AttributeError):
                value.clear()
            for part in ("mask", "rank", "suit"):
                with suppress(AttributeError):
                    setattr(value, part, 0)
        with pytest.raises(AttributeError):
            view.note = "compiled or not"
        assert fields(view) == before
    assert state(position) == state(finished(deal(game), 5))


@every_table
def test_a_written_history_replays_the_game(game, size):
    end, again = finished(deal(game, **size), 6), deal(game, **size)
    for seat, move in read_history(json.loads(json.dumps(write_history(end.history)))):
        assert again.turn == seat
        again.play(move)
    assert state(again) == state(end)


@every_game
@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_future_and_shares_nothing(game, copier):
    position = deal(game, hand_size=3)
    twins = [copier(position) for _ in random_moves(position, 7, draws=0.9)]
    for twin in twins[::7] + twins[-4:]:
        for _, move in position.history[len(twin.history) :]:
            twin.play(move)
        assert state(twin) == state(position)


@every_table
def test_a_pickled_position_has_the_same_future(game, size):
    position = deal(game, **size)
    twins = [pickle.loads(pickle.dumps(position)) for _ in random_moves(position, 7)]
    for twin in twins[::5]:
        if not twin.history:
            assert fields(twin.view(Rng(0))) == fields(deal(game, **size).view(Rng(0)))
        for _, move in position.history[len(twin.history) :]:
            twin.play(move)
        assert state(twin) == state(position)
    assert state(pickle.loads(pickle.dumps(position))) == state(position)


@every_game
def test_only_the_seat_to_move_has_a_view(game):
    position = deal(game)
    assert fields(position.view(Rng(0), position.turn)) == fields(position.view(Rng(0)))
    for seat in {-1, 0, 1, 2, 3, 4, 2**70} - {position.turn}:
        with pytest.raises(ValueError, match="Only the seat to move"):
            position.view(Rng(0), seat)
    with pytest.raises(ValueError, match="game is over"):
        finished(position).view(Rng(0))
    with pytest.raises(ValueError, match="seat must be"):
        position.score(4)


@every_table
def test_a_view_can_be_rebuilt_in_another_process(game, size):
    for view in views(game, seed=8, **size):
        seen = fields(view)
        assert fields(game.restore(marshal.loads(marshal.dumps(view.numbers())), Rng(0))) == seen
        assert fields(pickle.loads(pickle.dumps(view))) == seen
        assert fields(game.imagine(view).view(Rng(0))) == seen


@every_game
def test_the_base_player_answers_every_decision_legally(game):
    asked = set()
    for view in views(game, 4, seed=9):
        assert game_of(view) is game
        if len(view.moves) > 1:
            assert view.ask(game.player()) in view.moves
            asked.add(view.decision)
    assert asked == set(game.decisions)


@every_game
def test_a_deal_that_does_not_fit_is_refused_with_the_largest_that_does(game):
    for players in (1, game.most_players + 1):
        with pytest.raises(UsageError, match=f"2 to {game.most_players} players"):
            game.size(players)
    with pytest.raises(UsageError, match="--decks must be"):
        game.size(4, decks=3)
    for hand_size in (0, 99):
        with pytest.raises(UsageError, match=r"from 1 to \d+\.") as refusal:
            game.size(4, hand_size)
    largest = int(str(refusal.value).split()[-1].rstrip("."))
    position = deal(game, hand_size=largest)
    assert [len(hand) for hand in position.hands] == [largest] * 4
    with pytest.raises(UsageError):
        game.size(4, largest + 1)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_asking_a_bot_gives_a_legal_move_even_where_it_has_no_choice(game):
    position = game.deal(game.size(4), Rng(1))
    while not position.over:
        position.play(str(position.view(Rng(2)).ask(game.player())))
    assert position.winners
