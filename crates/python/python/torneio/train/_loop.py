"""The loop: play, fit, and now and then rate.

A *round* is some games of self-play by the latest network, and the steps of training that they pay
for. A *generation* is a network that has been kept and rated. Both grow longer as the training does.
"""

import os
import shutil
import time as clock
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from torneio._listener import Listener
from torneio._native import Game
from torneio._program import Program, cpu_seconds, self_play_elsewhere
from torneio.train import _network
from torneio.train._fitting import Fitter
from torneio.train._folder import Folder, read_checkpoint
from torneio.train._game import GameTensors
from torneio.train._ladder import Generation, Ladder, Venue
from torneio.train._replay import Replay, read_round
from torneio.train._settings import Settings, seconds_of

# The games whose leaves share a call of the network, on each thread.
_BATCH_GAMES = 16


def train(
    game: str | Game,
    out: str | os.PathLike[str],
    *,
    time: float | str = "30m",
    network: nn.Module | None = None,
    settings: Settings | None = None,
    start_from: str | os.PathLike[str] | None = None,
    teacher: str | None = None,
    teacher_games: int = 1000,
    program: str | os.PathLike[str] | None = None,
    seed: int = 1,
    threads: int | None = None,
    executor: Executor | None = None,
    jobs: int = 8,
    progress: bool = True,
) -> list[Generation]:
    """Learns a game by self-play in the folder `out`, or goes on there. Gives the learning curve.

    - `time` is that of the whole training, with what earlier calls have spent.
    - `network` is your own module from planes to logits and values. It is trained in place.
    - `start_from` is another training's folder, perhaps of a smaller board, whose weights begin this.
    - `teacher` is the spec of an agent that plays the first `teacher_games` games.
    - `program` is your own binary, for a game that it alone has.
    - `executor` plays each round's games as so many `jobs`, of one core each.
    """
    budget, settings = seconds_of(time), settings or Settings()
    counts = {
        "seed": (seed, 0),
        "threads": (threads, 1),
        "jobs": (jobs, 1),
        "teacher_games": (teacher_games, 1),
    }
    for name, (count, least) in counts.items():
        if count is not None and not least <= count < 2**62:
            raise ValueError(f"`{name}` must be {least} or more, not {count}")
    found = shutil.which(program) if program else None
    if program and not found:
        raise ValueError(f"{program}: there is no such program")
    caller = Program(found and os.path.abspath(found))
    tensors = GameTensors.of(str(game), caller)
    if teacher:
        caller.call("match", tensors.spec, teacher, "--dry-run")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = _network.default_network(tensors, settings) if network is None else network
    _network.check(network, tensors)
    plan = _Plan(
        tensors, caller, settings, budget, seed, threads, teacher, teacher_games, executor, jobs
    )

    former_threads = torch.get_num_threads()
    with Folder.claim(Path(out)) as folder, closing(Listener(progress)) as listener:
        try:
            torch.set_num_threads(threads or former_threads)
            training = _Training(plan, folder, Fitter(network), listener)
            training.open(None if start_from is None else Path(start_from))
            training.run()
        finally:
            torch.set_num_threads(former_threads)
    return training.ladder.generations


@dataclass(frozen=True)
class _Plan:
    game: GameTensors
    program: Program
    settings: Settings
    seconds: float
    seed: int
    threads: int | None
    teacher: str | None
    teacher_games: int
    executor: Executor | None
    jobs: int

    @property
    def cores(self) -> int:
        has_affinity = hasattr(os, "sched_getaffinity")
        return self.threads or (
            len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
        )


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


