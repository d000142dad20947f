"""One game as a PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import logger
from gymnasium.spaces import Box, Dict, Discrete, Space
from pettingzoo import AECEnv

from cardsim.api.environments.common import checked_render_mode, observation_box, rendered
from cardsim.core.arguments import whole
from cardsim.core.view import View
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings
from cardsim.runs.training.room import NO_GAME, Room

type Observation = dict[str, Any]


class CardEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and so on, by seat. An agent has a turn only when it has a choice.

    Every agent gets its reward when the game ends.
    """

    def __init__(self, settings: Settings, render_mode: str | None) -> None:
        self._room = Room(Job(settings, []), 1)
        self.encoding = encoding = self._room.encoding
        self.metadata = {
            "name": f"cardsim_{settings.game.replace('-', '_')}_v{encoding.version}",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode = checked_render_mode(render_mode, ["ansi", "human"])
        self.possible_agents = [f"player_{seat}" for seat in range(settings.players)]
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: Dict(
                observation=observation_box(encoding),
                action_mask=Box(0, 1, (encoding.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: Discrete(encoding.actions) for agent in self.possible_agents}
        self._latest: dict[str, View] = {}  # Each agent's view at its last decision.

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    @property
    def view(self) -> View | None:
        """What a bot in the seat to move would be given. None when no game is in progress."""
        return self._room.tables[0].view() if self._room.tables else None

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the first game of a seed, or without one the next game."""
        self._room.begin([0], [seed])
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._latest, self._skip_agent_selection = {}, None
        self._select()

    def observe(self, agent: str) -> Observation:
        """An agent that is not to move has what it last saw, or zeros, and no action."""
        if agent not in self.action_spaces:
            raise UsageError(f"The agents are {', '.join(self.possible_agents)}, not {agent!r}.")
        encoding, view = self.encoding, self._latest.get(agent)
        observation, mask = encoding.buffers(1)
        if view is not None:
            encoding._fill(view, observation, mask, 0)
        return {
            "observation": np.frombuffer(observation, "<f4"),
            "action_mask": np.frombuffer(mask if view is self.view else bytearray(len(mask)), "i1"),
        }

    def step(self, action: Any) -> None:
        """Raises UsageError for an action that is not legal, and leaves the game as it was."""
        if not self.agents:
            raise UsageError(NO_GAME)
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if (number := whole(action)) is None and (view := self.view):
            raise UsageError(self.encoding.refusal(view, action))
        if self._room.step([number], observing=False):
            table = self._room.tables[0]
            self.rewards = dict(zip(self.agents, table.rewards(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            scores = zip(self.agents, table.position.scores, strict=True)
            self.infos = {agent: {"score": score} for agent, score in scores}
            self._accumulate_rewards()
        self._select()

    def _select(self) -> None:
        view = self.view
        self.agent_selection = self.possible_agents[0 if view is None else view.seat]
        if view is not None:
            self._latest[self.agent_selection] = view
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What the seat to move can see, or the result. It is printed in the mode "human"."""
        if self.render_mode is None:
            logger.warn('There is nothing to render without render_mode="ansi" or "human".')
        elif self.render_mode == "human":
            print(rendered(self._room, 0), end="\n\n")
        else:
            return rendered(self._room, 0)
        return None

    def close(self) -> None:
        """Ends the game."""
        self._room.close()
        self.agents = []
