"""Many games as a Gymnasium vector environment."""

import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from cardsim.api.environments.common import checked_render_mode, observation_box, rendered
from cardsim.core.player import as_array
from cardsim.core.view import View
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.settings import bounded
from cardsim.runs.training.room import NO_GAME, Room

if TYPE_CHECKING:
    from cardsim.api.environments.sb3 import Sb3Env

type Infos = dict[str, Any]


class CardVectorEnv(VectorEnv):  # type: ignore[misc]
    """A step makes one decision in every game. Each call returns new arrays, which are yours."""

    def __init__(
        self, job: Job, count: int, autoreset_mode: object, render_mode: str | None
    ) -> None:
        self.render_mode = checked_render_mode(render_mode, ["ansi"])
        self.metadata = {"autoreset_mode": _autoreset(autoreset_mode), "render_modes": ["ansi"]}
        self._room = Room(job, count)
        self.encoding = self._room.encoding
        self.is_self_play = not job.entrants
        self.num_envs = count
        self.single_observation_space = observation_box(self.encoding)
        self.single_action_space = Discrete(self.encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.at_close = ExitStack()
        self._release = weakref.finalize(self, _close, self._room, self.at_close)
        self._ended: list[int] = []  # The games that are over, and have not been reset.
        self._masks: Any = None
        self._seats = bytearray()
        self._everyone = np.ones(count, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Infos]:
        """Starts new games: all, or those in `options["reset_mask"]`.

        One seed gives the environments `seed`, `seed + 1` and so on.
        """
        if self.closed:
            raise UsageError("This environment has been closed. Make a new one.")
        count, seeds = self.num_envs, None
        if isinstance(seed, Sequence | np.ndarray):
            if len(seeds := list(seed)) != count:
                raise UsageError(f"Give one seed, or one for each of the {count} environments.")
        elif seed is not None:
            super().reset(seed=(first := bounded("seed", seed, 0, 2**128 - count)))
            seeds = list(range(first, first + count))
        chosen = np.asarray((options or {}).get("reset_mask", self._everyone))
        if chosen.shape != (count,) or chosen.dtype != bool:
            raise UsageError(f"reset_mask must be an array of {count} bools.")
        self._room.begin(np.flatnonzero(chosen).tolist(), seeds)
        self._ended = [place for place in self._ended if not chosen[place]]
        return self._observe()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        """Raises UsageError if any action is not legal, and then takes none."""
        room, count, mode = self._room, self.num_envs, self.metadata["autoreset_mode"]
        given = actions if isinstance(actions, np.ndarray) else as_array(actions)
        if given.shape != (count,) or given.dtype.kind not in "iu":
            raise UsageError(
                f"step takes a whole number for each of the {count} environments, and not "
                f"{given.dtype} values in the shape {given.shape}."
            )
        if self._ended and room.tables and mode is AutoresetMode.DISABLED:
            raise UsageError(
                f"The game in environment {self._ended[0]} is over, and autoreset is disabled. "
                'Call reset(options={"reset_mask": terminations}) first.'
            )
        ended = room.step(given.tolist(), observing=True)
        rewards, terminations, ending = np.zeros(count), np.zeros(count, bool), {}
        if ended:
            ending = self._ending(ended, rewards, terminations)
        if mode is AutoresetMode.SAME_STEP:
            restart, ending = ended, ending and self._final(ended, terminations, ending)
        else:
            restart, self._ended = self._ended, ended
        if restart:
            room.begin(restart)
        observations, infos = self._observe()
        return observations, rewards, terminations, np.zeros(count, bool), infos | ending

    def _observe(self) -> tuple[Any, Infos]:
        observations, self._masks, self._seats = self._room.observe()
        return observations, {
            "action_mask": self._masks.astype(np.int8),
            "_action_mask": self._everyone.copy(),
            "seat": np.frombuffer(self._seats, np.int8).astype(int),
            "_seat": self._everyone.copy(),
        }

    def _ending(self, ended: list[int], rewards: Any, terminations: Any) -> Infos:
        """Fills in those arrays for the games that have ended, and tells of all their seats."""
        shape = self.num_envs, self._room.settings.players
        by_seat, scores = np.zeros(shape), np.zeros(shape, int)
        tables, places = [self._room.tables[place] for place in ended], np.array(ended)
        by_seat[places] = [table.rewards() for table in tables]
        scores[places] = [table.position.scores for table in tables]
        rewards[places] = by_seat[places, np.frombuffer(self._seats, np.int8)[places]]
        terminations[places] = True
        has = {"_rewards": terminations.copy(), "_scores": terminations.copy()}
        return {"rewards": by_seat, "scores": scores, **has}

    def _final(self, ended: list[int], terminations: Any, ending: Infos) -> Infos:
        last = np.empty(self.num_envs, object)
        for place in ended:
            last[place] = np.zeros(self.encoding.size, np.float32)
        has = {"_final_obs": terminations.copy(), "_final_info": terminations.copy()}
        return {"final_obs": last, "final_info": ending, **has}

    def action_masks(self) -> Any:
        """Which actions are legal now, as bools with a row for each game."""
        if not self._room.tables:
            raise UsageError(NO_GAME)
        return self._masks.copy()

    @property
    def views(self) -> list[View | None]:
        """What a bot would be given in each game. None for one that is over."""
        return [table.view() for table in self._room.tables]

    def for_sb3(self) -> Sb3Env:
        """These games as a VecEnv of Stable-Baselines3, with the masks that MaskablePPO needs."""
        if not find_spec("stable_baselines3"):
            raise UsageError("for_sb3 needs Stable-Baselines3. Run: pip install sb3-contrib")
        if self.is_self_play:
            raise UsageError(
                "Stable-Baselines3 would credit one seat's reward to the moves of all. "
                'Give vector_env some opponents, such as against="default" or a PolicyPlayer.'
            )
        from cardsim.api.environments.sb3 import Sb3Env

        self.metadata["autoreset_mode"] = AutoresetMode.SAME_STEP
        return Sb3Env(self)

    def render(self) -> tuple[str, ...] | None:
        """For each game, what the seat to move can see, or the result."""
        if self.render_mode is None:
            return None
        return tuple(rendered(self._room, place) for place in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _close(room: Room, then: ExitStack) -> None:
    with then:
        room.close()


def _autoreset(given: object) -> AutoresetMode:
    """One of Gymnasium's modes, or its name in any spelling."""
    name = str(getattr(given, "value", given)).lower().replace("_", "").replace("-", "")
    for mode in AutoresetMode:
        if mode.value.lower() == name:
            return mode
    raise UsageError(f"autoreset_mode must be NextStep, SameStep or Disabled, not {given!r}.")
