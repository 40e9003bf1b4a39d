"""Matches against other programs, with the processor time of both sides."""

import csv
import os
import re
import resource
import tempfile
from dataclasses import replace
from pathlib import Path

from bench import Bench, Row, experiment
from tournaments import pairings

DESIGN = experiment("peers")
PROGRAMS = DESIGN["programs"]

# Runs a command, and then notes the processor time that it took.
METER = """sh -c '"$@"; times >>"$STUDY_TIMES"' sh"""


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def match(name: str, bench: Bench) -> list[Row]:
    """It is never resumed, since a killed match would lose its times. Ours include the referee's,
    and both sides' include starting up."""
    program = PROGRAMS[name]
    ours = f"best:time={program['time']}"
    theirs = f"{program['spec']}cmd={METER} {dict(bench.commands)[name]}"
    flags = [f"--{key}={DESIGN[key]}" for key in ["pairs", "seed"]]
    flags += [f"--opening-plies={program['opening_plies']}"]
    with tempfile.TemporaryDirectory() as scratch:
        alone, times = replace(bench, runs=Path(scratch), threads=1), Path(scratch, "times")
        os.environ["STUDY_TIMES"], before = str(times), seconds_of_children()
        run = alone.play(name, "match", program["game"], ours, theirs, *flags)
        whole = seconds_of_children() - before
        noted = re.findall(r"(\d+)m([\d.]+)s", times.read_text())
        with Path(scratch, name, "games.csv").open(newline="") as file:
            games = list(csv.DictReader(file))
    their_seconds = sum(60 * int(minutes) + float(seconds) for minutes, seconds in noted)
    rival = next(row["agent"] for row in run["ratings"] if row["agent"] != ours)
    return [
        pairings(run, rival)[0]
        | {"opponent": name, "forfeits": sum(row["forfeits"] for row in run["ratings"])}
        | {"moves": sum(int(game["first_moves"]) + int(game["second_moves"]) for game in games)}
        | {"cpu_seconds": whole - their_seconds, "opponent_cpu_seconds": their_seconds}
    ]
