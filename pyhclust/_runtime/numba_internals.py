"""All that this package takes from the private parts of Numba.

A release of Numba may change them. So each assumption is checked, and where one fails, code is
compiled with no cache and no tuning: slower, but never stale.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba

from pyhclust._runtime.cache import Entries


def known_options(**options: bool) -> dict[str, bool]:
    """Those of Numba's undocumented options that it still has. They only save time."""
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        return {name: on for name, on in options.items() if hasattr(CPUTargetOptions, name)}
    return {}


def attach_cache(compiled: Any, function: Callable[..., Any]) -> None:
    """Make `compiled`, which has not been compiled yet, keep its machine code in `Entries`."""
    # The RuntimeError says that no folder is writable.
    with suppress(ImportError, AttributeError, TypeError, RuntimeError):
        _replace(compiled, _cache=_cache_of(function))


def compiled_routine(function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> Any:
    """`numba.cfunc`, which would compile before a cache can be attached."""
    try:
        from numba.core.ccallback import CFunc

        routine = CFunc(function, (signature.args, signature.return_type), {}, dict(options))
        compile_now = routine.compile
    except (ImportError, AttributeError, TypeError):
        return numba.cfunc(signature, **options)(function)
    attach_cache(routine, function)
    compile_now()
    return routine


def declare(function: Callable[..., Any], signature_for: Callable[[tuple[Any, ...]], Any]) -> None:
    """Tell Numba the types of `function`. Its public way compiles a wrapper for each use."""
    from numba.core.typing.templates import AbstractTemplate, infer_global

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            return signature_for(kinds)

    infer_global(function)(Template)


def _cache_of(function: Callable[..., Any]) -> Any:
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys
    from numba.core.serialize import dumps

    cache = FunctionCache(function)
    load, start_allocator = cache._load_overload, rtsys.initialize

    def load_overload(signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs to compile, which takes longer than a
        # small job. Compiled code needs only the allocator.
        start_allocator(context)
        return load(signature, context)

    _replace(
        cache,
        load_overload=load_overload,
        _index_key=lambda signature, codegen: (signature, codegen.magic_tuple()),
        _cache_file=Entries(Path(cache.cache_path), function, dumps),
    )
    return cache


def _replace(owner: Any, **attributes: Any) -> None:
    """Setting an attribute that Numba has renamed would silently leave its own in use."""
    if missing := [name for name in attributes if not hasattr(owner, name)]:
        raise AttributeError(missing[0])
    for name, value in attributes.items():
        setattr(owner, name, value)
