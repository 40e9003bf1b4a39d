"""The parts that need no other program."""

import random
import shlex
import shutil
from itertools import product
from pathlib import Path
from statistics import fmean

from sitting import Rows, Run, Sitting, rounded

GAMES = ["amazons", "dots", "hex", "ouri", "pawns", "geometric"]


def searches(sitting: Sitting) -> Rows:
    """Each search's nodes a second, without the solver, whose nodes are not counted."""
    agents = ["uct:time=200ms", "mcts:time=200ms,exact=false", "alphabeta:time=200ms,exact=false"]

    def measure(game: str, seed: int) -> list[float]:
        return [sitting.pace(game, agent, seed) for agent in agents]

    yield ["Game", "`uct`", "`mcts`", "`alphabeta`"]
    for game in GAMES:
        yield [f"`{game}`", *map(rounded, sitting.medians(measure, game))]


def growth(sitting: Sitting) -> Rows:
    """The time of ten times the simulations."""

    def measure(game: str, agent: str, seed: int) -> list[float]:
        # Rollouts of Geometric Chess are so long that a million would tell no more.
        counts = [10**4, 10**5, 10**6][: 2 if (game, agent) == ("geometric", "uct:") else 3]
        return [sitting.pace(game, f"{agent}playouts={count}", seed) for count in counts]

    yield ["Game", "`uct`, 10⁴ to 10⁵", "10⁵ to 10⁶", "`mcts`, 10⁴ to 10⁵", "10⁵ to 10⁶"]
    for game in GAMES:
        row = [f"`{game}`"]
        for agent in ["uct:", "mcts:exact=false,"]:
            paces = sitting.medians(measure, game, agent)
            factors = [f"{10 * paces[i] / paces[i + 1]:.1f}×" for i in range(len(paces) - 1)]
            row += [*factors, ""][:2]
        yield row


def match(sitting: Sitting, game: str, agent: str, pairs: int, threads: int) -> Run:
    """An agent against itself, in a new folder."""
    shutil.rmtree(sitting.scratch / "run", ignore_errors=True)
    return resume(sitting, game, agent, pairs, threads)


def resume(sitting: Sitting, game: str, agent: str, pairs: int, threads: int) -> Run:
    flags = ["--pairs", pairs, "--threads", threads, "--out", sitting.scratch / "run"]
    return sitting.torneio("match", game, agent, agent, "--opening-plies", 2, *flags)


def runner(sitting: Sitting) -> Rows:
    """Random games a second, for the whole command: rows, ratings and report too."""

    def measure(game: str, pairs: int, _: int) -> list[float]:
        return [2 * pairs / match(sitting, game, "random", pairs, n).seconds for n in (1, 2)]

    yield ["Game", "One thread", "Two"]
    for game in GAMES:
        pairs = 100_000 if game in ("dots", "hex", "ouri", "pawns") else 20_000
        yield [f"`{game}`", *map(rounded, sitting.medians(measure, game, pairs))]


def sparse(sitting: Sitting, players: int, rounds: int) -> Path:
    """The results of players whose ratings have a deviation of 300, paired at random."""
    dice, results = random.Random(2), sitting.scratch / f"sparse-{players}.csv"
    field = [(f"p{number}", dice.gauss(0, 300)) for number in range(players)]
    with results.open("w") as file:
        file.write("first,second,result\n")
        for _ in range(rounds):
            dice.shuffle(field)
            for (first, own), (second, other) in zip(field[::2], field[1::2], strict=True):
                wins = dice.random() < 1 / (1 + 10 ** ((other - own) / 400))
                file.write(f"{first},{second},{'1-0' if wins else '0-1'}\n")
    return results


def jobs(sitting: Sitting) -> Rows:
    """Large runs of random Hex on one thread, and large ratings."""
    dice, results = random.Random(1), sitting.scratch / "results.csv"
    with results.open("w") as file:
        file.write("first,second,result\n")
        for _ in range(1_000_000):
            first, second = dice.sample(range(200), 2)
            wins = dice.random() < 1 / (1 + 10 ** ((second - first) / 100))
            file.write(f"p{first},p{second},{'1-0' if wins else '0-1'}\n")
    files = [results, sparse(sitting, 1000, 6), sparse(sitting, 4000, 50)]

    def measure(_: int) -> list[float]:
        runs = [match(sitting, "hex", "random", pairs, 1) for pairs in (50_000, 500_000)]
        runs += [resume(sitting, "hex", "random", 500_000, 1)]
        runs += [sitting.torneio("rate", file) for file in files]
        return [figure for run in runs for figure in (run.seconds, run.megabytes)]

    figures = sitting.medians(measure)
    names = ["100,000 games of random Hex", "A million", "Resuming the million"]
    names += ["Rating a million games among 200 players"]
    names += ["Rating 1,000 players with 6 games each", "Rating 4,000 players with 50 games each"]
    yield ["Job", "Seconds", "Peak MB"]
    for index, name in enumerate(names):
        yield [name, f"{figures[2 * index]:.2f}", f"{figures[2 * index + 1]:.0f}"]


def threads(sitting: Sitting) -> Rows:
    """What a second thread gives a run. The study measures the agents."""

    def play(_: int) -> list[float]:
        return [
            1 / match(sitting, "hex:size=7", "uct:playouts=300", 2000, n).seconds for n in (1, 2)
        ]

    one, two = sitting.medians(play)

    yield ["Work", "Speed on two threads"]
    yield ["A match of `uct:playouts=300` in 7x7 Hex", f"{two / one:.2f}×"]


def solver_threads(sitting: Sitting) -> Rows:
    """Totals over three seeds, because luck in the order of moves can change one solve severalfold.

    Eight threads take turns on fewer cores, so only their nodes are compared.
    """
    yield ["`solve`", "Mean seconds on one thread", "Speed on two", "Nodes on eight"]
    for job in [
        "hex:size=8,swap=none --moves b4",
        "amazons:size=6x5 --moves 'a2-c4(b3) a4-a3(b4)'",
        "dots:size=4x4",
        "pawns",
        "pawns --all",
    ]:
        runs: dict[int, list[Run]] = {1: [], 2: [], 8: []}
        for seed, threads in product([1, 2, 3], runs):
            options = "--memory=4GiB", f"--threads={threads}", f"--seed={seed}"
            runs[threads].append(sitting.torneio("solve", *shlex.split(job), *options))
        one, two = (fmean(run.seconds for run in runs[threads]) for threads in (1, 2))
        alone, eight = (fmean(run.json["nodes"] for run in runs[threads]) for threads in (1, 8))
        yield [f"`{job}`", f"{one:.1f}", f"{one / two:.2f}×", f"{eight / alone:.2f}×"]
