"""`rate` and `sprt`."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from typing import Any, Protocol, TypeAlias

from torneio import _native
from torneio._listener import Listener
from torneio._results import Ratings, SequentialTest

Path: TypeAlias = str | os.PathLike[str]


class Table(Protocol):
    """A pandas `DataFrame`."""

    def to_csv(self, path: Any, /, *, index: bool) -> Any: ...


def rate(
    *results: Path | Iterable[Path] | Table,
    anchors: Mapping[str, float] | None = None,
    first_move: bool = False,
    out: Path | None = None,
    force: bool = False,
    progress: bool = True,
) -> Ratings:
    """Rates the players in some results, with 95% intervals, as the command `rate` does.

    Each of `results` is a run's folder, a file of CSV, PGN or OGN, a list of those, or a pandas table
    with the columns `first`, `second` and `result`. `anchors` fixes some players' Elo, `first_move`
    also fits the advantage of moving first, and `out` is a folder for `elo.csv` and `pairings.csv`.

    >>> games = [("new", "old", "1-0")] * 30 + [("old", "new", "1-0")] * 10
    >>> table = pandas.DataFrame(games, columns=["first", "second", "result"])
    >>> best = torneio.rate(table, anchors={"old": 1500}).ratings[0]
    >>> best.agent, round(best.elo)
    ('new', 1691)
    """
    options = {
        "anchors": list((anchors or {}).items()),
        "first_move": first_move,
        "out": out,
        "force": force,
    }
    with ExitStack() as stack:
        files = [file for given in results for file in _files(given, stack)]
        return Ratings._parse(
            _native.rate(files, options, stack.enter_context(closing(Listener(progress))))
        )


def _files(results: Any, stack: ExitStack) -> list[Path]:
    if isinstance(results, (str, os.PathLike)):
        return [results]
    if not hasattr(results, "to_csv"):
        return list(results)
    import tempfile

    path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "table.csv")
    results.to_csv(path, index=False)
    return [path]


def sprt(
    counts: Iterable[int],
    elo0: float,
    elo1: float,
    *,
    model: str = "logistic",
    alpha: float = 0.05,
    beta: float = 0.05,
) -> SequentialTest:
    """Works out a sequential test between two leads, as the command `sprt` does.

    `counts` are an agent's losses, draws and wins, or its pairs that scored 0, ½, 1, 1½ and 2.

    >>> torneio.sprt([100, 400, 1000, 480, 130], elo0=0, elo1=5).decision
    'H1'
    """
    options = {"elo0": elo0, "elo1": elo1, "model": model, "alpha": alpha, "beta": beta}
    return SequentialTest._parse(_native.sprt(list(counts), options))
