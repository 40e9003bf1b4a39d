#!/usr/bin/env python3
"""An agent that speaks UGI by itself, as a model for one in any language. It plays every game.

    torneio match hex:size=5 random "ugi:cmd=python3 agent.py"

It knows no rules, and asks a `torneio engine` of its own instead.
"""

import argparse
import random
import subprocess
import sys


class Rules:
    """Answers questions about a position, which is written `startpos|fen TEXT [moves M M …]`."""

    def __init__(self, torneio: str, game: str) -> None:
        command = [torneio, "engine", game, "--agent", "random", "--protocol", "ugi"]
        # It exits when this program does, because its input then ends.
        self.engine = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def send(self, line: str) -> None:
        print(line, file=self.engine.stdin, flush=True)

    def ask(self, position: str, question: str) -> str:
        """The answer to `legal`, `fen`, `p1turn`, `gameover` or `result`."""
        self.send(f"position {position}\nquery {question}")
        assert self.engine.stdout is not None
        reply = self.engine.stdout.readline().strip()
        if not reply.startswith("response"):
            sys.exit(f"torneio engine: {reply or 'it has exited'}")
        return reply.removeprefix("response").strip()


def after(position: str, move: str) -> str:
    return f"{position} {move}" if "moves" in position.split() else f"{position} moves {move}"


def choose(rules: Rules, position: str, dice: random.Random) -> str:
    """Plays at random, unless one of up to 50 moves wins at once."""
    legal = rules.ask(position, "legal").split()
    win = "p1win" if rules.ask(position, "p1turn") == "true" else "p2win"
    dice.shuffle(legal)
    for move in legal[:50]:
        if rules.ask(after(position, move), "result") == win:
            return move
    return legal[0] if legal else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description="An agent that speaks UGI")
    parser.add_argument("--torneio", default="torneio", help="the program that knows the rules")
    parser.add_argument("--game", default="hex", help="the game, until the option Game is set")
    args = parser.parse_args()
    try:
        rules = Rules(args.torneio, args.game)
    except OSError as error:
        sys.exit(f"cannot start {args.torneio} ({error.strerror}); give its path with --torneio")
    position, dice = "startpos", random.Random()

    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Python template")
                print(f"option name Game type string default {args.game}")
                print("option name Seed type string default <empty>")
                print("ugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Game", "value", *_]:
                rules.send(line.strip())
            case ["setoption", "name", "Seed", "value", seed]:
                dice.seed(seed)
            case ["uginewgame"]:
                position = "startpos"
            case ["position", *words]:
                position = " ".join(words)
            case ["query", question]:
                print("response", rules.ask(position, question))
            case ["go", *_limits]:  # Such as `movetime 100`, or `p1time 9000 p2time 8000`.
                print("bestmove", choose(rules, position, dice))
            case ["quit"]:
                break
        sys.stdout.flush()


if __name__ == "__main__":
    main()
