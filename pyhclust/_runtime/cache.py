"""Compiled kernels on disk.

Numba's own cache misses edits to a callee in another file, fails the call when the disk is full
or an entry is damaged, and shares an index between processes without a lock. This one keeps each
compiled signature in a file of its own, and treats any fault as a miss.
"""

import hashlib
import os
import pickle
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numba

from pyhclust._runtime.c_library import C_LIBRARY

_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(rb"\n *(?:from|import) (pyhclust\.[\w.]+)(?: import (\([^)]*|.*))?")
_TOOLS = (sys.version, numba.__version__, numba.config.BOUNDSCHECK, C_LIBRARY)
_may_compile = ContextVar("pyhclust may compile", default=True)


class NotCompiledError(Exception):
    """A kernel was called that would first have to be compiled, where that is not allowed."""


@contextmanager
def compiling(*, is_allowed: bool) -> Iterator[None]:
    token = _may_compile.set(is_allowed)
    try:
        yield
    finally:
        _may_compile.reset(token)


class Entries:
    """The files of one kernel. Each starts with a digest of its sources and its own content."""

    def __init__(
        self, folder: Path, function: Callable[..., Any], dumps: Callable[[object], bytes]
    ) -> None:
        self._folder, self._name, self._dumps = folder, function.__name__, dumps
        # Now, at import: the files may be replaced before the kernel is first called.
        self._sources = b"".join(map(_sources_digest, sorted(set(_files_of(function)))))

    def load(self, key: object) -> object:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            seal, content = stored[:32], stored[32:]
            if seal == self._seal(content):
                return pickle.loads(content)
        if not _may_compile.get():
            raise NotCompiledError(self._name)
        return None

    def save(self, key: object, compiled: object) -> None:
        path, content = self._path(key), self._dumps(compiled)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        try:
            draft.write_bytes(self._seal(content) + content)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._name}-{_digest(repr((key, _TOOLS)).encode()).hex()[:16]}.nbc"

    def _seal(self, content: bytes) -> bytes:
        return _digest(self._sources + content)


def _files_of(function: Any) -> Iterator[Path]:
    """Where `function` is written, and the functions that it closes over, such as a metric's."""
    yield Path(function.__code__.co_filename)
    for cell in function.__closure__ or ():
        if hasattr(cell.cell_contents, "py_func"):
            yield from _files_of(cell.cell_contents.py_func)


@cache
def _sources_digest(path: Path) -> bytes:
    """A digest of a module and of all that it imports from this package."""
    found, waiting = {path}, [path]
    while waiting:
        new = _read(waiting.pop())[1] - found
        found |= new
        waiting += new
    return _digest(b"".join(_read(each)[0] for each in sorted(found, key=str)))


@cache
def _read(path: Path) -> tuple[bytes, set[Path]]:
    """The digest of one module, and the modules that it imports."""
    source = path.read_bytes()
    imports = _OWN_IMPORT.findall(b"\n" + source)  # Far quicker to search for than "^".
    return _digest(source), {file for each in imports for file in _imported(_ROOT, *each)}


@cache
def _imported(root: Path, module: bytes, names: bytes) -> list[Path]:
    place = root.joinpath(*module.decode().split("."))
    if not place.is_dir():
        return [place.with_suffix(".py")]
    inside = ["__init__", *re.findall(r"\w+", names.decode())]
    return [file for name in inside if (file := place / f"{name}.py").is_file()]


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
