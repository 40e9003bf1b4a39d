"""Each test works in a folder of its own, with the package's command first on the `PATH`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
SMALL_GAMES = [
    "amazons:size=5",
    "dots:size=2x3",
    "geometric",
    "hex:size=4",
    "ouri",
    "pawns:size=4x6",
]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture(params=SMALL_GAMES)
def spec(request):
    return request.param


def command(*arguments):
    return subprocess.run(["torneio", *arguments], capture_output=True, text=True, check=False)


def json_of(*arguments):
    done = command(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def games_of(folder):
    """A run's games by id, without their times."""
    import pandas

    games = pandas.read_csv(Path(folder) / "games.csv", index_col="id", keep_default_na=False)
    return games.drop(columns=["first_seconds", "second_seconds"]).sort_index()
