"""`solve` beside Benzene's Hex solver, once each. Both run on one thread, and the figures are CPU
seconds. Benzene's leave out the time that it takes to start. The winners must agree."""

import json
import sys
from collections.abc import Sequence

from sitting import ROOT, Rows, Sitting

POSITIONS = ROOT / "crates" / "search" / "tests" / "data" / "solved-hex.jsonl"


def benzene(sitting: Sitting, size: int, lines: Sequence[Sequence[str]]) -> tuple[list[str], float]:
    """The winning seat after each line of moves. The lines share one table."""
    flags = ["--use-logfile=0", "--quiet"]
    script = []
    for moves in lines:
        script += [f"boardsize {size}", "clear_board"]
        script += [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves)]
        script.append(f"dfpn-solve-state {'bw'[len(moves) % 2]}")
    solved = sitting.peer("benzene", *flags, given="\n".join([*script, "quit\n"]))
    started = sitting.peer("benzene", *flags, given=f"boardsize {size}\nquit\n")
    seats = {"black": "first", "white": "second"}
    winners = [seats[word] for word in solved.output.split() if word in seats]
    return winners, solved.cpu_seconds - started.cpu_seconds


def compare_position(sitting: Sitting, size: int, moves: str) -> tuple[float, float]:
    """Our seconds and Benzene's for one position."""
    game = f"hex:size={size},swap=none"
    ours = sitting.torneio("solve", game, "--moves", moves, "--threads", 1)
    winners, theirs = benzene(sitting, size, [moves.split()])
    if winners != [ours.json["winner"]]:
        sys.exit(f"the solvers disagree on {game} after {moves}")
    return ours.cpu_seconds, theirs


def compare_map(sitting: Sitting, size: int) -> tuple[float, float]:
    """Our seconds and Benzene's for every opening. Benzene gets one of each symmetric pair."""
    ours = sitting.torneio("solve", f"hex:size={size},swap=none", "--all", "--threads", 1)
    cells = [f"{chr(ord('a') + x)}{y + 1}" for y in range(size) for x in range(size)]
    half = cells[: (len(cells) + 1) // 2]
    winners, theirs = benzene(sitting, size, [[cell] for cell in half])
    if [w == "first" for w in winners] != [c in ours.json["optimal"] for c in half]:
        sys.exit(f"the solvers disagree on the {size}x{size} map")
    return ours.cpu_seconds, theirs


def compare(sitting: Sitting) -> Rows:
    def row(job: str, ours: float, theirs: float) -> list[str]:
        return [job, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"]

    yield ["Hex", "`solve`", "Benzene", "Ratio"]
    cases = [json.loads(line) for line in POSITIONS.read_text().splitlines()]
    sizes = [int(case["game"].split("=")[1].split(",")[0]) for case in cases]
    times = [
        compare_position(sitting, size, case["moves"])
        for size, case in zip(sizes, cases, strict=True)
    ]
    yield row(f"{len(cases)} positions from 6x6 to 9x9", *map(sum, zip(*times, strict=True)))
    yield row("7x7, every opening", *compare_map(sitting, 7))
    yield row("8x8 after e4", *compare_position(sitting, 8, "e4"))
