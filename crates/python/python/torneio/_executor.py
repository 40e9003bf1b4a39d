"""Both ends of a run on a `concurrent.futures.Executor`.

Every job needs the run's kit: its settings, its files and its Python agents. A large kit goes only
with the first jobs. A worker keeps it, and one that lacks it hands the job back to be sent again.
"""

import pickle
import threading
import time
import uuid
from concurrent.futures import Executor
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from torneio import _native
from torneio._agent import Agent, Entrant, Entry
from torneio._futures import Futures, Watchman, worker_name

# A kit of at most this many bytes goes with every job.
_SMALL_KIT = 100_000

# An executor does not say how many workers it has. So a few jobs are kept waiting for each that has
# answered, and the number doubles whenever none has for a while: the workers may then be many and
# their games long, or a cluster may be deciding how many to start.
_FEWEST_JOBS, _MOST_JOBS, _JOBS_FOR_A_WORKER = 8, 4096, 3
_QUIET_SECONDS = 3.0


@dataclass
class _Kit:
    key: str
    archive: bytes
    agents: dict[str, Agent]
    # The user's own modules, which are pickled whole because a worker may lack them.
    modules: list[ModuleType] = field(default_factory=list)
    # These two serve only workers in the coordinator's own process, which share its agents.
    is_over: threading.Event = field(default_factory=threading.Event)
    turn: threading.Lock = field(default_factory=threading.Lock)
    pickled_agents: bytes | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        if self.pickled_agents is None:
            self.pickled_agents = _pickled(self.agents, self.modules)
        return _Parcel, (self.key, self.archive, self.pickled_agents)

    def is_small(self) -> bool:
        return len(self.archive) + len(self.pickled_agents or b"") <= _SMALL_KIT


@dataclass
class _Parcel:
    """A kit that has left its process. Only a worker opens it, and never a scheduler."""

    key: str
    archive: bytes
    pickled_agents: bytes


def _pickled(agents: dict[str, Agent], modules: list[ModuleType]) -> bytes:
    if not agents:
        return pickle.dumps(agents)
    import cloudpickle

    by_value = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in modules if module.__name__ not in by_value]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(agents))
    except (TypeError, pickle.PicklingError) as error:
        raise ValueError(f"an agent cannot be sent to the workers: {error}") from error
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


class Exchange:
    """The coordinator's end."""

    def __init__(self, executor: Executor, entrants: list[Entrant]) -> None:
        self._futures = Futures(executor)
        self._kit = _Kit(uuid.uuid4().hex, b"", {})
        modules: dict[str, ModuleType] = {}
        for entrant in entrants:
            if entrant.name is not None and entrant.fingerprint is not None:
                self._kit.agents[entrant.name] = entrant.agent
                modules.update((it.__name__, it) for it in entrant.fingerprint.modules)
        self._kit.modules = list(modules.values())
        self._workers: set[str] = set()
        self._submitted, self._wanted, self._last_news = 0, _FEWEST_JOBS, time.monotonic()

    def close(self) -> None:
        """Cancels the jobs that are left."""
        self._kit.is_over.set()
        self._futures.cancel()

    def open(self, archive: bytes) -> None:
        self._kit.archive, self._last_news = archive, time.monotonic()

    def exchange(self, jobs: list[str]) -> tuple[list[str], int]:
        """Submits jobs. Gives the results that come within a tick, and the jobs to keep in hand."""
        for job in jobs:
            self._submit(job, self._submitted < _FEWEST_JOBS or self._kit.is_small())
        results = []
        for job, worker, result in self._futures.collect():
            self._workers.add(worker)
            if result is None:
                self._submit(job, with_kit=True)
            else:
                results.append(result)
        if results or time.monotonic() - self._last_news > _QUIET_SECONDS:
            wanted = _JOBS_FOR_A_WORKER * len(self._workers) if results else 2 * self._wanted
            self._wanted = min(max(wanted, _FEWEST_JOBS), _MOST_JOBS)
            self._last_news = time.monotonic()
        return results, self._wanted

    def _submit(self, job: str, with_kit: bool) -> None:
        self._futures.submit(job, play, self._kit.key, job, self._kit if with_kit else None)
        self._submitted += 1


# Each thread of a worker has its own copy of the agents of the last run that it served.
_LAST = threading.local()


def play(key: str, job: str, kit: _Kit | _Parcel | None) -> tuple[str, str | None]:
    """A worker's end. Gives who it is, and the job's result unless it lacks the kit."""
    worker = worker_name()
    if not isinstance(kit, _Kit) and (last := getattr(_LAST, "kit", None)) and last.key == key:
        kit = last
    elif isinstance(kit, _Parcel):
        kit = _Kit(key, kit.archive, pickle.loads(kit.pickled_agents))
    if not isinstance(kit, _Kit):
        return worker, None
    _LAST.kit = kit
    entries = [_in_turn(Entry.of(agent, name), kit.turn) for name, agent in kit.agents.items()]
    return worker, _native.play_job(kit.archive, job, entries, Watchman(kit.is_over))


def _in_turn(entry: Entry, turn: threading.Lock) -> Entry:
    """An agent that is called by one thread at a time, as it is in a local run."""

    def locked(function: Any) -> Any:
        def call(*arguments: Any) -> Any:
            with turn:
                return function(*arguments)

        return function and call

    return Entry(entry.name, entry.spec, locked(entry.choose), locked(entry.evaluate))
