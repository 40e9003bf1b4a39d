#!/usr/bin/env python3
"""Lets a Botzone program for 8x8 Amazons play as a UGI engine.

    torneio match amazons best:time=200ms "ugi:cmd=python3 scripts/botzone_adapter.py ./bot"

The program is started for each move, as on Botzone, and keeps its own time limit.
"""

import re
import subprocess
import sys

NO_MOVE = "-1 -1 -1 -1 -1 -1"


def to_botzone(move: str) -> str:
    """`f1-c4(c7)` as six numbers. Botzone's first player starts on the low rows, as White does."""
    squares = re.findall(r"([a-h])([1-8])", move)
    return " ".join(f"{ord(file) - ord('a')} {int(rank) - 1}" for file, rank in squares)


def from_botzone(line: str) -> str:
    numbers = [int(word) for word in line.split()[:6]]
    start, end, arrow = (f"{chr(ord('a') + numbers[i])}{numbers[i + 1] + 1}" for i in (0, 2, 4))
    return f"{start}-{end}({arrow})"


def ask(command: list[str], moves: list[str]) -> str:
    """The program's move. Its input is its turn's number, then each request and each response."""
    lines = [NO_MOVE] * (1 - len(moves) % 2) + [to_botzone(move) for move in moves]
    text = "\n".join([str((len(lines) + 1) // 2), *lines, ""])
    answer = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return from_botzone(answer.stdout.splitlines()[0])


def main() -> None:
    command = sys.argv[1:]
    if not command:
        sys.exit(__doc__)
    moves: list[str] = []
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Botzone adapter\nugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "startpos", *rest]:
                moves = rest[1:]
            case ["position", *_]:
                sys.exit("a Botzone program plays only from the start")
            case ["go", *limits]:
                if limits:
                    print("info string warning: a Botzone program is given no budget")
                print("bestmove", ask(command, moves), flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
