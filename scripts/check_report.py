#!/usr/bin/env python3
"""Play small tournaments, and test their reports in headless Chromium.

Build the programs first, with `cargo build -p torneio -p semaforo`.
"""

import argparse
import csv
import json
import re
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from chromium import Chromium

ROOT = Path(__file__).resolve().parent.parent
NAMES = ["=1+1", "<b>bold</b>", "</script><i>", '"it\'s", &amp; <!--']
GAMES = ["hex:size=5", "ouri", "dots:size=3", "pawns:size=6", "amazons:size=5", "geometric"]
SPECS = ["random", "uct:playouts=20", "alphabeta:depth=1", "mcts:playouts=30"]
AGENTS = "\n".join(f'{json.dumps(name)} = "{spec}"' for name, spec in zip(NAMES, SPECS))
EXPERIMENTS = {
    "names": f"games = {json.dumps(GAMES)}\npairs = 3\n[agents]\n{AGENTS}",
    "sweeps": """
        games = ["hex:size=[4,5]"]
        pairs = 12
        anchor = "deep=0"
        [agents]
        deep = "alphabeta:depth=1"
        uct = "uct:playouts=[10,50,250]"
        mcts = "mcts:playouts=[10,50,250]"
    """,
    "sequential": """
        games = ["hex:size=5"]
        sprt = { elo0 = 0, elo1 = 40 }
        [agents]
        new = "uct:playouts=60"
        old = "uct:playouts=40"
    """,
}
# The example program's game, which the library does not know.
OWN_GAME = 'games = ["semaforo"]\npairs = 3\n[agents]\na = "random"\nb = "uct:playouts=20"'


def check_page(browser: Chromium, folder: Path) -> None:
    """Names made no markup, and the plots are files too."""
    assert browser.each("b, i") == [], "a name became markup"
    files = browser.each("figcaption a", "e.getAttribute('href')")
    assert {folder / file for file in files} == set(folder.glob("plots/*"))
    for file in files:
        ElementTree.parse(folder / file)
    outside = """(e.getBoundingClientRect().right > e.closest('svg').getBoundingClientRect().right
        || e.getBoundingClientRect().left < e.closest('svg').getBoundingClientRect().left)
        && e.textContent"""
    assert not any(cut := browser.each("figure text", outside)), list(filter(None, cut))
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def check_viewer(browser: Chromium, program: Path, folder: Path, section: str) -> None:
    """Buttons and keys step through a game of games.csv, to the board that `show` draws."""
    viewer = f"{section} .viewer"

    def text(selector: str) -> str:
        return "".join(browser.each(f"{viewer} {selector}"))

    def board() -> list[str]:
        return browser.each(f"{viewer} .board [data-cell]", "e.innerHTML")

    start = board()
    browser.click(f"{viewer} [data-go=ArrowRight]")
    assert text(".status").startswith("Move 1 of") and board() != start
    browser.press("ArrowLeft")
    assert text(".status") == "The start." and board() == start

    chosen = text("option:checked")
    browser.press("ArrowDown")
    assert text("option:checked") != chosen
    [identifier] = re.findall(r"id (\d+)\)$", text("option:checked"))
    with (folder / "games.csv").open(encoding="utf-8", newline="") as file:
        [row] = [row for row in csv.DictReader(file) if row["id"] == identifier]
    moves = row["moves"].split()
    assert browser.each(f"{viewer} .moves span") == moves
    assert row["first"].removeprefix("'") in text(".seats")
    browser.press("End")
    assert "Result: " in text(".status")

    browser.click(f"{viewer} [data-go=ArrowLeft]")
    assert text(".current") == moves[-2]
    command = [str(program), "show", row["game"], "--moves", " ".join(moves[:-1])]
    drawn = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    marks = browser.each(f"{viewer} .board [data-cell] text")
    assert text(".caption") in drawn
    assert not Counter("".join(marks)) - Counter(drawn), (marks, drawn)
    if row["game"].startswith("hex"):
        cells = browser.each(f"{viewer} .board [data-cell]", "e.textContent.trim() || '.'")
        assert cells == re.findall("[.BW]", drawn.split(text(".caption"))[0]), (cells, drawn)


def check(browser: Chromium, program: Path, folder: Path, experiment: str) -> None:
    file = folder.with_suffix(".toml")
    file.write_text(experiment, encoding="utf-8")
    command = [str(program), "run", str(file), "--out", str(folder)]
    played = subprocess.run(command, check=False, capture_output=True, text=True, timeout=600)
    assert played.returncode == 0, played.stderr
    browser.open(folder / "report.html")
    check_page(browser, folder)
    sections = browser.each("section[id]", "e.id")
    assert len(sections) == len(json.loads((folder / "run.json").read_bytes())["games"])
    for section in sections:
        check_viewer(browser, program, folder, f"#{section}")
    if folder.name == "names":
        for selector in ["td", "figure text"]:
            assert set(NAMES) <= set(browser.each(selector)), selector
        assert browser.each("b, i") == [], "a name became markup in a viewer"
    assert browser.faults() == [], browser.faults()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "target" / "debug", metavar="DIR")
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="save one of each page")
    args = parser.parse_args()
    jobs = [("torneio", name, experiment) for name, experiment in EXPERIMENTS.items()]
    jobs.append(("semaforo", "own-game", OWN_GAME))
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Chromium(Path(scratch) / "profile")) as browser,
    ):
        for program, name, experiment in jobs:
            check(browser, args.programs / program, Path(scratch) / name, experiment)
            if args.screenshots:
                args.screenshots.mkdir(parents=True, exist_ok=True)
                browser.screenshot(args.screenshots / f"{name}.png")
            print(f"{name}: passed")


if __name__ == "__main__":
    main()
