"""What the trainer knows of a game: its tensors, as the program describes them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torneio._native import game_names
from torneio._program import Program


@dataclass(frozen=True)
class GameTensors:
    spec: str
    """With every option written out."""
    observation_shape: tuple[int, int, int]
    num_actions: int
    plane_symmetries: NDArray[np.int64]
    """A row for each symmetry, as in `Symmetry.planes`."""
    action_symmetries: NDArray[np.int64]
    features: bool
    """Whether the observations have the game's feature planes too."""

    @staticmethod
    def of(game: str, program: Program, features: bool = False) -> "GameTensors":
        listed = program.call("list", game)
        if features and not (listed := listed.get("with_features")):
            raise ValueError(f"`{game}` has no feature planes; leave out --features")
        tables = ([it[key] for it in listed["symmetries"]] for key in ("planes", "actions"))
        planes, actions = (np.array(table, np.int64) for table in tables)
        (count, height, width), spec = (
            listed["observation_shape"],
            program.call("show", game)["game"],
        )
        return GameTensors(
            spec, (count, height, width), listed["num_actions"], planes, actions, features
        )

    @property
    def has_actions_on_board(self) -> bool:
        """Whether its actions are known to be planes of the board, with perhaps a few more."""
        _, height, width = self.observation_shape
        return self.spec.partition(":")[0] in game_names() and self.num_actions >= height * width
