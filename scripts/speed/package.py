"""The Python package: `BatchEnv` beside OpenSpiel and pgx, and searches that call Python.

The package is built from the checkout, and installed beside those two. Run as a program, this file
measures one rate.
"""

import csv
import importlib
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import openspiel
from sitting import ROOT, Rows, Sitting, rounded, run

BATCH = 1024
SECONDS = 2.0
SEARCH = "mcts:playouts=800"


@cache
def install() -> str:
    python = openspiel.install()
    subprocess.run([python, "-m", "pip", "install", "--quiet", "pgx==2.6.0", ROOT], check=True)
    return python


def a_second(work: Callable[[], int]) -> float:
    """The rate of whatever `work` counts. Its first call is a warm-up."""
    work()
    began, count = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < SECONDS:
        count += work()
    return count / spent


def our_steps(game: str, seed: int) -> float:
    env = importlib.import_module("torneio").BatchEnv(game, BATCH, seed)
    last = [env.reset()]

    def step() -> int:
        last[0] = env.step(env.random_actions())
        return BATCH

    return a_second(step)


def openspiel_steps(game: str, seed: int) -> float:
    rules = importlib.import_module("pyspiel").load_game(openspiel.GAMES[game])
    observer = importlib.import_module("open_spiel.python.observation").make_observation(rules)
    choose = random.Random(seed).choice

    def play() -> int:
        state, steps = rules.new_initial_state(), 0
        while not state.is_terminal():
            observer.set_from(state, state.current_player())
            state.apply_action(choose(state.legal_actions()))
            steps += 1
        return steps

    return a_second(play)


def pgx_steps(game: str, seed: int) -> float:
    """Of the four games, pgx has only 11x11 Hex. Its whole step is compiled, with the choice."""
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make("hex")
    step = importlib.import_module("pgx.experimental").auto_reset(env.step, env.init)

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, choice, restart = jax.random.split(key, 3)
        actions = jax.random.categorical(choice, jax.numpy.log(state.legal_action_mask))
        return jax.vmap(step)(state, actions, jax.random.split(restart, BATCH)), key

    key, compiled = jax.random.PRNGKey(seed), jax.jit(advance)
    last = [(jax.vmap(env.init)(jax.random.split(key, BATCH)), key)]

    def steps() -> int:
        last[0] = jax.block_until_ready(compiled(*last[0]))
        return BATCH

    return a_second(steps)


def simulations(job: str, seed: int) -> float:
    """With an evaluator that does nothing, in 11x11 Hex."""
    torneio, numpy = importlib.import_module("torneio"), importlib.import_module("numpy")
    logits, values = numpy.zeros((4096, 122), "float32"), numpy.zeros(4096, "float32")
    agent = torneio.Agent(SEARCH, lambda planes: (logits[: len(planes)], values[: len(planes)]))
    start = torneio.Game("hex").new_state()

    def match() -> int:
        with tempfile.TemporaryDirectory() as out:
            options = {"pairs": 32, "opening_plies": 2, "seed": seed, "threads": 1}
            torneio.match("hex", [agent], out=out, progress=False, **options)
            with open(f"{out}/games.csv", encoding="utf-8") as games:
                rows = csv.DictReader(games)
                return sum(int(row["first_nodes"]) + int(row["second_nodes"]) for row in rows)

    jobs = {
        "`analyze`, one state": lambda: torneio.analyze(start, agent, seed=seed).nodes,
        "`analyze`, 64 states": lambda: sum(
            it.nodes for it in torneio.analyze([start] * 64, agent)
        ),
        "`match`, 64 games": match,
    }
    return a_second(jobs[job])


def measured(python: str, rate: Callable[[str, int], float], subject: str, seed: int) -> float:
    return float(run([python, __file__, rate.__name__, subject, str(seed)]).output)


def steps(sitting: Sitting) -> Rows:
    python = install()

    def measure(game: str, seed: int) -> list[float]:
        rates = [our_steps, openspiel_steps, *([pgx_steps] if game.startswith("hex") else [])]
        return [measured(python, rate, game, seed) for rate in rates]

    yield ["Game", "`BatchEnv`", "OpenSpiel", "pgx", "Ratio to the faster"]
    for game in openspiel.GAMES:
        ours, *peers = sitting.medians(measure, game)
        cells = [*map(rounded, peers), ""][:2]
        yield [f"`{game}`", rounded(ours), *cells, f"{ours / max(peers):.0f}×"]


def searches(sitting: Sitting) -> Rows:
    python = install()
    yield ["Call", "Simulations a second"]
    for job in ["`analyze`, one state", "`analyze`, 64 states", "`match`, 64 games"]:
        (rate,) = sitting.medians(lambda job, seed: [measured(python, simulations, job, seed)], job)
        yield [job, rounded(rate)]


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        # JAX would otherwise take every core.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(globals()[sys.argv[1]](sys.argv[2], int(sys.argv[3])))
