"""Ctrl-C, the GIL and progress. A job here would run for hours, so a test that ends has stopped it."""

import os
import pty
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import torneio
from conftest import games_of


@contextmanager
def interrupted(is_due):
    """Sends Ctrl-C from another thread, which can run only if the job has released the GIL."""

    def interrupt():
        while not is_due():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        yield


def soon():
    time.sleep(0.2)
    return True


def has_games():
    return Path("run/games.csv").exists() and Path("run/games.csv").stat().st_size > 1000


def careless(state, rng):
    return rng.choice(state.legal_moves())


def indifferent(planes):
    return np.zeros((len(planes), 26)), np.zeros(len(planes))


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize(
    "mine", ["uct:playouts=9", careless, torneio.Agent("mcts:playouts=9", indifferent)]
)
def test_an_interrupted_run_has_its_games_and_its_report(mine, workers):
    agents = {"mine": mine, "uct": "uct:playouts=50"}
    with ThreadPoolExecutor(2) as pool, interrupted(has_games):
        torneio.match(
            "hex:size=5", agents, pairs=10**6, out="run", executor=pool if workers else None
        )
    kept = games_of("run")
    assert Path("run/report.html").exists()
    torneio.match("hex:size=5", agents, pairs=int(kept.opening.max()), out="whole")
    assert games_of("whole").loc[kept.index].equals(kept)


@pytest.mark.parametrize(
    "job",
    [
        lambda: torneio.analyze("hex", "mcts:time=1h"),
        lambda: torneio.analyze(
            "hex:size=5", torneio.Agent("mcts:time=1h,solver=false", indifferent)
        ),
        lambda: torneio.analyze([torneio.Game("hex").new_state()] * 2, "alphabeta:time=1h"),
        lambda: torneio.match("hex", ["mcts:time=1h", "random"], opening_plies=2, threads=1),
        lambda: torneio.match("hex", [lambda state: time.sleep(3600), "random"], opening_plies=2),
    ],
)
def test_a_long_move_is_interrupted(job):
    with interrupted(soon):
        job()


def test_an_interrupted_solve_leaves_its_checkpoint():
    with interrupted(soon):
        torneio.solve("hex:swap=none", memory="16MiB", checkpoint="saved")
    assert any(file.stat().st_size > 0 for file in Path("saved").iterdir())
    assert torneio.solve("hex:swap=none", memory="16MiB", checkpoint="saved", time=0.01).stopped


def test_the_command_ends_with_130_after_ctrl_c():
    arguments = [
        "torneio",
        "match",
        "hex:size=5",
        "uct:playouts=50",
        "--pairs=1000000",
        "--out=run",
    ]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        while not has_games():
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        errors = run.communicate()[1]
    assert run.returncode == 130 and "Traceback" not in errors


def test_a_terminal_shows_a_bar_and_clears_it():
    script = "import time, torneio; torneio.match('hex:size=3', [lambda state: time.sleep(0.05) or state.legal_moves()[0], 'random'], pairs=4)"
    terminal, other_end = pty.openpty()
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], stderr=other_end, check=True)
    shown = os.read(terminal, 1 << 16).decode()
    assert "░" in shown and "of 8 games" in shown and shown.endswith("\r\x1b[K")
