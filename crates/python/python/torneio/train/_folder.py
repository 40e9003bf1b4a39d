"""A training's folder, which is whole at every moment.

`training.pt` says what counts. Anything else is made in a scratch folder, takes its name once it is
finished, and counts only when the next `training.pt` says so. What was left over is made again.
"""

import io
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
import torch

CHECKPOINT = "training.pt"
_FORMAT = 1
_LOCK, _SCRATCH = ".lock", ".torneio-scratch-"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @staticmethod
    @contextmanager
    def claim(path: Path) -> Iterator["Folder"]:
        """Takes a folder that is new, empty or a training's, for this process alone."""
        if path.exists() and not (path / CHECKPOINT).exists():
            names = [it.name for it in path.iterdir()] if path.is_dir() else [path.name]
            if other := [name for name in names if not name.startswith((_LOCK, _SCRATCH))]:
                raise ValueError(
                    f"{path}: it holds `{min(other)}` but no {CHECKPOINT}, so it is not a "
                    "training's folder; give --out a new or empty one"
                )
        path.mkdir(parents=True, exist_ok=True)
        try:
            held = filelock.FileLock(path / _LOCK).acquire(timeout=0)
        except filelock.Timeout:
            raise ValueError(f"{path}: it is in use by another training") from None
        with held:
            for scratch in path.glob(f"{_SCRATCH}*"):
                shutil.rmtree(scratch, ignore_errors=True)
            yield Folder(path.absolute())

    @contextmanager
    def making(self, name: str) -> Iterator[Path]:
        """A path at which to make a file or a folder, which then replaces `name`.

        It is new each time, so a program that has outlived a killed training writes elsewhere.
        """
        scratch, target = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=self.path)), self.path / name
        try:
            yield scratch / "made"
            target.parent.mkdir(exist_ok=True)
            if target.is_dir():
                target.rename(scratch / "former")
            os.replace(scratch / "made", target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def write(self, name: str, contents: bytes) -> None:
        with self.making(name) as path, path.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())

    def save(self, checkpoint: dict[str, Any]) -> None:
        contents = io.BytesIO()
        torch.save({"format": _FORMAT, **checkpoint}, contents)
        self.write(CHECKPOINT, contents.getvalue())


def read_checkpoint(folder: Path) -> dict[str, Any] | None:
    path = folder / CHECKPOINT
    if not path.exists():
        return None
    try:
        checkpoint: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        version = checkpoint["format"]
    except (
        RuntimeError,
        pickle.UnpicklingError,
        EOFError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
    ):
        raise ValueError(f"{path}: it is damaged, or is not a training's checkpoint") from None
    if version != _FORMAT:
        raise ValueError(f"{path}: it has format {version}; use a newer version of Torneio")
    return checkpoint
