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
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(rb"^from (pyhclust[\w.]*) import (\w*)", re.MULTILINE)


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Entries(Path(self.cache_path), function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs to compile, which takes longer than a
        # small job. Compiled code needs only the allocator.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> object:
        return signature, codegen.magic_tuple()


class _Entries:
    """The files of one kernel. Each starts with a digest of its sources and its own content."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self._folder = folder
        self._name = function.__name__
        # Now, at import: the files may be replaced before the kernel is first called.
        self._sources = _sources_digest(Path(function.__code__.co_filename))

    def load(self, key: object) -> object:
        with suppress(OSError):
            stored = self._path(key).read_bytes()
            seal, content = stored[:32], stored[32:]
            if seal == self._seal(content):
                return pickle.loads(content)
        return None

    def save(self, key: object, compiled: object) -> None:
        path, content = self._path(key), dumps(compiled)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        try:
            draft.write_bytes(self._seal(content) + content)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        variant = repr((key, sys.version, numba.__version__, numba.config.BOUNDSCHECK)).encode()
        return self._folder / f"{self._name}-{_digest(variant).hex()[:16]}.nbc"

    def _seal(self, content: bytes) -> bytes:
        return _digest(self._sources + content)


@cache
def _sources_digest(path: Path) -> bytes:
    """A digest of a module and of all that it imports from this package."""
    source = path.read_bytes()
    digests = [source]
    for module, name in _OWN_IMPORT.findall(source):
        imported = _ROOT.joinpath(*module.decode().split("."))
        imported = (imported / name.decode() if imported.is_dir() else imported).with_suffix(".py")
        if imported.is_file():
            digests.append(_sources_digest(imported))
    return _digest(b"".join(digests))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
