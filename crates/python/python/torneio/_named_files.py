"""Finding the files that an agent may open, among the texts in its code and its data."""

import os
from collections.abc import Iterable

# The texts are joined into paths of up to so many parts, from at most so many folders.
_DEEPEST = 4
_MOST_FOLDERS = 20


def named_files(texts: Iterable[str], scripts: Iterable[str]) -> list[str]:
    """The paths that the texts make, alone or joined, from the working folder or from a script's.

    A path with a file's ending need not exist, since the agent may be about to write it. A folder
    counts as a whole unless a text names something in it.
    """
    parts = list(texts)
    bases = [""]
    for script in scripts:
        beside = os.path.dirname(os.path.abspath(script))
        bases += [beside, os.path.dirname(beside)] if beside != os.getcwd() else [os.pardir]
    found: dict[str, None] = {}
    folders = [(base, 0) for base in bases]
    for folder, depth in folders:
        paths = [os.path.join(folder, part.lstrip("/") if folder else part) for part in parts]
        inner = [path for path in paths if os.path.isdir(path) and not _is_within(folder, path)]
        files = [path for path in paths if os.path.isfile(path)]
        found.update(dict.fromkeys(files))
        found.update(
            (it, None) for it in paths if os.path.splitext(it)[1] and not os.path.exists(it)
        )
        if depth > 0 and not (inner or files):
            found[folder] = None
        if depth < _DEEPEST:
            folders += [(path, depth + 1) for path in inner][: max(_MOST_FOLDERS - len(folders), 0)]
    return list(found)


def _is_within(folder: str, other: str) -> bool:
    """Whether `other` is the folder itself or lies above it, as `.` and `/` do."""
    inner, outer = (os.path.join(os.path.realpath(path), "") for path in (folder, other))
    return inner.startswith(outer)
