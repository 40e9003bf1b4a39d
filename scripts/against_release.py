#!/usr/bin/env python3
"""Play `best` against that of an earlier build, for the table in docs/methods/weights.md.

    cargo build --release && scripts/against_release.py EARLIER-BINARY [GAME...]

The matches are kept under runs/against-release, so the same command resumes them. They are timed:
leave a core idle.
"""

import argparse
import csv
import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SEED = 15_485_863

# The pairs at each time a move. Where both builds search alike, a short match gives their speeds.
MATCHES = {
    "amazons:size=5": {"10ms": 100, "1s": 20},
    "amazons:size=6": {"10ms": 100, "1s": 15},
    "amazons": {"10ms": 100, "100ms": 120, "1s": 14},
    "amazons:size=10": {"10ms": 50, "1s": 8},
    "dots": {"10ms": 800, "1s": 10},
    "geometric:limit=60": {"10ms": 100, "1s": 6},
    "hex:size=7": {"10ms": 100, "1s": 15},
    "hex:size=8": {"10ms": 100, "1s": 10},
    "hex:size=9": {"10ms": 100, "1s": 10},
    "hex": {"10ms": 75, "100ms": 50, "1s": 8},
    "hex:size=13": {"10ms": 25, "1s": 4},
    "hex:size=19": {"10ms": 12, "1s": 5},
    "ouri": {"10ms": 300, "1s": 2},
    "pawns": {"10ms": 200, "1s": 3},
}


def match(binary: Path, game: str, agents: list[str], out: Path, *options: str) -> Any:
    command = [str(binary), "match", game, *agents, f"--seed={SEED}", f"--out={out}", "--threads=1"]
    done = subprocess.run([*command, *options, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def games_at_equal_nodes(binary: Path, game: str) -> list[str]:
    """Two builds that give the same games here can differ only by their speed."""
    with tempfile.TemporaryDirectory() as folder:
        agents, out = ["best:nodes=1000", "best:nodes=100"], Path(folder) / "run"
        match(binary, game, agents, out, "--pairs=5", "--opening-plies=2")
        with (out / "games.csv").open(newline="") as file:
            return sorted(row["moves"] for row in csv.DictReader(file))


def elo_in_words(pairing: dict[str, Any]) -> str:
    elo, low, high = (pairing[key] for key in ("elo", "low", "high"))
    if elo is not None:
        return f"{elo:+.0f} ({low:.0f} to {high:.0f})"
    return f"Over {low:+.0f}" if low is not None else f"Under {high:+.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("earlier", type=Path, help="the earlier build's `torneio`")
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(MATCHES))
    parser.add_argument("--time", action="append", help="only the matches at this time a move")
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "torneio")
    parser.add_argument("--runs", type=Path, default=ROOT / "runs" / "against-release")
    arguments = parser.parse_args()
    if unknown := [game for game in arguments.games if game not in MATCHES]:
        parser.error(f"there is no match of {unknown[0]}; there are {', '.join(MATCHES)}")
    binary, earlier = arguments.binary.resolve(), arguments.earlier.resolve()
    for game in arguments.games or MATCHES:
        is_alike = games_at_equal_nodes(binary, game) == games_at_equal_nodes(earlier, game)
        engine = shlex.join([str(earlier), "engine", game, "--agent", "best"])
        for time, pairs in MATCHES[game].items():
            if time not in (arguments.time or [time]):
                continue
            ours, theirs = f"best:time={time}", f"ugi:time={time},cmd={engine}"
            out = arguments.runs / f"{game}-{time}".replace(":", "-")
            run = match(binary, game, [ours, theirs], out, f"--pairs={pairs}")
            pairing = next(it for it in run["pairings"] if it["agent"] == ours)
            cells = [f"`{game}`", time, str(pairing["games"]), elo_in_words(pairing)]
            if is_alike:
                pace = {
                    it["agent"]: it["nodes_per_move"] / it["seconds_per_move"]
                    for it in run["ratings"]
                }
                cells.append(f"The same search, at {pace[ours] / pace[theirs]:.2f} times the speed")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
