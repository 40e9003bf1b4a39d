"""Digests of all that a callable depends on, so that the games of two versions are never mixed.

The walk follows a function's code, defaults, closure and the globals that it names, and from those
the user's own functions, classes and modules, and any object's contents as `pickle` sees them.
Installed packages count by name and version. Where it is in doubt it reports a change, which costs
only a refusal to resume.
"""

import copyreg
import dis
import gc
import importlib
import importlib.util
import io
import marshal
import os
import site
import sys
import sysconfig
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import PurePath
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from torneio._named_files import named_files

_MOST_OBJECTS = 5_000_000
# Only so many texts are tried as the names of files.
_MOST_TEXTS = 10_000
_LONGEST_PATH = 1000
_ATOMS = {type(None), bool, int, float, complex, str}

# These say nothing about how an agent plays, and differ from one process to the next. They are
# named by module and class, so that none has to be imported.
_INERT = {
    "_queue": {"SimpleQueue"},
    "_random": {"Random"},
    "_thread": {"lock", "RLock"},
    "functools": {"_lru_list_elem"},
    "logging": {"Logger"},
    "multiprocessing.synchronize": {"SemLock"},
    "numpy.random._generator": {"Generator"},
    "numpy.random.mtrand": {"RandomState"},
    "threading": {"Condition", "Event", "Semaphore", "Thread"},
    "torch._C": {"Generator"},
    "tqdm.std": {"tqdm"},
}


@dataclass(frozen=True)
class Fingerprint:
    code: str
    weights: str
    """The parameters of PyTorch modules."""
    data: str
    """Every other value."""
    reals: frozenset[float | bytes]
    """The real numbers among both, and a digest of each array of them."""
    files: list[str]
    """The texts in it that are the names of files, or could become so."""
    modules: list[ModuleType]
    """The user's own, which another machine may lack."""
    unreadable: str | None
    """What the walk could not look into, if there was such a thing."""

    @staticmethod
    def of(root: Callable[..., Any]) -> "Fingerprint":
        walk = _Walk(root)
        walk.run()
        code, weights, data = (it.hexdigest() for it in (walk.code, walk.weights, walk.data))
        modules = list(walk.modules.values())
        files = [*named_files(walk.texts, walk.scripts), *walk.extensions]
        reals = frozenset(walk.reals)
        return Fingerprint(code, weights, data, reals, files, modules, walk.unreadable)


