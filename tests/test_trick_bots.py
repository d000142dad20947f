"""The shipped bots of Hearts, Spades, Whist, Oh Hell and Euchre."""

import runpy

import pytest

import cardsim
from cardsim import Rng
from cardsim.bots.shipped import shipped_class, shipped_files
from cardsim.games import GAMES

SIZES = {
    "hearts": [
        (4, None, []),
        (3, None, ["jack=true", "queen-breaks=false"]),
        (5, None, ["pass=none"]),
        (4, None, ["to=40", "jack=true"]),
    ],
    "spades": [(4, None, []), (4, None, ["to=100"])],
    "whist": [(4, None, []), (4, None, ["to=3"])],
    "oh-hell": [(4, None, []), (3, 17, []), (7, 1, []), (5, 3, ["hook=false", "series=down"])],
    "euchre": [(4, None, []), (4, None, ["stick=false"]), (4, None, ["to=5"])],
}


def played(game, size, bots, seed):
    """The end of a game. An illegal answer fails the test."""
    rng = Rng(seed)
    position = game.deal(size, rng)
    while not position.over:
        view = position.view(rng)
        answer = view.ask(bots[view.seat])
        assert view.allows(answer), (type(bots[view.seat]), view, answer)
        if view.decision == "give" and not isinstance(answer, cardsim.Said):
            for card in answer:
                position.play(cardsim.Said("give", card))
        else:
            position.play(answer)
    return position


def made(game, name):
    bot = shipped_class(game, name)
    return bot(iterations=2) if hasattr(bot, "choose") else bot()


@pytest.mark.parametrize("name", SIZES)
def test_every_bot_is_legal_under_every_option(name):
    game = GAMES[name]
    names = list(shipped_files(game))
    assert {"random", "monte-carlo", "ismcts", "champion", "card-counter"} < set(names)
    for players, hand_size, rule in SIZES[name]:
        size = game.size(players, hand_size, rule=rule)
        for seed, guest in enumerate(names):
            field = [guest, *game.lineup[::-1] * 2][:players]
            played(game, size, [made(game, each) for each in field], seed)


@pytest.mark.parametrize("name", SIZES)
def test_each_bot_of_the_lineup_beats_the_one_before(name):
    game = GAMES[name]
    size = game.size(4)
    bots = {each: shipped_class(game, each) for each in game.lineup}
    assert len(bots) == 4
    for weaker, stronger in zip(game.lineup, game.lineup[1:], strict=False):
        lead = 0
        for seed in range(200):  # Each deal is played from both sides.
            seats = [stronger, weaker] * 2 if seed % 2 else [weaker, stronger] * 2
            scores = played(game, size, [bots[each]() for each in seats], seed // 2).scores
            lead += (sum(scores[::2]) - sum(scores[1::2])) * (1 if seed % 2 else -1)
        assert (-lead if size.lowest_wins else lead) > 0, (stronger, weaker)


@pytest.mark.parametrize("name", SIZES)
def test_the_starter_is_legal_under_every_option(name):
    game, names = GAMES[name], runpy.run_path(str(cardsim.new("mine.py", game=name)))
    assert names["Mine"].__base__ is game.player
    for seed, (players, hand_size, rule) in enumerate(SIZES[name] * 5):
        played(game, game.size(players, hand_size, rule=rule), [names["Mine"]()] * players, seed)


def test_a_bot_works_as_a_file_and_its_shared_code_is_recorded():
    file = shipped_files(GAMES["euchre"])["next-caller"]
    run = cardsim.tournament([file, "next-caller"], game="euchre", games=8, trust=True, workers=1)
    assert run.summary["win_rate"].tolist() == [0.5, 0.5]
    assert "../common/_cardplay.py" in run.record.entrants[1].hashes
    assert cardsim.reproduce(run, workers=1)["matches"].all()
