"""Whole numbers of 256 bits, for kernels. None may be negative, and no shift may reach 256."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from pyhclust._runtime.jit import intrinsic
from pyhclust._runtime.numba_internals import declare

Wide: TypeAlias = Any  # It exists only inside kernels.

_BITS = 256
_WIDE, _WORD = ir.IntType(_BITS), ir.IntType(64)


class _WideType(types.Type):  # type: ignore[misc]
    pass


@register_model(_WideType)
class _WideModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _WideType) -> None:
        super().__init__(manager, kind, _WIDE)


WIDE = _WideType("wide integer")


@intrinsic
def wide(typing: Any, word: Any) -> Any:
    """From the 64 bits of an integer, whatever its sign."""
    return WIDE(types.int64), lambda context, builder, _, values: builder.zext(values[0], _WIDE)


@intrinsic
def low_word(typing: Any, number: Any) -> Any:
    return types.int64(WIDE), lambda context, builder, _, values: builder.trunc(values[0], _WORD)


@intrinsic
def bit_length(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        zeros = builder.ctlz(values[0], ir.IntType(1)(0))
        return builder.sub(_WORD(_BITS), builder.trunc(zeros, _WORD))

    return types.int64(WIDE), emit


def _teach(function: Any, result: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba `function` of a wide integer and another, or a plain one."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(builder.zext(value, _WIDE) for value in values))

    def signature_for(kinds: tuple[Any, ...]) -> Any:
        return result(WIDE, WIDE if kinds[1] == WIDE else types.int64) if kinds[0] == WIDE else None

    declare(function, signature_for)
    lower_builtin(function, WIDE, WIDE)(lower)
    lower_builtin(function, WIDE, types.int64)(lower)


def _compare(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.icmp_unsigned(symbol, a, b)


for _function, _result, _emit in [
    (operator.add, WIDE, ir.IRBuilder.add),
    (operator.sub, WIDE, ir.IRBuilder.sub),
    (operator.mul, WIDE, ir.IRBuilder.mul),
    (operator.lshift, WIDE, ir.IRBuilder.shl),
    (operator.rshift, WIDE, ir.IRBuilder.lshr),
    (operator.or_, WIDE, ir.IRBuilder.or_),
    (operator.lt, types.boolean, _compare("<")),
    (operator.ge, types.boolean, _compare(">=")),
    (operator.eq, types.boolean, _compare("==")),
]:
    _teach(_function, _result, _emit)
