#!/usr/bin/env python3
"""Measure `uct` beside OpenSpiel's C++ MCTSBot, in one sitting.

Both run 30,000 simulations from the start of each game, with one random rollout a simulation, on
one thread. They take turns, so that a noisy machine troubles both alike. On first use the script
installs OpenSpiel from PyPI into target/openspiel.
"""

import argparse
import importlib
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import time
import venv
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
OPENSPIEL = "open_spiel==2.0.2"
SIMULATIONS = 30_000


class Game(NamedTuple):
    """One game under both programs' names."""

    ours: str
    theirs: str


GAMES = [
    Game("hex:size=11,swap=none", "hex(board_size=11)"),
    Game("dots:size=5", "dots_and_boxes(num_rows=5,num_cols=5)"),
    Game("amazons:size=8", "amazons(board_size=8)"),
    Game("ouri", "oware"),
]


def restart_with_openspiel() -> None:
    """Return if OpenSpiel can be imported; otherwise run this script again where it can."""
    if importlib.util.find_spec("pyspiel"):
        return
    folder = ROOT / "target" / "openspiel"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if Path(sys.prefix) == folder:
        sys.exit(f"OpenSpiel is installed in {folder} but cannot be imported")
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", OPENSPIEL], check=True)
    sys.exit(subprocess.run([python, *sys.argv], check=False).returncode)


def openspiel_speed(game: str, seed: int) -> float:
    """Simulations a second."""
    pyspiel = importlib.import_module("pyspiel")
    rules = pyspiel.load_game(game)
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    # OpenSpiel's rewards span -1 to 1, twice ours, so the same search has twice the constant.
    bot = pyspiel.MCTSBot(rules, evaluator, 2 * 1.414, SIMULATIONS, 10_000, False, seed, False)
    state = rules.new_initial_state()
    began = time.perf_counter()
    root = bot.mcts_search(state)
    return float(root.explore_count) / (time.perf_counter() - began)


def torneio_speed(binary: Path, game: str, seed: int) -> float:
    """Simulations a second."""
    agent = f"uct:playouts={SIMULATIONS}"
    command = [str(binary), "analyze", game, "--agent", agent, "--seed", str(seed), "--json"]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return float(answer["nodes"] / answer["seconds"])


def main() -> None:
    """Print a Markdown table of median speeds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="a torneio binary (default: build one)")
    parser.add_argument("--rounds", type=int, default=7, help="searches by each side in each game")
    args = parser.parse_args()
    restart_with_openspiel()
    if args.binary is None:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    binary = args.binary or ROOT / "target" / "release" / "torneio"

    print("| Game | `uct`, simulations/s | OpenSpiel | Ratio |\n|---|--:|--:|--:|")
    for game in GAMES:
        rounds = [
            (torneio_speed(binary, game.ours, seed), openspiel_speed(game.theirs, seed))
            for seed in range(1, args.rounds + 1)
        ]
        ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"| `{game.ours}` | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
