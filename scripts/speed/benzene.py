"""`solve` beside Benzene's Hex solver, once each. Both run on one thread, and the figures are CPU
seconds. Benzene's leave out the time that it takes to start. The winners must agree."""

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from sitting import Rows, Sitting

# Take a new seed after any change that was tried on these positions.
SEED, POSITIONS = 49157, 30
# A position counts if Benzene needs from the first to the second number of seconds.
EASIEST, HARDEST = 2, 60


def benzene(
    sitting: Sitting, size: int, lines: Sequence[Sequence[str]], limit: int = 0
) -> tuple[list[str], float]:
    """The winning seat after each line of moves that it solves within `limit` seconds, if that is
    not 0. The lines share one table."""
    flags = ["--use-logfile=0", "--quiet"]
    script = [f"param_dfpn timelimit {limit}"]
    for moves in lines:
        script += [f"boardsize {size}", "clear_board"]
        script += [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves)]
        script.append(f"dfpn-solve-state {'bw'[len(moves) % 2]}")
    solved = sitting.peer("benzene", *flags, given="\n".join([*script, "quit\n"]))
    started = sitting.peer("benzene", *flags, given=f"boardsize {size}\nquit\n")
    seats = {"black": "first", "white": "second"}
    winners = [seats[word] for word in solved.output.split() if word in seats]
    return winners, solved.cpu_seconds - started.cpu_seconds


def our_seconds(sitting: Sitting, size: int, moves: Sequence[str], winners: list[str]) -> float:
    game, line = f"hex:size={size},swap=none", " ".join(moves)
    ours = sitting.torneio("solve", game, "--moves", line, "--threads", 1)
    if winners != [ours.json["winner"]]:
        sys.exit(f"the solvers disagree on {game} after {line}")
    return ours.cpu_seconds


def drawn_positions(sitting: Sitting) -> Iterator[tuple[float, float]]:
    """Our seconds and Benzene's for positions of random stones. Only Benzene's time selects them."""
    dice = random.Random(SEED)
    while True:
        size, stones = dice.choice([(8, 2), (8, 3), (8, 4), (8, 5), (9, 7), (9, 8), (9, 9)])
        cells = [f"{chr(ord('a') + x)}{y + 1}" for y in range(size) for x in range(size)]
        moves = dice.sample(cells, stones)
        winners, theirs = benzene(sitting, size, [moves], HARDEST)
        if winners and EASIEST <= theirs <= HARDEST:
            ours = our_seconds(sitting, size, moves, winners)
            print(size, *moves, f"{ours:.1f} {theirs:.1f}", file=sys.stderr, flush=True)
            yield ours, theirs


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
    times = sorted(islice(drawn_positions(sitting), POSITIONS), key=lambda both: both[1])
    hardest = times[-POSITIONS // 6 :]
    yield row(f"{POSITIONS} positions of 8x8 and 9x9", *map(sum, zip(*times, strict=True)))
    yield row(f"Benzene's hardest {len(hardest)} of those", *map(sum, zip(*hardest, strict=True)))
    by_ratio = sorted(times, key=lambda both: both[0] / both[1])
    yield row("The one with the median ratio", *by_ratio[POSITIONS // 2])
    yield row("The one with the worst ratio", *by_ratio[-1])
    yield row("7x7, every opening", *compare_map(sitting, 7))
