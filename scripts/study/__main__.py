"""Run the study of docs/methods/study.md again, and write its tables and plots to results/study.

    cargo build --release && pip install ".[train]" matplotlib && python3 scripts/study [PART...]

The runs are kept under runs/study, so the same command resumes them. Most games are timed: leave
the machine idle. A match against another program is left out unless you give its command.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import peers
import plots
import solved
import tournaments
import training
from bench import ROOT, Bench, Row

TIMES, SIMULATIONS = ["10ms", "100ms", "1s"], ["4", "16", "64", "400"]

PARTS: dict[str, Callable[[Bench], list[Row]]] = {
    "baseline": tournaments.baseline,
    "equal-time": partial(tournaments.by_budget, "equal-time", TIMES, "alphabeta"),
    "networks": partial(tournaments.by_budget, "networks", TIMES, "hand-made"),
    "gumbel": partial(tournaments.by_budget, "gumbel", SIMULATIONS, "puct"),
    "training": training.curve,
    "doubling": tournaments.doubling,
    "threads-equal-time": partial(tournaments.against_one_thread, "threads-equal-time"),
    "threads-equal-nodes": partial(tournaments.against_one_thread, "threads-equal-nodes"),
    "techniques": tournaments.techniques,
    "first-seat": tournaments.first_seat,
    "solved-boards": solved.kept_wins,
    "acceptance": tournaments.acceptance,
    **{name: partial(peers.match, name) for name in peers.PROGRAMS},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/study", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "torneio")
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "study")
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "study")
    parser.add_argument("--threads", type=int, help="games to play at once")
    parser.add_argument("--draw", action="store_true", help="only draw the tables in --out")
    for name in peers.PROGRAMS:
        parser.add_argument(f"--{name}", metavar="COMMAND", help="the command that starts it")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; the parts are {', '.join(PARTS)}")
    if not (arguments.draw or arguments.binary.is_file()):
        parser.error(f"{arguments.binary} is missing: run cargo build --release")

    commands = tuple((name, getattr(arguments, name)) for name in peers.PROGRAMS)
    bench = Bench(arguments.binary, arguments.runs, arguments.out, arguments.threads, commands)
    for part in arguments.parts or PARTS:
        if (part, None) in commands:
            print(f"{part} is left out: see --help", file=sys.stderr)
            continue
        if not arguments.draw:
            bench.save(part, PARTS[part](bench))
        if part in plots.PLOTS:
            plots.draw(part, bench.load(part), bench.out / f"{part}.svg")


if __name__ == "__main__":
    main()
