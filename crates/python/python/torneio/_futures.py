"""What runs and solves on a `concurrent.futures.Executor` have in common."""

import os
import queue
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from torneio._listener import Listener

_TICK_SECONDS = 0.1


class Futures:
    """The jobs that are out. Each calls a function that gives its worker's name and a result."""

    def __init__(self, executor: Executor) -> None:
        if not callable(getattr(executor, "submit", None)):
            raise TypeError(f"an executor has the method `submit`, and {executor!r} does not")
        self._executor = executor
        self._jobs: dict[Future[Any], str] = {}
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()

    def submit(self, job: str, function: Callable[..., Any], *arguments: Any) -> None:
        future = self._executor.submit(function, *arguments)
        self._jobs[future] = job
        future.add_done_callback(self._finished.put)

    def collect(self) -> list[tuple[str, str, Any]]:
        """The job, the worker and the result of each that ends within a tick."""
        ended: list[tuple[str, str, Any]] = []
        while True:
            try:
                future = self._finished.get(block=not ended, timeout=_TICK_SECONDS)
            except queue.Empty:
                return ended
            if ended and (future.cancelled() or future.exception() is not None):
                # The results that came before a failure are stored first.
                self._finished.put(future)
                return ended
            worker, result = future.result()
            ended.append((self._jobs.pop(future), worker, result))

    def cancel(self) -> None:
        """Cancels those that are left, and forgets them."""
        for future in self._jobs:
            future.cancel()
        self._jobs, self._finished = {}, queue.SimpleQueue()


def worker_name() -> str:
    return f"{socket.gethostname()} {os.getpid()} {threading.get_ident()}"


class Watchman(Listener):
    """Ends a job whose coordinator has ended. That gives the warnings, which come with the results."""

    def __init__(self, is_over: threading.Event) -> None:
        super().__init__(progress=False)
        self._is_over = is_over

    def warning(self, text: str) -> None:
        pass

    def tick(self) -> None:
        if self._is_over.is_set():
            raise InterruptedError("the job is no longer wanted")
