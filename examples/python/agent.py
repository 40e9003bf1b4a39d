#!/usr/bin/env python3
"""A template for an agent in Python. It plays every game: rewrite `choose`.

From Python:            torneio.match("hex:size=5", [choose, "uct:playouts=100"])
From the command line:  torneio match hex:size=5 uct:playouts=100 "ugi:cmd=python3 agent.py"
"""

import random

import torneio


def choose(state: torneio.State, rng: random.Random) -> str:
    """Wins at once if it can, and otherwise plays at random."""
    moves = state.legal_moves()
    for move in moves:
        if state.after(move).winner == state.to_move:
            return move
    return rng.choice(moves)


if __name__ == "__main__":
    torneio.serve(choose)
