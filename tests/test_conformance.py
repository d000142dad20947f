"""What every game must do. A new game is tested here as soon as it is in GAMES."""

import copy
import json
import marshal
import pickle
import random
from collections import Counter
from contextlib import suppress

import pytest
from playthrough import (
    deal,
    disguised,
    fields,
    finished,
    label,
    moves_of,
    random_moves,
    some_steps,
    state,
    tables,
    views,
)

from cardsim import DRAW, Card, Deck, Hand, Rng, UsageError
from cardsim.bots.remote.protocol import question
from cardsim.core.moves import MOVES, read_history, write_history
from cardsim.core.said import Said
from cardsim.games import GAMES, game_of

SAID = [Said("bid", 1), Said("bid", 40), Said("alone", True), Said("give", None), "call:H"]

every_table = pytest.mark.parametrize(
    ("game", "size"),
    [
        pytest.param(game, size, id=label(game, size))
        for game in GAMES.values()
        for size in tables(game)
    ],
)
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@every_table
def test_games_end_with_every_card_accounted_for(game, size):
    start, chosen = deal(game, **size), game.size(**size)

    def hidden(position):
        return Counter([*position.face_down(), *(card for hand in position.hands for card in hand)])

    pack = hidden(start) | Counter(start.face_up())
    if DRAW in start.moves:
        pack = Counter(Deck(decks=chosen.decks))
    for draws in (0, 0.3, 1) if DRAW in start.moves else (0,):
        position = start.copy()
        for _ in some_steps(position, 1, draws):
            view = position.view(Rng(0))
            played = [move for _, move in view.history if isinstance(move, Card)]
            shown = Counter([*played, *getattr(view, "table", position.face_up())])
            assert shown + hidden(position) == pack or view.rules.get("reshuffle")
            mine = Counter([*view.hand, getattr(view, "buried", None)])
            assert Counter(view.unseen) == hidden(position) - mine
            assert view.rules == chosen.rules
        scores = position.scores
        best = min(scores) if chosen.lowest_wins else max(scores)
        assert position.winners == [seat for seat, score in enumerate(scores) if score == best]
        assert scores == scores[: chosen.sides] * chosen.team


@every_table
def test_only_legal_moves_are_accepted(game, size):
    position, luck = deal(game, **size), random.Random(2)
    for _ in some_steps(position, 2):
        before, legal, view = state(position), position.moves, position.view(Rng(0))
        assert view.moves == legal
        for move in legal:
            assert view.allows(move)
            position.copy().play(move)
        # A card alone stands for giving it, and a bid or a call may be written as a history has it.
        names = {name.rpartition(":")[2] for name in map(str, legal)}
        names |= {"pass"} if "None" in names else {"alone"} if "True" in names else set()
        for move in [*luck.sample(MOVES, 6), *MOVES[52:], *SAID]:
            kind, _, name = str(move).rpartition(":")
            if name not in names or kind not in ("", view.decision):
                with pytest.raises(ValueError, match="not legal"):
                    position.play(move)
        assert state(position) == before
    with pytest.raises(ValueError, match="game is over"):
        position.play(MOVES[0])


@every_table
def test_nothing_that_a_bot_is_told_depends_on_hidden_cards(game, size):
    def told(position):
        view = position.view(Rng(0))
        return fields(view), view.numbers(), json.dumps(question(game, view, True))

    position, luck = deal(game, **size), random.Random(3)
    for _ in some_steps(position, 3):
        assert told(disguised(position, luck)) == told(position)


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
    kept = [(view := position.view(Rng(0)), fields(view)) for _ in some_steps(position, 4)]
    for view, seen in kept:
        assert fields(view) == fields(copy.deepcopy(view)) == seen


@every_game
def test_a_bot_cannot_change_the_game_through_its_view(game):
    position = deal(game)
    for _ in some_steps(position, 5):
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
    position = deal(game, **tables(game)[-1])
    twins = [copier(position) for _ in random_moves(position, 7, draws=0.9)]
    for twin in twins[:: 1 + len(twins) // 5] + twins[-4:]:
        for _, move in position.history[len(twin.history) :]:
            twin.play(move)
        assert state(twin) == state(position)


@every_table
def test_a_pickled_position_has_the_same_future(game, size):
    position = deal(game, **size)
    twins = [pickle.loads(pickle.dumps(position)) for _ in some_steps(position, 7)]
    for twin in twins[:: 1 + len(twins) // 4]:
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
    position = deal(game, seed=8, **size)
    for _ in some_steps(position, 8):
        view = position.view(Rng(0))
        seen = fields(view)
        assert fields(game.restore(marshal.loads(marshal.dumps(view.numbers())), Rng(0))) == seen
        assert fields(pickle.loads(pickle.dumps(view))) == seen
        assert fields(game.imagine(view).view(Rng(0))) == seen


@every_game
def test_the_base_player_answers_every_decision_legally(game):
    asked = set()
    for view in (view for seed in (9, 10, 11) for view in views(game, 4, seed)):
        assert game_of(view) is game
        if len(view.moves) > 1:
            assert view.allows(view.ask(game.player()))
            asked.add(view.decision)
    assert asked == set(game.decisions)


@every_game
def test_a_deal_that_does_not_fit_is_refused_with_the_largest_that_does(game):
    fewest, most = game.seats[0], game.seats[-1]
    for players in (fewest - 1, most + 1):
        valid = f"{fewest} to {most}" if fewest < most else most
        with pytest.raises(UsageError, match=f"for {valid} players"):
            game.size(players)
    with pytest.raises(UsageError, match="--decks must be"):
        game.size(4, decks=3)
    for hand_size in (0, 99):
        with pytest.raises(UsageError, match=r"(from 1 to|of) \d+\.") as refusal:
            game.size(4, hand_size)
    largest = int(str(refusal.value).split()[-1].rstrip("."))
    position = deal(game, hand_size=largest)
    assert [len(hand) for hand in position.hands] == [largest] * 4
    with pytest.raises(UsageError):
        game.size(4, largest + 1)


@every_game
def test_a_wrong_option_is_refused_with_the_valid_ones(game):
    with pytest.raises(UsageError, match="has no rule 'colour'") as refusal:
        game.size(4, rule="colour=red")
    assert all(option.usage in str(refusal.value) for option in game.options)
    for option in game.options:
        for value in ("", "maybe", "0", "-5", "1.5", "9" * 30):
            with pytest.raises(UsageError) as refusal:
                game.size(4, rule=f"{option.name}={value}")
            assert option.usage in str(refusal.value)
            assert len(str(refusal.value)) < 120


@every_game
def test_asking_a_bot_gives_a_legal_move_even_where_it_has_no_choice(game):
    position = game.deal(game.size(4), Rng(1))
    while not position.over:
        for move in moves_of(position.view(Rng(2)).ask(game.player())):
            position.play(move)
    assert position.winners
