"""Searches with the trainer's network, in both of its forms, beside ONNX Runtime.

Run as a program, this file writes a network's two files, or measures ONNX Runtime on one.
"""

import importlib
import subprocess
import sys
from functools import partial
from pathlib import Path

import package
from sitting import Rows, Sitting, rounded, run

GAME = "hex:size=11"
# Each network's blocks and channels.
SIZES = [(2, 16), (6, 16), (4, 32)]
# ONNX Runtime gets whichever of these suits it best.
BATCHES = [1, 8, 64]


def install() -> str:
    python = package.install()
    needs = ["torch", "onnx", "filelock", "onnxruntime"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *needs], check=True)
    return python


def write(stem: str, blocks: str, channels: str) -> None:
    """An untrained network costs as much as a trained one."""
    torch = importlib.import_module("torch")
    integers, networks, games, programs = (
        importlib.import_module(f"torneio.{name}")
        for name in ["train._integers", "train._network", "train._game", "_program"]
    )
    torch.manual_seed(1)
    game = games.GameTensors.of(GAME, programs.Program())
    network = networks.ResidualNet(game.observation_shape[0], 1, 1, int(blocks), int(channels))
    for block in network.blocks:
        # A new block's second convolution is all zeros, which a runtime could skip.
        block.second.reset_parameters()
    planes = torch.rand(256, *game.observation_shape).round()
    Path(f"{stem}.onnx").write_bytes(networks.to_onnx(network, game))
    Path(f"{stem}.resnet").write_bytes(integers.to_resnet(network, planes))


def onnx_runtime(file: str) -> float:
    """Positions a second on one thread, with no search around it."""
    runtime, numpy = importlib.import_module("onnxruntime"), importlib.import_module("numpy")
    shape = importlib.import_module("torneio").Game(GAME).observation_shape
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(file, options)

    def evaluate(planes: object) -> int:
        return len(session.run(None, {"planes": planes})[0])

    batches = (numpy.ones((batch, *shape), "float32") for batch in BATCHES)
    return max(package.a_second(partial(evaluate, planes)) for planes in batches)


def compare(sitting: Sitting) -> Rows:
    python, stem = install(), sitting.scratch / "network"

    def measure(seed: int) -> list[float]:
        agents = [f"{stem}.onnx", f"{stem}.onnx,threads=2", f"{stem}.resnet"]
        ours = [sitting.pace(GAME, f"mcts:net={it},time=1s,cache=false", seed) for it in agents]
        return [*ours, float(run([python, __file__, "onnx_runtime", f"{stem}.onnx"]).output)]

    yield ["Network", "`.onnx`", "On two threads", "`.resnet`", "ONNX Runtime alone"]
    for blocks, channels in SIZES:
        run([python, __file__, "write", str(stem), str(blocks), str(channels)])
        yield [f"{blocks} blocks of {channels} channels", *map(rounded, sitting.medians(measure))]


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
