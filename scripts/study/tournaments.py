"""The parts of the study that are tournaments. Each gives the rows of its table."""

import csv
import re
from dataclasses import replace
from typing import Any

from bench import EXPERIMENTS, Bench, Row, experiment, share

SEARCHES = ["uct", "mcts", "alphabeta"]
COLUMNS = ["game", "agent", "opponent", "games", "score", "elo", "low", "high"]


def pairings(run: dict[str, Any], opponent: str) -> list[Row]:
    rows = [row for row in run["pairings"] if row["opponent"] == opponent]
    return [{column: row[column] for column in COLUMNS} for row in rows]


def baseline(bench: Bench) -> list[Row]:
    return pairings(bench.run("baseline"), "uct")


def by_budget(folder: str, budgets: list[str], opponent: str, bench: Bench) -> list[Row]:
    """The matches against one opponent, in a folder with an experiment for each budget."""
    return [
        {"budget": budget} | row
        for budget in budgets
        for row in pairings(bench.run(f"{folder}/{budget}"), opponent)
    ]


def doubling(bench: Bench) -> list[Row]:
    """The gain from the least time to the most, which is four doublings, shared among them."""
    rows = []
    for search in SEARCHES:
        for row in pairings(bench.run(f"doubling-{search}"), f"{search}:time=1ms"):
            if row["agent"] == f"{search}:time=16ms":
                each = {key: row[key] and row[key] / 4 for key in ["elo", "low", "high"]}
                rows.append({"game": row["game"], "search": search} | each)
    return rows


def technique_files() -> list[str]:
    return sorted(f"techniques/{path.stem}" for path in (EXPERIMENTS / "techniques").glob("*.toml"))


def techniques(bench: Bench) -> list[Row]:
    """In each file the whole search runs a gauntlet of agents named for the switch they lack."""
    rows = []
    for name in technique_files():
        search = experiment(name)["gauntlet"]
        for row in bench.run(name)["pairings"]:
            if row["agent"] == search:
                place = {"game": row["game"], "search": search, "technique": row["opponent"]}
                rows.append(place | {column: row[column] for column in COLUMNS[3:]})
    return rows


def acceptance(bench: Bench) -> list[Row]:
    design, rows = experiment("acceptance"), []
    common = [
        "--sprt",
        design["sprt"],
        "--pairs",
        str(design["pairs"]),
        "--seed",
        str(design["seed"]),
    ]
    for tests in design["tests"]:
        game, agent = tests["game"], tests["agent"]
        flags = common + design["flags"].get(game, "--opening-plies 2").split()
        rivals = {
            name: [f"{agent},{name}=true", f"{agent},{name}=false"] for name in tests["switches"]
        }
        if "untuned" in tests:
            tuned = f"{agent},{tests['tuned']}" if "tuned" in tests else agent
            rivals["tuning"] = [tuned, f"{agent},{tests['untuned']}"]
        for name, pair in rivals.items():
            folder = "acceptance/" + re.sub(r"\W+", "-", f"{game} {agent} {name}")
            test = bench.play(folder, "match", game, *pair, *flags)["sprt"]
            found = {key: test[key] for key in ["pairs", "llr", "decision"]}
            rows.append({"game": game, "agent": agent, "change": name} | found)
    return rows


def against_one_thread(name: str, bench: Bench) -> list[Row]:
    """A game here may take two cores, so the program chooses how many are played at once."""
    run = replace(bench, threads=None).run(name)
    pace = {
        (row["game"], row["agent"]): row["nodes_per_move"] / row["seconds_per_move"]
        for row in run["ratings"]
    }
    return [
        row | {"speed": pace[row["game"], row["agent"]] / pace[row["game"], "one"]}
        for row in pairings(run, "one")
    ]


def first_seat(bench: Bench) -> list[Row]:
    """With no opening, each game is a trial of its own."""
    bench.run("first-seat")
    points: dict[str, list[float]] = {}
    with (bench.runs / "first-seat" / "games.csv").open(newline="") as file:
        for row in sorted(csv.DictReader(file), key=lambda row: int(row["id"])):
            points.setdefault(row["game"], []).append({"1-0": 1, "0-1": 0}.get(row["result"], 0.5))
    return [
        {"game": game, "games": len(found), "draws": found.count(0.5)}
        | share(sum(found), len(found))
        for game, found in points.items()
    ]
