"""Checks that a game shares nothing with its copies, or with other games."""

import pickle
from collections.abc import Callable
from copy import deepcopy

from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.games.custom.pictures import picture
from cardsim.runs.conformance.flaws import Flaw, require
from cardsim.runs.conformance.tracing import first_to_change
from cardsim.runs.conformance.trials import Trial, fields, has_view, state

_ON_SELF = "Keep the game's state on self, and make it anew in deal()."


def copies_have_the_same_future(
    trial: Trial, copier: Callable[[Position], Position] = deepcopy
) -> None:
    """Neither they nor the original are any different for the others having been played."""
    last = len(trial.course) - 1
    steps = {0, last // 3, 2 * last // 3, last - 2, last - 1, last}
    kept = {}
    for step, position in trial.walk():
        if step in steps:
            kept[step] = twin = copier(position)
            if has_view(position):
                views = (fields(each.view(Rng(0))) for each in (twin, position))
                require(next(views) == next(views), "a copy has the same view")
    for step, twin in kept.items():
        if trial.departure(trial.observe(None, twin, step), step) is not None:
            _blame_copies(trial, step)
        require(state(twin) == state(position), "a copy ends with the same history")
    copies_leave_it_alone(trial, copier)


def pickles_have_the_same_future(trial: Trial) -> None:
    """A position can be sent to another process."""
    copies_have_the_same_future(trial, lambda position: pickle.loads(pickle.dumps(position)))


def copies_leave_it_alone(trial: Trial, copier: Callable[[Position], Position] = deepcopy) -> None:
    """Half way through, a copy is played and another game is dealt, as search would do."""
    middle = max(len(trial.course) // 2 - 1, 0)

    def meddle(position: Position, step: int) -> None:
        if step == middle:
            trial.observe(None, copier(position), step)
            trial.deal(1)

    copier(trial.at(middle))  # Here a refusal is an error, and not a difference.
    if trial.departure(trial.observe(meddle)) is not None:
        _blame_copies(trial, middle)


def blame_what_is_shared(trial: Trial, step: int) -> None:
    """Raises if the game changes a global or its class. By now any cache of its own is full."""
    before = trial.author.shared()
    if found := first_to_change(trial.author, trial.observe, trial.author.shared):
        line, after = found
        name = next(name for name in reversed(after) if after[name] != before.get(name))
        raise Flaw(f"The game changes {name}, which all games share", _ON_SELF, line, step)


def _blame_copies(trial: Trial, step: int) -> None:
    blame_what_is_shared(trial, step)
    original = trial.at(step)
    twin = original.copy()
    found = first_to_change(
        trial.author,
        lambda: trial.observe(None, twin, step),
        lambda: picture(original.own_state()),
    )
    line = found[0] if found else trial.author.line_of("deal")
    remedy = "Keep no lambda or inner function on self: its copy still works on the first game."
    raise Flaw("A copy of the game is tied to the original", remedy, line, step)
