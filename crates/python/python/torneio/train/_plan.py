"""What one call of `train` was asked for."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TypeAlias

from torneio._program import Program
from torneio.train._game import GameTensors
from torneio.train._settings import Settings

Playable: TypeAlias = dict[str, bytes]
"""A network's files by their endings, with the quickest to run first."""

# The games on each thread whose leaves share a call of an ONNX network.
_BATCH_GAMES = 16


@dataclass(frozen=True)
class Plan:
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


def thread_options(threads: int, ending: str | None) -> list[str]:
    """How a command is to play with a network of this kind. One in integers gains nothing by batches."""
    batches = [f"--batch-games={_BATCH_GAMES * threads}"] if ending == "onnx" else []
    return [f"--threads={threads}", *batches]
