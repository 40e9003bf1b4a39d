"""The docstrings, the manual's page, the templates, the notebook and the stubs."""

import doctest
import pathlib
import re
import shutil
import subprocess
import sys

import nbclient
import nbformat
import numpy
import pandas
import pytest
import torch
import torneio
import torneio.pettingzoo
import torneio.train
from conftest import CHECKOUT, command, games_of

PUBLIC = [getattr(torneio, name) for name in torneio.__all__ if name != "__version__"]
MEMBERS = [
    member
    for kind in (torneio.Game, torneio.State, torneio.Symmetry, torneio.BatchEnv, torneio.Step)
    for name, member in vars(kind).items()
    if not name.startswith("_")
]
TRAINER = [getattr(torneio.train, name) for name in torneio.train.__all__]
DOCUMENTED = [torneio, torneio.pettingzoo, *TRAINER, *PUBLIC, *MEMBERS]


def test_everything_public_has_a_docstring():
    assert [item for item in DOCUMENTED if not item.__doc__] == []


@pytest.mark.parametrize(
    "item", [it for it in DOCUMENTED if ">>>" in it.__doc__], ids=lambda it: it.__name__
)
def test_a_docstrings_examples_hold(item):
    names = {module.__name__: module for module in (torneio, numpy, pandas, pathlib, torch)}
    examples = doctest.DocTestParser().get_doctest(item.__doc__, names, item.__name__, None, None)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_stubs_match_the_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "torneio._native"], check=True)


@pytest.mark.parametrize("page", ["docs/tutorials/own-agent.md", "docs/reference/python.md"])
def test_a_pages_code_runs(page):
    """A block whose fence has the tag `dry` needs a cluster or PyTorch, and is only compiled."""
    blocks = re.findall(
        r"```python( dry)?\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.DOTALL
    )
    for _, code in blocks:
        compile(code, page, "exec")
    pathlib.Path("page.py").write_text("".join(code for is_dry, code in blocks if not is_dry))
    subprocess.run([sys.executable, "page.py"], check=True)
    assert list(pathlib.Path("runs").glob("*/report.html"))


@pytest.mark.parametrize("template", ["python", "ugi"])
def test_a_template_plays_as_an_engine(template):
    shutil.copy(CHECKOUT / "examples" / template / "agent.py", "mine.py")
    done = command(
        "match", "dots:size=2", "random", "ugi:cmd=python3 mine.py", "--pairs=5", "--out=run"
    )
    assert done.returncode == 0, done.stderr
    assert list(games_of("run").ending) == ["normal"] * 10


def test_an_engine_keeps_its_prints_apart_and_ends_with_its_traceback():
    script = "import torneio; torneio.serve(lambda state: print('thinking') or 1 / 0)"
    commands = "ugi\nposition startpos\ngo nodes 1\n"
    arguments = [sys.executable, "-c", script]
    done = subprocess.run(arguments, input=commands, capture_output=True, text=True, check=False)
    assert (
        "ugiok" in done.stdout and "thinking" not in done.stdout and "bestmove" not in done.stdout
    )
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr


def test_the_notebook_goes_from_an_agent_to_a_plot():
    notebook = nbformat.read(CHECKOUT / "examples/python/first_agent.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "image/png"} <= {kind for it in outputs for kind in it.get("data", {})}
    assert not any(output.get("name") == "stderr" for output in outputs)
