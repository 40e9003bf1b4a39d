"""Every game as a PettingZoo environment. It needs `pip install pettingzoo`.

>>> import torneio.pettingzoo
>>> env = torneio.pettingzoo.env("ouri")
>>> env.reset()
>>> for agent in env.agent_iter():
...     observation, reward, terminated, truncated, info = env.last()
...     env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
>>> env.unwrapped.game_state.winner in ("first", "second", "draw")
True
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from torneio._native import Game

__all__ = ["env", "raw_env"]

_AGENTS = {"first": "player_0", "second": "player_1"}
_RENDER_MODES = ["ansi", "human"]

Observation = dict[str, NDArray[Any]]


def env(game: str | Game, render_mode: str | None = None) -> AECEnv[str, Observation, int | None]:
    """The environment of a game, with PettingZoo's check on the order of calls."""
    return OrderEnforcingWrapper(raw_env(game, render_mode))


class raw_env(AECEnv[str, Observation, int | None]):
    """A game between `player_0`, who has the first seat, and `player_1`.

    An observation has the planes under `observation`, which are always from the mover's side, and
    the `action_mask`, which is empty for the other player. A player may act several times in a row.
    An illegal action is a `ValueError`. `game_state` is the `State`.
    """

    def __init__(self, game: str | Game, render_mode: str | None = None) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"unknown render mode `{render_mode}` (valid: ansi, human)")
        self.game = Game(game) if isinstance(game, str) else game
        self.game_state = self.game.new_state()
        self.render_mode = render_mode
        name = f"torneio_{self.game.spec.partition(':')[0]}_v0"
        self.metadata = {"name": name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = list(_AGENTS.values())
        self.observation_spaces = {agent: self._observations() for agent in self.possible_agents}
        self.action_spaces = {agent: self._actions() for agent in self.possible_agents}

    def _actions(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.game.num_actions)

    def _observations(self) -> spaces.Space[Any]:
        # Planes that hold a score are scaled to about 1, but no game's come near this bound.
        planes = spaces.Box(-1000.0, 1000.0, self.game.observation_shape, np.float32)
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        return spaces.Dict({"observation": planes, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. There is no chance in it, so the seed changes nothing."""
        self.game_state = self.game.new_state()
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = _AGENTS[self.game_state.to_move or "first"]

    def observe(self, agent: str) -> Observation:
        state = self.game_state
        is_mover = state.to_move is not None and _AGENTS[state.to_move] == agent
        mask = (state.legal_mask() & is_mover).astype(np.int8)
        return {"observation": state.observation(), "action_mask": mask}

    def step(self, action: int | None) -> None:
        state = self.game_state
        if state.to_move is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"the game is not over, so `{self.agent_selection}` needs an action")
        state.apply(action)
        if state.to_move is not None:
            self.agent_selection = _AGENTS[state.to_move]
        else:
            self._end(state.winner)
        if self.render_mode == "human":
            self.render()

    def _end(self, winner: str | None) -> None:
        for seat, agent in _AGENTS.items():
            self.rewards[agent] = 0.0 if winner == "draw" else 1.0 if winner == seat else -1.0
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Gives the board as text, or in the mode `human` prints it."""
        if self.render_mode == "human":
            print(self.game_state)
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""
