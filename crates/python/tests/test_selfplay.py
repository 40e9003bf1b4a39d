"""The command `selfplay`, read by numpy and checked by replaying its games."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import torneio
from conftest import CHECKOUT, command, json_of

SEARCH, TEMPERATURE, PROOF, RULE, UNSEARCHED = range(5)


def samples_in(*folders):
    files = sorted(
        (file for it in folders for file in Path(it).glob("*.npz")), key=lambda it: it.name
    )
    loaded = [dict(np.load(file)) for file in files]
    return {key: np.concatenate([arrays[key] for arrays in loaded]) for key in loaded[0]}


def selfplay(game, agent, games, out, *more):
    return json_of("selfplay", game, "--agent", agent, "--games", str(games), "--out", out, *more)


def assert_equal(one, other):
    assert one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)


@pytest.mark.parametrize("agent", ["best:nodes=30", "uct:playouts=8,temperature=1", "random"])
def test_the_rows_are_the_decisions_of_real_games(spec, agent):
    summary = selfplay(spec, agent, 2, "out", "--opening-plies=0")
    rows = samples_in("out")
    assert summary["samples"] == len(rows["planes"]) and set(rows["game"]) == {1, 2}
    assert {rows[key].dtype for key in ("planes", "policy", "outcome", "value")} == {np.dtype("f4")}
    assert np.allclose(rows["policy"].sum(1), 1) and not rows["policy"][~rows["mask"]].any()
    assert (np.abs(rows["value"]) <= 1).all() and rows["has_value"].any() == (agent != "random")
    for game in (1, 2):
        state, own = torneio.Game(spec).new_state(), np.flatnonzero(rows["game"] == game)
        for row in own:
            assert np.array_equal(rows["planes"][row], state.observation())
            assert np.array_equal(rows["mask"][row], state.legal_mask())
            assert ["first", "second"][rows["to_move"][row]] == state.to_move
            state.apply(rows["action"][row])
        of_first = {"first": 1, "draw": 0, "second": -1}[state.winner]
        assert np.array_equal(rows["outcome"][own], of_first * (1 - 2 * rows["to_move"][own]))


def test_a_move_of_a_rule_or_a_proof_is_marked_and_is_the_target():
    selfplay("hex:size=5", "best:playouts=100", 4, "out", "--opening-plies=0")
    rows = samples_in("out")
    assert rows["source"][0] == RULE and {SEARCH, PROOF} <= set(rows["source"])
    chosen = rows["policy"][np.arange(len(rows["action"])), rows["action"]]
    assert (chosen > 0).all() and (chosen[rows["source"] == RULE] == 1).all()
    proved = rows["source"] == PROOF
    assert (rows["value"][proved] == 1).all() and (rows["outcome"][proved] == 1).all()


def test_an_arrow_that_no_search_reached_favours_no_square():
    selfplay("amazons:size=6", "uct:playouts=3", 1, "out")
    rows = samples_in("out")
    blind = rows["source"] == UNSEARCHED
    even = rows["mask"][blind] / rows["mask"][blind].sum(1, keepdims=True)
    assert blind.any() and np.allclose(rows["policy"][blind], even)


def test_games_vary_even_if_the_agent_does_not():
    selfplay("hex:size=7", "alphabeta:depth=1", 40, "out")
    rows = samples_in("out")
    assert len({tuple(rows["action"][rows["game"] == game]) for game in range(1, 41)}) > 25
    assert not rows["planes"][0, :2].any()


def test_threads_shards_extensions_and_gaps_change_no_row():
    shutil.copy(CHECKOUT / "crates/search/tests/data/onnx/hex.onnx", "hex.onnx")
    call = ("hex:size=4", "mcts:net=hex.onnx,root=gumbel,noise=1,playouts=4")
    selfplay(*call, 9, "whole", "--threads=1")
    whole = samples_in("whole")
    assert [selfplay(*call, games, "grown", "--threads=3")["played"] for games in (2, 5, 9, 9)] == [
        2,
        3,
        4,
        0,
    ]
    assert_equal(samples_in("grown"), whole)
    for name in ("games-00000001-00000002.npz", "games-00000006-00000009.npz"):
        os.remove(f"grown/{name}")
    assert selfplay(*call, 9, "grown")["played"] == 6
    assert_equal(samples_in("grown"), whole)
    assert [selfplay(*call, 9, part, f"--shard={part}/2")["played"] for part in "12"] == [5, 4]
    shards = samples_in("1", "2")
    assert_equal(
        {key: it[np.argsort(shards["game"], kind="stable")] for key, it in shards.items()}, whole
    )


def test_another_agent_or_a_foreign_folder_is_refused():
    def refusal(agent, *more, out="out"):
        done = command("selfplay", "hex:size=4", "--agent", agent, "--games=3", "--out", out, *more)
        assert done.returncode == 2
        return done.stderr

    json_of("learn", "hex:size=6", "--generations=1", "--games=1", "--out=w")
    agent = "mcts:playouts=5,weights=w"
    selfplay("hex:size=4", agent, 2, "out")
    assert "the agent is" in refusal("random")
    assert "`seed`" in refusal(agent, "--seed=2")
    assert "without lists" in refusal("uct:playouts=[1,2]")
    assert "not a run's folder" in refusal(agent, out=".")
    json_of("learn", "hex:size=6", "--generations=2", "--games=1", "--out=w")
    assert "the file w of agent `agent` has changed" in refusal(agent)


def test_ctrl_c_keeps_the_games_so_far():
    call = ["hex:size=5", "--agent=uct:playouts=200", "--out=cut"]
    with subprocess.Popen(
        ["torneio", "selfplay", *call, "--games=10000000"], stderr=subprocess.PIPE
    ) as run:
        assert b"Playing" in run.stderr.readline()
        time.sleep(0.5)
        run.send_signal(signal.SIGINT)
    assert run.returncode == 130
    kept = samples_in("cut")
    selfplay("hex:size=5", "uct:playouts=200", kept["game"].max(), "whole")
    assert_equal(kept, samples_in("whole"))


def test_feature_planes_follow_the_games_own():
    call = ("hex:size=4", "uct:playouts=10", 3)
    selfplay(*call, "plain")
    selfplay(*call, "rich", "--features")
    plain, rich = samples_in("plain"), samples_in("rich")
    shape = json_of("list", "hex:size=4")["with_features"]["observation_shape"]
    assert list(rich["planes"].shape[1:]) == shape and rich["planes"][:, 5:].any((1, 2, 3)).all()
    assert_equal(plain, rich | {"planes": rich["planes"][:, :5]})
    for game, out, cause in [("hex:size=4", "plain", "`features`"), ("ouri", "x", "no feature")]:
        done = command(
            "selfplay", game, "--agent", call[1], "--games=3", "--out", out, "--features"
        )
        assert done.returncode == 2 and cause in done.stderr


def test_a_resigned_game_is_the_start_of_the_whole_one():
    call = ("hex:size=5", "mcts:playouts=1000,plain=true", 20)
    selfplay(*call, "whole")
    selfplay(*call, "short", "--resign=0.1")
    whole, short = samples_in("whole"), samples_in("short")
    assert len(short["game"]) < 0.9 * len(whole["game"])
    for game in range(1, 21):
        rows, kept = (np.flatnonzero(it["game"] == game) for it in (whole, short))
        assert np.array_equal(short["action"][kept], whole["action"][rows[: len(kept)]])
        if len(kept) < len(rows):
            last = whole["value"][rows[len(kept) - 2 : len(kept) + 1]]
            assert game % 10 and (last * [-1, 1, -1] >= 0.1).all()
            assert short["outcome"][kept[-1]] == 1
