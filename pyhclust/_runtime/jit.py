"""The one way that this package compiles code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba.extending

from pyhclust._runtime.numba_internals import (
    attach_cache,
    ignore_constants,
    known_options,
    quick_pipelines,
)

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No fastmath: it fuses and regroups, which changes bits.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
TIGHT = _OPTIONS | known_options(_nrt=False)
_FOR_KERNELS, _FOR_HELPERS = quick_pipelines()
_INTERNAL = _OPTIONS | known_options(no_cpython_wrapper=True) | _FOR_HELPERS
_NOT_FOR_C = known_options(no_cfunc_wrapper=True)


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    return _cached(function, **_OPTIONS)


def tight_kernel(function: _Function) -> _Function:
    """A `kernel` that makes no array, so it and its helpers need not count references."""
    return _cached(function, **TIGHT)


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


def _cached(function: _Function, **options: Any) -> _Function:
    compiled = _compiled(function, **options, **_FOR_KERNELS)
    attach_cache(compiled, function)
    return compiled


def _compiled(function: _Function, **options: Any) -> _Function:
    return cast(_Function, ignore_constants(numba.njit(**_NOT_FOR_C, **options)(function)))
