"""Games a second in OpenSpiel and RLCard. Only the playing is timed, not their start-up."""

import random
import time

import pyspiel

OH_HELL = "oh_hell(players=4,num_tricks_fixed=12)"
TRICK_GAMES = {  # By cardsim's name, with its usual table and hand size.
    "hearts": "hearts",
    "spades": "spades",
    "euchre": "euchre",
    "oh-hell": "oh_hell(players=4,num_tricks_fixed=10)",
}
CRAZY_EIGHTS = "crazy_eights(players=4,max_draw_cards=200,max_turns=1000)"


def seconds_of(play, games, clock=time.perf_counter):
    """The time that `play` takes for this many games."""
    began = clock()
    for number in range(games):
        play(number)
    return clock() - began


def all_cpp(name):
    """A function that plays one game with OpenSpiel's C++ random bots, and returns its end."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play(seed):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        return state

    return play


def python_bots(name):
    """The same with the leanest loop that lets Python choose each move."""
    game, choose = pyspiel.load_game(name), random.Random(0).choice

    def play(_):
        state = game.new_initial_state()
        while not state.is_terminal():
            # Its chance outcomes are all equally likely, so this deals fairly too.
            state.apply_action(choose(state.legal_actions()))

    return play


def rlcard_bridge():
    """The same for RLCard's bridge with its random agents."""
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    env = rlcard.make("bridge", config={"seed": 0})
    env.set_agents([RandomAgent(env.num_actions) for _ in range(env.num_players)])
    return lambda _: env.run(is_training=True)  # Training skips the table of probabilities.


def moves_a_game(name, games=5_000):
    """The mean number of moves by players, leaving out those of chance."""
    play = all_cpp(name)
    return sum(turn.player >= 0 for n in range(games) for turn in play(n).full_history()) / games
