"""A PolicyPlayer in this process: what it is asked, and how its answer is read."""

import reprlib
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.bots.python.current import CURRENT
from cardsim.bots.python.fitting import wrong_signature, wrong_width
from cardsim.core.arguments import whole
from cardsim.core.encoding import Encoding
from cardsim.core.player import MOST_ROWS, PolicyPlayer, as_array
from cardsim.core.tracebacks import one_line
from cardsim.core.view import View
from cardsim.games import game_of, plain_name

if TYPE_CHECKING:
    from cardsim.bots.python.local import LocalBot

# Why a policy is asked for one decision at a time, and the remedy.
DRAWS = (
    "it draws on a global random generator, so it is asked for one move at a time. "
    "Use self.sample() or self.luck, which work in batches."
)


class BadAnswer(Exception):
    """A policy's answer is not one action for each row. The text follows the bot's name."""


class Question(NamedTuple):
    """One call to a policy, in a form that can be sent to another process."""

    observations: bytearray  # As in `Encoding.buffers`.
    masks: bytearray
    luck: list[float]
    signature: str

    def arrays(self) -> tuple[Any, Any]:
        """The observations and the masks, as the policy gets them."""
        import numpy as np

        shape = len(self.luck), -1
        observations = np.frombuffer(self.observations, "<f4").reshape(shape)
        return observations, np.frombuffer(self.masks, bool).reshape(shape)


class LocalModel:
    """The one instance of a PolicyPlayer, which answers for all its seats in all its games."""

    def __init__(self, bot: LocalBot, player: PolicyPlayer) -> None:
        from numpy.random import PCG64

        self._player = player
        self._is_warm = False
        self._seat = bot.new_seat()
        # A batch's answers are thrown away if it draws, so its NumPy generator is never seeded. It
        # has one whose state is quick to read.
        self._batch_seat, self._bits = bot.new_seat(), PCG64(0)
        self._batch_seat.numpy, self._batch_seat.numpy_is_seeded = (None, self._bits), True

    def answer(self, question: Question) -> tuple[list[float], bool]:
        """An action for each row, legal or not, and whether a batch drew on a global generator."""
        if (signature := self._player.signature) not in (None, question.signature):
            raise BadAnswer(wrong_signature(str(signature), question.signature))
        if len(question.luck) == 1:
            self._seat.begin(int(question.luck[0] * 2**53) << 11)
            CURRENT.enter(self._seat)
            with repeatable(self._seat.seed()):
                return self._ask(question), False
        if not self._is_warm:
            # Its first call may import a library or build a network, which looks like drawing.
            self._is_warm = True
            self.answer(deepcopy(question))
        self._batch_seat.random_is_seeded = False
        CURRENT.enter(self._batch_seat)
        with repeatable(0):
            before = self._generators()
            try:
                return self._ask(question), before != self._generators()
            except Exception:
                if before == self._generators():
                    raise
                return [0] * len(question.luck), True

    def _ask(self, question: Question) -> list[float]:
        import numpy as np

        self._player.luck = np.array(question.luck, float)
        observations, masks = question.arrays()
        width = observations.shape[1]
        try:
            answer = self._player.policy(observations, masks)
        except Exception as error:
            if misfit := wrong_width(error, width):
                raise BadAnswer(misfit) from None
            raise
        finally:
            vars(self._player).pop("luck", None)
        return _actions(answer, len(question.luck))

    def _generators(self) -> tuple[object, ...]:
        """What changes when a batch draws on that of `random`, NumPy or PyTorch."""
        torch = sys.modules.get("torch")
        theirs = torch and torch.get_rng_state().numpy().tobytes()
        return self._batch_seat.random_is_seeded, self._bits.state, theirs


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seeds PyTorch, and keeps it and NumPy to one thread, since their floats depend on how many.

    Afterwards the caller's process is as it was.
    """
    with ExitStack() as undo:
        controls = list(_blas_threads())
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed)
            controls.append((torch.get_num_threads, torch.set_num_threads))
        for get_threads, set_threads in controls:
            if (threads := get_threads()) > 1:
                undo.callback(set_threads, threads)
                set_threads(1)
        yield


@cache
def _blas_threads() -> list[tuple[Any, Any]]:
    """What gets and sets the threads of the OpenBLAS in NumPy's wheels. NumPy has no such call."""
    import ctypes

    import numpy as np

    home = Path(np.__file__).parent
    paths = *home.parent.glob("numpy.libs/*openblas64*"), *home.glob(".dylibs/*openblas64*")
    return [
        (blas.scipy_openblas_get_num_threads64_, blas.scipy_openblas_set_num_threads64_)
        for blas in map(ctypes.CDLL, map(str, paths))
    ]


def _actions(answer: object, rows: int) -> list[float]:
    try:
        array = as_array(answer)
    except ValueError:  # Its parts are of different shapes.
        array = as_array(None)
    wanted = f"from policy(), where it must return an action's number for each of {rows} rows"
    if array.dtype.kind not in "iuf":
        if answer is None:
            raise BadAnswer(f"returned None {wanted}; is a return missing?")
        kind = type(answer).__name__
        shown = f"{array.dtype} values" if array.dtype.kind in "bc" else f"a {kind} of other things"
        raise BadAnswer(f"returned {shown} {wanted}")
    if array.shape not in ((rows,), (rows, 1)):
        advice = "; take argmax over the last axis, or use self.sample()"
        raise BadAnswer(f"returned the shape {array.shape} {wanted}{advice}")
    numbers: list[float] = array.ravel().tolist()
    if array.dtype.kind == "f":
        return [int(each) if each.is_integer() else each for each in numbers]
    return numbers


def refusal(encoding: Encoding, view: View, action: object) -> str:
    """One line on an action that is not legal."""
    problem = encoding.refusal(view, action).rstrip(".")
    return one_line(f"returned {reprlib.repr(action)} from policy(). {problem}")


def decide(model: Any, view: View) -> object:
    """A model's move for one view. `model` is a LocalModel, or a HostedBot that has one."""
    encoding = game_of(view).encoding(view)
    encoding.write(view, *(buffers := encoding.buffers(1)), 0)
    mask = bytes(buffers[1])  # The policy may write to its own.
    (action,), _ = model.answer(Question(*buffers, [view.rng.random()], encoding.signature))
    if whole(action) is None or not 0 <= action < encoding.actions or not mask[action]:
        raise BadAnswer(refusal(encoding, view, action))
    return encoding.move(view, action)


def flaw_in(player: PolicyPlayer, game: str) -> str:
    """Why a PolicyPlayer cannot play that game, if anything shows it before it does."""
    if type(player).policy is PolicyPlayer.policy and "policy" not in vars(player):
        return "defines no policy(self, observations, masks)"
    if not 1 <= (whole(player.batch_size) or 0) <= MOST_ROWS:
        return f"has a batch_size of {player.batch_size!r}; choose one from 1 to {MOST_ROWS:,}"
    if player.trained_on is not None and plain_name(str(player.trained_on)) != plain_name(game):
        return f"was trained on {player.trained_on}, so it cannot play {game}; change --game"
    return ""
