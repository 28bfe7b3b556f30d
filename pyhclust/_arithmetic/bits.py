"""Machine instructions that Numba does not offer. Only kernels may call them."""

from typing import Any

from numba import float64, int64
from numba.extending import intrinsic


def _fma(context: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once. A CPU without the instruction gets the same bits from libm."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return float64(float64, float64, float64), build


def _binade(context: Any, high: Any, low: Any) -> Any:
    """The largest power of two up to `abs(high + low)`, where `high` is that sum rounded.

    It is the exponent field of `high`, after one step towards zero if the signs differ. So two
    zeros must have one sign, and a power of two with a zero `low` may come out halved.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integer = context.get_value_type(int64)
        high, low = (builder.bitcast(argument, integer) for argument in arguments)
        step = builder.ashr(builder.xor(high, low), integer(63))
        exponent = builder.and_(builder.add(high, step), integer(0x7FF << 52))
        return builder.bitcast(exponent, arguments[0].type)

    return float64(float64, float64), build


fma = intrinsic(_fma)
binade = intrinsic(_binade)
