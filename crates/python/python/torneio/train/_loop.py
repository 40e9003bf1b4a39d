"""The loop: play, fit, and now and then rate.

A *round* is some games of self-play by the latest network, and the steps of training that they pay
for. A *generation* is a network that has been kept and rated. Both grow longer as the training does.
"""

import shutil
import time as clock
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from torneio._listener import Listener
from torneio._program import cpu_seconds
from torneio.train._fitting import Fitter
from torneio.train._folder import Folder, read_checkpoint
from torneio.train._integers import has_integer_form, to_resnet
from torneio.train._ladder import Generation, Ladder
from torneio.train._network import ResidualNet, to_onnx
from torneio.train._plan import Plan, Playable
from torneio.train._replay import Replay, read_round
from torneio.train._self_play import self_play

_SCALING_ROWS = 256


@dataclass
class _Totals:
    """What a training has done, over all the calls that it took."""

    rounds: int = 0
    games: int = 0
    samples: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    seconds_a_game: float | None = None
    """Of playing and of fitting, in the last round."""
    rated_rounds: int = 0
    rated_at: float = 0.0
    has_origin: bool = False
    """Whether it began with another training's weights."""


class Training:
    def __init__(self, plan: Plan, folder: Folder, fitter: Fitter, listener: Listener) -> None:
        self.plan, self.folder, self.fitter, self.listener = plan, folder, fitter, listener
        self.totals, self.ladder = _Totals(), Ladder()
        self.replay = Replay(plan.game, plan.settings.window)
        self._readings = clock.monotonic(), cpu_seconds()

    def open(self, start_from: Path | None) -> None:
        """Goes on from the folder's checkpoint, or writes the first."""
        if checkpoint := read_checkpoint(self.folder.path):
            try:
                self._restore(checkpoint, start_from is not None)
            except ValueError as error:
                raise ValueError(f"{self.folder.path}: {error}") from None
        elif start_from is not None:
            if not (origin := read_checkpoint(start_from)):
                raise ValueError(f"{start_from}: it is not a training's folder")
            try:
                self.fitter.grow_from(origin["fitter"]["average"])
                self.totals.has_origin = True
            except ValueError as error:
                raise ValueError(f"{start_from}: {error}") from None
        self._save()
        self.ladder.publish(self.folder)

    def run(self) -> None:
        totals, budget, share = self.totals, self.plan.seconds, self.plan.settings.rating_share
        if totals.seconds < budget:
            self.listener.note(
                f"Learning {self.plan.game.spec}, with PyTorch on the {self.fitter.device.type.upper()}"
            )
        while totals.seconds < budget or totals.rated_rounds < totals.rounds or not totals.rounds:
            gap = totals.seconds - totals.rated_at
            rating_seconds = gap * share / (1 - share)
            left = budget - totals.seconds - rating_seconds
            # The first network is rated early, while `uct` still takes some games from it. None is
            # rated shortly before the end, which would leave the last too few games to prove itself.
            is_due = (
                not self.ladder.generations
                or min(max(totals.rated_at / 3, 10), 1800) <= gap < 2 * left
                and rating_seconds >= self.ladder.least_seconds
            )
            # A network is scaled on samples before it is rated, and the user may have deleted them.
            if totals.rated_rounds < totals.rounds and self.replay.rounds and (is_due or left <= 0):
                self._rate(rating_seconds, is_last=left <= 0)
            else:
                self._play_round(min(max(totals.seconds / 25, 2), 120, max(left * (1 - share), 1)))

    def _play_round(self, seconds: float) -> None:
        totals, plan, began = self.totals, self.plan, clock.monotonic()
        number, fewest = totals.rounds + 1, 4 * (plan.jobs if plan.executor else plan.cores)
        games = max(int(seconds / totals.seconds_a_game) if totals.seconds_a_game else 0, fewest)
        teaching = plan.teacher_games - totals.games if plan.teacher else 0
        games = min(games, teaching) if teaching > 0 else games
        with self.folder.making(_round_folder(number)) as out:
            player = (
                plan.teacher if plan.teacher and teaching > 0 else self._playable(with_onnx=False)
            )
            totals.cpu_seconds += self_play(plan, player, games, number, out)
            samples = read_round(out, plan.settings.td_lambda)
        if not len(samples.value):
            raise ValueError("the games gave no samples: they were all forfeited")
        totals.rounds, totals.games = number, totals.games + games
        totals.samples += len(samples.value)
        self.replay.add(number, samples, totals.samples)

        steps = max(round(plan.settings.reuse * len(samples.value) / plan.settings.batch), 1)
        batches = self.replay.batches(
            steps, plan.settings.batch, np.random.default_rng([plan.seed, number])
        )
        policy_loss, value_loss = self.fitter.fit(batches, plan.settings.rate)
        # A teacher's pace says nothing of the network's.
        totals.seconds_a_game = (
            None if 0 < teaching <= games else (clock.monotonic() - began) / games
        )
        self._save()
        kept = {self.folder.path / _round_folder(number) for number in self.replay.rounds}
        for old in set(self.folder.path.glob("samples/round-" + "[0-9]" * 6)) - kept:
            shutil.rmtree(old, ignore_errors=True)
        summary = (
            f"{totals.games:,} games, policy loss {policy_loss:.3f}, value loss {value_loss:.3f}"
        )
        self.listener.progress(
            [round(min(totals.seconds, plan.seconds)), round(plan.seconds)],
            f"{_in_words(totals.seconds)} of {_in_words(plan.seconds)}, {summary}",
        )

    def _playable(self, with_onnx: bool) -> Playable:
        """The files of the network that plays. Its form in integers needs samples to be scaled on."""
        network, files = self.fitter.average, {}
        if isinstance(network, ResidualNet) and has_integer_form(network) and self.replay.rounds:
            (samples,) = self.replay.batches(1, _SCALING_ROWS, np.random.default_rng(0))
            planes = torch.from_numpy(samples.planes).float().to(self.fitter.device)
            files["resnet"] = to_resnet(network, planes)
        if with_onnx or not files:
            files["onnx"] = to_onnx(network, self.plan.game)
        return files

    def _rate(self, seconds: float, is_last: bool) -> None:
        totals, plan, former = self.totals, self.plan, self.ladder.best
        hours = (round(it / 3600, 5) for it in (totals.cpu_seconds, totals.seconds))
        new = Generation(
            len(self.ladder.generations) + 1, next(hours), next(hours), totals.games, totals.samples
        )
        duel = self.ladder.admit(new, self._playable(with_onnx=True), seconds, plan, self.folder)
        self._count_time()
        # A training that has had its last rating is finished, even with a few seconds to spare.
        totals.seconds = max(totals.seconds, plan.seconds if is_last else 0)
        totals.rated_rounds, totals.rated_at = totals.rounds, totals.seconds
        self._save()
        self.ladder.publish(self.folder)
        line = f"Generation {new.generation} after {_in_words(3600 * new.hours)} and {new.games:,} games: {_elo(asdict(new))} above uct"
        if duel and former:
            verdict = "so it is the best" if new.became_best else "which stays the best"
            line += f", {_elo(duel)} against generation {former.generation}, {verdict}"
        self.listener.note(line)

    def _count_time(self) -> None:
        (wall, cpu), self._readings = self._readings, (clock.monotonic(), cpu_seconds())
        self.totals.seconds += self._readings[0] - wall
        self.totals.cpu_seconds += self._readings[1] - cpu

    def _save(self) -> None:
        self._count_time()
        parts = {
            "totals": asdict(self.totals),
            "ladder": asdict(self.ladder),
            "fitter": self.fitter.state(),
        }
        self.folder.save({"game": self.plan.game.spec, "rounds": list(self.replay.rounds), **parts})

    def _restore(self, checkpoint: dict[str, Any], wants_origin: bool) -> None:
        if wants_origin and not checkpoint["totals"]["has_origin"]:
            raise ValueError("it began from nothing; leave out --from, or give --out a new folder")
        if checkpoint["game"] != self.plan.game.spec:
            raise ValueError(
                f"it is a training of `{checkpoint['game']}`; give --out another folder, and --from this one"
            )
        self.fitter.restore(checkpoint["fitter"])
        self.totals, self.ladder = _Totals(**checkpoint["totals"]), Ladder(**checkpoint["ladder"])
        self.ladder.generations = [Generation(**row) for row in checkpoint["ladder"]["generations"]]
        for number in checkpoint["rounds"]:
            # The samples are large, and a user may have deleted them.
            if any((folder := self.folder.path / _round_folder(number)).glob("*.npz")):
                self.replay.rounds[number] = read_round(folder, self.plan.settings.td_lambda)
        if self.totals.seconds >= self.plan.seconds:
            self.listener.note(
                f"It has had {_in_words(self.totals.seconds)} already. A longer --time goes on."
            )
        else:
            self.listener.note(
                f"Going on after {_in_words(self.totals.seconds)} and {self.totals.games:,} games"
            )


def _round_folder(number: int) -> str:
    return f"samples/round-{number:06}"


def _in_words(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 120
        else f"{seconds / 60:.0f} min"
        if seconds < 7200
        else f"{seconds / 3600:.1f} h"
    )


def _elo(estimate: dict[str, Any]) -> str:
    elo, low, high = (estimate[key] for key in ("elo", "low", "high"))
    if elo is not None:
        return f"{elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
    return (
        f"over {low:+.0f} Elo"
        if low is not None
        else f"under {high:+.0f} Elo"
        if high is not None
        else "an unknown Elo"
    )
