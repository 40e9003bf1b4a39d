"""Calling torneio, and keeping tables."""

import csv
import json
import math
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXPERIMENTS = ROOT / "experiments" / "study"

Row = dict[str, Any]


def experiment(name: str) -> dict[str, Any]:
    return tomllib.loads((EXPERIMENTS / f"{name}.toml").read_text())


def share(points: float, trials: int) -> Row:
    """A share with Wilson's 95% interval, which draws only make more cautious."""
    z, mean = 1.96, points / trials
    middle = (mean + z * z / (2 * trials)) / (1 + z * z / trials)
    reach = z * math.sqrt(mean * (1 - mean) / trials + (z / trials / 2) ** 2) / (1 + z * z / trials)
    return {"share": mean, "low": middle - reach, "high": middle + reach}


@dataclass(frozen=True)
class Bench:
    """The program, and where its runs and the study's tables go."""

    binary: Path
    runs: Path
    out: Path
    threads: int | None
    # The other programs' names, each with its command if that was given.
    commands: tuple[tuple[str, str | None], ...]

    def ask(self, *arguments: str) -> dict[str, Any]:
        command = [str(self.binary), *arguments, "--json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"torneio {' '.join(arguments)}\n{done.stderr}")
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def play(self, folder: str, *arguments: str) -> dict[str, Any]:
        print(folder, file=sys.stderr)
        threads = ["--threads", str(self.threads)] if self.threads else []
        return self.ask(*arguments, "--out", str(self.runs / folder), *threads)

    def run(self, name: str) -> dict[str, Any]:
        return self.play(name, "run", str(EXPERIMENTS / f"{name}.toml"))

    def save(self, name: str, rows: list[Row]) -> None:
        self.out.mkdir(parents=True, exist_ok=True)
        with (self.out / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            for row in rows:
                writer.writerow({k: round(v, 4) if type(v) is float else v for k, v in row.items()})

    def load(self, name: str) -> list[Row]:
        with (self.out / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))
