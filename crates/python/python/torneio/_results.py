"""The results of jobs. Each has the keys of its command's JSON, as attributes and as items."""

import json
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from typing_extensions import Self


class Result(dict[str, Any]):
    """A dictionary whose keys are also attributes, so that a list of them is a table to pandas.

    A key that the JSON leaves out where it does not apply is declared with the value that its
    attribute then has.
    """

    # The types of the keys that hold results, or lists of them.
    _PARTS: ClassVar[dict[str, type["Result"]]] = {}
    # What the command prints.
    _text = ""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        for key, kind in self._PARTS.items():
            if isinstance(value := self.get(key), list):
                self[key] = [kind(item) for item in value]
            elif value is not None:
                self[key] = kind(value)
        vars(self).update(self)

    @classmethod
    def _parse(cls, printed: tuple[str, str]) -> "Self":
        result = cls(json.loads(printed[0]))
        result._text = printed[1]
        return result

    def __repr__(self) -> str:
        return self._text or super().__repr__()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython would otherwise show a plain dictionary."""
        printer.text(repr(self))


class RankedMove(Result):
    """One of the best moves of an `Analysis`."""

    move: str
    value: float | None
    """What it is worth to the mover, from -1 (lost) to 1 (won)."""
    line: list[str]
    proven: str | None
    visits: int | None
    depth: int | None


class Analysis(Result):
    """What an agent found in a position."""

    _PARTS: ClassVar = {"top": RankedMove}

    agent: str
    best: str
    """The move that it would play."""
    value: float | None
    """How the position stands for the mover, from -1 (lost) to 1 (won)."""
    proven: str | None
    """`"first"`, `"second"` or `"draw"`, if the search proved the outcome."""
    depth: int | None
    line: list[str]
    nodes: int
    seconds: float
    top: list[RankedMove]
    """The best moves, best first, as many as were asked for."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.top = []
        super().__init__(fields)


class Rating(Result):
    """An agent's Elo in one game, with its 95% interval. Its items are the columns of `elo.csv`."""

    game: str | None
    agent: str
    elo: float | None
    """It is `None` if the games give only a bound, as they do of an agent that won them all."""
    low: float | None
    high: float | None
    games: int
    wins: int
    draws: int
    losses: int
    seconds_per_move: float | None = None
    nodes_per_move: float | None = None
    forfeits: int | None = None
    pool: int
    """Ratings in different pools are not comparable."""
    ranked: bool
    """Whether the games give it a place among its pool's agents."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        del self["pool"], self["ranked"]


class Pairing(Result):
    """Two agents that met, from the side of one. Its items are the columns of `pairings.csv`."""

    game: str | None
    agent: str
    opponent: str
    games: int
    score: float
    """The agent's share of the points, from 0 to 1."""
    elo: float | None
    """The agent's lead."""
    low: float | None
    high: float | None
    los: float | None
    """The likelihood that the agent is the stronger."""


class SequentialTest(Result):
    """What a sequential test makes of some results."""

    llr: float
    """The log-likelihood ratio, which accepts H0 at `lower` and H1 at `upper`."""
    lower: float
    upper: float
    decision: str
    """`"H0"`, `"H1"` or `"continue"`; or `"inconclusive"`, at a run's cap on pairs."""
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str
    counts: list[int]


class Verdict(SequentialTest):
    """Where a run's sequential test stands. It is about `agent`'s Elo less `opponent`'s."""

    agent: str
    opponent: str
    pairs: int


class Tournament(Result):
    """Where a run stands. Its `folder` has `games.csv` and `report.html`."""

    _PARTS: ClassVar = {"ratings": Rating, "pairings": Pairing, "sprt": Verdict}

    ratings: list[Rating]
    """Game by game, best first."""
    pairings: list[Pairing]
    warnings: list[str]
    sprt: Verdict | None = None
    folder: str
    shard: list[int] | None
    self_play: bool
    planned: int
    finished: int
    """The games that the folder has."""
    played: int
    """Those of them that were played now, and not resumed from."""
    seconds: float


class FirstMove(Result):
    """The first seat's advantage in one game."""

    game: str | None
    elo: float | None
    low: float | None
    high: float | None


class Ratings(Result):
    """The ratings of results that were read from files."""

    _PARTS: ClassVar = {"ratings": Rating, "pairings": Pairing, "first_moves": FirstMove}

    ratings: list[Rating]
    pairings: list[Pairing]
    warnings: list[str]
    first_move: float | None = None
    """The first seat's advantage, if it was asked for and the results are of one game."""
    first_moves: list[FirstMove] | None = None


class SolvedMove(Result):
    """What is proved of one legal move."""

    move: str
    result: str
    """`"won"`, `"drawn"`, `"lost"` or `"unknown"`, for its player."""
    optimal: bool | None
    refutation: list[str] | None
    """For a move that loses or is not optimal, the reply that shows it."""


class Solution(Result):
    """What a solve proved. Jupyter draws the map of its moves, if all were asked for."""

    game: str
    position: str
    to_move: str | None
    winner: str | None
    """`"first"`, `"second"` or `"draw"`. It is `None` unless all that was asked for was found."""
    proven: str | None
    """The winner, as soon as it is proved."""
    margin: int | None = None
    """The first seat's lead at the end, in a game that is played for one."""
    bounds: list[int]
    best: str | None
    line: list[str]
    optimal: list[str] | None = None
    moves: list[SolvedMove] | None = None
    without_swap: "Solution | None" = None
    """For a whole board of Hex, the answer without the swap rule. It has no figures of its own."""
    stopped: str | None = None
    """`"time"`, if the limit came first."""
    method: str | None = None
    plain: bool | None = None
    nodes: int = 0
    seconds: float = 0.0
    collision_chance: float = 0.0
    proof: str | None = None
    svg: str | None = None
    _map: str | None = None

    def _repr_svg_(self) -> str | None:
        return self._map


Solution._PARTS = {"moves": SolvedMove, "without_swap": Solution}
