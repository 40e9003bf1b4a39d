"""Running programs and timing them."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

Rows = Iterator[Sequence[str]]


@dataclass(frozen=True)
class Run:
    """What a command printed, and what it cost."""

    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(command: Sequence[str], given: str = "") -> Run:
    """Runs a command to its end, and exits with its error output if it fails."""
    with (
        tempfile.TemporaryFile("w+") as stdin,
        tempfile.TemporaryFile("w+") as stdout,
        tempfile.TemporaryFile("w+") as stderr,
    ):
        stdin.write(given)
        stdin.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{stderr.read()}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(stdout.read(), seconds, usage.ru_utime + usage.ru_stime, peak / 1e6)


@dataclass(frozen=True)
class Sitting:
    """The programs to measure, and a folder for what they write."""

    binary: Path
    rounds: int
    scratch: Path
    peers: dict[str, str]

    def torneio(self, *arguments: object) -> Run:
        return run([str(self.binary), *map(str, arguments), "--json"])

    def peer(self, name: str, *arguments: object, given: str = "") -> Run:
        return run([*shlex.split(self.peers[name]), *map(str, arguments)], given)

    def pace(self, game: str, agent: str, seed: int) -> float:
        """The nodes a second of one search from the start, in a fresh process."""
        found = self.torneio("analyze", game, "--agent", agent, "--seed", seed).json
        return float(found["nodes"] / found["seconds"])

    def medians(self, measure: Callable[..., Sequence[float]], *arguments: object) -> list[float]:
        """Calls `measure` with the round's number last. Within a round its figures are taken in
        turn, so that a noisy machine troubles all alike."""
        rounds = [measure(*arguments, number) for number in range(1, self.rounds + 1)]
        return [statistics.median(figures) for figures in zip(*rounds, strict=True)]


def rounded(number: float) -> str:
    """To three figures, with commas."""
    return f"{float(f'{number:.3g}'):,.0f}"
