"""The window of recent samples, from which batches are drawn."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from torneio.train._game import GameTensors

_MOST_BYTES = 2 << 30
_FEWEST_ROUNDS = 3
# So many rows are gathered from the files' arrays at a time.
_GATHERED_ROWS = 8192
# The `source` of a step that no search reached.
_UNSEARCHED = 4


class Batch(NamedTuple):
    """The planes and the policy are in 16 bits, which halves the window's memory."""

    planes: NDArray[Any]
    mask: NDArray[Any]
    policy: NDArray[Any]
    """It is all zeros where there is nothing to learn."""
    value: NDArray[Any]


def read_round(folder: Path, td_lambda: float) -> Batch:
    """The samples in one round of self-play, with flat planes."""
    parts = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as file:
            planes, policy = file["planes"].astype(np.float16), file["policy"].astype(np.float16)
            policy[file["source"] == _UNSEARCHED] = 0
            flat = planes.reshape(len(planes), np.prod(planes.shape[1:]))
            parts.append(Batch(flat, file["mask"], policy, value_targets(file, td_lambda)))
    return Batch(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def value_targets(samples: Any, td_lambda: float) -> NDArray[np.float32]:
    """TD(λ): a blend of the search's values from each row on, and at last of the game's outcome.

    The outcome alone is one noisy number for a whole game, and the search's value alone would only
    repeat the network's errors.
    """
    sign = 1 - 2 * samples["to_move"].astype(np.float32)
    values, outcomes = ((sign * samples[key]).tolist() for key in ("value", "outcome"))
    games, has_value = samples["game"].tolist(), samples["has_value"].tolist()
    targets, later = [0.0] * len(games), 0.0
    for row in reversed(range(len(games))):
        if row + 1 == len(games) or games[row + 1] != games[row]:
            later = outcomes[row]
        if has_value[row]:
            later = values[row] + td_lambda * (later - values[row])
        targets[row] = later
    return np.array(np.array(targets) * sign, np.float32)


class Replay:
    """It keeps a share of all the samples so far, so it grows as the network changes more slowly."""

    def __init__(self, game: GameTensors, share: float) -> None:
        self._game, self._share = game, share
        self.rounds: dict[int, Batch] = {}

    def add(self, number: int, samples: Batch, all_rows: int) -> None:
        """Takes the latest round, and drops those that have left the window."""
        self.rounds[number] = samples
        while len(self.rounds) > 1:
            later = list(self.rounds.values())[1:]
            has_enough = sum(len(it.value) for it in later) >= self._share * all_rows
            size = sum(array.nbytes for it in self.rounds.values() for array in it)
            if not (size > _MOST_BYTES or has_enough and len(later) >= _FEWEST_ROUNDS):
                break
            del self.rounds[next(iter(self.rounds))]

    def batches(self, count: int, size: int, random: np.random.Generator) -> Iterator[Batch]:
        """Rows drawn evenly from the window, each batch under some of the game's symmetries."""
        at_once = max(_GATHERED_ROWS // size, 1)
        for done in range(0, count, at_once):
            rows = self._draw(min(at_once, count - done) * size, random)
            for start in range(0, len(rows.value), size):
                yield Batch(*(array[start : start + size] for array in rows))

    def _draw(self, count: int, random: np.random.Generator) -> Batch:
        rounds = list(self.rounds.values())
        sizes = np.array([len(it.value) for it in rounds])
        parts = []
        for samples, wanted in zip(
            rounds, random.multinomial(count, sizes / sizes.sum()), strict=True
        ):
            rows = random.integers(max(len(samples.value), 1), size=wanted)
            parts.append([array[rows] for array in samples])
        order = random.permutation(count)
        drawn = Batch(*(np.concatenate(arrays)[order] for arrays in zip(*parts, strict=True)))
        tables = list(zip(self._game.plane_symmetries, self._game.action_symmetries, strict=True))
        for first, (planes, actions) in list(enumerate(tables))[1:]:
            for array, table in (
                (drawn.planes, planes),
                (drawn.mask, actions),
                (drawn.policy, actions),
            ):
                array[first :: len(tables)] = array[first :: len(tables)].take(table, axis=1)
        return drawn._replace(planes=drawn.planes.reshape(count, *self._game.observation_shape))
