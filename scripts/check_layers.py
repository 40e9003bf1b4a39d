#!/usr/bin/env python3
"""Fails if sibling modules of any crate depend on each other in a cycle.

It reads `use` lines and paths that begin with `crate` or `super`, and follows re-exports to the
module that defines each name. A module may use its parent, and tests may use anything.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Name = tuple[str, ...]


def sources(root: Path) -> dict[Name, str]:
    """Each module's code, without its comments and its tests."""
    found = {}
    for file in root.rglob("*.rs"):
        if file.name == "tests.rs":
            continue
        parts = file.relative_to(root).with_suffix("").parts
        code = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests")[0]
        found[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = re.sub(r"//.*", "", code)
    return found


def leaves(tree: str) -> Iterator[Name]:
    """The paths in a `use` tree such as `a::{b, c::{d, e}}`."""
    prefixes: list[Name] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", re.sub(r" as \w+", "", tree)):
        words = tuple(re.findall(r"\w+", text))
        if mark == "{":
            prefixes.append(prefixes[-1] + words)
            continue
        if words:
            yield prefixes[-1] + words
        if mark == "}":
            prefixes.pop()


def mentions(module: Name, modules: dict[Name, str]) -> Iterator[Name]:
    """The paths of this crate that a module names, from the crate's root."""
    trees = re.findall(r"^\s*(?:pub\S* )?use ([\w\s:{},*#]+);", modules[module], re.MULTILINE)
    trees += re.findall(r"\b(?:crate|super)(?:::\w+)+", modules[module])
    for path in (path for tree in trees for path in leaves(tree)):
        rest = tuple(word for word in path if word not in ("crate", "self", "super"))
        if path[0] == "crate":
            yield rest
        elif path[0] in ("self", "super") or module + path[:1] in modules:
            yield module[: len(module) - path.count("super")] + rest


def cycle(modules: dict[Name, str]) -> list[Name]:
    named = {module: list(mentions(module, modules)) for module in modules}

    def home(path: Name) -> Name:
        length = max(n for n in range(len(path) + 1) if path[:n] in modules)
        exports = (it for it in named[path[:length]] if it[-1:] == path[length : length + 1])
        origin = next((it for it in exports if it and it != path[: length + 1]), None)
        return home(origin) if origin else path[:length]

    needs: dict[Name, set[Name]] = defaultdict(set)
    for module, paths in named.items():
        for other in map(home, paths):
            fork = next((n + 1 for n, (a, b) in enumerate(zip(module, other)) if a != b), 0)
            if fork:
                needs[module[:fork]].add(other[:fork])
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> int:
    status = 0
    for root in sorted(Path(__file__).resolve().parents[1].glob("crates/*/src")):
        if found := cycle(sources(root)):
            print(f"{root.parent.name}: " + " uses ".join("::".join(name) for name in found))
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
