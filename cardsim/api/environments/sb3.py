"""Stable-Baselines3 has a vector interface of its own. This puts ours behind it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

if TYPE_CHECKING:
    from cardsim.api.environments.vector import CardVectorEnv


class Sb3Env(VecEnv):  # type: ignore[misc]
    """It reports each finished episode, as a Monitor would."""

    def __init__(self, envs: CardVectorEnv) -> None:
        self.envs = envs
        self.encoding = envs.encoding
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self._actions: Any = None
        self._lengths = np.zeros(envs.num_envs, int)

    def reset(self) -> Any:
        observations, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        self._lengths[:] = 0
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, ended, _, ours = self.envs.step(self._actions)
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for place in np.flatnonzero(ended):
            infos[place] = {
                "terminal_observation": ours["final_obs"][place],
                "episode": {"r": float(rewards[place]), "l": int(self._lengths[place])},
            }
        self._lengths[ended] = 0
        return observations, rewards.astype(np.float32), ended, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """Calls a method that has an answer for each game, such as `action_masks`."""
        answers = getattr(self.envs, method_name)(*args, **kwargs)
        return [answers[place] for place in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.envs.close()
