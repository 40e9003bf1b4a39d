#!/usr/bin/env python3
"""Compare settings of the trainer by Elo, after equal time on one core.

    scripts/learning_settings.py hex:size=7 5m playouts=64 reuse=2 "channels=16 blocks=2"

It trains with the defaults and with each change, and then plays a round robin of their last networks
at equal time. One training of each is a single sample, so give the defaults twice, as `seed=2`, to
see how much two trainings differ by chance.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import torneio

ROOT = Path(__file__).resolve().parents[1]


def last_network(game: str, time: str, change: str, runs: Path) -> Path:
    out = runs / (change.replace(" ", "+") or "defaults")
    options = [f"--out={out}", f"--time={time}", "--threads=1", "--rating-share=0.02"]
    options += [f"--{setting}" for setting in change.split()]
    command = [sys.executable, "-m", "torneio.train", game, *options]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    files = sorted(out.glob("networks/*"), key=lambda it: (int(it.stem.split("-")[1]), it.suffix))
    return files[-1]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("game")
    parser.add_argument("time", help="of each training")
    parser.add_argument("changes", nargs="+", metavar="CHANGE")
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "learning-settings")
    parser.add_argument("--budget", default="time=3ms", help="of each move in the round robin")
    parser.add_argument("--pairs", type=int, default=25)
    parser.add_argument("--threads", type=int, help="games of the round robin at once")
    given = parser.parse_args()
    agents = {}
    for change in ["", *given.changes]:
        network = last_network(given.game, given.time, change, given.runs)
        agents[change or "defaults"] = f"mcts:net={network},{given.budget}"
    print(
        torneio.match(
            given.game, agents, pairs=given.pairs, anchor="defaults", threads=given.threads
        )
    )


if __name__ == "__main__":
    main()
