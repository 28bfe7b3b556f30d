"""All that this package takes from the private parts of Numba.

A release of Numba may change them. So each assumption is checked, and where one fails, code is
compiled with no cache and no tuning: slower, but never stale.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba

from pyhclust._runtime.cache import Entries


def known_options(**options: bool) -> dict[str, bool]:
    """Those of Numba's undocumented options that it still has. They only save time."""
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        return {name: on for name, on in options.items() if hasattr(CPUTargetOptions, name)}
    return {}


@cache
def quick_pipelines() -> tuple[dict[str, Any], dict[str, Any]]:
    """The options with which a kernel and a helper compile in about half the time.

    Numba optimises each function in three passes and makes machine code of it, and does all that
    again inside each caller. Here a helper is only linked, and a kernel is optimised as a whole.
    """
    try:
        from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
        from numba.core.compiler import Compiler

        _require(JITCodeLibrary, "_optimize_functions", "_optimize_final_module")
        _require(JITCodeLibrary, "_finalize_final_module", "_finalized", "codegen")
        _require(JITCPUCodegen, "_module_pass_manager", "_pass_builder", "set_env")
    except (ImportError, AttributeError):
        return {}, {}

    class Optimised(JITCodeLibrary):  # type: ignore[misc]
        def _optimize_functions(self, module: Any) -> None:
            pass

        def _optimize_final_module(self) -> None:
            module = self._final_module
            # Counts of references keep a loop from vectorising, so a light pass first prunes them.
            counts = any(function.name == "NRT_incref" for function in module.functions)
            for level in [{"opt": 1, "loop_vectorize": False, "cost": "cheap"}] * counts + [{}]:
                passes, builder = self._codegen._module_pass_manager(**level)
                passes.run(module, builder)

    class Linked(Optimised):
        codegen = SimpleNamespace(set_env=lambda name, environment: None)

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            self._finalized = True

    def options_for(library: Any) -> dict[str, Any]:
        class Pipeline(Compiler):  # type: ignore[misc]
            def compile_extra(self, function: Callable[..., Any]) -> Any:
                self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
                self.state.library.enable_object_caching()
                with _collector_paused():
                    return super().compile_extra(function)

        return {"pipeline_class": Pipeline}

    return options_for(Optimised), options_for(Linked)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes so many objects that Python would keep walking all that is imported."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def ignore_constants(compiled: Any) -> Any:
    """Compile a helper once for each type, where Numba would for each constant that it is given."""
    with suppress(AttributeError):
        template = compiled.get_call_template

        def for_plain_types(kinds: Any, keywords: Any) -> Any:
            plain = numba.types.unliteral
            return template(
                tuple(map(plain, kinds)), {key: plain(keywords[key]) for key in keywords}
            )

        compiled.get_call_template = for_plain_types
    return compiled


def attach_cache(compiled: Any, function: Callable[..., Any]) -> None:
    """Make `compiled`, which has not been compiled yet, keep its machine code in `Entries`."""
    # The RuntimeError says that no folder is writable.
    with suppress(ImportError, AttributeError, TypeError, RuntimeError):
        _replace(compiled, _cache=_cache_of(function))


def compiled_routine(function: Callable[..., Any], signature: Any, options: dict[str, Any]) -> Any:
    """`numba.cfunc`, which would compile before a cache can be attached."""
    try:
        from numba.core.ccallback import CFunc

        types = signature.args, signature.return_type
        routine = CFunc(function, types, {}, dict(options), **quick_pipelines()[0])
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
    _require(owner, *attributes)
    for name, value in attributes.items():
        setattr(owner, name, value)


def _require(owner: Any, *names: str) -> None:
    """Setting an attribute that Numba has renamed would silently leave its own in use."""
    if missing := [name for name in names if not hasattr(owner, name)]:
        raise AttributeError(missing[0])
