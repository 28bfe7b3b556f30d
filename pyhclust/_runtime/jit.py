"""The one way that this package compiles code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from pyhclust._runtime.cache import KernelCache

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No fastmath: it fuses and regroups, which changes bits.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles.
        compiled._cache = KernelCache(function)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Compile a function that only kernels call. Python must not: it has no entry point."""
    return cast(_Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function))


def inline(function: _Function) -> _Function:
    """A `helper` that is always inlined, so that the loop around it can be vectorised."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(_Function, numba.njit(**options)(function))
