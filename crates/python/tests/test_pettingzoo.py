"""The PettingZoo environments."""

import pytest
import torneio.pettingzoo
from pettingzoo.test import api_test, seed_test


def test_pettingzoo_accepts_every_game(spec):
    api_test(torneio.pettingzoo.env(spec, "ansi"), num_cycles=300)
    seed_test(lambda: torneio.pettingzoo.env(spec), num_cycles=50)


def test_the_winner_is_rewarded_and_an_illegal_action_is_refused():
    env = torneio.pettingzoo.env("hex:size=2,swap=none")
    env.reset()
    for move in ["a1", "b1", "a2"]:
        with pytest.raises(ValueError, match="not legal here"):
            env.step(4)
        env.step(env.unwrapped.game_state.actions(move)[0])
    rewards = {}
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}
