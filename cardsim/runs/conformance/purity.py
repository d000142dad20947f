"""Checks that the methods which only answer questions change nothing."""

from functools import partial
from typing import Any

from cardsim.games.custom.description import running
from cardsim.games.custom.pictures import picture
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.tracing import first_to_change
from cardsim.runs.conformance.trials import Trial


def asking_changes_nothing(trial: Trial) -> None:
    """Filling a cache or sorting a hand is no fault, so only a second call must be idle."""
    changes: list[int] = []
    rescored: list[int] = []

    def meddle(position: Any, step: int) -> None:
        if position.over and _ask(trial, position, step, "score") != position.scores:
            rescored.append(step)
        _ask_all(trial, position, step)
        if not changes and (position.over or step < 8 or step % 8 == 0):
            before = picture(position.own_state())
            _ask_all(trial, position, step)
            changes.extend([step] * (picture(position.own_state()) != before))

    differs = trial.departure(trial.observe(meddle))
    steps = [*([] if differs is None else [max(differs - 1, 0)]), *rescored]
    for step in steps + changes:
        position = trial.at(step)
        _ask_all(trial, position, step)
        for method in _questions(position):
            ask = partial(_ask, trial, position, step, method)
            if found := first_to_change(trial.author, ask, partial(picture, position.own_state())):
                remedy = "It is called any number of times. Change the state only in play()."
                problem = f"{method}() changes the state"
                raise Flaw(problem, remedy, found[0], step, sure=bool(steps))
    if steps:
        problem = "The game goes differently when legal() or visible() is called twice"
        line = trial.author.line_of("legal")
        raise Flaw(problem, "Change the state only in play().", line, steps[0])


def _questions(position: Any) -> list[str]:
    if position.over:
        return ["score"]
    return ["legal", "public", "visible"] if len(position.moves) > 1 else ["legal", "public"]


def _ask_all(trial: Trial, position: Any, step: int) -> None:
    for method in _questions(position):
        _ask(trial, position, step, method)


def _ask(trial: Trial, position: Any, step: int, method: str) -> object:
    setup, state = position.setup, position.own_state()
    with running(setup.game):
        if method == "score":
            return setup.scores(state)
        if method == "public":
            return setup.public(state, trial.choice(position, step))
        return setup.moves(state) if method == "legal" else setup.visible(state, position.turn)
