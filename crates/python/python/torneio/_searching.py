"""`analyze`, `solve` and `serve`."""

import signal
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing, redirect_stdout
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias, overload

from torneio import _native
from torneio._agent import AgentLike, Entry
from torneio._listener import Listener
from torneio._native import Game, State
from torneio._results import Analysis, Solution

if TYPE_CHECKING:
    from concurrent.futures import Executor

Path: TypeAlias = str | PathLike[str]
Start: TypeAlias = State | Game | str
"""A state, or a game or its spec for the start of that game."""


@overload
def analyze(
    state: Start,
    agent: AgentLike = ...,
    *,
    top: int | None = ...,
    seed: int | None = ...,
    batch_games: int | None = ...,
    progress: bool = ...,
) -> Analysis: ...
@overload
def analyze(
    state: Iterable[State],
    agent: AgentLike = ...,
    *,
    top: int | None = ...,
    seed: int | None = ...,
    batch_games: int | None = ...,
    progress: bool = ...,
) -> list[Analysis]: ...
def analyze(
    state: Start | Iterable[State],
    agent: AgentLike = "best:time=1s",
    *,
    top: int | None = None,
    seed: int | None = None,
    batch_games: int | None = None,
    progress: bool = True,
) -> Analysis | list[Analysis]:
    """Asks an agent for its move, and for its `top` best ones, as the command `analyze` does.

    >>> state = torneio.Game("hex:size=3,swap=none").new_state()
    >>> found = torneio.analyze(state, "alphabeta:depth=9")
    >>> found.proven, found.value
    ('first', 1.0)

    Given a list of states, it gives a list. An agent's evaluator then gets the leaves of up to
    `batch_games` of them in each call: 256 by default. The first state is searched with `seed`, the
    second with `seed + 1`, and so on.

    >>> replies = [state.after(move) for move in ["b2", "a1"]]
    >>> [found.proven for found in torneio.analyze(replies, "alphabeta:depth=9")]
    ['first', 'second']
    """
    is_one = isinstance(state, Start)
    states = [_state(state)] if isinstance(state, Start) else list(state)
    options = {"top": top, "seed": seed, "batch_games": batch_games}
    with closing(Listener(progress)) as listener:
        printed = _native.analyze(states, Entry.of(agent), options, listener)
    found = list(map(Analysis._parse, printed))
    return found[0] if is_one else found


def solve(
    state: Start,
    *,
    all: bool = False,
    time: float | str | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    method: str | None = None,
    plain: bool = False,
    seed: int = 0,
    tables: Path | None = None,
    svg: Path | None = None,
    checkpoint: Path | None = None,
    proof: Path | None = None,
    top_tree: Path | None = None,
    force: bool = False,
    executor: "Executor | None" = None,
    progress: bool = True,
) -> Solution:
    """Proves who wins, as the command `solve` does, and with the same options.

    >>> solution = torneio.solve("hex:size=3,swap=none", all=True, memory="16MiB")
    >>> solution.winner, sorted(solution.optimal)
    ('first', ['a2', 'a3', 'b2', 'c1', 'c2'])

    `time` is in seconds, or a text such as `"8h"`. A solve that reaches it has `stopped == "time"`
    and no `winner`. After that or after Ctrl-C, the same call goes on from its `checkpoint`.

    With an `executor`, such as Dask's, the solve is split into jobs for its workers. `memory` and
    `threads` are then each job's.
    """
    options = {
        "all": all,
        "time": time if time is None or isinstance(time, str) else f"{time:f}s",
        "memory": None if memory is None else str(memory),
        "threads": threads,
        "method": method,
        "plain": plain,
        "seed": seed,
        "tables": tables,
        "svg": svg,
        "checkpoint": checkpoint,
        "proof": proof,
        "top_tree": top_tree,
        "force": force,
    }
    with ExitStack() as stack:
        exchange = None
        if executor is not None:
            # Its imports would slow the start of every program, and of the command.
            from torneio._solve_executor import SolveExchange

            exchange = stack.enter_context(closing(SolveExchange(executor)))
        listener = stack.enter_context(closing(Listener(progress)))
        printed, picture = _native.solve(_state(state), options, exchange, listener)
    solution = Solution._parse(printed)
    solution._map = picture
    return solution


def serve(agent: AgentLike, game: str | Game = "hex", protocol: str = "ugi") -> None:
    """Makes this program an engine on standard input and output, as the command `engine` does.

    The command line can then enter it as `"ugi:cmd=python3 mine.py"`, and so can any program that
    speaks `"ugi"` or `"gtp"`. `game` holds until the controller names another. What the agent prints
    goes to standard error.
    """
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with redirect_stdout(sys.stderr):
            _native.serve(Entry.of(agent), str(game), protocol, Listener(progress=False))
    finally:
        signal.signal(signal.SIGINT, handler)


def _state(start: Start) -> State:
    if isinstance(start, str):
        start = Game(start)
    return start.new_state() if isinstance(start, Game) else start
