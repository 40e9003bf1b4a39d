"""How often a search's move keeps a won position won, as the solver judges it."""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache

from bench import Bench, Row, experiment, share


@cache
def winner(bench: Bench, game: str, moves: str) -> str:
    return str(bench.ask("solve", game, "--moves", moves, "--memory", "64MiB")["winner"])


def won_positions(
    bench: Bench, game: str, plies: list[int], seed: int
) -> Iterator[tuple[str, str]]:
    """Different random openings whose mover wins, each with that seat."""
    dice, seen = random.Random(f"{seed} {game}"), set()
    while True:
        moves, shown = "", bench.ask("show", game)
        for _ in range(dice.randint(*plies)):
            if shown["to_move"]:
                moves = f"{moves} {dice.choice(shown['legal'])}".strip()
                shown = bench.ask("show", game, "--moves", moves)
        if shown["position"] not in seen and winner(bench, game, moves) == shown["to_move"]:
            seen.add(shown["position"])
            yield moves, shown["to_move"]


def kept_wins(bench: Bench) -> list[Row]:
    design, rows = experiment("solved-boards"), []
    specs = {("random", 0): "random"} | {
        (agent, nodes): spec.format(nodes)
        for agent, spec in design["agents"].items()
        for nodes in design["nodes"]
    }
    for game, plies in design["plies"].items():
        print(f"solved-boards/{game}", file=sys.stderr)
        kept: Counter[tuple[str, int]] = Counter()
        positions = won_positions(bench, game, plies, design["seed"])
        for number, (moves, mover) in zip(range(design["positions"]), positions):
            for key, spec in specs.items():
                flags = ["--moves", moves, "--agent", spec, "--seed", str(number)]
                best = bench.ask("analyze", game, *flags)["best"]
                kept[key] += winner(bench, game, f"{moves} {best}") == mover
        rows += [
            {"game": game, "agent": agent, "nodes": nodes, "positions": design["positions"]}
            | share(kept[agent, nodes], design["positions"])
            for agent, nodes in specs
        ]
    return rows
