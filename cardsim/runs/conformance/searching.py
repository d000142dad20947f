"""Measures how well search can make up the hidden cards, and how fast a game is played."""

import time
from collections import Counter
from typing import Any

from cardsim.core.rng import Rng
from cardsim.games.custom.description import running
from cardsim.games.custom.pictures import picture
from cardsim.games.custom.values import text_of
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.trials import Trial
from cardsim.search.rollouts import play_randomly
from cardsim.search.sampling import Sampler

_VIEWS = 5  # In each game.
_FEWEST = 2  # However late it is.
_WIDEST_GAP = 7  # In moves. To catch up with a long one, search would take a while.


def fits(trial: Trial, deadline: float) -> Counter[str]:
    """For some of a game's views, how well search's deals fit: "exact", "rough" or "none"."""
    found: Counter[str] = Counter()
    gap, due = min(1 + len(trial.course) // _VIEWS, _WIDEST_GAP), 0
    for step, position in trial.walk():
        if found.total() >= _FEWEST and time.monotonic() > deadline:
            break
        if step >= due and len(position.moves) > 1:
            due, view = step + gap, position.view(Rng(step))
            guesser: Any = (trial.game.guesser or Sampler)(view)
            guess = guesser.sample()
            found[getattr(guesser, "fit", "exact")] += 1
            if trial.author.line_of("imagine"):
                _hold_to_the_view(trial, guess, view)
    return found


def _hold_to_the_view(trial: Trial, guess: Any, view: Any) -> None:
    setup, state = guess.setup, guess.own_state()
    with running(setup.game):
        made = {"hand": setup.hand(state, view.seat), **setup.visible(state, view.seat)}
        made["moves"] = sorted(map(text_of, setup.moves(state)))
    seen = {"hand": view.hand, **view.visible, "moves": sorted(map(text_of, view.moves))}
    held = Counter(card for hand in guess.hands for card in hand)
    problems = [
        f"view.{name} is {picture(value)[:60]}, but in its state {picture(made.get(name))[:60]}"
        for name, value in seen.items()
        if picture(value) != picture(made.get(name))
    ]
    problems += [f"it deals {card} too often" for card in held - Counter(setup.pack)]
    if problems:
        remedy = "Set up a state that gives this very view, and deal only view.unseen to the rest."
        line = trial.author.line_of("imagine")
        raise Flaw(f"imagine() does not fit the view: {problems[0]}", remedy, line)


def games_a_second(trial: Trial, seconds: float) -> float:
    """With random moves, as in a rollout."""
    luck, games, began = Rng(trial.seed), 0, time.thread_time()
    while not games or time.thread_time() - began < seconds:
        position, trial.step = trial.deal(games), -1  # No move of the trial's would be at fault.
        play_randomly(position, luck)
        games += 1
    return games / (time.thread_time() - began)