class _Walk:
    def __init__(self, root: Any, is_inner: bool = False) -> None:
        self.code, self.weights, self.data = sha256(), sha256(), sha256()
        self.reals: set[float | bytes] = set()
        self.texts: dict[str, None] = {}
        # The values of `__file__` that the code reads, and the user's own compiled modules.
        self.scripts: dict[str, None] = {}
        self.extensions: dict[str, None] = {}
        self.modules: dict[str, ModuleType] = {}
        self.unreadable: str | None = None
        self._root, self._is_inner = root, is_inner
        # The agent's own package is the user's, even if it is installed.
        self._package = _package(root.__module__) if isinstance(root, FunctionType) else None
        # By id: each object's number, and the object, which keeps its id from being used again.
        self._seen: dict[int, tuple[int, object]] = {}

    def run(self) -> None:
        stack: list[object] = [self._root]
        for _ in range(_MOST_OBJECTS):
            if not stack:
                return
            parts = list(self._visit(stack.pop()))
            self._note(len(parts))
            stack.extend(reversed(parts))
        self.unreadable = f"more than {_MOST_OBJECTS:,} objects"

    def _note(self, *facts: object) -> None:
        self.data.update(ascii(facts).encode())

    def _visit(self, value: Any) -> Iterable[object]:
        """Digests what is the value's own, and gives its parts."""
        kind = type(value)
        if kind in _ATOMS:
            return self._of_sequence([value])
        if kind in (bytes, bytearray):
            self._note(sha256(value).digest())
            return ()
        if kind in (tuple, frozenset):
            # Whether two equal ones are the same object is an accident.
            self._note(kind.__name__)
            return self._of_sequence(value if kind is tuple else self._sorted(value))
        if id(value) in self._seen:
            self._note("again", self._seen[id(value)][0])
            return ()
        self._seen[id(value)] = (len(self._seen), value)
        self._note(kind.__qualname__)
        return self._parts(value)

    def _parts(self, value: Any) -> Iterable[object]:
        kind = type(value)
        if kind in (list, set):
            return self._of_sequence(value if kind is list else self._sorted(value))
        if kind in (dict, MappingProxyType):
            keys = self._of_sequence(list(value), are_keys=True)
            return [*keys, *self._of_sequence(list(value.values()))]
        if kind is FunctionType:
            return self._of_function(value)
        if isinstance(value, type):
            return self._of_class(value)
        if isinstance(value, ModuleType):
            return self._of_module(value)
        if kind is MethodType:
            return value.__func__, value.__self__
        if kind in (staticmethod, classmethod):
            return (value.__func__,)
        if isinstance(value, property):
            return value.fget, value.fset
        if kind is CellType:
            return gc.get_referents(value)
        if isinstance(value, weakref.ref):
            return (value(),)
        if isinstance(value, PurePath):
            return (str(value),)
        if kind.__name__ == "_lru_cache_wrapper":
            # Its cache may hold a network that was loaded once, and has been trained since.
            return gc.get_referents(value)
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            return self._of_tensor(torch, value)
        return () if _is_inert(value) else self._of_object(value)

    def _of_sequence(self, items: Sequence[Any], are_keys: bool = False) -> Sequence[object]:
        """Plain values are digested all at once, which is what makes a large table quick."""
        kinds = set(map(type, items))
        if not kinds <= _ATOMS:
            return items
        # Version 2 of this format does not tell which texts are the same object.
        self.data.update(marshal.dumps(tuple(items), 2))
        if float in kinds:
            self.reals.update(item for item in items if type(item) is float)
        if str in kinds and not are_keys:
            for item in items[: _MOST_TEXTS - len(self.texts)]:
                self._keep_text(item)
        return ()

    def _sorted(self, items: Iterable[object]) -> list[object]:
        """A set's members in an order that is the same in every process."""

        def key(item: object) -> str:
            text = repr(item)
            if self._is_inner or not (" at 0x" in text or "{" in text):
                return text
            walk = _Walk(item, is_inner=True)
            walk.run()
            return walk.code.hexdigest() + walk.data.hexdigest()

        return sorted(items, key=key)

    def _of_function(self, function: FunctionType) -> Iterator[object]:
        # Even an installed function may close over the user's own, as a decorator does.
        yield from (function.__closure__, function.__defaults__, function.__kwdefaults__)
        yield vars(function)
        if not self._is_own(function.__globals__.get("__name__")):
            self._note(function.__code__.co_name)
            return
        names, source = function.__globals__, ""
        for instruction in self._read(function.__code__):
            name, is_global = instruction.argval, instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            if is_global and name == "__file__":
                self.scripts[str(names.get(name))] = None
            elif is_global and name in names:
                yield names[name]
            elif is_global and name in ("globals", "eval", "exec"):
                self.unreadable = f"a call of `{name}`"
            elif instruction.opname == "IMPORT_NAME":
                source = name
                yield self._imported(source, names.get("__package__"))
            elif instruction.opname == "IMPORT_FROM":
                yield self._imported(f"{source}.{name}".lstrip("."), names.get("__package__"))

    def _read(self, code: CodeType) -> Iterator[dis.Instruction]:
        """Digests code without its file and its line numbers, and gives its instructions."""
        signature = code.co_varnames, code.co_argcount, code.co_kwonlyargcount
        handlers = getattr(code, "co_exceptiontable", b"")
        self.code.update(ascii((code.co_code, code.co_names, signature, handlers)).encode())
        yield from dis.get_instructions(code)
        constants = list(code.co_consts)
        while constants:
            constant = constants.pop()
            if isinstance(constant, CodeType):
                yield from self._read(constant)
            elif isinstance(constant, (tuple, frozenset)):
                self.code.update(f"{type(constant).__name__}{len(constant)}".encode())
                constants += constant if isinstance(constant, tuple) else sorted(constant, key=repr)
            else:
                self.code.update(ascii((constant,)).encode())
                self._keep_text(constant)

    def _imported(self, name: str, package: str | None) -> list[ModuleType]:
        """The user's own modules that an `import` inside a function may mean."""
        found = []
        for meant in (name, f"{package}.{name}".rstrip(".")) if package else (name,):
            with suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(_package(meant))
                if spec and (spec.name == self._package or not _is_installed(spec.origin)):
                    found.append(importlib.import_module(meant))
        return found

    def _of_class(self, kind: type) -> Iterator[object]:
        self._note(kind.__qualname__)
        if not self._is_own(kind.__module__):
            return
        yield kind.__bases__
        for name, member in vars(kind).items():
            is_bookkeeping = name.startswith("__") or name == "_abc_impl"
            if callable(member) or isinstance(member, classmethod) or not is_bookkeeping:
                yield name, member

    def _of_module(self, module: ModuleType) -> Iterable[object]:
        if not self._is_own(module.__name__):
            return ()
        return [item for item in vars(module).items() if not item[0].startswith("__")]

    def _of_tensor(self, torch: ModuleType, tensor: Any) -> Iterable[object]:
        """Pickling a tensor records its address in memory."""
        digest = self.weights if isinstance(tensor, torch.nn.Parameter) else self.data
        try:
            values = tensor.detach().cpu().to_dense().contiguous().reshape(-1)
            contents = sha256(values.view(torch.uint8).numpy()).digest()
            digest.update(contents)
            if tensor.is_floating_point():
                self.reals.add(contents)
        except (RuntimeError, TypeError):
            self.unreadable = f"a tensor of {tensor.dtype}"
        return tuple(tensor.shape), str(tensor.dtype)

    def _of_object(self, value: Any) -> Iterable[object]:
        kind: Any = type(value)
        try:
            reduce = copyreg.dispatch_table.get(kind)
            reduced: Any = reduce(value) if reduce else value.__reduce_ex__(4)
            if isinstance(reduced, str):
                return reduced, sys.modules.get(getattr(value, "__module__", None) or "")
            parts = [kind, *reduced[:3], *(list(items or ()) for items in reduced[3:5])]
        except Exception:  # noqa: BLE001 - classes refuse to be pickled with all kinds of errors
            # Only a class that is all written in Python keeps everything in its dictionary.
            if hasattr(value, "__dict__") and kind.__new__ is object.__new__:
                return kind, vars(value)
            self.unreadable = f"a `{kind.__module__}.{kind.__qualname__}`"
            return ()
        numpy = sys.modules.get("numpy")
        if numpy and isinstance(value, (numpy.ndarray, numpy.generic)) and value.dtype.kind == "f":
            self.reals.add(sha256(value.tobytes()).digest())
        # The user's own class may leave things out of its pickle that still decide its moves.
        return (
            [*parts, getattr(value, "__dict__", None)] if self._is_own(kind.__module__) else parts
        )

    def _is_own(self, name: str | None) -> bool:
        """Whether a module is the user's. One that is not is digested by its name and version."""
        module, package = sys.modules.get(name or ""), _package(name or "")
        if module is None or name == "__main__":
            return True
        top = vars(sys.modules.get(package, module))
        origin = top.get("__file__") or next(iter(top.get("__path__") or ()), None)
        origin = origin or getattr(top.get("__spec__"), "origin", None)
        if package == "torneio" or _is_installed(origin):
            if package != self._package or package == "torneio":
                self._note(name, str(top.get("__version__")))
                return False
        elif (file := vars(module).get("__file__")) and not file.endswith(".py"):
            self.extensions[file] = None
        else:
            self.modules[module.__name__] = module
        return True

    def _keep_text(self, value: object) -> None:
        is_short_text = isinstance(value, str) and 0 < len(value) < _LONGEST_PATH
        if is_short_text and len(self.texts) < _MOST_TEXTS and str(value).isprintable():
            self.texts[str(value)] = None


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


@cache
def _installed_folders() -> tuple[str, ...]:
    paths = sysconfig.get_paths()
    folders = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    folders += [folder for folder in sys.path if folder.endswith("-packages")]
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)


def _is_installed(origin: str | None) -> bool:
    """Whether a module from this place came with Python or from a package."""
    if origin is None or origin in ("built-in", "frozen"):
        return origin is not None
    return os.path.realpath(origin).startswith(_installed_folders())


def _is_inert(value: object) -> bool:
    if isinstance(value, io.IOBase):
        return not isinstance(value, (io.BytesIO, io.StringIO))
    return any(kind.__name__ in _INERT.get(kind.__module__, ()) for kind in type(value).__mro__)
