"""Measure the figures of docs/methods/speed.md again, and print them as Markdown tables.

    cargo build --release && python3 scripts/speed [PART...]

Leave the machine idle. A ratio counts only if both sides ran in one sitting, so each part runs its
peer itself. `aalina` and `benzene` need your own builds, and are left out without them.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import aalina
import benzene
import networks
import openspiel
import own
import package
from sitting import ROOT, Rows, Sitting

PARTS: dict[str, Callable[[Sitting], Rows]] = {
    "searches": own.searches,
    "networks": networks.compare,
    "openspiel": openspiel.compare,
    "python-steps": package.steps,
    "python-searches": package.searches,
    "aalina": aalina.compare,
    "growth": own.growth,
    "runner": own.runner,
    "jobs": own.jobs,
    "benzene": benzene.compare,
    "threads": own.threads,
    "solver-threads": own.solver_threads,
}


def print_table(rows: Rows) -> None:
    """The first row is the heading. Each is printed as soon as it is measured."""
    for index, row in enumerate(rows):
        print("|", " | ".join(row), "|", flush=True)
        if index == 0:
            print("|---|" + "--:|" * (len(row) - 1))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/speed", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "torneio")
    parser.add_argument("--rounds", type=int, default=5, help="the runs that a median is of")
    parser.add_argument("--aalina", metavar="COMMAND", help="the command that starts Aalina")
    parser.add_argument("--mohex", metavar="COMMAND", help="the command that starts MoHex")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; the parts are {', '.join(PARTS)}")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: run cargo build --release")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")

    peers = {"aalina": arguments.aalina, "benzene": arguments.mohex}
    with tempfile.TemporaryDirectory() as scratch:
        sitting = Sitting(arguments.binary.resolve(), arguments.rounds, Path(scratch), peers)
        for part in arguments.parts or PARTS:
            if part in peers and not peers[part]:
                print(f"{part} is left out: see --help", file=sys.stderr)
                continue
            print(f"\n## {part}\n")
            print_table(PARTS[part](sitting))


if __name__ == "__main__":
    main()
