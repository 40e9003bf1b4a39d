#!/usr/bin/env python3
"""Train each board of docs/methods/self-play.md from nothing, and judge its network on a fresh seed.

    pip install ".[train]" && cargo build --release -p semaforo && scripts/learning.py [GAME...]

It prints the rows of that page's table. The trainings are kept under runs/learning, so the same
command resumes them. They are timed, on one core: leave that idle.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import torneio

ROOT = Path(__file__).resolve().parents[1]
SEMAFORO = str(ROOT / "target" / "release" / "semaforo")
PLAYOUTS, PAIRS, SEED = 200, 100, 7919

# The time of each training, and the simulations of the `uct` that it meets.
BOARDS = {
    "semaforo": ("5m", PLAYOUTS),
    "hex:size=7": ("15m", 10_000),
    "amazons:size=6": ("15m", PLAYOUTS),
    "dots:size=3": ("5m", PLAYOUTS),
    "geometric:limit=60": ("5m", PLAYOUTS),
    "ouri": ("5m", PLAYOUTS),
    "pawns:size=6x7": ("5m", PLAYOUTS),
}


def duel(game: str, agent: str, playouts: int, out: Path) -> Any:
    program = [SEMAFORO] if game == "semaforo" else [sys.executable, "-m", "torneio"]
    options = [f"--pairs={PAIRS}", f"--seed={SEED}", f"--out={out}", "--json"]
    command = [*program, "match", game, agent, f"uct:playouts={playouts}", *options]
    pairings = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)[
        "pairings"
    ]
    return next(pairing for pairing in pairings if pairing["agent"] == agent)


def kept_wins(game: str, agent: str, count: int = 200) -> float:
    """The share of won positions, a few random moves from the start, that its move keeps won."""
    rng = random.Random(SEED)
    kept: list[bool] = []
    while len(kept) < count:
        state = torneio.Game(game).new_state()
        for _ in range(rng.randrange(6, 16)):
            if state.to_move:
                state.play(rng.choice(state.legal_moves()))
        if state.to_move and winner(state) == state.to_move:
            kept.append(winner(state.after(torneio.analyze(state, agent).best)) == state.to_move)
    return sum(kept) / count


def winner(state: torneio.State) -> str | None:
    return state.winner or torneio.solve(state, memory="64MiB", progress=False).winner


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(BOARDS))
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "learning")
    arguments = parser.parse_args()
    if unknown := [game for game in arguments.games if game not in BOARDS]:
        parser.error(f"there is no training of {unknown[0]}; there are {', '.join(BOARDS)}")
    for game in arguments.games or BOARDS:
        (time, playouts), name = BOARDS[game], game.partition(":")[0]
        out, own = arguments.runs / name, ["--program", SEMAFORO] if game == "semaforo" else []
        training = [sys.executable, "-m", "torneio.train", game, f"--out={out}", f"--time={time}"]
        training += [] if game == "semaforo" else ["--threads=1"]
        subprocess.run([*training, *own], stdout=sys.stderr, check=True)
        agent = f"mcts:net={out / 'best.onnx'},playouts={PLAYOUTS}"
        found = duel(game, agent, playouts, arguments.runs / f"{name}-against-uct")
        elo, low, high = (
            "?" if found[key] is None else f"{found[key]:+.0f}" for key in ("elo", "low", "high")
        )
        print(
            f"| `{game}` | {time} | {playouts:,} | {found['score']:.1%} | {elo} ({low} to {high}) |",
            flush=True,
        )
        if name == "hex":
            print(f"It keeps {kept_wins(game, agent):.1%} of won positions won.", flush=True)


if __name__ == "__main__":
    main()
