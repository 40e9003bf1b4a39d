"""Both ends of a solve on a `concurrent.futures.Executor`."""

import threading
import time
import uuid
from concurrent.futures import Executor
from dataclasses import dataclass, field

from torneio import _native
from torneio._futures import Futures, Watchman, worker_name

# A worker that has not answered for so long has left. No job takes much more than a minute.
_GONE_SECONDS = 180.0
_NEW_SECONDS = 10.0
# A worker frees its table when it has had no job of the solve for so long.
_IDLE_SECONDS = 120.0


@dataclass
class _Solve:
    """What one process has of a solve."""

    is_over: threading.Event = field(default_factory=threading.Event)
    idle: list[_native.SolveWorker] = field(default_factory=list)
    last_used: float = field(default_factory=time.monotonic)


_SOLVES: dict[str, _Solve] = {}
_LOCK = threading.Lock()


class SolveExchange:
    """The coordinator's end."""

    def __init__(self, executor: Executor) -> None:
        self._futures, self._key, self._kit = Futures(executor), "", b""
        # When each worker first answered, and when it last did.
        self._workers: dict[str, tuple[float, float]] = {}

    def open(self, kit: bytes) -> None:
        self.close()
        self._key, self._kit = uuid.uuid4().hex, kit

    def close(self) -> None:
        """Cancels the jobs that are left, and ends those that run in this process."""
        self._futures.cancel()
        if solve := _SOLVES.pop(self._key, None):
            solve.is_over.set()

    def exchange(self, jobs: list[str]) -> tuple[list[str], int]:
        """Submits jobs. Gives the results that come within a tick, and the jobs to keep in hand.

        An executor does not say how many workers it has, and a job that waits may go stale. So there is
        one for each worker that has answered, and a few more that find new workers. While those do, the
        number doubles.
        """
        for job in jobs:
            self._futures.submit(job, solve_job, self._key, self._kit, job)
        ended, now = self._futures.collect(), time.monotonic()
        for _, worker, _ in ended:
            self._workers[worker] = self._workers.get(worker, (now, now))[0], now
        present = [first for first, last in self._workers.values() if now - last < _GONE_SECONDS]
        new = sum(now - first < _NEW_SECONDS for first in present)
        wanted = len(present) + max(1, len(present) // 8, new)
        return [result for _, _, result in ended], wanted


def solve_job(key: str, kit: bytes, job: str) -> tuple[str, str]:
    """A worker's end. Gives who it is, and the job's result."""
    with _LOCK:
        if (solve := _SOLVES.get(key)) is None:
            # A process keeps idle tables for one solve only.
            for other in _SOLVES.copy().values():
                other.idle.clear()
            solve = _SOLVES[key] = _Solve()
            threading.Thread(target=_forget_when_idle, args=(key, solve), daemon=True).start()
        worker = solve.idle.pop() if solve.idle else None
    worker = worker or _native.SolveWorker(kit)
    result = worker.solve(job, Watchman(solve.is_over))
    solve.idle.append(worker)
    solve.last_used = time.monotonic()
    return worker_name(), result


def _forget_when_idle(key: str, solve: _Solve) -> None:
    while not solve.is_over.wait(solve.last_used + _IDLE_SECONDS - time.monotonic()):
        if time.monotonic() - solve.last_used >= _IDLE_SECONDS:
            _SOLVES.pop(key, None)
            return
