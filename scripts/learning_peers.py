#!/usr/bin/env python3
"""Set Torneio's networks beside two other programs' in Hex. Both are timed: leave a core idle.

    scripts/learning_peers.py hexhex 11_2w4_2000.onnx    # needs onnxruntime
    scripts/learning_peers.py alphazero                  # needs open_spiel, jax<0.12, flax, chex, optax, orbax-checkpoint

The first plays `best` against HexHex's network, without search. The second trains OpenSpiel's AlphaZero
on 5x5, and plays it against our trainer after a hundredth of its CPU time.
"""

import argparse
import importlib
import json
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torneio
from numpy.typing import NDArray

RUNS = Path(__file__).resolve().parents[1] / "runs" / "learning-peers"
SEED, SIMULATIONS = 7919, 40
Planes = NDArray[np.float32]


def hexhex(model: Path) -> torneio.Agent:
    """Its input is the mover's stones and the opponent's, inside a border that holds each one's edges."""
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(model, options)

    def ranks(board: Planes) -> Any:
        return session.run(None, {session.get_inputs()[0].name: board.copy()})[0].reshape(121)

    def evaluate(planes: Planes) -> tuple[Planes, Planes]:
        logits = np.zeros((len(planes), 122), np.float32)
        for row, stones in zip(logits, planes[:, :2], strict=True):
            board = np.pad(stones, ((0, 0), (1, 1), (1, 1)))[None]
            board[0, 0, [0, -1], 1:-1] = board[0, 1, 1:-1, [0, -1]] = 1
            row[:121] = ranks(board) + ranks(board[:, :, ::-1, ::-1])[::-1]
        return logits, np.zeros(len(planes), np.float32)

    return torneio.Agent("mcts:playouts=1", evaluate)


def cpu_seconds_of(module: str, *arguments: object) -> float:
    def so_far() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = so_far()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    subprocess.run(command, stdout=sys.stderr, check=True)
    return so_far() - before


def train_alphazero(out: Path, steps: int) -> float:
    """The settings are its example's, with a window that fills in the time and no evaluation games. It
    runs a network operation by operation, so a small dense one plays far more games than a residual one.
    Gives the CPU seconds."""
    if not (record := out / "cpu-seconds").exists():
        options = {"game": "hex(board_size=5)", "path": out, "max_steps": steps}
        options |= {"nn_model": "mlp", "nn_width": 128, "nn_depth": 2, "replay_buffer_size": 2048}
        options |= {"actors": 1, "evaluators": 0, "checkpoint_freq": steps}
        flags = [f"--{name}={value}" for name, value in options.items()]
        record.write_text(str(cpu_seconds_of("open_spiel.python.examples.alpha_zero", *flags)))
    return float(record.read_text())


def alphazero(out: Path, steps: int) -> Callable[[torneio.State], str]:
    """Its last network under its own search, as it plays its evaluation games."""
    package = "open_spiel.python.algorithms.alpha_zero"
    loop, evaluator = (
        importlib.import_module(f"{package}.{it}") for it in ("alpha_zero", "evaluator")
    )
    config = loop.Config(**json.loads((out / "config.json").read_text()))
    game = importlib.import_module("pyspiel").load_game(config.game)
    model = loop._init_model_from_config(config)
    model.load_checkpoint(steps)
    bot = loop._init_bot(config, game, evaluator.AlphaZeroEvaluator(game, model), True)

    def choose(state: torneio.State) -> str:
        theirs = game.new_initial_state()
        for move in state.moves:
            theirs.apply_action(theirs.string_to_action(move))
        return str(theirs.action_to_string(bot.step(theirs)))

    return choose


def report(game: str, ours: str, theirs: Any, pairs: int) -> None:
    found = torneio.match(game, {"ours": ours, "theirs": theirs}, pairs=pairs, seed=SEED, threads=1)
    print(found, next(it for it in found.pairings if it.agent == "ours"), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    peers = parser.add_subparsers(dest="peer", required=True)
    against = peers.add_parser("hexhex")
    against.add_argument("model", type=Path, help="app/public/11_2w4_2000.onnx in its repository")
    against.add_argument("--agent", default="best:time=200ms")
    peers.add_parser("alphazero").add_argument("--steps", type=int, default=6)
    parser.add_argument("--pairs", type=int, default=50)
    arguments = parser.parse_args()
    if arguments.peer == "hexhex":
        return report("hex:swap=none", arguments.agent, hexhex(arguments.model), arguments.pairs)

    game, theirs = "hex:size=5,swap=none", RUNS / f"openspiel-{arguments.steps}"
    seconds, ours = train_alphazero(theirs, arguments.steps), RUNS / f"torneio-{arguments.steps}"
    # Starting Python and PyTorch is part of our time, and the trainer's clock does not count it.
    left = max(seconds / 100 - cpu_seconds_of("torneio.train", "--help"), 1)
    spent = cpu_seconds_of(
        "torneio.train", game, f"--out={ours}", f"--time={left:.1f}s", "--threads=1"
    )
    print(f"CPU seconds: OpenSpiel {seconds:.0f}, Torneio {spent:.1f}")
    agent = f"mcts:net={ours / 'best.onnx'},playouts={SIMULATIONS},solver=false,reuse=false"
    report(game, agent, alphazero(theirs, arguments.steps), arguments.pairs)


if __name__ == "__main__":
    main()
