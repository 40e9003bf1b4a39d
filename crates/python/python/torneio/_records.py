"""Reading a recorded game."""

from dataclasses import dataclass
from os import PathLike

from torneio import _native
from torneio._native import State


@dataclass(frozen=True)
class Record:
    """A recorded game. Its `result` may be one that the board does not show, as after resigning."""

    state: State
    """Where it ended, with all its `moves`."""
    players: tuple[str, str] | None
    """The names of the first and second seat."""
    result: str | None
    """`"first"`, `"second"` or `"draw"`."""
    ending: str | None
    """How it ended, such as `"resign"` or `"time"`."""


def read_record(
    path: str | PathLike[str], game_number: int | None = None, game: str | None = None
) -> Record:
    """Reads a text record, SGF, OGN or a list of moves.

    `game_number` picks a game of the file, counting from 1. `game` is a spec that supplies what the
    file does not say.

    >>> torneio.Game("hex:size=5").new_state("c3 b4").save("game.sgf")
    >>> torneio.read_record("game.sgf").state.moves
    ['c3', 'b4']
    """
    state, heading = _native.read_record(path, game_number, game)
    return Record(state, *heading)
