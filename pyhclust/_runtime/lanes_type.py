"""Numba's type for lanes, and Python's operators on it, as LLVM's vector instructions."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from pyhclust._runtime.numba_internals import declare

WIDTH = 16
DOUBLE, INT32, INT64 = ir.DoubleType(), ir.IntType(32), ir.IntType(64)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        super().__init__(f"lanes of {element}")
        self.element = element


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: LanesType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, WIDTH))


LANES, MASK = LanesType(types.float64), LanesType(types.boolean)


def widened(context: Any, builder: Any, kinds: Any, values: Any, wide: LanesType) -> list[Any]:
    """The values, with each plain number repeated in every lane."""

    def widen(kind: Any, value: Any) -> Any:
        if isinstance(kind, LanesType):
            return value
        empty = ir.Constant(context.get_value_type(wide), ir.Undefined)
        first = builder.insert_element(
            empty, context.cast(builder, value, kind, wide.element), INT32(0)
        )
        return builder.shuffle_vector(first, empty, ir.VectorType(INT32, WIDTH)(None))

    return [widen(kind, value) for kind, value in zip(kinds, values, strict=True)]


def _lanewise(function: Any, given: LanesType, result: LanesType, emit: Callable[..., Any]) -> None:
    """Teach Numba `function` of vectors, or of a vector and a plain number."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *widened(context, builder, signature.args, values, given))

    declare(
        function, lambda kinds: result(*map(types.unliteral, kinds)) if given in kinds else None
    )
    plain = types.Number if given is LANES else types.Boolean
    for kinds in [(given,), (given, given), (given, plain), (plain, given)]:
        lower_builtin(function, *kinds)(lower)


def external(builder: Any, name: str, values: Any) -> Any:
    """The function `name`, whose parameters and result have the one type of `values`."""
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.module.globals.get(name) or ir.Function(builder.module, kind, name)


def llvm_function(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        suffix = f"v{WIDTH}f64" if isinstance(vector, ir.VectorType) else "f64"
        return builder.call(external(builder, f"llvm.{name}.{suffix}", values), values)

    return emit


def _compare(symbol: str) -> Callable[..., Any]:
    compare = ir.IRBuilder.fcmp_unordered if symbol == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, symbol, a, b)


def second_if(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, b, a), b, a)


for _function, _given, _result, _emit in [
    (operator.add, LANES, LANES, ir.IRBuilder.fadd),
    (operator.sub, LANES, LANES, ir.IRBuilder.fsub),
    (operator.mul, LANES, LANES, ir.IRBuilder.fmul),
    (operator.truediv, LANES, LANES, ir.IRBuilder.fdiv),
    (min, LANES, LANES, second_if("<")),
    (max, LANES, LANES, second_if(">")),
    (abs, LANES, LANES, llvm_function("fabs")),
    (math.sqrt, LANES, LANES, llvm_function("sqrt")),
    (operator.lt, LANES, MASK, _compare("<")),
    (operator.le, LANES, MASK, _compare("<=")),
    (operator.gt, LANES, MASK, _compare(">")),
    (operator.eq, LANES, MASK, _compare("==")),
    (operator.ne, LANES, MASK, _compare("!=")),
    (operator.and_, MASK, MASK, ir.IRBuilder.and_),
    (operator.or_, MASK, MASK, ir.IRBuilder.or_),
    (operator.xor, MASK, MASK, ir.IRBuilder.xor),
]:
    _lanewise(_function, _given, _result, _emit)
