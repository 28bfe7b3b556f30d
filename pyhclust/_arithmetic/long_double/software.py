"""Floating point with a significand of 64 or 113 bits, in whole numbers. It takes any data.

`(sign, high, low, exponent, bits)` stands for `sign * digits * 2**exponent`, where `digits` has
exactly `bits` bits, held in the words `high` and `low`. Zeros, infinities and NaN stand in `sign`
themselves, so the arithmetic of doubles decides what becomes of them.

Each operation rounds its exact result to even, and overflows where both of C's formats do. Below
2**-16382 those have subnormals, and this keeps every bit; as doubles, both are zero.
"""

import math

import numpy as np

from pyhclust._runtime.jit import helper, inline
from pyhclust._runtime.wide_integer import Wide, bit_length, low_word, wide

Software = tuple[float, int, int, int, int]

_OVERFLOW_EXPONENT = 16384
_DOUBLE_BITS, _LEAST_DOUBLE_EXPONENT = 53, -1074


def zero(bits: int) -> Software:
    return 0.0, 0, 0, 0, bits


@helper
def from_float(value: float, bits: int) -> Software:
    if not _is_ordinary(value):
        return value, 0, 0, 0, bits
    word = int(np.float64(abs(value)).view(np.int64))
    # Taking these from the exponent's field leaves the hidden bit.
    steps = max((word >> 52) - 1, 0)
    digits = wide(word - (steps << 52))
    return _rounded(math.copysign(1.0, value), digits, _LEAST_DOUBLE_EXPONENT + steps, bits)


@helper
def to_float(a: Software) -> float:
    """The nearest double."""
    sign, _, _, exponent, bits = a
    dropped = max(bits - _DOUBLE_BITS, _LEAST_DOUBLE_EXPONENT - exponent)
    if not _is_ordinary(sign) or dropped > bits:
        return 0.0 * sign if _is_ordinary(sign) else sign
    return sign * math.ldexp(float(low_word(_to_even(_digits(a), dropped))), exponent + dropped)


@helper
def add(a: Software, b: Software) -> Software:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        if _is_ordinary(a[0]) and b[0] == 0.0:
            return a
        if _is_ordinary(b[0]) and a[0] == 0.0:
            return b
        return a[0] + b[0], 0, 0, 0, a[4]
    if a[3] < b[3]:
        a, b = b, a
    if a[3] - b[3] > a[4] + 2:  # Less than a quarter of the last bit.
        return a
    first, second = _digits(a) << (a[3] - b[3]), _digits(b)
    if a[0] == b[0]:
        sign, digits = a[0], first + second
    elif first < second:
        sign, digits = b[0], second - first
    else:
        sign, digits = a[0], first - second
    return (0.0, 0, 0, 0, a[4]) if digits == 0 else _rounded(sign, digits, b[3], a[4])


@inline
def negated(a: Software) -> Software:
    return -a[0], a[1], a[2], a[3], a[4]


@helper
def multiply(a: Software, b: Software) -> Software:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        return a[0] * b[0], 0, 0, 0, a[4]
    return _rounded(a[0] * b[0], _digits(a) * _digits(b), a[3] + b[3], a[4])


@helper
def divide(a: Software, b: Software) -> Software:
    if not (_is_ordinary(a[0]) and _is_ordinary(b[0])):
        return a[0] / b[0], 0, 0, 0, a[4]
    shift = a[4] + 2
    dividend, divisor = _digits(a) << shift, _digits(b)
    quotient = _quotient(dividend, divisor)
    digits = _marked(quotient, quotient * divisor == dividend)
    return _rounded(a[0] * b[0], digits, a[3] - b[3] - shift - 1, a[4])


@helper
def sqrt(a: Software) -> Software:
    if a[0] != 1.0:
        return math.sqrt(a[0]), 0, 0, 0, a[4]
    shift = a[4] + 4 + (a[3] + a[4]) % 2
    square, half = _digits(a) << shift, (a[4] + shift) // 2 - 30
    root = wide(int(math.sqrt(float(low_word(square >> 2 * half)))) + 2) << half
    while square < root * root:  # Newton's steps, from above.
        root = (root + _quotient(square, root)) >> 1
    return _rounded(1.0, _marked(root, root * root == square), (a[3] - shift) // 2 - 1, a[4])


@inline
def _is_ordinary(value: float) -> bool:
    return 0.0 < abs(value) < math.inf


@inline
def _digits(a: Software) -> Wide:
    return wide(a[1]) << 64 | wide(a[2])


@inline
def _marked(digits: Wide, is_exact: bool) -> Wide:
    """Append a bit that is set if the result is inexact, so that it cannot pass for a tie."""
    return digits << 1 | (0 if is_exact else 1)


@helper
def _rounded(sign: float, digits: Wide, exponent: int, bits: int) -> Software:
    dropped = bit_length(digits) - bits
    digits = _to_even(digits, dropped) if dropped > 0 else digits << -dropped
    if low_word(digits >> bits):
        digits, dropped = digits >> 1, dropped + 1
    if exponent + dropped + bits > _OVERFLOW_EXPONENT:
        return sign * math.inf, 0, 0, 0, bits
    return sign, low_word(digits >> 64), low_word(digits), exponent + dropped, bits


@inline
def _to_even(digits: Wide, dropped: int) -> Wide:
    is_odd = low_word(digits >> dropped) & 1
    return (digits + (wide(1) << dropped - 1) + is_odd - 1) >> dropped


@helper
def _quotient(dividend: Wide, divisor: Wide) -> Wide:
    """`dividend // divisor`. Each step guesses 30 bits of it, and never guesses too high."""
    quotient, lower = wide(0), bit_length(divisor) - 31
    leading = low_word(divisor >> lower) + 1
    while dividend >= divisor:
        upper = bit_length(dividend) - 62
        guess = wide(low_word(dividend >> upper) // leading)
        step = guess << upper - lower if upper >= lower else guess >> lower - upper
        step = wide(1) if step == 0 else step
        quotient, dividend = quotient + step, dividend - step * divisor
    return quotient
