"""`alphabeta` beside Aalina, in Abapa. Both search every position of one opening, and both count
a node for each move that they make."""

import re
import sys

from sitting import Rows, Sitting, rounded

GAME = "ouri:rules=abapa"
MILLISECONDS = 500
PLIES = 16


def compare(sitting: Sitting) -> Rows:
    def analyze(moves: list[str], agent: str) -> tuple[str, int, float]:
        found = sitting.torneio("analyze", GAME, "--moves", " ".join(moves), "--agent", agent).json
        return found["best"], found["nodes"], found["seconds"]

    moves: list[str] = []
    for _ in range(PLIES):
        moves.append(analyze(moves, "alphabeta:depth=8")[0])
    suite = sitting.scratch / "opening.suite"
    suite.write_text(f"{'4-' * 12}0-0-S moves {''.join(moves)}\n")

    def our_pace(options: str) -> float:
        agent = f"alphabeta:time={MILLISECONDS}ms{options}"
        found = [analyze(moves[:ply], agent) for ply in range(PLIES + 1)]
        return sum(nodes for _, nodes, _ in found) / sum(seconds for _, _, seconds in found)

    def their_pace() -> float:
        flags = ["--movetime", MILLISECONDS, "--file", suite]
        report = sitting.peer("aalina", "test", "bench", *flags).output
        if not (found := re.search(r"([\d,.]+) nps", report)):
            sys.exit(f"Aalina's report has no rate:\n{report}")
        return float(re.sub(r"\D", "", found[1]))

    variants = ["", ",plain=true,network=false"]
    *ours, theirs = sitting.medians(lambda _: [*map(our_pace, variants), their_pace()])
    yield ["Search", "Nodes a second", "Times Aalina's"]
    yield ["Aalina", rounded(theirs), ""]
    for options, pace in zip(variants, ours, strict=True):
        yield [f"`alphabeta{options.replace(',', ':', 1)}`", rounded(pace), f"{pace / theirs:.1f}×"]
