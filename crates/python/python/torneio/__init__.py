"""Tournaments, searches and solvers for research on game-playing programs.

A plain function from a state to a move is an agent, and plays beside the built-in ones:

>>> def first_move(state):
...     return state.legal_moves()[0]
>>> result = torneio.match("hex:size=4", {"mine": first_move, "uct": "uct:playouts=500"}, pairs=5)
>>> [(rating.agent, rating.games) for rating in result.ratings]
[('uct', 10), ('mine', 10)]

| To | Use |
|---|---|
| Play by moves or by actions | `Game`, `State`, `read_record` |
| Step thousands of games at once | `BatchEnv`, or `torneio.pettingzoo` for one |
| Search, perhaps with your own network | `analyze`, `Agent` |
| Compare agents, here or on a cluster | `match`, `run`, `rate`, `sprt` |
| Prove who wins | `solve` |
| Be an engine for another program | `serve` |

Bad input raises a `ValueError` with the command line's message.
"""

from torneio._agent import Agent
from torneio._native import VERSION as __version__
from torneio._native import BatchEnv, Game, State, Step, Symmetry, game_names
from torneio._records import Record, read_record
from torneio._results import (
    Analysis,
    FirstMove,
    Pairing,
    RankedMove,
    Rating,
    Ratings,
    SequentialTest,
    Solution,
    SolvedMove,
    Tournament,
    Verdict,
)
from torneio._searching import analyze, serve, solve
from torneio._statistics import rate, sprt
from torneio._tournaments import match, run

__all__ = [
    "Agent",
    "Analysis",
    "BatchEnv",
    "FirstMove",
    "Game",
    "Pairing",
    "RankedMove",
    "Rating",
    "Ratings",
    "Record",
    "SequentialTest",
    "Solution",
    "SolvedMove",
    "State",
    "Step",
    "Symmetry",
    "Tournament",
    "Verdict",
    "__version__",
    "analyze",
    "game_names",
    "match",
    "rate",
    "read_record",
    "run",
    "serve",
    "solve",
    "sprt",
]
