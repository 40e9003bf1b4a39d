"""Elo against the time of training, from the trainer's own ratings."""

import csv
import subprocess
import sys

from bench import Bench, Row

GAME, TIME, SEED = "hex:size=7", "30m", 232


def curve(bench: Bench) -> list[Row]:
    out = bench.runs / "training"
    flags = [f"--out={out}", f"--time={TIME}", f"--seed={SEED}", "--threads=1"]
    command = [sys.executable, "-m", "torneio.train", GAME, *flags]
    subprocess.run(command, stdout=sys.stderr, check=True)
    with (out / "curve.csv").open(newline="") as file:
        return [
            {"minutes": 60 * float(row["cpu_hours"])}
            | {column: row[column] for column in ["games", "elo", "low", "high"]}
            for row in csv.DictReader(file)
        ]
