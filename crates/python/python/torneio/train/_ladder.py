"""Rating the generations by tournaments, and choosing the best."""

import csv
import io
import json
import time
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from torneio._program import Program
from torneio.train._folder import Folder

_PLAYOUTS = 32
# The first has the networks' own budget, and is the zero of the scale. The second is a rung between
# it and the networks that always beat it.
_BASELINES = {"uct": f"uct:playouts={_PLAYOUTS}", "uct-x10": f"uct:playouts={10 * _PLAYOUTS}"}
# Games against a baseline say little once the networks score more than this.
_OUTGROWN = 0.95
# A generation replaces the best only if it is the stronger with this likelihood.
_SURE = 0.95
_FEWEST_PAIRS, _MOST_PAIRS = 16, 2000


@dataclass
class Generation:
    """A row of `curve.csv`: a network, what it took, and its Elo above `uct` at equal simulations."""

    generation: int
    cpu_hours: float
    hours: float
    games: int
    samples: int
    elo: float | None = None
    """It is `None` while the games give only a bound."""
    low: float | None = None
    high: float | None = None
    became_best: bool = False


@dataclass
class Ladder:
    generations: list[Generation] = field(default_factory=list)
    baselines: list[str] = field(default_factory=lambda: list(_BASELINES))
    """Those that are still worth meeting."""
    seconds_a_pair: float | None = None

    @property
    def best(self) -> Generation | None:
        return next((it for it in reversed(self.generations) if it.became_best), None)

    def admit(
        self, new: Generation, network: bytes, seconds: float, venue: "Venue"
    ) -> dict[str, Any] | None:
        """Plays for about `seconds`, and rates all again. Gives its pairing with the former best."""
        venue.folder.write(_file(new), network)
        best, began = self.best, time.monotonic()
        opponents = {name: _BASELINES[name] for name in self.baselines}
        opponents |= {_name(best): _spec(best)} if best else {}
        pairs = int(seconds / self.seconds_a_pair) if self.seconds_a_pair else 0
        pairs = min(max(pairs, _FEWEST_PAIRS), _MOST_PAIRS)
        played = venue.play(new, opponents, pairs, is_gauntlet=best is not None)
        self.seconds_a_pair = (time.monotonic() - began) / pairs

        own = {it["opponent"]: it for it in played["pairings"] if it["agent"] == _name(new)}
        self.baselines = [name for name in self.baselines if own[name]["score"] <= _OUTGROWN]
        duel = own[_name(best)] if best else None
        new.became_best = duel is None or _is_sure_win(duel)
        self.generations.append(new)
        ratings = {it["agent"]: it for it in venue.rate(self.generations)}
        for generation in self.generations:
            found = ratings[_name(generation)]
            generation.elo, generation.low, generation.high = (
                found["elo"],
                found["low"],
                found["high"],
            )
        return duel

    def publish(self, folder: Folder) -> None:
        """Writes `best.onnx` and `curve.csv`."""
        if self.best is None:
            return
        folder.write("best.onnx", (folder.path / _file(self.best)).read_bytes())
        text = io.StringIO()
        table = csv.DictWriter(
            text, [column.name for column in fields(Generation)], lineterminator="\n"
        )
        table.writeheader()
        table.writerows(map(asdict, self.generations))
        folder.write("curve.csv", text.getvalue().encode())


@dataclass(frozen=True)
class Venue:
    """Where and how the ladder's games are played."""

    program: Program
    folder: Folder
    game: str
    seed: int
    options: list[str]

    def play(
        self, new: Generation, opponents: dict[str, str], pairs: int, is_gauntlet: bool
    ) -> Any:
        # A text in JSON is one in TOML too.
        lines = [f"games = [{json.dumps(self.game)}]", f"pairs = {pairs}"]
        lines += [f"seed = {(self.seed + new.generation) % 2**63}"]
        lines += [f'gauntlet = "{_name(new)}"'] if is_gauntlet else []
        agents = {_name(new): _spec(new), **opponents}
        lines += ["[agents]", *(f'{name} = "{spec}"' for name, spec in agents.items())]
        with self.folder.making(_run(new)) as out:
            experiment = out.with_name("experiment.toml")
            experiment.write_text("\n".join(lines), encoding="utf-8")
            return self.program.call(
                "run", experiment, "--out", out, *self.options, folder=self.folder.path
            )

    def rate(self, generations: list[Generation]) -> Any:
        runs = map(_run, generations)
        return self.program.call("rate", *runs, "--anchor=uct=0", folder=self.folder.path)[
            "ratings"
        ]


def _is_sure_win(duel: dict[str, Any]) -> bool:
    """A lead that is only bounded, as after winning every game, has no likelihood."""
    return bool((duel["low"] or 0) > 0 if duel["los"] is None else duel["los"] >= _SURE)


def _name(generation: Generation) -> str:
    return f"generation-{generation.generation}"


def _file(generation: Generation) -> str:
    return f"networks/{_name(generation)}.onnx"


def _run(generation: Generation) -> str:
    return f"ratings/{_name(generation)}"


def _spec(generation: Generation) -> str:
    return f"mcts:net={_file(generation)},playouts={_PLAYOUTS}"
