#!/usr/bin/env python3
"""Measure `torneio solve` beside Benzene's Hex solver, in one sitting.

Give the path of your own build of Benzene's `mohex`. Both run on one thread, and the figures are
CPU seconds. Benzene's leave out the time that it takes to start. The winners must agree.
"""

import argparse
import json
import resource
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
POSITIONS = ROOT / "crates" / "search" / "tests" / "data" / "solved-hex.jsonl"


def timed(command: Sequence[str], given: str = "") -> tuple[str, float]:
    """What a command prints, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, input=given, text=True, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def benzene(mohex: Path, size: int, lines: Sequence[Sequence[str]]) -> tuple[list[str], float]:
    """The winning seat after each line of moves. The lines share one table."""
    command = [str(mohex), "--use-logfile=0", "--quiet"]
    script = []
    for moves in lines:
        script += [f"boardsize {size}", "clear_board"]
        script += [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves)]
        script.append(f"dfpn-solve-state {'bw'[len(moves) % 2]}")
    replies, seconds = timed(command, "\n".join([*script, "quit\n"]))
    _, start_up = timed(command, f"boardsize {size}\nquit\n")
    seats = {"black": "first", "white": "second"}
    return [seats[word] for word in replies.split() if word in seats], seconds - start_up


def compare_position(torneio: Path, mohex: Path, size: int, moves: str) -> tuple[float, float]:
    """Our seconds and Benzene's for one position."""
    game = f"hex:size={size},swap=none"
    answer, ours = timed([str(torneio), "solve", game, "--moves", moves, "--json"])
    winners, theirs = benzene(mohex, size, [moves.split()])
    if winners != [json.loads(answer)["winner"]]:
        sys.exit(f"the solvers disagree on {game} after {moves}")
    return ours, theirs


def compare_map(torneio: Path, mohex: Path, size: int) -> tuple[float, float]:
    """Our seconds and Benzene's for every opening. Benzene gets one of each symmetric pair."""
    answer, ours = timed([str(torneio), "solve", f"hex:size={size},swap=none", "--all", "--json"])
    cells = [f"{chr(ord('a') + x)}{y + 1}" for y in range(size) for x in range(size)]
    half = cells[: (len(cells) + 1) // 2]
    winners, theirs = benzene(mohex, size, [[cell] for cell in half])
    if [w == "first" for w in winners] != [c in json.loads(answer)["optimal"] for c in half]:
        sys.exit(f"the solvers disagree on the {size}x{size} map")
    return ours, theirs


def print_row(job: str, ours: float, theirs: float) -> None:
    """One row of the table."""
    print(f"| {job} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mohex", type=Path, help="Benzene's mohex binary")
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "torneio")
    args = parser.parse_args()

    print("| Hex | Torneio, s | Benzene, s | Ratio |\n|---|--:|--:|--:|")
    cases = [json.loads(line) for line in POSITIONS.read_text().splitlines()]
    sizes = [int(case["game"].split("=")[1].split(",")[0]) for case in cases]
    times = [
        compare_position(args.binary, args.mohex, size, case["moves"])
        for size, case in zip(sizes, cases, strict=True)
    ]
    print_row(f"{len(cases)} positions", sum(t[0] for t in times), sum(t[1] for t in times))
    print_row("7x7, every opening", *compare_map(args.binary, args.mohex, 7))
    print_row("8x8 after e4", *compare_position(args.binary, args.mohex, 8, "e4"))


if __name__ == "__main__":
    main()
