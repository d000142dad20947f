"""Checks that a Rules game does not show a secret move to the very next seat."""

from typing import Any

from cardsim.core.rng import Rng
from cardsim.games.custom.pictures import picture
from cardsim.games.custom.values import pieces_of, same
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.leaks import meant_to_be_shown
from cardsim.runs.conformance.trials import Trial

_OTHERS = 4  # How many of the moves that look alike are tried.


def the_first_secret_is_kept(trial: Trial) -> None:
    """A later one may end a round and be shown, and a gift is seen. So this is only a warning."""
    for step, position in trial.walk() if trial.author.line_of("public") else ():
        if afters := _after_each_secret(position):
            views = [(move, after.view(Rng(0))) for move, after in afters]
            for key in sorted(views[0][1].visible.keys() - meant_to_be_shown(trial)):
                if _gives_away(key, views):
                    problem = (
                        f'visible() shows seat {views[0][1].seat} under "{key}" '
                        f"the secret move of seat {position.turn}"
                    )
                    remedy = f'Leave it out. If it is meant, write reveals = ["{key}"].'
                    line = trial.author.line_of("visible", key)
                    raise Flaw(problem, remedy, line, step + 1, sure=False)
            return


def _after_each_secret(position: Any) -> list[tuple[Any, Any]]:
    """Moves that others cannot tell apart, each with the position in which one of them is next."""
    found: list[tuple[Any, Any]] = []
    for move in position.moves[:: 1 + len(position.moves) // _OTHERS]:
        (after := position.copy()).play(move)
        is_alike = not found or same(after.log[-1], found[0][1].log[-1])
        if is_alike and after.turn != position.turn and len(after.moves) > 1:
            found.append((move, after))
    return found if len(found) > 1 else []


def _gives_away(key: str, views: list[tuple[Any, Any]]) -> bool:
    """Whether the value differs with each move, and has a part of it that the others lack."""
    values = [picture(view.visible.get(key)) for _, view in views]
    parts = [set(map(picture, pieces_of(move))) for move, _ in views]
    common = set.intersection(*parts)
    return len(set(values)) == len(values) and all(
        any(part in value for part in own - common)
        for own, value in zip(parts, values, strict=True)
    )
