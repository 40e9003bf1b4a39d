"""The games of two versions of a Python agent are never mixed, and those of one always resume."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torneio
from conftest import command

SCRIPT = """
import functools, logging, os, pathlib, random, re, threading
import numpy as np
import helpers, torneio

TABLE = np.array([1, 2, 3])
WORDS = {"x", "y", re.compile("z"), frozenset("ab"), frozenset("cd")}
lock, log, dice, calls = threading.Lock(), logging.getLogger("mine"), random.Random(), []

class Style:
    bias = 4
    def __init__(self):
        self.width = 5
    @property
    def depth(self):
        return 6
    @functools.cache
    def __call__(self):
        return 13

@functools.cache
def loaded():
    parts = [np.load(file) for file in pathlib.Path("saved").iterdir()]
    return np.load("weights.npy") + np.load(os.path.join("nets", "best", "head.npy")) + sum(parts)

def make(offset):
    def mine(state, margin=7):
        from package import late
        with lock, open("moves.txt", "a") as notes:
            log.debug("%s", dice.random())
            calls.append(print(state.position, file=notes))
        total = TABLE.sum() + len(WORDS) + style.width + style.depth + offset + margin + 8
        total += style() + helpers.score() + late.VALUE + loaded().sum() + ("a" in {"a", "b"})
        return state.legal_moves()[total % len(state.legal_moves())]
    return mine

style = Style()
print(torneio.match("hex:size=3", {"mine": make(9), "other": "random"}, pairs=2, out="run").played)
"""


def write(script=SCRIPT, helpers="def score(): return 10", late="VALUE = 11", changed=None):
    for folder in ("package", "nets/best", "saved"):
        os.makedirs(folder, exist_ok=True)
    for name, text in (("script", script), ("helpers", helpers), ("package/late", late)):
        Path(f"{name}.py").write_text(text)
    for file in ("weights.npy", "nets/best/head.npy", "saved/0.npy"):
        np.save(file, [int(file == changed)])


def play(hash_seed):
    settings = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONDONTWRITEBYTECODE": "1"}
    arguments = [sys.executable, "script.py"]
    return subprocess.run(arguments, env=settings, capture_output=True, text=True, check=False)


def test_the_same_agent_resumes_in_another_process():
    write()
    assert play("1").stdout == "4\n"
    write("# Lines may move.\nunused = 1\n" + SCRIPT.replace("pairs=2", "pairs=3"))
    assert play("2").stdout == "2\n"


@pytest.mark.parametrize(
    ("change", "part"),
    [
        *(
            ({"script": SCRIPT.replace(old, new)}, part)
            for old, new, part in [
                ("+ 8", "- 8", "code"),
                ("[1, 2, 3]", "[1, 2, 4]", "data"),
                ("bias = 4", "bias = 0", "data"),
                ("width = 5", "width = 0", "code"),
                ("return 6", "return 0", "code"),
                ("return 13", "return 0", "code"),
                ("margin=7", "margin=0", "data"),
                ("make(9)", "make(0)", "data"),
            ]
        ),
        ({"helpers": "def score(): return 0"}, "code"),
        ({"late": "VALUE = 0"}, "data"),
        ({"changed": "weights.npy"}, "file weights.npy"),
        ({"changed": "nets/best/head.npy"}, "file nets/best/head.npy"),
        ({"changed": "saved/0.npy"}, "file saved"),
    ],
)
def test_any_change_is_refused(change, part):
    write()
    assert play("1").stdout == "4\n"
    write(**change)
    assert f"the {part} of agent `mine` has changed" in play("1").stderr


def test_a_retrained_network_gets_a_folder_of_its_own_and_is_not_rated_with_the_old():
    weights, calls = np.zeros(10), []

    def evaluate(planes):
        calls.append(len(planes))
        return np.tile(weights, (len(planes), 1)), np.zeros(len(planes))

    def match(**options):
        agents = {"net": torneio.Agent("mcts:playouts=4", evaluate), "random": "random"}
        return torneio.match("hex:size=3", agents, pairs=3, **options)

    old = match()
    assert (match().folder, match().played) == (old.folder, 0)
    weights[4] = 1
    new = match()
    assert new.folder != old.folder and new.played == 6
    with pytest.raises(ValueError, match="the data of agent `net` has changed"):
        match(out=old.folder)
    assert "the data of agent `net` differs" in command("rate", old.folder, new.folder).stderr


def test_an_agent_that_has_learnt_in_a_run_is_another():
    weights = np.zeros(3)

    def learner(state):
        weights[0] += 0.5
        return state.legal_moves()[0]

    first, second = (torneio.match("hex:size=3", [learner, "random"], pairs=1) for _ in range(2))
    assert first.folder != second.folder


def test_weights_that_were_loaded_before_their_file_changed_do_not_pass_for_the_new_ones():
    loaded = []

    def mine(state):
        if not loaded:
            loaded.append(np.load("weights.npy"))
        return state.legal_moves()[loaded[0][0]]

    def folder():
        return torneio.match("hex:size=3", [mine, "random"], pairs=1).folder

    np.save("weights.npy", [0])
    old = folder()
    assert folder() == old
    np.save("weights.npy", [-1])
    stale = folder()
    loaded.clear()
    assert len({old, stale, folder()}) == 3


def test_a_file_that_changes_during_a_run_stops_it():
    np.save("weights.npy", [0])
    calls = iter(range(1000))

    def mine(state):
        if next(calls) == 30:
            np.save("weights.npy", [1, 2])
        return state.legal_moves()[0]

    with pytest.raises(ValueError, match="weights.npy has changed since the run began"):
        torneio.match("hex:size=3", [mine, "random"], pairs=100, threads=1)


def test_what_cannot_be_read_needs_a_version():
    stream = (number for number in range(10**6))

    def mine(state):
        return state.legal_moves()[next(stream) % 1]

    def match(agent, out):
        return torneio.match("hex:size=3", {"mine": agent, "other": "random"}, pairs=1, out=out)

    with pytest.warns(UserWarning, match="holds a `builtins.generator`"):
        match(mine, "unknown")
    with pytest.warns(UserWarning, match="holds"), pytest.raises(ValueError, match="has changed"):
        match(mine, "unknown")
    assert [match(torneio.Agent(mine, version="1"), "known").played for _ in range(2)] == [2, 0]
    with pytest.raises(ValueError, match="the version of agent `mine` has changed"):
        match(torneio.Agent(mine, version="2"), "known")
