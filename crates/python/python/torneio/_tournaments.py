"""`match` and `run`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

from torneio import _native
from torneio._agent import Agent, AgentLike, Entrant, as_agent
from torneio._listener import Listener
from torneio._native import Game
from torneio._results import Tournament

if TYPE_CHECKING:
    from concurrent.futures import Executor

Path: TypeAlias = str | PathLike[str]
Agents: TypeAlias = Mapping[str, AgentLike] | Iterable[AgentLike]


def match(
    game: str | Game,
    agents: Agents,
    *,
    pairs: int | None = None,
    out: Path | None = None,
    seed: int | None = None,
    gauntlet: bool = False,
    anchor: str | tuple[str, float] | None = None,
    sprt: tuple[float, float] | None = None,
    model: str = "logistic",
    alpha: float = 0.05,
    beta: float = 0.05,
    position: str | None = None,
    opening_plies: int | None = None,
    opening_file: Path | None = None,
    opening_filter: str | None = None,
    opening_margin: float | None = None,
    figures: bool = False,
    shard: str | None = None,
    threads: int | None = None,
    batch_games: int | None = None,
    accept_signature: bool = False,
    executor: Executor | None = None,
    progress: bool = True,
) -> Tournament:
    """Plays a round robin in one game, or resumes it, as the command `match` does.

    `agents` is a dictionary by name, or a list. Each is a spec, an `Agent`, or a function from a
    state to a move. A function with a parameter `rng` gets a `random.Random` that follows from the
    run's seed, so that its games repeat.

    >>> def careless(state, rng):
    ...     return rng.choice(state.legal_moves())
    >>> result = torneio.match("hex:size=4", [careless, "uct:playouts=[10,300]"], pairs=20)
    >>> result.finished, result.ratings[0].agent
    (120, 'uct:playouts=300')
    >>> pandas.DataFrame(result.ratings)[["agent", "playouts", "games"]].iloc[0].tolist()
    ['uct:playouts=300', np.float64(300.0), np.int64(80)]

    The options are those of the command. These differ from it, or are new:

    - `anchor` is an agent that gets 0 Elo, or a name and its Elo.
    - `sprt` is the first agent's lead under H0 and under H1, such as `(0, 10)`.
    - `batch_games` is the number of games whose leaves are gathered for an evaluator.
    - `executor` plays the games in its workers, which need no shared disk.
    - `progress=False` hides the notes and the bar.

    An agent's exception, or Ctrl-C, stops the run and is raised. The folder keeps every finished
    game, and the same call goes on from there.
    """
    if sprt is not None and len(sprt) != 2:
        raise ValueError(f"`sprt` must be two numbers, such as (0, 10), not {sprt!r}")
    options = {
        "game": str(game) if isinstance(game, Game) else game,
        "pairs": pairs,
        "seed": seed,
        "gauntlet": gauntlet,
        "anchor": (anchor, 0.0) if isinstance(anchor, str) else anchor,
        "elo0": sprt and sprt[0],
        "elo1": sprt and sprt[1],
        "model": model,
        "alpha": alpha,
        "beta": beta,
        "position": position,
        "opening_plies": opening_plies,
        "opening_file": opening_file,
        "opening_filter": opening_filter,
        "opening_margin": opening_margin,
        "out": out,
        "figures": figures,
        "shard": shard,
        "threads": threads,
        "batch_games": batch_games,
        "accept_signature": accept_signature,
    }
    return _play(agents, options, executor, progress)


def run(
    experiment: Path,
    agents: Agents = (),
    *,
    out: Path | None = None,
    figures: bool = False,
    shard: str | None = None,
    threads: int | None = None,
    batch_games: int | None = None,
    accept_signature: bool = False,
    executor: Executor | None = None,
    progress: bool = True,
) -> Tournament:
    """Plays the tournament that a TOML file describes, or resumes it, as the command `run` does.

    `agents` join those of the file. They and the options are as for `match`.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> text = 'games = ["ouri", "dots:size=2"]\\npairs = 2\\n[agents]\\nuct = "uct:playouts=20"'
    >>> _ = pathlib.Path("small.toml").write_text(text)
    >>> with ThreadPoolExecutor(2) as executor:
    ...     torneio.run("small.toml", {"chance": "random"}, executor=executor).finished
    8
    """
    options = {
        "file": experiment,
        "out": out,
        "figures": figures,
        "shard": shard,
        "threads": threads,
        "batch_games": batch_games,
        "accept_signature": accept_signature,
    }
    return _play(agents, options, executor, progress)


def _play(
    agents: Agents, options: dict[str, Any], executor: Executor | None, progress: bool
) -> Tournament:
    entrants = [Entrant(agent, name) for name, agent in _named(agents)]
    entries = [entrant.entry() for entrant in entrants]
    with ExitStack() as stack:
        for entrant in entrants:
            stack.callback(entrant.end_play)
        exchange = None
        if executor is not None:
            # Its imports would slow the start of every program, and of the command.
            from torneio._executor import Exchange

            exchange = stack.enter_context(closing(Exchange(executor, entrants)))
        listener = stack.enter_context(closing(Listener(progress)))
        printed, swept = _native.tournament(entries, options, exchange, listener)
    result = Tournament._parse(printed)
    for rating, columns in zip(result.ratings, swept, strict=True):
        rating.update((column, _number_or_text(cell)) for column, cell in columns)
    return result


def _named(agents: Agents) -> list[tuple[str | None, Agent]]:
    """In a list, a function is called by its own name, and a spec is left to name itself."""
    if isinstance(agents, Mapping):
        return [(name, as_agent(agent)) for name, agent in agents.items()]
    if isinstance(agents, (str, Agent)) or callable(agents):
        agents = [agents]
    named: list[tuple[str | None, Agent]] = []
    seen: Counter[str] = Counter()
    for agent in map(as_agent, agents):
        if agent._callable is None:
            named.append((None, agent))
            continue
        name = getattr(agent._callable, "__name__", type(agent._callable).__name__)
        seen[name] += 1
        named.append((name if seen[name] == 1 else f"{name}#{seen[name]}", agent))
    return named


def _number_or_text(cell: str | None) -> int | float | str | None:
    for kind in (int, float):
        with suppress(TypeError, ValueError):
            return kind(cell)  # type: ignore[arg-type]
    return cell
