"""Runs on executors play the games of a local run, and solves find what a local solve does."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torneio
from conftest import CHECKOUT, games_of

WEIGHTS = np.random.default_rng(1).normal(size=(30_000, 50)).astype(np.float32)


def careless(state, rng):
    return rng.choice(state.legal_moves())


def evaluate(planes):
    stones = (planes[:, 0].reshape(len(planes), -1) @ np.arange(49)).astype(int)
    return WEIGHTS[stones], np.tanh(WEIGHTS[stones, 0])


def experiment_with_files():
    """Its network, its program and its openings are files, by relative and by absolute paths."""
    shutil.copy(CHECKOUT / "crates/search/tests/data/onnx/hex.onnx", "hex.onnx")
    shutil.copy(CHECKOUT / "examples/python/agent.py", "mine.py")
    Path("book.txt").write_text("a1 b2\nc3 d4\n")
    Path("files.toml").write_text(f"""
        games = ["hex:size=7"]
        pairs = 2
        opening_file = "book.txt"
        opening_plies = 1
        [agents]
        near = "mcts:playouts=2,net=hex.onnx"
        far = "mcts:playouts=1,net={Path("hex.onnx").absolute()}"
        program = "ugi:cmd=python3 mine.py"
    """)
    return "files.toml"


@pytest.fixture
def elsewhere(tmp_path_factory):
    """Two worker processes, whose working folder is not ours."""
    folder, context = tmp_path_factory.mktemp("worker"), multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(2, context, os.chdir, (folder,)) as executor:
        yield executor


class Hiding:
    """An executor that takes some files away before any job begins."""

    def __init__(self, executor, files):
        self.executor, self.files = executor, files

    def submit(self, *call):
        while self.files:
            os.remove(self.files.pop())
        return self.executor.submit(*call)


def test_workers_need_none_of_our_files_or_modules(elsewhere):
    agents = {"net": torneio.Agent("mcts:playouts=[3,6]", evaluate), "careless": careless}
    local = torneio.run(experiment_with_files(), agents, out="local")
    hiding = Hiding(elsewhere, ["hex.onnx", "book.txt"])
    remote = torneio.run("files.toml", agents, out="remote", executor=hiding)
    assert games_of("remote").equals(games_of("local")) and remote.pairings == local.pairings
    assert set(games_of("remote").ending) == {"normal"}


def test_a_sequential_test_stops_at_the_same_pair_and_resumes_either_way():
    def match(out, executor=None, **options):
        agents = ["uct:playouts=30", careless]
        return torneio.match(
            "hex:size=4", agents, sprt=(0, 50), out=out, executor=executor, **options
        )

    with ThreadPoolExecutor(3) as executor:
        assert match("remote", executor, pairs=2).finished == 4
        assert match("remote", pairs=4).played == 4
        assert match("remote", executor).sprt == match("local").sprt
    assert games_of("remote").equals(games_of("local"))


def test_forfeits_and_exceptions_come_home(elsewhere):
    def hasty(state):
        return "b2" if state.to_move == "second" else state.legal_moves()[0]

    def broken(state):
        raise ZeroDivisionError("my mistake")

    torneio.match(
        "hex:size=4", [hasty, "random"], pairs=2, opening_plies=0, out="run", executor=elsewhere
    )
    assert Path("run/forfeits.jsonl").read_text().count("is not legal here") == 2
    with pytest.raises(ZeroDivisionError, match="my mistake"):
        torneio.match("hex:size=4", [broken, "random"], executor=elsewhere)


def test_a_worker_with_other_weights_is_refused(elsewhere):
    def mine(state):
        file = Path("weight.txt")
        return state.legal_moves()[int(file.read_text()) if file.exists() else 0]

    Path("weight.txt").write_text("0")
    with pytest.warns(UserWarning, match="weight.txt, which a worker lacks"):
        torneio.match("hex:size=4", [mine, "random"], pairs=1, executor=elsewhere)
    elsewhere.submit(Path("weight.txt").write_text, "-1").result()
    with pytest.raises(ValueError, match="a worker's differs"):
        torneio.match("hex:size=4", [mine, "random"], executor=elsewhere)


@pytest.fixture
def dask(tmp_path_factory):
    """The client of a real scheduler, and the processes of its two workers."""
    from distributed import Client, LocalCluster

    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=0, **place) as cluster, Client(cluster) as client:
        arguments = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        arguments += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [subprocess.Popen(arguments, cwd=tmp_path_factory.mktemp("worker")) for _ in "ab"]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_dask_worker_may_be_killed_midway(dask):
    (client, workers), saved = dask, []

    def slow(state, rng):
        time.sleep(0.002)
        return careless(state, rng)

    def kill_one_midway():
        log = Path("remote/games.csv")
        while not (log.exists() and len(log.read_text().splitlines()) > 20):
            time.sleep(0.01)
        workers[0].send_signal(signal.SIGKILL)
        saved.append(len(log.read_text().splitlines()))

    agents = {
        "slow": slow,
        "net": torneio.Agent("mcts:playouts=3", evaluate),
        "uct": "uct:playouts=9",
    }
    threading.Thread(target=kill_one_midway, daemon=True).start()
    torneio.match("hex:size=7", agents, pairs=30, out="remote", executor=client.get_executor())
    assert workers[0].poll() == -signal.SIGKILL and saved[0] < 150
    torneio.match("hex:size=7", agents, pairs=30, out="local")
    assert len(games_of("local")) == 180 and games_of("remote").equals(games_of("local"))


def test_a_solve_outlives_a_dask_worker_and_its_coordinator(dask):
    (client, workers), store = dask, Path("saved/results")
    call = {"state": "dots:size=3x4", "checkpoint": "saved", "memory": "256MiB", "progress": False}
    script = f"""
import distributed, torneio
torneio.solve(**{call}, executor=distributed.Client({client.scheduler.address!r}).get_executor())
"""

    def wait_for_lines(count):
        while not (store.exists() and store.read_text().count("\n") >= count):
            assert coordinator.poll() is None
            time.sleep(0.01)

    with subprocess.Popen([sys.executable, "-c", script]) as coordinator:
        try:
            wait_for_lines(7)
            workers[0].kill()
            wait_for_lines(12)
        finally:
            coordinator.kill()
    before = store.read_text().rpartition("\n")[0]
    solution = torneio.solve(**call, executor=client.get_executor())
    assert (solution.winner, solution.margin) == ("draw", 0)
    assert store.read_text().startswith(before) and solution.nodes > 0


def test_a_solve_on_an_executor_maps_the_moves_and_keeps_its_time_limit(elsewhere):
    options = {"all": True, "memory": "16MiB"}
    local = torneio.solve("hex:size=5", **options)
    remote = torneio.solve("hex:size=5", executor=elsewhere, **options)
    assert remote.winner == "second" and remote.without_swap.optimal == local.without_swap.optimal
    with ThreadPoolExecutor(2) as executor:
        stopped = torneio.solve("amazons", time=0.3, executor=executor, **options)
    assert (stopped.winner, stopped.stopped) == (None, "time")
    with pytest.raises(TypeError, match="submit"):
        torneio.solve("hex:size=3", executor="dask")
