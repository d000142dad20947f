"""The review of a seat's decisions, in positions whose answer can be worked out on paper."""

import io

import pytest
from playthrough import deal, finished
from rich.console import Console

import cardsim
from cardsim import Card, Cards, Rng
from cardsim.analysis.mistakes.regrets import regrets, under_review
from cardsim.analysis.mistakes.yardstick import yardstick
from cardsim.core.moves import read_history
from cardsim.core.said import made_together
from cardsim.display.review import review
from cardsim.games import GAMES
from cardsim.games.tricks import TRICKS


def tricks(*hands):
    return cardsim.position(" / ".join(hands))


def reviewed(start, history, seat, game=TRICKS, size=None):
    page, size = io.StringIO(), size or game.size(start.players)
    choices = under_review(start, history, seat, 1)
    review(choices, seat, yardstick(game, size, size.by), Console(file=page))
    return page.getvalue()


def mistakes(start, history, seat, seed=1, deals=400, game=TRICKS):
    size = game.size(start.players)
    return regrets(under_review(start, history, seat, seed), yardstick(game, size, size.by), deals)


# Taking the queen with the ace wins both tricks. Ducking it loses both.
ENDING = tricks("QH 2C", "AH 3H")
DUCKED = read_history([(0, "QH"), (1, "3H"), (0, "2C"), (1, "AH")])
TAKEN = read_history([(0, "QH"), (1, "AH"), (1, "3H"), (0, "2C")])


def test_a_blunder_is_found_with_its_exact_cost():
    (regret,) = mistakes(ENDING, DUCKED, 1)
    assert (regret.played, regret.better) == (("3H", [Card("3H")], 0), ("AH", [Card("AH")], 1))
    assert (regret.loss, regret.margin) == (1, 0)
    assert regret.situation == "following suit, last to play"
    assert regret.mistake == "could win the trick, but does not"


def test_a_blunder_is_shown_with_what_the_seat_saw():
    page = reviewed(ENDING, DUCKED, 1)
    for part in ["1 decision, 1 clearly worse", "Trick 1: gave up 100", "seat 0 QH", "AH (100%)"]:
        assert part in page


def test_the_best_move_is_not_marked():
    assert "1 decision, none clearly worse" in reviewed(ENDING, TAKEN, 1)


@pytest.mark.parametrize("seed", range(8))
def test_noise_is_not_taken_for_a_mistake(seed):
    # No unseen card lies between these three, so they are worth exactly the same.
    start = tricks("7H 8H 9H", "2H KH 5C", "3H AH 6C")
    assert mistakes(start, read_history([(0, "8H")]), 0, seed, deals=30) == []


def test_hidden_cards_do_not_change_the_verdict():
    history = read_history([(0, "2C")])
    deals = [tricks("AH KH 2C", "3C 4H 5S", "6C 7H 8S"), tricks("AH KH 2C", "3C 6C 8S", "4H 7H 5S")]
    first, second = (mistakes(start, history, 0, deals=40) for start in deals)
    assert first == second != []


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_review_is_seeded_and_puts_the_costliest_first(game):
    start = deal(game, game.seats[0], seed=3, hand_size=4 if len(game.seats) > 3 else None)
    history = finished(start, draws=0.3).history[:7]
    first, second = (mistakes(start, history, 0, deals=2, game=game) for _ in range(2))
    assert first == second
    losses = [each.loss for each in first]
    assert losses == sorted(losses, reverse=True)


def test_the_library_gives_the_review_that_the_command_prints(cli):
    run = cardsim.tournament("random-follow", games=1, seed=1, hand_size=6, players=3)
    found = cardsim.replay(run, 0, review=0)["review"][0]
    assert f"{found[0]['moment']}: gave up" in cli("replay", run.folder, 0, "--review", 0).stdout
    assert "from 0 to 2" in cli("replay", run.folder, 0, "--review", 3, status=2).stderr


def test_a_game_of_points_is_reviewed_in_points():
    game = GAMES["oh-hell"]
    size = game.size(3, 1, rule="hook=false")
    starts = (game.deal(size, Rng(seed)) for seed in range(999))
    start = next(
        s for s in starts if s.hands[s.turn].cards == Cards(f"A{s.face_up().highest().suit}")
    )
    page = reviewed(start, read_history([(start.turn, "bid:0")]), start.turn, game, size)
    assert "Bidding: gave up 10.00 points (+/- 0.00)" in page
    assert "Better: bid 1 (11.00)" in page


def test_cards_that_are_given_together_are_one_choice():
    history = read_history([(0, "give:2C"), (0, "give:QS"), (1, "give:3C"), (1, "4C")])
    given = [" ".join(map(str, made_together(history, place))) for place in range(4)]
    assert given == ["give:2C give:QS", "give:2C give:QS", "give:3C", "4C"]


def test_a_pass_is_judged_as_a_whole():
    game = GAMES["hearts"]
    starts = (game.deal(game.size(4, rule="pass=left"), Rng(seed)) for seed in range(999))
    start = next(s for s in starts if s.hands[s.turn].cards.of_suit("S") == Cards("QS KS"))
    lowest = [(start.turn, f"give:{card}") for card in start.hands[start.turn].cards[:3]]
    (regret,) = mistakes(start, read_history(lowest), start.turn, game=game)
    assert regret.played.text.split() == [text for _, text in lowest]
    assert len(set(regret.better.text.split())) == 3
    assert "give:QS" in regret.better.text
