"""Times `ismcts` beside OpenSpiel's ISMCTSBot, and each champion beside `ismcts`, in CPU time."""

import argparse
import random
from collections.abc import Callable
from statistics import median
from time import process_time

from cardsim.bots.shipped import shipped_class
from cardsim.core.game import Game
from cardsim.core.rng import Streams
from cardsim.games import GAMES
from cardsim.search import ismcts

ITERATIONS = 1000
OPENINGS = 10  # Searches in one measurement.


def cardsim_rate(seed: int = 0) -> float:
    """Simulations a second from the opening lead, with four hands of twelve cards."""
    game, streams = GAMES["tricks"], Streams(seed, "speed")
    rngs = [streams.stream(deal) for deal in range(OPENINGS)]
    views = [game.deal(game.size(4, hand_size=12), rng).view(rng) for rng in rngs]
    return _rate(lambda: [ismcts(view, ITERATIONS) for view in views])


def openspiel_rate(seed: int = 0) -> float:
    """The same for OpenSpiel's C++ bot, once the bidding of Oh Hell is over."""
    import pyspiel

    game, rng = pyspiel.load_game("oh_hell(players=4,num_tricks_fixed=12)"), random.Random(seed)
    states = [game.new_initial_state() for _ in range(OPENINGS)]
    for state in states:
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        for _ in range(game.num_players()):
            state.apply_action(rng.choice(state.legal_actions()))
    rollouts, final = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType
    bot = pyspiel.ISMCTSBot(1, rollouts, 0.7, ITERATIONS, -1, final.MAX_VISIT_COUNT, False, False)
    return _rate(lambda: [bot.step(state) for state in states])


def _rate(searches: Callable[[], object]) -> float:
    began = process_time()
    searches()
    return OPENINGS * ITERATIONS / (process_time() - began)


def simulation_rates(repeats: int = 9) -> dict[str, float]:
    """The median rate of each engine, measured in turn."""
    pairs = [(cardsim_rate(seed), openspiel_rate(seed)) for seed in range(repeats)]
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
            position.play(move)
    return {name: seconds[name] / seats[name] for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each think time")
    options = parser.parse_args()
    rates = simulation_rates()
    for engine, rate in rates.items():
        print(f"{engine}: {rate:,.0f} simulations a second")
    print(f"cardsim is {rates['cardsim'] / rates['OpenSpiel']:.1f} times as fast\n")
    print("| game | players | `champion` | `ismcts` | ratio |\n|---|---|---|---|---|")
    for game in GAMES.values():
        for players in (2, 3, 4, 6):
            ours, theirs = think_times(game, players, options.games).values()
            times = f"{1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.2f}"
            print(f"| {game.name} | {players} | {times} |", flush=True)


if __name__ == "__main__":
    main()
