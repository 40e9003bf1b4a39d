"""`BatchEnv`, against single states."""

import numpy as np
import pytest
import torneio


def test_a_batch_is_its_games_played_one_by_one(spec):
    game, env = torneio.Game(spec), torneio.BatchEnv(spec, 5, seed=3)
    states, step, finished = [game.new_state() for _ in range(5)], env.reset(), 0
    while finished < 6:
        for index, state in enumerate(states):
            assert np.array_equal(step.observation[index], state.observation())
            assert np.array_equal(step.legal_mask[index], state.legal_mask())
            assert ["first", "second"][step.to_move[index]] == state.to_move
            assert env.state(index) == state
        actions = env.random_actions()
        step = env.step(actions)
        for index, state in enumerate(states):
            actor = state.to_move
            state.apply(actions[index])
            reward = {None: 0, "draw": 0, actor: 1}.get(state.winner, -1)
            assert (step.reward[index], step.done[index]) == (reward, state.winner is not None)
            if state.winner:
                states[index], finished = game.new_state(), finished + 1


def test_no_later_step_changes_an_array_or_a_view_that_is_held():
    env, held = torneio.BatchEnv("hex:size=4", 3), []
    for turn in range(12):
        planes = env.step(env.random_actions()).observation
        if turn % 3 == 0:
            kept = planes[1:] if turn % 2 else planes
            held.append((kept, kept.copy()))
        elif turn % 3 == 1:
            planes.flags.writeable = False
    assert all(np.array_equal(kept, original) for kept, original in held)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([1, 0], "game 1: action 0 is not legal here"),
        ([1, 99], "game 1: action 99 is not from 0 to 9"),
        ([-1, 1], "game 0: action -1 is below 0"),
        ([1], "1 actions for 2 games"),
        ([1.0, 2.5], "whole numbers"),
        ([[1, 2]], "one row"),
        (np.array([1, 2**63], np.uint64), "game 1"),
    ],
)
def test_bad_actions_change_no_game(actions, message):
    env = torneio.BatchEnv(torneio.Game("hex:size=3").new_state("a1 b2"), 2)
    with pytest.raises(ValueError, match=message):
        env.step(actions)
    assert [env.state(game).moves for game in range(2)] == [["a1", "b2"]] * 2


def test_actions_may_be_any_array_of_integers():
    for actions in ([0, 4], np.array([0, 4], np.uint8), np.array([4, 7, 0])[::-2]):
        env = torneio.BatchEnv("hex:size=3", 2)
        env.step(actions)
        assert [env.state(game).moves for game in range(2)] == [["a1"], ["b2"]]


def test_random_actions_are_even_and_follow_the_seed():
    start = torneio.Game("pawns").new_state()
    draws = [torneio.BatchEnv(start, 16_000, seed).random_actions() for seed in (1, 1, 2)]
    assert np.array_equal(draws[0], draws[1]) and not np.array_equal(draws[0], draws[2])
    counts = np.bincount(draws[0], minlength=start.game.num_actions)
    assert np.array_equal(counts > 0, start.legal_mask())
    assert np.abs(counts[counts > 0] - 1000).max() < 130
