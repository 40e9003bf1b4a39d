"""Run the study of docs/methods/study.md again, and write its tables and plots to results/study.

    cargo build --release && pip install matplotlib && python3 scripts/study [PART...]

The runs are kept under runs/study, so the same command resumes them. Most games are timed: leave
the machine idle.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plots
import solved
import tournaments
from bench import ROOT, Bench, Row

PARTS: dict[str, Callable[[Bench], list[Row]]] = {
    "equal-time": tournaments.equal_time,
    "doubling": tournaments.doubling,
    "techniques": tournaments.techniques,
    "first-seat": tournaments.first_seat,
    "solved-boards": solved.kept_wins,
    "acceptance": tournaments.acceptance,
    **{
        name: partial(tournaments.against_one_thread, name, agent)
        for name, agent in [
            ("threads-equal-time", "two"),
            ("threads-equal-nodes", "eight"),
            ("threads-twice-the-time", "twice"),
        ]
    },
    "best-against-uct": tournaments.best_against_uct,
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
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; the parts are {', '.join(PARTS)}")
    if not (arguments.draw or arguments.binary.is_file()):
        parser.error(f"{arguments.binary} is missing: run cargo build --release")

    bench = Bench(arguments.binary, arguments.runs, arguments.out, arguments.threads)
    for part in arguments.parts or PARTS:
        if not arguments.draw:
            bench.save(part, PARTS[part](bench))
        if part in plots.PLOTS:
            plots.draw(part, bench.load(part), bench.out / f"{part}.svg")


if __name__ == "__main__":
    main()
