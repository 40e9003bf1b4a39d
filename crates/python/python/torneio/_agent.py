"""Agents that are written in Python, and the form in which the compiled module takes them."""

import inspect
import operator
import os
import random
import sys
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, SupportsIndex, TypeAlias

from torneio._fingerprint import Fingerprint
from torneio._listener import warn
from torneio._native import State

Function: TypeAlias = Callable[..., Any]
"""From a `State` to a move: its text, its action, or a list of its actions."""
Evaluator: TypeAlias = Callable[[Any], Any]
"""From planes, [batch, C, H, W], to logits, [batch, A], and values from -1 to 1, [batch]."""


class Agent:
    """A spec or a function, with more than either says alone.

    With an `evaluator`, the spec is that of `mcts`, and the search takes its policy and values from
    that function. It gets float32 planes of [batch, C, H, W], gathered from many games, and returns
    logits of [batch, A] and values from -1 to 1 for the mover. A PyTorch module is called on its
    own device, in evaluation mode and without gradients.

    >>> def indifferent(planes):
    ...     return numpy.zeros((len(planes), 10)), numpy.zeros(len(planes))
    >>> agent = torneio.Agent("mcts:playouts=200", evaluator=indifferent)
    >>> torneio.analyze(torneio.Game("hex:size=3").new_state("b2 a2 b1 a1"), agent).proven
    'first'

    A run records digests of the function's code and of all the data that it refers to, and goes on
    only while they stay the same. `version` stands in for the data and the files. Give it if the
    agent holds something that cannot be read, such as a connection, and change it with that.
    """

    def __init__(
        self, agent: str | Function, evaluator: Evaluator | None = None, version: str | None = None
    ) -> None:
        if not (isinstance(agent, str) or callable(agent)):
            raise TypeError(f"an agent is a spec, a function or an Agent, not {agent!r}")
        if evaluator is not None:
            if not callable(evaluator):
                raise TypeError(f"an evaluator is a function, not {evaluator!r}")
            if not isinstance(agent, str) or agent.partition(":")[0].strip().lower() != "mcts":
                raise ValueError(f"only `mcts` can take an evaluator, not `{agent}`")
        self.spec = agent if isinstance(agent, str) else "python"
        self.function = None if isinstance(agent, str) else agent
        self.evaluator = evaluator
        self.version = version

    def __repr__(self) -> str:
        evaluator = f", evaluator={self.evaluator!r}" if self.evaluator is not None else ""
        return f"Agent({self.spec if self.function is None else self.function!r}{evaluator})"

    @property
    def _callable(self) -> Function | None:
        return self.evaluator if self.function is None else self.function


AgentLike: TypeAlias = str | Function | Agent


@dataclass(frozen=True)
class Entry:
    """An agent as the compiled module takes it. Without a name it is named by its spec."""

    name: str | None
    spec: str
    choose: Callable[[State, int], str | list[int]] | None = None
    evaluate: Evaluator | None = None
    digests: list[tuple[str, str]] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @staticmethod
    def of(agent: AgentLike, name: str | None = None) -> "Entry":
        agent = as_agent(agent)
        if agent.function is not None:
            return Entry(name, agent.spec, choose=_chooser(agent.function, name))
        if agent.evaluator is not None:
            return Entry(name, agent.spec, evaluate=_on_arrays(agent.evaluator))
        return Entry(name, agent.spec)


def as_agent(agent: AgentLike) -> Agent:
    return agent if isinstance(agent, Agent) else Agent(agent)


# An agent may add to its own data as it plays, as a cache or a counter does, and is the same agent
# for that. This takes its state after a run to the digest of its data before it.
_DATA_BEFORE_PLAY: dict[object, str] = {}


class Entrant:
    """An agent in a tournament, with what it was made of when the tournament began."""

    def __init__(self, agent: Agent, name: str | None) -> None:
        self.agent, self.name = agent, name
        self.fingerprint = found = (
            None if agent._callable is None else Fingerprint.of(agent._callable)
        )
        self._data = _DATA_BEFORE_PLAY.get(_state(found), found.data) if found else ""

    def entry(self) -> Entry:
        entry, found = Entry.of(self.agent, self.name), self.fingerprint
        if found is None:
            return entry
        digests = [("code", found.code), ("network", found.weights)]
        if self.agent.version is not None:
            return replace(entry, digests=[*digests, ("version", str(self.agent.version))])
        data = self._data
        if found.unreadable:
            data = uuid.uuid4().hex
            warn(
                f"agent `{self.name}` holds {found.unreadable}, in which a change cannot be seen, "
                "so its run cannot be resumed; `Agent(…, version=…)` lifts this"
            )
        return replace(entry, digests=[*digests, ("data", data)], files=found.files)

    def end_play(self) -> None:
        if self.fingerprint is None or self.agent._callable is None:
            return
        before, after = self.fingerprint, Fingerprint.of(self.agent._callable)
        # One that has changed a real number that it had has been learning, and is another agent.
        if before.reals <= after.reals:
            _DATA_BEFORE_PLAY[_state(after)] = self._data


def _state(found: Fingerprint) -> object:
    """The files belong to it because what the agent has loaded may be older than they are."""
    stamps = [os.stat(file).st_mtime_ns for file in found.files if os.path.isfile(file)]
    return found.code, found.weights, found.data, *stamps


def _chooser(function: Function, name: str | None) -> Callable[[State, int], str | list[int]]:
    try:
        parameter = inspect.signature(function).parameters.get("rng")
    except ValueError:  # Some compiled functions have no signature.
        parameter = None
    takes_rng = parameter is not None and any(
        parameter.default is it for it in (parameter.empty, None)
    )

    def choose(state: State, seed: int) -> str | list[int]:
        move = function(state, rng=random.Random(seed)) if takes_rng else function(state)
        return move if isinstance(move, str) else _actions(move, name)

    return choose


def _actions(move: Any, name: str | None) -> list[int]:
    is_list = isinstance(move, (list, tuple)) or getattr(move, "ndim", 0) == 1
    parts = list(move) if is_list else [move]
    if all(isinstance(part, SupportsIndex) and 0 <= operator.index(part) < 2**32 for part in parts):
        return [operator.index(part) for part in parts]
    agent = f"agent `{name}`" if name else "the agent"
    raise ValueError(f"{agent} returned {move!r}, which is neither a move's text nor its actions")


def _on_arrays(evaluator: Evaluator) -> Evaluator:
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(evaluator, torch.nn.Module):
        return evaluator
    module: Any = evaluator
    weights = next(module.parameters(), torch.zeros(()))

    def evaluate(planes: Any) -> Any:
        training = [part for part in module.modules() if part.training]
        try:
            for part in training:
                part.training = False
            with torch.no_grad():
                return module(torch.from_numpy(planes).to(weights.device, weights.dtype))
        finally:
            for part in training:
                part.training = True

    return evaluate
