"""The trainer, and PyTorch modules as evaluators. Strength is measured by `scripts/learning.py`."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
import torneio
from conftest import CHECKOUT, json_of
from torneio._program import Program
from torneio.train import ResidualNet, Settings, _ladder, _network, train
from torneio.train._fitting import Fitter
from torneio.train._folder import read_checkpoint
from torneio.train._game import GameTensors
from torneio.train._integers import to_resnet
from torneio.train._replay import Replay, read_round, value_targets

TINY = Settings(blocks=1, channels=16, playouts=4, batch=16)
COMMAND = [sys.executable, "-m", "torneio.train"]


@pytest.fixture(autouse=True)
def short_ratings(monkeypatch):
    monkeypatch.setattr(_ladder, "_FEWEST_PAIRS", 2)


def test_the_file_says_what_the_network_says_in_every_game(spec):
    game = GameTensors.of(spec, Program())
    network = _network.default_network(game, Settings(blocks=2, channels=8))
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.1, generator=torch.Generator().manual_seed(1))
    Path("net.onnx").write_bytes(_network.to_onnx(network, game))
    by_module = torneio.analyze(spec, torneio.Agent("mcts:playouts=1", network))
    by_file = torneio.analyze(spec, "mcts:playouts=1,net=net.onnx")
    assert (by_file.best, by_file.value) == (
        by_module.best,
        pytest.approx(by_module.value, abs=1e-3),
    )


@pytest.mark.parametrize("spec", ["amazons:size=5x4", "dots:size=2x3", "geometric", "hex:size=5"])
@pytest.mark.parametrize("gain", [0.3, 3])
def test_integers_say_what_floats_say(spec, gain):
    """With one simulation, Gumbel search's policy is the network's own."""
    game = GameTensors.of(spec, Program())
    torch.manual_seed(1)
    network = _network.default_network(game, Settings(blocks=4, channels=16))
    for block in network.blocks:
        torch.nn.init.normal_(block.second.weight, std=0.1 * gain)
    planes = torch.from_numpy(torneio.BatchEnv(spec, 2).reset().observation)
    Path("net.resnet").write_bytes(to_resnet(network, planes))
    json_of(
        "selfplay",
        spec,
        "--agent=mcts:net=net.resnet,root=gumbel,noise=1,playouts=1",
        "--games=1",
        "--out=out",
    )
    (rows,) = (np.load(file) for file in Path("out").glob("*.npz"))
    with torch.no_grad():
        logits, values = network(torch.from_numpy(rows["planes"]))
    policy = logits.masked_fill(~torch.from_numpy(rows["mask"]), -1e9).softmax(1).numpy()
    assert np.abs(policy - rows["policy"]).max() < 0.005 < np.ptp(policy[0][rows["mask"][0]]) * 10
    # A move's later steps have the value of its first.
    firsts = np.flatnonzero(np.diff(rows["to_move"], prepend=-1))
    assert np.abs(values[:, 0].numpy() - rows["value"])[firsts].max() < 0.005


def test_value_targets_blend_later_values_from_the_movers_side():
    samples = {
        "game": np.array([1, 1, 1, 2]),
        "to_move": np.array([0, 1, 1, 1]),
        "outcome": np.array([1.0, -1.0, -1.0, 0.0]),
        "value": np.array([0.0, -1.0, 0.2, 0.5]),
        "has_value": np.array([True, False, True, True]),
    }
    assert np.allclose(value_targets(samples, 0.5), [0.2, -0.4, -0.4, 0.25])
    assert np.allclose(value_targets(samples, 1), samples["outcome"])


def test_batches_are_true_samples_under_symmetries_and_can_be_fitted():
    json_of("selfplay", "dots:size=2", "--agent=alphabeta:depth=3", "--games=6", "--out=round")
    game, random = GameTensors.of("dots:size=2", Program()), np.random.default_rng(1)
    replay, samples = Replay(game, 1), read_round(Path("round"), 0.5)
    replay.add(1, samples, len(samples.value))
    (batch,) = replay.batches(1, 400, random)
    # In Dots, the first plane is the legal actions.
    assert np.array_equal(batch.planes[:, 0].reshape(400, -1) > 0, batch.mask)
    assert not batch.policy[~batch.mask].any() and len(np.unique(batch.mask, axis=0)) > len(
        samples.mask
    )
    torch.manual_seed(1)
    fitter = Fitter(_network.default_network(game, Settings(blocks=1, channels=16)))
    first, last = (fitter.fit(replay.batches(steps, 32, random), 0.01) for steps in (100, 50))
    assert last[0] < 0.9 * first[0] and last[1] < first[1]


def test_the_window_keeps_its_share():
    replay = Replay(GameTensors.of("hex:size=2", Program()), 0.5)
    json_of("selfplay", "hex:size=2", "--agent=random", "--games=2", "--out=round")
    samples = read_round(Path("round"), 1)
    for number in range(1, 11):
        replay.add(number, samples, number * len(samples.value))
    assert list(replay.rounds) == [6, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("duel", "is_sure"),
    [
        ({"los": 0.97, "low": -3}, True),
        ({"los": 0.9, "low": -20}, False),
        ({"los": None, "low": 150}, True),
        ({"los": None, "low": None}, False),
    ],
)
def test_only_a_clear_winner_becomes_the_best(duel, is_sure):
    assert _ladder._is_sure_win(duel) == is_sure


def test_a_training_is_extended_and_carried_to_another_size():
    def curve(**options):
        return train("hex:size=3", "small", settings=TINY, progress=False, **options)

    first = curve(time=0.1, teacher="best:playouts=20", teacher_games=4)
    assert len(first) == 1 and first[0].became_best and first[0].games == 4
    assert curve(time=0.1) == first
    with ThreadPoolExecutor(2) as executor:
        spent = read_checkpoint(Path("small"))["totals"]["seconds"]
        later = curve(time=spent + 0.5, executor=executor, jobs=2)
    assert later[-1].games > 4 and later[-1].cpu_hours > first[0].cpu_hours
    with open("small/curve.csv", encoding="utf-8") as table:
        best = [row["generation"] for row in csv.DictReader(table) if row["became_best"] == "True"]
    assert (
        Path("small/best.onnx").read_bytes()
        == Path(f"small/networks/generation-{best[-1]}.onnx").read_bytes()
    )
    for file in ("best.onnx", "best.resnet"):
        assert torneio.analyze("hex:size=5", f"mcts:net=small/{file},playouts=2").nodes == 2

    with pytest.raises(ValueError, match="it is a training of `hex:size=3"):
        train("hex:size=4", "small", settings=TINY)
    with pytest.raises(ValueError, match="it began from nothing"):
        train("hex:size=3", "small", settings=TINY, start_from="small")
    with pytest.raises(ValueError, match="another network"):
        train("hex:size=4", "narrow", start_from="small", settings=Settings(channels=8))
    still = Settings(blocks=2, channels=16, playouts=4, rate=1e-6)
    train("hex:size=4", "large", time=0.1, start_from="small", settings=still, progress=False)
    small, large = (read_checkpoint(Path(it))["fitter"]["average"] for it in ("small", "large"))
    assert all(torch.allclose(small[name], large[name], atol=1e-3) for name in small)
    assert all(it.abs().max() < 1e-3 for name, it in large.items() if "blocks.1.second" in name)


@pytest.mark.parametrize(("blocks", "channels"), [(2, 8), (2, 24), (5, 16)])
def test_a_grown_network_gives_the_same_answers_and_can_use_its_new_channels(blocks, channels):
    torch.manual_seed(1)
    small, planes = ResidualNet(5, 2, 1, 2, 8), torch.rand(4, 5, 3, 4)
    for weights in small.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    fitter = Fitter(ResidualNet(5, 2, 1, blocks, channels))
    fitter.grow_from(small.state_dict())
    large = fitter.network.cpu()
    torch.testing.assert_close(large(planes), small(planes))
    large(planes)[0].sum().backward()
    assert channels == 8 or large.cells.weight.grad[:, 8:].abs().max() > 0


def test_a_network_that_starts_by_winning_every_game_gets_a_finite_rating(monkeypatch):
    class PathFinder(torch.nn.Module):
        """It plays where both colours' shortest paths run, and learns nothing."""

        def __init__(self):
            super().__init__()
            self.unused = torch.nn.Parameter(torch.zeros(1))

        def forward(self, planes):
            cells = 3 * planes[:, 7:17:3].sum(1).flatten(1)
            value = 0.5 * (planes[:, 18, 0, :1] - planes[:, 19, 0, :1]) + 0 * self.unused
            return torch.cat([cells, 0 * value], 1), value

    monkeypatch.setattr(_ladder, "_FEWEST_PAIRS", 4)
    monkeypatch.setattr(_ladder, "_BASELINES", {"uct": "uct:playouts=32"})
    (first,) = train(
        "hex:size=7", "out", time=0.1, network=PathFinder(), features=True, settings=TINY
    )
    assert Path("out/ratings/generation-1-rung-2").exists()
    assert 0 < first.low < first.elo < first.high


