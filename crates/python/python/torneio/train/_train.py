"""`train`: checks what it is given, and runs the loop."""

import os
import shutil
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

import torch
from torch import nn

from torneio._listener import Listener
from torneio._native import Game
from torneio._program import Program
from torneio.train import _network
from torneio.train._fitting import Fitter
from torneio.train._folder import Folder
from torneio.train._game import GameTensors
from torneio.train._ladder import Generation
from torneio.train._loop import Training
from torneio.train._plan import Plan
from torneio.train._settings import Settings, seconds_of


def train(
    game: str | Game,
    out: str | os.PathLike[str],
    *,
    time: float | str = "30m",
    network: nn.Module | None = None,
    settings: Settings | None = None,
    features: bool = False,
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
    - `features` gives the network the game's feature planes too, from which it learns sooner.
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
    tensors = GameTensors.of(str(game), caller, features)
    if teacher:
        caller.call("match", tensors.spec, teacher, "--dry-run")
    with torch.random.fork_rng(devices=[]):
        # `torch.manual_seed` would also reset the caller's generators on a GPU.
        torch.default_generator.manual_seed(seed)
        network = _network.default_network(tensors, settings) if network is None else network
    _network.check(network, tensors)
    plan = Plan(
        tensors, caller, settings, budget, seed, threads, teacher, teacher_games, executor, jobs
    )

    former_threads = torch.get_num_threads()
    with Folder.claim(Path(out)) as folder, closing(Listener(progress)) as listener:
        try:
            torch.set_num_threads(threads or former_threads)
            training = Training(plan, folder, Fitter(network), listener)
            training.open(None if start_from is None else Path(start_from))
            training.run()
        finally:
            torch.set_num_threads(former_threads)
    return training.ladder.generations
