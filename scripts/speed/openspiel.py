"""`uct` beside OpenSpiel's C++ MCTSBot, which is installed from PyPI into target/openspiel.

Run as a program, this file measures one of OpenSpiel's searches.
"""

import importlib
import subprocess
import sys
import time
import venv

from sitting import ROOT, Rows, Sitting, rounded, run

SIMULATIONS = 30_000

# Each game under both programs' names.
GAMES = {
    "hex:size=11,swap=none": "hex(board_size=11)",
    "dots:size=5": "dots_and_boxes(num_rows=5,num_cols=5)",
    "amazons:size=8": "amazons(board_size=8)",
    "ouri": "oware",
}


def install() -> str:
    """A Python that has OpenSpiel."""
    folder = ROOT / "target" / "openspiel"
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "open_spiel==2.0.2"], check=True)
    return str(python)


def simulations_a_second(game: str, seed: int) -> float:
    pyspiel = importlib.import_module("pyspiel")
    rules = pyspiel.load_game(game)
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    # OpenSpiel's rewards span -1 to 1, twice ours, so the same search has twice the constant.
    bot = pyspiel.MCTSBot(rules, evaluator, 2 * 1.414, SIMULATIONS, 10_000, False, seed, False)
    state = rules.new_initial_state()
    began = time.perf_counter()
    root = bot.mcts_search(state)
    return float(root.explore_count) / (time.perf_counter() - began)


def compare(sitting: Sitting) -> Rows:
    python = install()

    def measure(game: str, seed: int) -> list[float]:
        ours = sitting.pace(game, f"uct:playouts={SIMULATIONS}", seed)
        return [ours, float(run([python, __file__, GAMES[game], str(seed)]).output)]

    yield ["Game", "`uct`", "OpenSpiel", "Ratio"]
    for game in GAMES:
        ours, theirs = sitting.medians(measure, game)
        yield [f"`{game}`", rounded(ours), rounded(theirs), f"{ours / theirs:.0f}×"]


if __name__ == "__main__":
    print(simulations_a_second(sys.argv[1], int(sys.argv[2])))