def test_a_network_with_feature_planes_is_given_them():
    train("amazons:size=5", "out", time=0.1, features=True, settings=TINY, progress=False)
    found = [
        torneio.analyze("amazons:size=6", f"mcts:net=out/best.{ending},playouts=1").value
        for ending in ("onnx", "resnet")
    ]
    assert found[0] == pytest.approx(found[1], abs=0.01)
    with pytest.raises(ValueError, match="`features`"):
        train("amazons:size=5", "out", settings=TINY)
    with pytest.raises(ValueError, match="no feature planes"):
        train("ouri", "other", features=True)


def test_a_game_of_the_users_own_binary_is_learned():
    """`cargo test --workspace` builds it."""
    program = CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "semaforo"
    assert train("semaforo", "out", time=0.1, settings=TINY, program=program)[0].samples > 0
    found = Program(str(program)).call(
        "analyze", "semaforo", "--agent=mcts:net=out/best.onnx,playouts=5"
    )
    assert found["nodes"] == 5


def test_a_training_goes_on_without_its_samples(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_ladder.Ladder, "admit", interrupt)
        train("hex:size=3", "out", settings=TINY)
    shutil.rmtree("out/samples")
    assert len(train("hex:size=3", "out", time=0.1, settings=TINY)) == 1
    assert Path("out/best.resnet").exists()


