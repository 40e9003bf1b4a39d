"""Rating the generations by tournaments, and choosing the best."""

import csv
import io
import json
import time
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from torneio.train._folder import Folder
from torneio.train._plan import Plan, Playable, thread_options

_PLAYOUTS = 32
# The first has the networks' own budget, and is the zero of the scale. The second is a rung between
# it and the networks that always beat it.
_BASELINES = {"uct": f"uct:playouts={_PLAYOUTS}", "uct-x10": f"uct:playouts={10 * _PLAYOUTS}"}
# Games against a baseline say little once the networks score more than this.
_OUTGROWN = 0.95
# A generation replaces the best only if it is the stronger with this likelihood.
_SURE = 0.95
_FEWEST_PAIRS, _MOST_PAIRS = 16, 2000
# Ever weaker ways for one network to play: with fewer simulations, and then with none, by its policy
# under more and more noise. Each takes some games from the one before, and the last is nearly random.
_RUNGS = [f"playouts={count}" for count in (8, 1)]
_RUNGS += [f"playouts=1,root=gumbel,noise={it}" for it in (0.7, 1, 1.3, 1.6, 2, 2.5, 3, 4, 6)]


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
    runs: list[str] = field(default_factory=list)
    seconds_a_pair: float | None = None

    @property
    def best(self) -> Generation | None:
        return next((it for it in reversed(self.generations) if it.became_best), None)

    @property
    def least_seconds(self) -> float:
        """What the shortest tournament is expected to take."""
        return _FEWEST_PAIRS * (self.seconds_a_pair or 0)

    def admit(
        self, new: Generation, files: Playable, seconds: float, plan: Plan, folder: Folder
    ) -> dict[str, Any] | None:
        """Plays for about `seconds`, and rates all again. Gives its pairing with the former best."""
        for ending, contents in files.items():
            folder.write(_file(new, ending), contents)
        best, began, ending = self.best, time.monotonic(), next(iter(files))
        venue = _Venue(plan, folder, ending, plan.seed + new.generation)
        specs = {_name(it): _spec(it, ending, f"playouts={_PLAYOUTS}") for it in (new, best) if it}
        specs |= {name: _BASELINES[name] for name in self.baselines}
        pairs = int(seconds / self.seconds_a_pair) if self.seconds_a_pair else 0
        pairs = min(max(pairs, _FEWEST_PAIRS), _MOST_PAIRS)
        # The first tournament is a round robin, which places the baselines too.
        played = venue.play(_name(new), specs, [_name(new)] if best else [], pairs)
        self.seconds_a_pair = (time.monotonic() - began) / pairs
        self.generations.append(new)
        self._rate(_name(new), venue)
        if best is None or best.elo is not None:
            self._climb_down(new, specs, venue)

        own = {it["opponent"]: it for it in played["pairings"] if it["agent"] == _name(new)}
        self.baselines = [name for name in self.baselines if own[name]["score"] <= _OUTGROWN]
        duel = own[_name(best)] if best else None
        new.became_best = duel is None or _is_sure_win(duel)
        return duel

    def _climb_down(self, new: Generation, specs: dict[str, str], venue: "_Venue") -> None:
        """A network that has won every game would leave all later ones with only a bound. So weaker
        forms of it are added, until one is near enough to its opponents."""
        opponents = {name: spec for name, spec in specs.items() if name != _name(new)}
        above = {_name(new): specs[_name(new)]}
        for number, search in enumerate(_RUNGS, 1):
            if new.elo is not None or new.low is None:
                break
            name = f"{_name(new)}-rung-{number}"
            rung = {name: _spec(new, venue.ending, search)}
            venue.play(name, rung | above | opponents, [name], 2 * _FEWEST_PAIRS)
            self._rate(name, venue)
            above = rung

    def _rate(self, new_run: str, venue: "_Venue") -> None:
        self.runs.append(f"ratings/{new_run}")
        rated = venue.plan.program.call(
            "rate", *self.runs, "--anchor=uct=0", folder=venue.folder.path
        )
        ratings = {it["agent"]: (it["elo"], it["low"], it["high"]) for it in rated["ratings"]}
        for row in self.generations:
            row.elo, row.low, row.high = ratings[_name(row)]

    def publish(self, folder: Folder) -> None:
        """Writes `curve.csv`, and the best generation's files as `best.onnx` and `best.resnet`."""
        if self.best is None:
            return
        for file in folder.path.glob(_file(self.best, "*")):
            folder.write(f"best{file.suffix}", file.read_bytes())
        text = io.StringIO()
        table = csv.DictWriter(
            text, [column.name for column in fields(Generation)], lineterminator="\n"
        )
        table.writeheader()
        table.writerows(map(asdict, self.generations))
        folder.write("curve.csv", text.getvalue().encode())


@dataclass(frozen=True)
class _Venue:
    """Where and how one generation's games are played."""

    plan: Plan
    folder: Folder
    ending: str
    seed: int

    def play(self, run: str, agents: dict[str, str], gauntlet: list[str], pairs: int) -> Any:
        # Texts and lists in JSON are such in TOML too.
        settings = {
            "games": [self.plan.game.spec],
            "pairs": pairs,
            "seed": self.seed,
            "gauntlet": gauntlet,
        }
        lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        lines += ["[agents]", *(f'{name} = "{spec}"' for name, spec in agents.items())]
        options = thread_options(self.plan.cores, self.ending)
        with self.folder.making(f"ratings/{run}") as out:
            experiment = out.with_name("experiment.toml")
            experiment.write_text("\n".join(lines), encoding="utf-8")
            return self.plan.program.call(
                "run", experiment, "--out", out, *options, folder=self.folder.path
            )


def _is_sure_win(duel: dict[str, Any]) -> bool:
    """A lead that is only bounded, as after winning every game, has no likelihood."""
    return bool((duel["low"] or 0) > 0 if duel["los"] is None else duel["los"] >= _SURE)


def _name(generation: Generation) -> str:
    return f"generation-{generation.generation}"


def _file(generation: Generation, ending: str) -> str:
    return f"networks/{_name(generation)}.{ending}"


def _spec(generation: Generation, ending: str, search: str) -> str:
    return f"mcts:net={_file(generation, ending)},{search}"
