"""What every game must do. A new game is tested here as soon as it is in GAMES.

The checks that suit a user's game too are in cardsim.runs.conformance.
"""

import copy
import json
import random

import pytest
from playthrough import deal, disguised, label, moves_of, some_steps, tables, views

from cardsim import Rng, UsageError
from cardsim.bots.remote.protocol import question
from cardsim.core.moves import MOVES
from cardsim.core.said import Said
from cardsim.games import GAMES
from cardsim.runs.conformance import contract, sharing
from cardsim.runs.conformance.suite import DEEP, USUAL
from cardsim.runs.conformance.trials import STYLES, Trial, fields, state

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


def whole_game(game, size, seed, style="random"):
    return Trial(game, game.size(**size), seed, style, longest=10**6)


@every_table
def test_the_checks_that_any_game_must_pass(game, size):
    trial = whole_game(game, size, 1)
    for check in (*USUAL, *DEEP):
        if check.suits(game):
            check.run(trial)


@every_table
@pytest.mark.parametrize("style", STYLES[1:])
def test_stubborn_players_finish_with_every_card_accounted_for(game, size, style):
    trial = whole_game(game, size, 2, style)
    contract.every_card_is_accounted_for(trial)
    contract.the_best_score_wins(trial)


@every_game
@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_future_when_players_draw_all_they_can(game, copier):
    sharing.copies_have_the_same_future(whole_game(game, tables(game)[-1], 7, "last"), copier)


@every_table
def test_only_legal_moves_are_accepted(game, size):
    position, luck = deal(game, **size), random.Random(2)
    for _ in some_steps(position, 2):
        before, legal, view = state(position), position.moves, position.view(Rng(0))
        # A card alone stands for giving it, and a bid or a call may be written as a history has it.
        names = {name.rpartition(":")[2] for name in map(str, legal)}
        names |= {"pass"} if "None" in names else {"alone"} if "True" in names else set()
        for move in [*luck.sample(MOVES, 6), *MOVES[52:], *SAID]:
            kind, _, name = str(move).rpartition(":")
            if name not in names or kind not in ("", view.decision):
                with pytest.raises(ValueError, match="not legal"):
                    position.play(move)
        assert state(position) == before


@every_table
def test_nothing_that_a_bot_is_told_depends_on_hidden_cards(game, size):
    def told(position):
        view = position.view(Rng(0))
        return fields(view), view.numbers(), json.dumps(question(game, view, True))

    position, luck = deal(game, **size), random.Random(3)
    for _ in some_steps(position, 3):
        assert told(disguised(position, luck)) == told(position)


@every_game
def test_the_base_player_answers_every_decision_legally(game):
    asked = set()
    for view in (view for seed in (9, 10, 11) for view in views(game, 4, seed)):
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
