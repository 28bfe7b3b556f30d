"""Compiled functions that kernels call by address.

A kernel that takes a function as an argument is compiled again for each one, and never cached. A
kernel that takes an address is compiled once.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types

from pyhclust._runtime.cache import compiling
from pyhclust._runtime.jit import TIGHT, intrinsic
from pyhclust._runtime.lanes import cell_address
from pyhclust._runtime.numba_internals import compiled_routine

_Function = TypeVar("_Function", bound=Callable[..., Any])

Pointer = Any  # To doubles. Index it like an array.
POINTER, INTEGER, DOUBLE = types.CPointer(types.float64), types.int64, types.float64


def record_of(named_tuple: type, *fields: Any) -> Any:
    """The type of a named tuple, as a parameter of a routine."""
    return types.BaseTuple.from_types(fields, named_tuple)


def address_of(function: Callable[..., float], *parameters: Any) -> int:
    """Compile `function`, which returns a double. Numba keeps machine code for good."""
    with compiling(is_allowed=True):  # It is small.
        return int(compiled_routine(function, DOUBLE(*parameters), TIGHT).address)


@intrinsic
def call(typing: Any, address: Any, arguments: Any) -> Any:
    """Call a routine. The tuple `arguments` must have exactly the types of its parameters."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        each = [builder.extract_value(values[1], position) for position in range(len(arguments))]
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in each])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), each)

    return DOUBLE(INTEGER, arguments), emit


@intrinsic
def pointer(typing: Any, cells: Any, at: Any) -> Any:
    """A pointer to cell `at` of a contiguous array of doubles, or `at` cells past a pointer."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cell_address(context, builder, cells, *values)

    return POINTER(cells, INTEGER), emit


@intrinsic
def scratch(typing: Any, count: Any) -> Any:
    """A pointer to a constant `count` of doubles on the stack, which last until this returns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            cells = builder.alloca(ir.ArrayType(ir.DoubleType(), count.literal_value))
        cells.align = 64  # Lanes that straddle cache lines are slow to read back.
        return builder.bitcast(cells, ir.DoubleType().as_pointer())

    return (POINTER(count), emit) if isinstance(count, types.IntegerLiteral) else None


def variant(name: str) -> Callable[[_Function], _Function]:
    """Give a closure a name of its own: the cache and the linker tell variants apart by it."""

    def rename(function: _Function) -> _Function:
        function.__name__ = function.__qualname__ = f"{function.__name__}_{name}"
        return function

    return rename
