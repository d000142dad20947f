"""Finds one world that agrees with all that a seat has seen, a step at a time.

When a step differs, cards are swapped in the state just before it until it agrees, which is quick
to try. Then the same swaps are made in the shuffle, and the game is played from there to see what
they have broken. That is mended in turn, as WalkSAT does with clauses.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.rng import Rng
from cardsim.games.custom.guessing.clues import Clue, Gap
from cardsim.games.custom.guessing.picking import SwapPicker
from cardsim.games.custom.guessing.worlds import Replay, Replayer, Swap, World
from cardsim.games.custom.state import Setup

_LONGEST: Final = 200  # Steps to replay. What came before is taken as settled.
_EFFORT: Final = 32_000  # Steps to replay in mending one. It shrinks after each failure,
_LEAST_EFFORT: Final = 1000  # down to this.
_PATIENCE: Final = 40  # Swaps in a row that bring a step no nearer.
_STRAYS: Final = 4  # Mendings in a row that leave the world worse than the best so far.
_LOTS: Final = 20  # Tries with other lots and secret moves, once no swap helps.
_STARTS: Final = 3


@final
class Fitter:
    """Its luck is fixed, so its world depends on the clues alone, however they are fed to it."""

    def __init__(self, setup: Setup) -> None:
        self.story: list[Any] = []
        self.clues: Final[list[Clue]] = []
        self.setup: Final = setup
        self.fit: Replay | None = None  # None once it has given up.
        self.is_exact = True  # Whether the game's code has played all the way from the deal to it.
        self._luck: Final = Rng(0)
        self._replayer: Final = Replayer(setup, self.clues, self._luck)
        self._starts: i64 = 0
        self._effort: i64 = _EFFORT

    def extend(self, story: list[Any]) -> None:
        """Takes in the steps of a story that it has not had yet."""
        for step in story[len(self.story) :]:
            self.story.append(step)
            self.clues.append(Clue(step[0], step[1], step[2], step[3], step[4]))
            if self.fit is not None:
                self.fit = self._next(self.fit)
            while self.fit is None and self._starts < _STARTS:
                self.fit = self._from_the_deal()

    def _from_the_deal(self) -> Replay | None:
        self._starts += 1
        self.is_exact = True
        undealt = self.setup.undealt(0)
        fit: Replay | None = Replay(World(undealt, 0, 0), -1, undealt, Gap())
        while fit is not None and fit.step + 1 < len(self.clues):
            fit = self._next(fit)
        return fit

    def _next(self, fit: Replay) -> Replay | None:
        """A world that fits one more step, as well as can be found."""
        world, step = fit.world, fit.step + 1
        if fit.gap.size or step - world.start > _LONGEST:
            world, self.is_exact = self._settled(fit), False
        best = self._replayer.play_on(world, fit.state, step, step)
        best = self._mended(best, fit.state, step)
        if best.gap.size and world.start < step:
            self.is_exact = False
            loose = self._mended(self._replayer.play(self._settled(fit), step), fit.state, step)
            best = best if loose.is_behind(best) else loose
        self.is_exact = self.is_exact and not best.gap.size
        if step and not best.gap.size and self.setup.cards.mask & ~best.world.shuffled(step) == 0:
            before = self._replayer.play(best.world, step - 1)  # A new deal leaves the old behind.
            return Replay(self._settled(before), step, best.state, best.gap)
        return best if best.step == step and best.gap.is_on_course else None

    def _settled(self, fit: Replay) -> World:
        """The world from the next step on."""
        return fit.world.since(fit.step + 1, fit.state, fit.world.shown(self.clues, fit.step))

    def _mended(self, best: Replay, before: Any, last: i64) -> Replay:
        """The nearest to fitting up to step `last` that it finds. `before` led to `best`."""
        luck, replayer = self._luck, self._replayer
        now = first = best
        strays: i64 = 0
        lots: i64 = 0  # How many more tries go to lots and secret moves, and not to swaps.
        enough = replayer.work + self._effort
        while best.gap.size and replayer.work <= enough:
            choices, shuffles = now.world.choices(now.step), now.step in now.world.orders
            # If the step shuffles, the wrong cards may be those from before that or after.
            when = now.step - (luck._below(2) if now.step and shuffles else 0)
            swaps: list[Swap] = []
            if not choices or lots <= 0:
                state = before if now is first else replayer.play(now.world, now.step - 1).state
                swaps = self._swaps(now, state, when, last)
                lots = luck._below(2) if swaps or shuffles else i64(_LOTS)
            if swaps or not choices:
                now = replayer.play(self._swapped(now.world, swaps, when, last), last)
            else:
                lots -= 1
                now = replayer.play(self._rechosen(now, lately(choices, luck), last), last)
            strays += 1
            if not now.is_behind(best):
                best, strays = now, 0
            elif strays > _STRAYS or not swaps:
                now, strays = best, 0
        if best.gap.size:
            self._effort = max(self._effort // 4, _LEAST_EFFORT)
        return best

    def _swapped(self, world: World, swaps: list[Swap], when: i64, last: i64) -> World:
        """With no swaps, any one will do. Which copy of a double a swap meant is a guess."""
        flipped = i64(self._luck.word() >> 12) if when not in world.orders else i64(0)
        swaps = swaps or [SwapPicker(self._replayer, world, when, last).any_swap()]
        return world.swapped(swaps, when, self.setup.cards.doubles, flipped)

    def _rechosen(self, wrong: Replay, step: int, last: i64) -> World:
        """The world with another lot or secret move at a step: a hinted one, or any."""
        if wrong.gap.hints and self._luck._below(2):
            picker = SwapPicker(self._replayer, wrong.world, wrong.step, last)
            return wrong.world.retold(picker.hinted_swap(wrong.gap), step)
        return wrong.world.reopened(step, self._luck)

    def _swaps(self, wrong: Replay, before: Any, when: i64, last: i64) -> list[Swap]:
        """A few swaps that bring one step nearer to its clue, given the state before it."""
        step, gap = wrong.step, wrong.gap
        here = wrong.world.since(step, before, 0)
        picker = SwapPicker(self._replayer, wrong.world, when, last)
        picker.look_at(before if step else wrong.state)
        best: list[Swap] = []
        swaps, least = best, gap.size
        idle: i64 = 0
        while least and idle < _PATIENCE:
            hinted = bool(gap.hints) and self._luck._below(4) > 0
            more = [*swaps, picker.hinted_swap(gap) if hinted else picker.any_swap()]
            new = self._gap(here, more, when)
            idle += 1
            if new.size < least:
                best, least, idle = more, new.size, 0
            # Now and then a step sideways, or a hinted one backwards, gets out of a corner.
            slack = i64(hinted) + i64(idle % 6 == 5)
            if new.size < gap.size or slack > i64(new.size > gap.size):
                swaps, gap = more, new
        for place in range(len(best) - 1 if len(best) > 1 else -1, -1, -1):
            fewer = best[:place] + best[place + 1 :]
            if self._gap(here, fewer, when).size <= least:
                best = fewer
        return best

    def _gap(self, here: World, swaps: list[Swap], when: i64) -> Gap:
        world = here.swapped(swaps, when, self.setup.cards.doubles, 0)
        return self._replayer.play(world, here.start).gap


def lately(steps: list[int], luck: Rng) -> int:
    """One of some steps. The latest are the likeliest to matter."""
    return steps[-1 - luck._below(min(len(steps), 2 << luck._below(6)))]
