"""Machine instructions that Numba does not offer. Only kernels may call them."""

from typing import Any

from llvmlite import ir
from numba import float64, int64, types

from pyhclust._runtime.jit import intrinsic
from pyhclust._runtime.lanes_type import (
    INT64,
    LANES,
    WIDTH,
    external,
    llvm_function,
    widened,
)

_FRACTION_BITS, _BIAS = 52, 1023
_EXPONENT_FIELD = 0x7FF << _FRACTION_BITS
_INTEGERS = ir.VectorType(INT64, WIDTH)


@intrinsic
def fma(context: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once. A CPU without the instruction gets the same bits from libm."""
    is_wide = LANES in (a, b, c)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if is_wide:
            arguments = widened(context, builder, signature.args, arguments, LANES)
        return llvm_function("fma")(builder, *arguments)

    return LANES(a, b, c) if is_wide else float64(float64, float64, float64), build


@intrinsic
def multiply_add(context: Any, a: Any, b: Any, c: Any, fusion: Any) -> Any:
    """`a * b + c` as R's compiled code has it: rounded once if its `fusion` is `FUSED`."""
    is_wide = LANES in (a, b, c)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x, y, z = arguments[:3]
        if is_wide:
            x, y, z = widened(context, builder, signature.args[:3], (x, y, z), LANES)
        if len(fusion):
            return llvm_function("fma")(builder, x, y, z)
        return builder.fadd(builder.fmul(x, y), z)

    return LANES(a, b, c, fusion) if is_wide else float64(float64, float64, float64, fusion), build


def _library_call(builder: Any, name: str, arguments: Any) -> Any:
    """A call that LLVM must not replace, as it would `pow(x, 0.5)` with a root."""
    function = external(builder, name, arguments)
    function.attributes.add("nobuiltin")
    return builder.call(function, arguments)


@intrinsic
def c_pow(context: Any, base: Any, exponent: Any) -> Any:
    """The C library's `pow`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _library_call(builder, "pow", arguments)

    return float64(float64, float64), build


@intrinsic
def c_function(context: Any, name: Any, x: Any) -> Any:
    """The C library's function of one number, whose `name` is written out in the call."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _library_call(builder, name.literal_value, arguments[1:])

    return (float64(name, float64), build) if isinstance(name, types.StringLiteral) else None


@intrinsic
def exponent_of(context: Any, lanes: Any) -> Any:
    """The whole part of the base-two logarithm of positive, normal numbers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        field = builder.lshr(builder.bitcast(arguments[0], _INTEGERS), _INTEGERS(_FRACTION_BITS))
        return builder.sitofp(builder.sub(field, _INTEGERS(_BIAS)), arguments[0].type)

    return LANES(LANES), build


@intrinsic
def without_fraction(context: Any, lanes: Any) -> Any:
    """The largest power of two up to each lane, which holds a positive, normal number."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        field = builder.and_(builder.bitcast(arguments[0], _INTEGERS), _INTEGERS(_EXPONENT_FIELD))
        return builder.bitcast(field, arguments[0].type)

    return LANES(LANES), build


@intrinsic
def two_to_the(context: Any, lanes: Any) -> Any:
    """2 to the power of each lane, which holds a whole number from -1022 to 1023."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        field = builder.fadd(arguments[0], kind(2.0**_FRACTION_BITS + _BIAS))
        shifted = builder.shl(builder.bitcast(field, _INTEGERS), _INTEGERS(_FRACTION_BITS))
        return builder.bitcast(shifted, kind)

    return LANES(LANES), build


@intrinsic
def binade(context: Any, high: Any, low: Any) -> Any:
    """The largest power of two up to `abs(high + low)`, where `high` is that sum rounded.

    It is the exponent field of `high`, after one step towards zero if the signs differ. So two
    zeros must have one sign, and a power of two with a zero `low` may come out halved.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integer = context.get_value_type(int64)
        high, low = (builder.bitcast(argument, integer) for argument in arguments)
        step = builder.ashr(builder.xor(high, low), integer(63))
        exponent = builder.and_(builder.add(high, step), integer(_EXPONENT_FIELD))
        return builder.bitcast(exponent, arguments[0].type)

    return float64(float64, float64), build
