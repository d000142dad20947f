"""Puts a game through the checks, and keeps the worst that each row has found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.errors import GameError
from cardsim.runs.conformance import cards, chance, contract, leaks, playing, purity, sharing
from cardsim.runs.conformance.author import author_of
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.hashing import difference_elsewhere
from cardsim.runs.conformance.loops import Endless, loops_cut_short
from cardsim.runs.conformance.secret_moves import the_first_secret_is_kept
from cardsim.runs.conformance.trials import Trial
from cardsim.usercode.silence import silenced

_TOSSES = 12


class Check(NamedTuple):
    """One thing that must hold of every game that is played."""

    row: str
    run: Callable[[Trial], object]
    # Some are only for games whose cards the author keeps, and some only for the others.
    own_state: bool | None = None

    def suits(self, game: Game) -> bool:
        """Whether it can be asked of a game."""
        return self.own_state in (None, game.own_state)


# The other checks play a game again and again, so those that show that they can come first.
REPEATABLE = (
    Check("reproducible", chance.names_no_other_generator),
    Check("reproducible", chance.plays_the_same_twice),
)
ENDS = Check("plays", playing.plays_to_the_end)
# A game that fails one of these would give wrong results, and no error.
HONEST = (
    Check("cards", cards.no_card_is_doubled, own_state=True),
    Check("cards", cards.played_cards_leave_the_hand, own_state=True),
    Check("hidden", leaks.no_hidden_card_is_shown, own_state=True),
    Check("state", sharing.copies_leave_it_alone),
    Check("state", purity.asking_changes_nothing, own_state=True),
)
QUICK = (*REPEATABLE, Check("plays", playing.plays_for_a_while), *HONEST)
USUAL = (
    *REPEATABLE,
    ENDS,
    *HONEST,
    Check("hidden", the_first_secret_is_kept, own_state=True),
    Check("cards", cards.no_card_is_lost, own_state=True),
    Check("cards", contract.every_card_is_accounted_for, own_state=False),
)
DEEP = (
    Check("plays", contract.every_legal_move_can_be_made),
    Check("plays", contract.the_best_score_wins),
    Check("plays", contract.the_base_player_answers_legally),
    Check("reproducible", contract.a_written_history_replays_the_game),
    Check("hidden", contract.only_the_seat_to_move_has_a_view),
    Check("state", contract.a_view_holds_no_piece_of_the_position),
    Check("state", contract.a_view_is_a_snapshot),
    Check("state", contract.a_bot_cannot_change_the_game_through_its_view),
    Check("state", contract.a_view_can_be_rebuilt_in_another_process),
    Check("state", sharing.copies_have_the_same_future),
    Check("state", sharing.pickles_have_the_same_future),
)


class Finding(NamedTuple):
    """A fault, with the table and the move at which it was met."""

    error: GameError
    where: str

    @property
    def sure(self) -> bool:
        """Whether it is a failure, and not a warning."""
        return not isinstance(self.error, Flaw) or self.error.sure


class _Hopeless(Exception):
    """No other check would mean anything."""


class Suite:
    """Its methods are to be called inside `guarded`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.findings: dict[str, Finding] = {}  # By row.
        self.is_complete = False
        self._trial: Trial | None = None

    @property
    def failures(self) -> list[Finding]:
        """Those findings that are sure."""
        return [each for each in self.findings.values() if each.sure]

    @contextmanager
    def guarded(self, seconds: float) -> Iterator[None]:
        """Silences the game, and gives up at a call that takes so long or at a hopeless fault."""
        try:
            with silenced(), loops_cut_short(author_of(self.game), seconds):
                yield
            self.is_complete = True
        except Endless as error:
            self.findings.pop("plays", None)
            self.note("plays", self._trial, error)
        except _Hopeless:
            pass

    def run(self, checks: Iterable[Check], trial: Trial) -> None:
        """Leaves out the rows that have failed."""
        self._trial = trial
        for check in checks:
            found = self.findings.get(check.row)
            if check.suits(self.game) and not (found and found.sure):
                try:
                    check.run(trial)
                except Flaw as flaw:
                    if check.row == "state":  # A toss of a coin may have fallen alike at first.
                        self.run(REPEATABLE * _TOSSES, trial)
                    self.note(check.row, trial, flaw)
                    if check in REPEATABLE or check.run is sharing.copies_leave_it_alone:
                        raise _Hopeless from None
                except GameError as error:
                    self.note("plays", trial, error)

    def run_elsewhere(self, trials: Sequence[Trial]) -> None:
        """Compares these games of a user's with the same in other processes."""
        if self.game.key and (found := difference_elsewhere(trials)):
            self.note("reproducible", *found)

    def note(self, row: str, trial: Trial | None, error: GameError) -> None:
        """Keeps a row's first failure, or else its first warning."""
        step: int | None = getattr(error, "step", None)
        step = trial.step if trial and step is None else step
        where = trial.where(step) if trial and step is not None and step >= 0 else ""
        old, new = self.findings.get(row), Finding(error, where)
        if old is None or (new.sure and not old.sure):
            self.findings[row] = new
