"""Long sums of `pairs` in the x87 itself. On a machine that has none, `pair_runs` does them.

A pair is exactly one of the x87's numbers, so nothing rounds on the way in or out.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from pyhclust._arithmetic.long_double.forms import Centred
from pyhclust._arithmetic.long_double.pairs import Pair
from pyhclust._runtime.arrays import Floats
from pyhclust._runtime.jit import inline, intrinsic
from pyhclust._runtime.numba_internals import declare

# Whether C's `long double` rounds to 64 bits here. On Windows the x87 is set to round to 53.
HAS_X87 = bool(np.longdouble(1) + 2.0**-63 > np.longdouble(1) + 2.0**-64 == 1)

Extended: TypeAlias = Any  # It exists only inside kernels.


class _Fp80(ir.Type):  # type: ignore[misc]
    def _to_string(self) -> str:
        return "x86_fp80"


class _ExtendedType(types.Type):  # type: ignore[misc]
    pass


_FP80, _EXTENDED = _Fp80(), _ExtendedType("x87 number")


@register_model(_ExtendedType)
class _ExtendedModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _ExtendedType) -> None:
        super().__init__(manager, kind, _FP80)


@intrinsic
def _extended(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fpext(values[0], _FP80)

    return _EXTENDED(types.float64), emit


@intrinsic
def _nearest(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fptrunc(values[0], ir.DoubleType())

    return types.float64(_EXTENDED), emit


def _teach(function: Any, emit: Callable[..., Any]) -> None:
    both = _EXTENDED, _EXTENDED
    declare(function, lambda kinds: _EXTENDED(*both) if kinds == both else None)
    lower_builtin(function, *both)(lambda _, builder, __, values: emit(builder, *values))


_teach(operator.add, ir.IRBuilder.fadd)
_teach(operator.sub, ir.IRBuilder.fsub)
_teach(operator.mul, ir.IRBuilder.fmul)


@inline
def plus_deviations(total: Pair, x: Floats, centre: Pair) -> Pair:
    running, origin = _joined(total), _joined(centre)
    for i in range(len(x)):
        running = running + (_extended(x[i]) - origin)
    return _split(running)


@inline
def write_running_sums(x: Floats, totals: Floats) -> None:
    running = _extended(0.0)
    for i in range(len(x)):
        running = running + _extended(x[i])
        totals[i] = _nearest(running)


@inline
def plus_products(total: Pair, x: Centred, y: Centred) -> Pair:
    running, x_centre, y_centre = _joined(total), _joined(x[1]), _joined(y[1])
    for i in range(len(x[0])):
        running = running + (_extended(x[0][i]) - x_centre) * (_extended(y[0][i]) - y_centre)
    return _split(running)


@inline
def plus_two_products(xy: Pair, xz: Pair, x: Centred, y: Centred, z: Centred) -> tuple[Pair, Pair]:
    """Each addition waits for the last, so a second sum is free. A third finds no registers."""
    with_y, with_z = _joined(xy), _joined(xz)
    x_centre, y_centre, z_centre = _joined(x[1]), _joined(y[1]), _joined(z[1])
    for i in range(len(x[0])):
        deviation = _extended(x[0][i]) - x_centre
        with_y = with_y + deviation * (_extended(y[0][i]) - y_centre)
        with_z = with_z + deviation * (_extended(z[0][i]) - z_centre)
    return _split(with_y), _split(with_z)


@inline
def _joined(pair: Pair) -> Extended:
    return _extended(pair[0]) + _extended(pair[1])


@inline
def _split(number: Extended) -> Pair:
    high = _nearest(number)
    return high, _nearest(number - _extended(high))