class _Training:
    def __init__(self, plan: _Plan, folder: Folder, fitter: Fitter, listener: Listener) -> None:
        self.plan, self.folder, self.fitter, self.listener = plan, folder, fitter, listener
        self.totals, self.ladder = _Totals(), Ladder()
        self.replay = Replay(plan.game, plan.settings.window)
        self._readings = clock.monotonic(), cpu_seconds()

    def open(self, start_from: Path | None) -> None:
        """Goes on from the folder's checkpoint, or writes the first."""
        if checkpoint := read_checkpoint(self.folder.path):
            try:
                self._restore(checkpoint)
            except ValueError as error:
                raise ValueError(f"{self.folder.path}: {error}") from None
        elif start_from is not None:
            if not (origin := read_checkpoint(start_from)):
                raise ValueError(f"{start_from}: it is not a training's folder")
            try:
                self.fitter.take_weights(origin["fitter"]["average"])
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
            )
            if totals.rated_rounds < totals.rounds and (is_due or left <= 0):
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
            self._self_play(plan.teacher if teaching > 0 else None, games, number, out)
            samples = read_round(out, plan.settings.td_lambda)
        if not len(samples.value):
            raise ValueError("the games gave no samples: they were all forfeited")
        totals.rounds, totals.games = number, totals.games + games
        totals.samples += len(samples.value)
        dropped = self.replay.add(number, samples, totals.samples)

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
        for old in dropped:
            shutil.rmtree(self.folder.path / _round_folder(old), ignore_errors=True)
        summary = (
            f"{totals.games:,} games, policy loss {policy_loss:.3f}, value loss {value_loss:.3f}"
        )
        self.listener.progress(
            [round(min(totals.seconds, plan.seconds)), round(plan.seconds)],
            f"{_in_words(totals.seconds)} of {_in_words(plan.seconds)}, {summary}",
        )

    def _self_play(self, teacher: str | None, games: int, number: int, out: Path) -> None:
        plan, playouts = self.plan, self.plan.settings.playouts
        considered = min(max(playouts // 4, 2), 16)
        own = (
            f"mcts:net=latest.onnx,root=gumbel,noise=1,playouts={playouts},considered={considered}"
        )
        seed = int(np.random.default_rng([plan.seed, number]).integers(2**63))
        arguments: list[object] = [
            plan.game.spec,
            f"--agent={teacher or own}",
            f"--games={games}",
            f"--seed={seed}",
        ]
        files = {} if teacher else {"latest.onnx": _network.to_onnx(self.fitter.average, plan.game)}
        if plan.executor is None:
            for name, contents in files.items():
                out.with_name(name).write_bytes(contents)
            # A teacher's spec may name files from the user's own folder.
            folder = None if teacher else out.parent
            plan.program.call("selfplay", *arguments, "--out", out, *self._options(), folder=folder)
            return
        shards = [
            [f"--shard={part + 1}/{plan.jobs}", f"--batch-games={_BATCH_GAMES}"]
            for part in range(plan.jobs)
        ]
        futures = [
            plan.executor.submit(self_play_elsewhere, plan.program, [*arguments, *shard], files)
            for shard in shards
        ]
        out.mkdir()
        try:
            for samples, seconds in (future.result() for future in futures):
                for name, contents in samples.items():
                    (out / name).write_bytes(contents)
                self.totals.cpu_seconds += seconds
        finally:
            for future in futures:
                future.cancel()

    def _options(self) -> list[str]:
        return [f"--threads={self.plan.cores}", f"--batch-games={_BATCH_GAMES * self.plan.cores}"]

    def _rate(self, seconds: float, is_last: bool) -> None:
        totals, plan, former = self.totals, self.plan, self.ladder.best
        hours = (round(it / 3600, 5) for it in (totals.cpu_seconds, totals.seconds))
        new = Generation(
            len(self.ladder.generations) + 1, next(hours), next(hours), totals.games, totals.samples
        )
        venue = Venue(plan.program, self.folder, plan.game.spec, plan.seed, self._options())
        duel = self.ladder.admit(
            new, _network.to_onnx(self.fitter.average, plan.game), seconds, venue
        )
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

    def _restore(self, checkpoint: dict[str, Any]) -> None:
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
