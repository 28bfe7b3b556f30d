"""The one way that this package compiles code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba.extending

from pyhclust._runtime.cache import KernelCache

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No fastmath: it fuses and regroups, which changes bits.
_OPTIONS = {"nogil": True, "error_model": "numpy"}
TIGHT = {**_OPTIONS, "_nrt": False}
_INTERNAL = {**_OPTIONS, "no_cpython_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    return with_cache(_compiled(function, **_OPTIONS), function)


def tight_kernel(function: _Function) -> _Function:
    """A `kernel` that makes no array, so it and its helpers need not count references."""
    return with_cache(_compiled(function, **TIGHT), function)


def helper(function: _Function) -> _Function:
    """Compile a function that only kernels call. Python must not: it has no entry point."""
    return _compiled(function, **_INTERNAL)


def inline(function: _Function) -> _Function:
    """A `helper` that is always inlined, so that the loop around it can be vectorised."""
    return _compiled(function, **_INTERNAL, forceinline=True)


def anywhere(function: _Function) -> _Function:
    """A plain Python function that kernels may call too."""
    return cast(_Function, numba.extending.register_jitable(forceinline=True)(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """For kernels, a function made of the LLVM instructions that `definition` emits."""
    return cast(Callable[..., Any], numba.extending.intrinsic(definition))


def with_cache(compiled: _Function, function: Callable[..., Any]) -> _Function:
    with suppress(RuntimeError):  # No folder is writable, so each process compiles.
        cast(Any, compiled)._cache = KernelCache(function)
    return compiled


def _compiled(function: _Function, **options: Any) -> _Function:
    return cast(_Function, numba.njit(no_cfunc_wrapper=True, **options)(function))
