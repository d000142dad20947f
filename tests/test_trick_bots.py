"""The shipped bots of Hearts, Spades, Whist, Oh Hell and Euchre."""

import pytest

import cardsim
from cardsim import Rng
from cardsim.bots.shipped import folder_of, shipped_class, shipped_files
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
    assert len(game.lineup) == 4
    for weaker, stronger in zip(game.lineup, game.lineup[1:], strict=False):
        lead = 0
        for seed in range(400):  # Each deal is played from both sides.
            seats = [stronger, weaker] * 2 if seed % 2 else [weaker, stronger] * 2
            scores = played(game, size, [CLASSES[name, each]() for each in seats], seed // 2).scores
            lead += (sum(scores[::2]) - sum(scores[1::2])) * (1 if seed % 2 else -1)
        assert (-lead if size.lowest_wins else lead) > 0, (stronger, weaker)


CLASSES = {(name, bot): shipped_class(GAMES[name], bot) for name in SIZES for bot in GAMES[name].lineup}
