"""The study's plots, each drawn from its table. A bar is a 95% interval, and an arrow a bound."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
from bench import Row
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

# Okabe and Ito's colours, and a marker each, so that the plots also read in grey.
SEARCHES = {"uct": ("#555555", "s"), "mcts": ("#0072b2", "o"), "alphabeta": ("#d55e00", "D")}
TIMES = {"10ms": ("#e69f00", "^"), "100ms": ("#009e73", "o"), "1s": ("#000000", "s")}
STYLES = SEARCHES | TIMES
TITLES = {
    "amazons": "Amazons 8x8",
    "dots": "Dots 5x5",
    "hex": "Hex 11x11",
    "hex:size=9": "Hex 9x9",
    "hex:swap=none": "Hex 11x11, no swap",
    "hex:swap=sides": "Hex 11x11, swap",
    "ouri": "Ouri",
    "pawns": "Pawns 8x8",
    "geometric:limit=60": "Geometric Chess",
}


def distinct(rows: list[Row], column: str) -> list[str]:
    return list(dict.fromkeys(row[column] for row in rows))


def mark(axes: Axes, y: float, row: Row, style: str, value: str = "elo") -> None:
    colour, marker = STYLES[style]
    if row[value]:
        axes.plot([float(row["low"]), float(row["high"])], [y, y], color=colour)
        axes.plot(float(row[value]), y, marker, color=colour, markersize=5)
    else:
        bound, arrow = (row["low"], ">") if row["low"] else (row["high"], "<")
        axes.plot(float(bound), y, arrow, color=colour, markerfacecolor="white", markersize=7)


def list_rows(axes: Axes, names: list[str], label: str, neutral: float = 0) -> None:
    axes.set_yticks(range(len(names)), [TITLES.get(name, name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.axvline(neutral, color="black", linewidth=0.8)
    axes.set_xlabel(label)
    axes.grid(axis="x", alpha=0.3)


def add_legend(figure: Figure, styles: list[str]) -> None:
    keys = [Line2D([], [], color=STYLES[s][0], marker=STYLES[s][1]) for s in styles]
    figure.legend(keys, styles, loc="outside lower center", ncols=3, frameon=False)


def by_time(label: str, figure: Figure, rows: list[Row]) -> None:
    games, axes = distinct(rows, "game"), figure.subplots()
    figure.set_size_inches(6.5, 1 + 0.5 * len(games))
    for row in rows:
        shift = 0.22 * (list(TIMES).index(row["budget"]) - 1)
        mark(axes, games.index(row["game"]) + shift, row, row["budget"])
    list_rows(axes, games, label)
    add_legend(figure, list(TIMES))


def training(figure: Figure, rows: list[Row]) -> None:
    figure.set_size_inches(6, 3.2)
    rated, axes = [row for row in rows if row["elo"]], figure.subplots()
    minutes, elo, low, high = (
        [float(row[column]) for row in rated] for column in ["minutes", "elo", "low", "high"]
    )
    colour, marker = STYLES["mcts"]
    axes.plot(minutes, elo, color=colour, marker=marker, markersize=4)
    axes.fill_between(minutes, low, high, color=colour, alpha=0.12, linewidth=0)
    axes.set(xscale="log", xlabel="Minutes of training on one core", ylabel="Elo above uct")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)


def doubling(figure: Figure, rows: list[Row]) -> None:
    figure.set_size_inches(6, 3.6)
    games, axes = distinct(rows, "game"), figure.subplots()
    for row in rows:
        shift = 0.22 * (list(SEARCHES).index(row["search"]) - 1)
        mark(axes, games.index(row["game"]) + shift, row, row["search"])
    list_rows(axes, games, "Elo for each doubling of the time, from 1 to 16 ms")
    add_legend(figure, list(SEARCHES))


def techniques(figure: Figure, rows: list[Row]) -> None:
    figure.set_size_inches(10, 8.5)
    for game, axes in zip(distinct(rows, "game"), figure.subplots(2, 3).flat):
        own = [row for row in rows if row["game"] == game]
        own.sort(key=lambda row: (row["search"] != "mcts", -float(row["elo"] or "inf")))
        for y, row in enumerate(own):
            mark(axes, y, row, row["search"])
        list_rows(axes, [row["technique"] for row in own], "Elo lost without it")
        axes.set_title(TITLES.get(game, game))
    add_legend(figure, ["mcts", "alphabeta"])


def first_seat(figure: Figure, rows: list[Row]) -> None:
    figure.set_size_inches(6, 2.8)
    axes = figure.subplots()
    for y, row in enumerate(rows):
        mark(axes, y, row, "mcts", "share")
    list_rows(axes, distinct(rows, "game"), "The first seat's score in self-play of mcts", 0.5)
    axes.set_xlim(0, 1)


def solved_boards(figure: Figure, rows: list[Row]) -> None:
    figure.set_size_inches(10, 3.2)
    games = distinct(rows, "game")
    for game, axes in zip(games, figure.subplots(1, len(games), sharey=True)):
        own = [row for row in rows if row["game"] == game]
        for row in (row for row in own if row["agent"] == "random"):
            axes.axhline(float(row["share"]), color="black", linestyle=":", linewidth=1)
        for search, (colour, marker) in SEARCHES.items():
            nodes, kept, low, high = (
                [float(row[column]) for row in own if row["agent"] == search]
                for column in ["nodes", "share", "low", "high"]
            )
            axes.plot(nodes, kept, color=colour, marker=marker, markersize=4)
            axes.fill_between(nodes, low, high, color=colour, alpha=0.12, linewidth=0)
        axes.set(title=game, xscale="log", xlabel="Simulations or nodes", ylim=(0, 1.02))
    figure.supylabel("Wins kept (dotted: random)", fontsize="medium")
    add_legend(figure, list(SEARCHES))


PLOTS: dict[str, Callable[[Figure, list[Row]], None]] = {
    "equal-time": partial(by_time, "Elo of mcts above alphabeta"),
    "networks": partial(by_time, "Elo of best above itself without its network"),
    "training": training,
    "doubling": doubling,
    "techniques": techniques,
    "first-seat": first_seat,
    "solved-boards": solved_boards,
}


def draw(part: str, rows: list[Row], path: Path) -> None:
    """The same table always gives the same file."""
    plt.rcParams.update({"svg.hashsalt": "torneio", "svg.fonttype": "none", "font.size": 9})
    figure = Figure(layout="constrained")
    PLOTS[part](figure, rows)
    figure.savefig(path, metadata={"Date": None})
