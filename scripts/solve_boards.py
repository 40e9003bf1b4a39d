#!/usr/bin/env python3
"""Solve the boards of results/solved from their starts, and write its table and maps again.

Everything runs on one thread. Name some jobs to run only those: the other rows of the table stay.
The long solves are not here: that folder's README has their commands.
"""

import argparse
import csv
import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "results" / "solved"
COLUMNS = ["job", "game", "winner", "margin", "best", "optimal", "nodes", "cpu_seconds", "proof"]


class Job(NamedTuple):
    """A board, and what to make of it."""

    name: str
    game: str
    draw_map: bool = False
    prove: bool = False


DOTS_SIZES = ["2x2", "2x3", "2x4", "2x5", "2x6", "3x3", "3x4", "3x5", "4x4"]
JOBS = [
    *(Job(f"hex-{n}x{n}", f"hex:size={n},swap=none", draw_map=True) for n in range(2, 8)),
    *(Job(f"amazons-{size}", f"amazons:size={size}") for size in ["4x4", "4x5", "5x4", "5x5"]),
    *(Job(f"amazons-{size}", f"amazons:size={size}") for size in ["6x4", "4x6", "5x6"]),
    Job("amazons-4x5-proof", "amazons:size=4x5", prove=True),
    *(Job(f"pawns-{n}x8", f"pawns:size={n}x8", draw_map=True) for n in range(1, 9)),
    *(Job(f"dots-{size}", f"dots:size={size}") for size in DOTS_SIZES),
]


def run_json(binary: Path, *arguments: str) -> dict[str, Any]:
    """What a torneio command answers."""
    done = subprocess.run([binary, *arguments, "--json"], stdout=subprocess.PIPE, check=True)
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def cpu_seconds() -> float:
    """The processor time of all finished commands."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(binary: Path, job: Job) -> dict[str, object]:
    """One row of the table. A proof uses the rules alone, and is checked and thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        proof = str(Path(folder) / "proof.txt")
        flags = ["--memory", "4GiB"]
        flags += ["--svg", str(RESULTS / f"{job.name}.svg")] if job.draw_map else []
        flags += ["--plain", "--proof", proof] if job.prove else []
        began = cpu_seconds()
        answer = run_json(binary, "solve", job.game, "--threads=1", *flags)
        row = {key: answer.get(key) for key in ["winner", "margin", "best", "nodes"]}
        row |= {"job": job.name, "game": job.game, "cpu_seconds": f"{cpu_seconds() - began:.2f}"}
        row["optimal"] = " ".join(sorted(answer.get("optimal", [])))
        if job.prove:
            checked = run_json(binary, "check", proof)
            basis = "conditional" if checked["conditional"] else "rules alone"
            row["proof"] = f"checked: {checked['positions']} positions; {basis}"
    return row


def main() -> None:
    """Run the jobs, saving the table after each."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="names or their beginnings, such as hex or pawns-8")
    parser.add_argument("--binary", type=Path, help="a torneio binary (default: build one)")
    args = parser.parse_args()
    chosen = [job for job in JOBS if job.name.startswith(tuple(args.jobs or [""]))]
    if not chosen:
        parser.error(f"no such job; there are {', '.join(job.name for job in JOBS)}")
    if args.binary is None:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    binary = args.binary or ROOT / "target" / "release" / "torneio"

    RESULTS.mkdir(parents=True, exist_ok=True)
    table = RESULTS / "boards.csv"
    old = csv.DictReader(table.read_text().splitlines() if table.exists() else [])
    rows: dict[str, dict[str, Any]] = {row["job"]: row for row in old}
    for job in chosen:
        row = rows[job.name] = solve(binary, job)
        print(f"{job.name}: {row['winner']}, {row['cpu_seconds']} s", flush=True)
        with table.open("w", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows[known.name] for known in JOBS if known.name in rows)


if __name__ == "__main__":
    main()
