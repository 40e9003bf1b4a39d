"""Calling the `torneio` command, or a user's own binary that has its commands.

The trainer works through this, so a game that only such a binary knows is learned like any other.
An executor's workers import it too, so it must not need PyTorch.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Program:
    path: str | None = None
    """An absolute path, or `None` for this package's own command."""

    def call(self, *arguments: object, folder: Path | None = None) -> Any:
        """The JSON that a command prints when it is run in `folder`."""
        start = [self.path] if self.path else [sys.executable, "-m", "torneio"]
        command = [*start, *map(str, arguments), "--json"]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if done.returncode == 0:
            if not done.stdout.startswith(b"{"):
                raise ValueError(f"{start[0]}: it is not a program that calls `torneio::main`")
            return json.loads(done.stdout)
        if done.returncode == 130:
            raise KeyboardInterrupt
        said = done.stderr.decode(errors="replace").strip()
        message = said.rpartition("error: ")[2] or f"`{arguments[0]}` ended with {done.returncode}"
        raise ValueError(message) if done.returncode == 2 else RuntimeError(message)


def self_play_elsewhere(
    program: Program, arguments: list[str], files: dict[str, bytes]
) -> tuple[dict[str, bytes], float]:
    """Runs `selfplay` among `files`. Gives its samples by name, and its seconds."""
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
        program.call("selfplay", *arguments, "--out=samples", folder=folder)
        samples = {file.name: file.read_bytes() for file in folder.glob("samples/*.npz")}
    return samples, time.monotonic() - began


def cpu_seconds() -> float:
    """The time of this process and of the programs that it has called."""
    return sum(os.times()[:4])
