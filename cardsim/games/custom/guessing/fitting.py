"""Finds one world that agrees with all that a seat has seen, a step at a time.

When a step differs, cards are swapped in the state just before it until it agrees, which is quick
to try. Then the same swaps are made in the shuffle, and the game is played from there to see what
they have broken. That is mended in turn, as WalkSAT does with clauses.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.rng import Rng
from cardsim.games.custom.copying import SECOND
from cardsim.games.custom.guessing.clues import Clue, Gap
from cardsim.games.custom.guessing.worlds import Replay, Replayer, Swap, World, last_shuffle
from cardsim.games.custom.state import Setup

_LONGEST: Final = 200  # Steps to replay. What came before is taken as settled.
_EFFORT: Final = 6000  # About how many steps to replay in mending one.
_PATIENCE: Final = 40  # Swaps in a row that bring a step no nearer.
_STRAYS: Final = 4  # Mendings in a row that leave the world worse than the best so far.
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
        undealt = self.setup.undealt(Rng(0))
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
            best = self._mended(self._replayer.play(self._settled(fit), step), fit.state, step)
        self.is_exact = self.is_exact and not best.gap.size
        if step and not best.gap.size and self.setup.cards.mask & ~best.world.shuffled(step) == 0:
            before = self._replayer.play(best.world, step - 1)  # A new deal leaves the old behind.
            return Replay(self._settled(before), step, best.state, best.gap)
        return best if best.gap.is_on_course else None

    def _settled(self, fit: Replay) -> World:
        """The world from the next step on."""
        return fit.world.since(fit.step + 1, fit.state, shown(fit.world, self.clues, fit.step))

    def _mended(self, best: Replay, before: Any, last: i64) -> Replay:
        luck, replayer, doubles = self._luck, self._replayer, self.setup.cards.doubles
        now = first = best
        strays: i64 = 0
        lots: i64 = 0  # How many more tries go to lots and secret moves.
        for _ in range(_EFFORT // (last - best.world.start + 30)):
            if not best.gap.size:
                break
            choices = now.world.choices(now.step)
            swaps: list[Swap] = []
            if not (choices and lots):
                state = before if now is first else replayer.play(now.world, now.step - 1).state
                swaps = self._swaps(now, state, last)
                lots = luck._below(2) if swaps else i64(20)
            if swaps or not choices:
                flipped = i64(luck.word() >> 12) if now.step not in now.world.orders else i64(0)
                swaps = swaps or [Cardsharp(self, now.world, now.step, last, luck).any_swap()]
                world = now.world.swapped(swaps, now.step, doubles, flipped)
            else:  # The latest are the likeliest to matter.
                lots -= 1
                back = luck._below(min(len(choices), 2 << luck._below(5)))
                world = now.world.reopened(choices[-1 - back])
            now = replayer.play(world, last)
            strays += 1
            if not now.is_behind(best):
                best, strays = now, 0
            elif strays > _STRAYS or not swaps:
                now, strays = best, 0
        return best

    def _swaps(self, wrong: Replay, before: Any, last: i64) -> list[Swap]:
        """A few swaps that bring one step nearer to its clue, given the state before it."""
        step, gap = wrong.step, wrong.gap
        here = wrong.world.since(step, before, 0)
        sharp = Cardsharp(self, wrong.world, step, last, self._luck)
        sharp.look_at(before if step else wrong.state)
        swaps: list[Swap] = []
        idle: i64 = 0
        padded = False
        while gap.size and idle < _PATIENCE:
            hinted = bool(gap.hints) and self._luck._below(4) > 0
            more = [*swaps, sharp.hinted_swap(gap) if hinted else sharp.any_swap()]
            new = self._gap(here, more)
            idle = 0 if new.size < gap.size else idle + 1
            if new.size < gap.size or (new.size == gap.size and (hinted or idle % 4 == 0)):
                padded = padded or new.size == gap.size
                swaps, gap = more, new
        if gap.size == wrong.gap.size:
            return []
        for place in range(len(swaps) - 1 if padded else -1, -1, -1):
            fewer = swaps[:place] + swaps[place + 1 :]
            if self._gap(here, fewer).size <= gap.size:
                swaps = fewer
        return swaps

    def _gap(self, here: World, swaps: list[Swap]) -> Gap:
        world = here.swapped(swaps, here.start, self.setup.cards.doubles, 0)
        return self._replayer.play(world, here.start).gap


def shown(world: World, clues: list[Clue], step: i64) -> i64:
    """The mask of the cards that have been shown by a step, and not been shuffled since."""
    known = world.known
    for at in range(world.start, step + 1):
        known = known & ~world.shuffled(at) | clues[at].shown
    return known


@final
class Cardsharp:
    """Picks cards to swap at one step of a world. It prefers those that are never seen."""

    def __init__(self, fitter: Fitter, world: World, step: i64, last: i64, luck: Rng) -> None:
        self._setup: Final = fitter.setup
        self._luck: Final = luck
        self._shuffles: Final = world.shuffles(step)
        cards = fitter.setup.cards
        self._hidden: Final[i64] = cards.mask & ~shown(world, fitter.clues, step) | cards.doubles
        self.unseen: Final[i64] = cards.mask & ~shown(world, fitter.clues, last)
        self.held: i64 = 0

    def look_at(self, state: Any) -> None:
        """Notes which cards are in hands, where they are likeliest to matter."""
        try:
            for seat in range(self._setup.players):
                self.held |= self._setup.hand(state, seat).mask
        except Exception:
            self.held = 0

    def any_swap(self) -> Swap:
        """Two hidden cards."""
        one = self._among(self.held if self._luck._below(4) else i64(0), -1)
        return self._copy(one), self._copy(self._among(0, one))

    def hinted_swap(self, gap: Gap) -> Swap:
        """A card that is out of place, and one to take its place."""
        wanted, surplus = gap.hints[self._luck._below(len(gap.hints))]
        one = self._among(_mask(wanted or surplus), -1)
        others = _mask(surplus) if wanted else i64(0)
        if wanted and not surplus and self._luck._below(2):
            others = self.held
        return self._copy(one), self._copy(self._among(others, one))

    def shuffled_with(self, card: i64) -> i64:
        """The cards whose last shuffle was that card's."""
        since = last_shuffle(bits.bit(card), self._shuffles)
        cards = self._setup.cards.mask
        for step, mask in self._shuffles:
            if step == since:
                return cards & mask
            cards &= ~i64(mask)
        return cards

    def _among(self, cards: i64, partner: i64) -> i64:
        """One of some cards, or of all if that mask is 0, that had best change places."""
        cards = cards or self._setup.cards.mask
        if partner >= 0:
            cards = cards & ~bits.bit(partner) or cards
            cards = cards & self.shuffled_with(partner) or cards
        cards = cards & self._hidden or cards
        if self._luck._below(4):
            cards = cards & (self.unseen | self._setup.cards.doubles) or cards
        return self._luck._pick(cards)

    def _copy(self, card: i64) -> int:
        is_double = self._setup.cards.doubles >> card & 1
        return card + SECOND * self._luck._below(2) if is_double else card


def _mask(cards: list[Card]) -> i64:
    mask: i64 = 0
    for card in cards:
        mask |= bits.bit(card.number)
    return mask
