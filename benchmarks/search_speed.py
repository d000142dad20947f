"""Times `ismcts` beside OpenSpiel's ISMCTSBot, and each champion beside `ismcts`, in CPU time."""

import argparse
import random
from collections.abc import Callable
from statistics import median
from time import process_time
from typing import Any

from cardsim import Cards
from cardsim.bots.shipped import shipped_class
from cardsim.core.game import Game
from cardsim.core.rng import Streams
from cardsim.games import GAMES
from cardsim.search import ismcts

ITERATIONS = 1000
OPENINGS = 10  # Searches in one measurement.
TOGETHER = 30  # The action with which OpenSpiel's Euchre caller keeps its partner.

# The hand size, and OpenSpiel's nearest game. Its search cannot play Spades.
PEERS = {
    "tricks": (12, "oh_hell(players=4,num_tricks_fixed=12)"),
    "hearts": (13, "hearts"),
    "euchre": (5, "euchre"),
    "oh-hell": (10, "oh_hell(players=4,num_tricks_fixed=10)"),
}


def cardsim_rate(seed: int = 0, name: str = "tricks") -> float:
    """Simulations a second from the first choice of a card to play, at a table of four."""
    game, streams, views = GAMES[name], Streams(seed, "speed"), []
    for deal in range(OPENINGS):
        rng = streams.stream(deal)
        position = game.deal(game.size(4, PEERS[name][0]), rng)
        while position.kind or len(position.moves) == 1:
            alone = position.view(rng).decision == "go_alone"
            position.play(False if alone else rng.choice(position.moves))
        views.append(position.view(rng))
    return _rate(lambda: [ismcts(view, ITERATIONS) for view in views])


def openspiel_rate(seed: int = 0, name: str = "tricks") -> float:
    """The same for OpenSpiel's C++ bot."""
    import pyspiel

    game, rng = pyspiel.load_game(PEERS[name][1]), random.Random(seed)
    states = [game.new_initial_state() for _ in range(OPENINGS)]
    for state in states:
        while not _is_playing(state, name) or len(state.legal_actions()) == 1:
            actions = state.legal_actions()
            alone = name == "euchre" and actions[-1] == TOGETHER
            state.apply_action(TOGETHER if alone else rng.choice(actions))
    rollouts, final = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType
    bot = pyspiel.ISMCTSBot(1, rollouts, 0.7, ITERATIONS, -1, final.MAX_VISIT_COUNT, False, False)
    return _rate(lambda: [bot.step(state) for state in states])


def _is_playing(state: Any, name: str) -> bool:
    """Whether OpenSpiel's passing, calling or bidding is over."""
    if state.is_chance_node():
        return False
    moves = [turn.action for turn in state.full_history() if turn.player >= 0]
    if name == "euchre":
        return TOGETHER in moves
    if name == "hearts":  # Its first action is the direction of the pass, or 0 for none.
        return len(moves) >= (12 if state.history()[0] else 0)
    return len(moves) >= 4


def _rate(searches: Callable[[], object]) -> float:
    began = process_time()
    searches()
    return OPENINGS * ITERATIONS / (process_time() - began)


def simulation_rates(repeats: int = 9, name: str = "tricks") -> dict[str, float]:
    """The median rate of each engine, measured in turn."""
    pairs = [(cardsim_rate(seed, name), openspiel_rate(seed, name)) for seed in range(repeats)]
    ours, theirs = zip(*pairs, strict=True)
    return {"cardsim": median(ours), "OpenSpiel": median(theirs)}


def think_times(game: Game, players: int = 4, games: int = 200, seed: int = 0) -> dict[str, float]:
    """Mean seconds that one seat thinks in a game, when the two bots take alternate seats."""
    names, streams = ["champion", "ismcts"], Streams(seed, "thinking")
    seconds, seats = dict.fromkeys(names, 0.0), dict.fromkeys(names, 0)
    for number in range(games):
        rng = streams.stream(number)
        position = game.deal(game.size(players), rng)
        seated = [names[(number + seat) % 2] for seat in range(players)]
        bots = [shipped_class(game, name)() for name in seated]
        for name in seated:
            seats[name] += 1
        while not position.over:
            view = position.view(rng)
            began = process_time()
            move = view.ask(bots[view.seat]) if len(view.moves) > 1 else view.moves[0]
            seconds[seated[view.seat]] += process_time() - began
            for each in move if isinstance(move, Cards) else [move]:
                position.play(each)
    return {name: seconds[name] / seats[name] for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each think time, or 0 for none")
    parser.add_argument("--repeats", type=int, default=9, help="for each rate")
    options = parser.parse_args()
    print("| game | cardsim, simulations/s | OpenSpiel | times OpenSpiel |\n|---|---|---|---|")
    for name in PEERS:
        ours, theirs = simulation_rates(options.repeats, name).values()
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |", flush=True)
    if not options.games:
        return
    print("\n| game | players | `champion` | `ismcts` | ratio |\n|---|---|---|---|---|")
    for game in GAMES.values():
        for players in sorted({2, 3, 4, 6}.intersection(game.seats)):
            ours, theirs = think_times(game, players, options.games).values()
            times = f"{1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.2f}"
            print(f"| {game.name} | {players} | {times} |", flush=True)


if __name__ == "__main__":
    main()
