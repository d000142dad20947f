"""The positions that search tries for a view of a Rules game."""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.guesser import Guesser
from cardsim.core.piles import Hand
from cardsim.games.custom.copying import SECOND
from cardsim.games.custom.guard import GUARD, raised
from cardsim.games.custom.guessing.clues import story_of
from cardsim.games.custom.guessing.fitting import Fitter, lately
from cardsim.games.custom.guessing.picking import SwapPicker
from cardsim.games.custom.guessing.worlds import Replay, Replayer, Swap, World
from cardsim.games.custom.position import FITTED, GUESSED, RulesPosition
from cardsim.games.custom.values import same
from cardsim.games.custom.view import RulesView

_WARM_UP: Final = 24  # Changes to try before the first position.
_PACE: Final = 12  # A change is tried whenever the positions given are worth this many steps each.
_fitters: Final[dict[object, Fitter]] = {}  # Each seat's latest. They only save time.


@final
class Guesses(Guesser):
    """A Markov chain of worlds: it tries a random change, and keeps that if the clues still fit.

    `fit` is "exact", or "rough" if only the later clues fit, or "none". With none, every position
    ends as a draw after one move.
    """

    def __init__(self, view: RulesView) -> None:
        self._view: Final = view
        self._rng: Final = view.rng
        self._credit: i64 = 0
        self._root = self._position(None, GUESSED)
        self._imagines: Final[bool] = view._setup.game._defines("imagine")
        self.fit = "exact" if self._imagines else "none"
        if self._imagines:
            return
        fitter = _fitter_for(view)
        fit = fitter.fit
        if fit is None or not fit.gap.has_right_moves:
            return
        self.fit = "exact" if fitter.is_exact else "rough"
        self._replayer = Replayer(view._setup, fitter.clues, view.rng)
        self._take(fit)
        for _ in range(_WARM_UP):
            self._try_a_change()

    def how_it_fits(self) -> str:
        return self.fit

    def sample(self) -> RulesPosition:
        if self._imagines:
            return self._imagined()
        if self.fit != "none":
            self._credit += _PACE
            if self._credit > self._now.step - self._now.world.start:
                self._credit = 0
                self._try_a_change()
        return self._root.with_luck(self._rng.word())

    def _try_a_change(self) -> None:
        """Each change is as likely as its reverse, so that no world is favoured."""
        now, rng, doubles = self._now, self._rng, self._view._setup.cards.doubles
        world = now.world
        choices = world.choices(now.step)
        if choices and not rng._below(3):
            world = world.reopened(lately(choices, rng), rng)
        else:
            swaps = self._swaps(now, world)
            world = world.swapped(swaps, now.step, doubles, i64(rng.word() >> 12))
        new = self._replayer.play(world, now.step)
        if new.gap.is_on_course and new.gap.has_right_moves and not new.is_behind(now):
            self._take(new)

    def _swaps(self, now: Replay, world: World) -> list[Swap]:
        """A shuffle of all the unseen cards, of those in no hand, or of a few; or one swap."""
        rng, doubles = self._rng, self._view._setup.cards.doubles
        picker = SwapPicker(self._replayer, world, now.step, now.step)
        way = rng._below(8)
        if not picker.unseen or (doubles and way < 2):
            return [picker.any_swap()]
        cards = picker.unseen & picker.shuffled_with(rng._pick(picker.unseen))
        if way == 7:
            picker.look_at(now.state)
            cards = cards & ~picker.held or cards
        copies = bits.members(cards) + [card + SECOND for card in bits.members(cards & doubles)]
        rng.shuffle_list(copies)
        if way < 4:
            del copies[3 << (way & 1) :]
        return [(copies[n], copies[rng._below(n + 1)]) for n in range(1, len(copies))]

    def _take(self, fit: Replay) -> None:
        self._now: Replay = fit
        self._root = self._position(fit.state, FITTED if self.fit == "exact" else GUESSED)

    def _imagined(self) -> RulesPosition:
        setup = self._view._setup
        GUARD.enter()
        try:
            state = setup.undealt(self._rng.word())
            state.imagine(self._view, state.rng)
            state.turn = int(self._view.seat)
            position = self._position(state, FITTED)  # Hands that it leaves unreadable are errors.
            position.trust = GUESSED
            return position.with_luck(self._rng.word())
        except (Exception, SystemExit) as error:
            if len(self._view.moves) > 1:
                raise raised(setup.game, error) from None
            return self._root.copy()  # No game need expect the view of a seat that has no choice.
        finally:
            GUARD.leave()

    def _position(self, state: Any, trust: i64) -> RulesPosition:
        """The view's position, with a made-up state. Its moves keep the view's numbers."""
        view = self._view
        position = RulesPosition(view._setup, state, trust)
        position.turn, position.choices, position._sight = view.seat, view._sight[2], view._sight
        position.log, position.length = view._log[: view._logged], view._logged - 1
        position.made = [entry[1] for entry in view._entries()[1:]]
        position.hands = [Hand() for _ in range(view.players)]
        position.hands[view.seat] = Hand(view.hand)
        position.diaries = [[] for _ in range(view.players)]
        position.diaries[view.seat] = view._diary[: view._noted]
        position.read_hands()
        return position


def _fitter_for(view: RulesView) -> Fitter:
    """One that has had the view's story, going on from the seat's last view where it can."""
    setup, story = view._setup, story_of(view)
    fitter = _fitters.pop((setup, view.seat), None)  # An interrupted one is not put back.
    if fitter is None or not same(fitter.story, story[: len(fitter.story)]):
        fitter = Fitter(setup)
    fitter.extend(story)
    if len(_fitters) > 64:
        _fitters.clear()
    _fitters[setup, view.seat] = fitter
    return fitter