def test_the_command_takes_a_module_and_goes_on_after_a_kill():
    Path("mine.py").write_text("""
import math
from torch import nn

class Net(nn.Module):
    def __init__(self, shape, actions):
        super().__init__()
        self.layers = nn.Sequential(nn.Flatten(), nn.BatchNorm1d(math.prod(shape)), nn.LazyLinear(actions + 1))

    def forward(self, planes):
        outputs = self.layers(planes)
        return outputs[:, 1:], outputs[:, 0].tanh()
""")
    arguments = [*COMMAND, "hex:size=3", "--out=out", "--network=mine.py:Net", "--playouts=4"]
    with subprocess.Popen([*arguments, "--time=1h"]) as run:
        while not Path("out/best.onnx").exists():
            assert run.poll() is None
            time.sleep(0.02)
        with pytest.raises(ValueError, match="in use by another training"):
            train("hex:size=3", "out")
        run.send_signal(signal.SIGKILL)
    before = read_checkpoint(Path("out"))["totals"]
    done = subprocess.run(
        [*arguments, f"--time={before['seconds'] + 0.5}s"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "Going on" in done.stderr and "best.onnx" in done.stdout
    assert read_checkpoint(Path("out"))["totals"]["games"] > before["games"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "hax"}, "did you mean `hex`"),
        ({"time": "30"}, "have a unit"),
        ({"out": "."}, "not a training's folder"),
        ({"network": ResidualNet(5, 1, 0)}, r"logits of \[batch, 10\]"),
        ({"network": ResidualNet(4, 1, 1)}, "this one fails"),
        ({"teacher": "mtcs"}, "unknown agent"),
        ({"program": "./none"}, "no such program"),
        ({"start_from": "nowhere"}, "not a training's folder"),
    ],
)
def test_bad_input_is_refused(options, message):
    Path("notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=message):
        train(**{"game": "hex:size=3", "out": "out", **options})


def test_a_module_plays_in_evaluation_mode_and_is_another_agent_once_retrained():
    network = torch.nn.Sequential(torch.nn.BatchNorm2d(5), ResidualNet(5, 1, 1, 1, 8))

    def match():
        agents = {"net": torneio.Agent("mcts:playouts=2", network), "random": "random"}
        return torneio.match("hex:size=3", agents, pairs=2).folder

    old = match()
    assert network.training and network[0].num_batches_tracked == 0 and match() == old
    with torch.no_grad():
        network[1].value.bias += 0.1
    assert match() != old
