"""Text to doubles, with the bits that R's `read.csv` gives.

R gathers the digits and a power of ten in its `long double`, divides or multiplies, and rounds
again to a double. If both are exact, the first rounding matters only when the result is next to a
point halfway between two doubles. So a small kernel settles every number that it can prove is not,
and the kernel that follows R's steps is compiled only when some other number turns up.
docs/r-versions.md states those steps.
"""

import math
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyhclust._arithmetic.instructions import fma
from pyhclust._arithmetic.long_double.forms import (
    Number,
    divide,
    multiply,
    plus_product,
    to_float_or_infinity,
    widen,
    zero_for,
)
from pyhclust._arithmetic.target import target_r
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import helper, inline, kernel, tight_kernel

Bytes = NDArray[np.uint8]

# What a cell holds. R reads an INTEGER as such, unless its column has a DECIMAL too.
EMPTY, NA, WORD, INTEGER, DECIMAL, _UNSETTLED = range(6)

_MOST_DIGITS = 4000  # Past 4,932, R's sum of digits overflows and it returns nonsense.
_LARGEST_INTEGER = 2**31 - 1
# Below these, one more digit still fits exactly.
_ROOM_IN_A_DOUBLE, _ROOM_IN_64_BITS = 9e14, 10**17
_TOO_LONG = 2**63 - 1
_MOST_DECADES_FOR_PAIRS = 200
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
# Rounding to 64 bits or more moves a number by at most 2**-11 of half a double's last place.
_MARGIN = 1 + 2.0**-10
# Below these powers of ten, R takes a step for each digit, and a reciprocal. Tests hold both to R.
_TINY_NUMBER, _TINY_POWER = -300, -307
_TAB, _SPACE, _PLUS, _MINUS, _ZERO, _NINE, _A, _E, _N, _LOWER_E = b"\t +-09AENe"

_NAMED = re.compile(r"[-+]?(?!NA)(?i:nan|inf|infinity)")
_HEXADECIMAL = re.compile(r"[-+]?0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d{1,4}))?", re.I)


class Numbers(NamedTuple):
    """Cell `i` is `text[starts[i] : starts[i + 1] - 1]`. Its value is NaN unless it is a number."""

    values: Floats
    kinds: Bytes
    starts: Ints


def parse_decimals(text: bytes, count: int, mark: str = ".") -> Numbers:
    """Read `count` cells, each of which ends in a NUL. `mark` is the decimal mark.

    >>> parse_decimals(b"6.310724\\0", 1).values[0].hex(), (6.310724).hex()
    ('0x1.93e2e6ea85448p+2', '0x1.93e2e6ea85447p+2')
    """
    if not text.endswith(b"\0"):
        raise ValueError("the last cell has no end")
    characters = np.frombuffer(text, np.uint8)
    values, kinds = np.full(count, np.nan), np.empty(count, np.uint8)
    numbers = Numbers(values, kinds, np.zeros(count + 1, np.int64))
    r, exponents = target_r(), np.empty(count, np.int64)
    room = int(_ROOM_IN_A_DOUBLE) if r.long_bits == 53 else _ROOM_IN_64_BITS
    _scan(characters, ord(mark), room, _EXACT_POWERS, numbers, exponents)
    unsettled = np.flatnonzero(kinds == _UNSETTLED)
    if unsettled.size:
        lengths = numbers.starts[unsettled + 1] - numbers.starts[unsettled]
        is_extreme = np.abs(exponents[unsettled]) + lengths > _MOST_DECADES_FOR_PAIRS
        for kind in np.unique(is_extreme):
            zero = zero_for(r, is_extreme=kind)
            _settle(characters, unsettled[is_extreme == kind], numbers, exponents, zero)
        kinds[unsettled] = DECIMAL
    return numbers


def parse_word(word: str) -> float | None:
    """The value of a `WORD` that R reads as a number too: `Inf`, `NaN` or a hexadecimal one.

    Hexadecimal numbers that R would round twice or lose to its range count as words.
    """
    if _NAMED.fullmatch(word):
        return float(word)
    if word.isascii() and (parts := _HEXADECIMAL.fullmatch(word)):
        whole, fraction, power = parts.groups("0")
        if len(whole + fraction) <= 16 and abs(int(power)) <= 1023:
            with suppress(OverflowError):
                return float.fromhex(word)
    return None


@tight_kernel
def _scan(
    text: Bytes, mark: int, room: int, powers: Floats, numbers: Numbers, exponents: Ints
) -> None:
    """Find the start, the kind and, where one rounding settles it, the value of each cell.

    An unsettled number is left as its sign in `values` and its power of ten in `exponents`.
    """
    values, kinds, starts = numbers
    at = 0
    for cell in range(len(values)):
        while (text[at] == _SPACE) | (text[at] == _TAB):
            at += 1
        first, sign = at, 1.0 - 2.0 * (text[at] == _MINUS)
        at, mantissa, digits, point = _read_digits(text, at + _is_sign(text[at]), mark, room)
        kind, exponent = DECIMAL if (point >= 0) | (mantissa > _LARGEST_INTEGER) else INTEGER, 0
        if digits == 0:
            kind = EMPTY if at == first else WORD
            if at == first and text[at] == _N and text[at + 1] == _A:
                kind, at = NA, at + 2
        elif (text[at] == _E) | (text[at] == _LOWER_E):
            at, exponent, kind = _read_exponent(text, at + 1)
        is_word = digits > _MOST_DIGITS
        while text[at] != 0:
            is_word |= (text[at] != _SPACE) & (text[at] != _TAB)
            at += 1
        at += 1

        if is_word:
            kind = WORD
        elif kind >= INTEGER:
            exponent -= (digits - point) * (point >= 0)
            values[cell] = sign * _rounded_once(mantissa, exponent, powers)
            if math.isnan(values[cell]):
                kind, values[cell], exponents[cell] = _UNSETTLED, sign, exponent
        kinds[cell], starts[cell + 1] = kind, at
        if at == len(text):
            break


@inline
def _is_sign(character: int) -> bool:
    return (character == _MINUS) | (character == _PLUS)


@inline
def _is_digit(character: int) -> bool:
    return (character >= _ZERO) & (character <= _NINE)


@inline
def _read_digits(text: Bytes, at: int, mark: int, room: int) -> tuple[int, int, int, int]:
    """Their end, their value as a whole number, their count, and the count before the mark or -1.

    A value that outgrows its `room` is `_TOO_LONG`.
    """
    mantissa, digits, point = 0, 0, -1
    while True:
        if _is_digit(text[at]):
            mantissa = 10 * mantissa + (text[at] - _ZERO) if mantissa < room else _TOO_LONG
            digits += 1
        elif (text[at] == mark) & (point < 0):
            point = digits
        else:
            return at, mantissa, digits, point
        at += 1


@inline
def _read_exponent(text: Bytes, at: int) -> tuple[int, int, int]:
    """Its end, its value, and the kind of its cell, which is a `WORD` if it has no digit."""
    sign, exponent, kind = 1 - 2 * (text[at] == _MINUS), 0, WORD
    at += _is_sign(text[at])
    while _is_digit(text[at]):
        if exponent < 10 * _MOST_DIGITS:
            exponent = 10 * exponent + (text[at] - _ZERO)
        kind, at = DECIMAL, at + 1
    return at, sign * exponent, kind


@inline
def _rounded_once(mantissa: int, exponent: int, powers: Floats) -> float:
    """The double nearest to `mantissa * 10**exponent`, or NaN unless R surely gives that too."""
    if (mantissa == _TOO_LONG) | (abs(exponent) >= len(powers)):
        return math.nan
    high, power = float(mantissa), powers[abs(exponent)]
    low = float(mantissa - np.int64(high))
    if exponent < 0:
        head = high / power
        tail = (fma(-head, power, high) + low) / power
    else:
        head = high * power
        tail = fma(high, power, -head) + low * power
    nearest = head + tail
    return nearest if nearest + ((head - nearest) + tail) * _MARGIN == nearest else math.nan


@kernel
def _settle(text: Bytes, cells: Ints, numbers: Numbers, exponents: Ints, zero: Number) -> None:
    """Give the `cells`, which hold only their signs so far, the values that R computes."""
    for cell in cells:
        digits, count = _gathered(text, numbers.starts[cell], zero)
        value = to_float_or_infinity(_times_ten_to_the(exponents[cell], digits, count))
        numbers.values[cell] = math.copysign(value, numbers.values[cell])


@helper
def _gathered(text: Bytes, at: int, zero: Number) -> tuple[Number, int]:
    """The digits from `at` up to the exponent, as one whole number, and how many there are."""
    ten, exact, rounded, count = widen(10.0, zero), 0.0, zero, 0
    while text[at] != 0 and text[at] != _E and text[at] != _LOWER_E:
        if _is_digit(text[at]):
            digit, count = float(text[at] - _ZERO), count + 1
            if exact < _ROOM_IN_A_DOUBLE:
                exact = 10 * exact + digit
                rounded = widen(exact, zero)
            else:
                rounded = plus_product(widen(digit, zero), ten, rounded)
        at += 1
    return rounded, count


@helper
def _times_ten_to_the(exponent: int, digits: Number, count: int) -> Number:
    if digits[0] == 0.0:
        return digits
    taken_singly = count if exponent + count < _TINY_NUMBER else 0
    for _ in range(taken_singly):
        digits = divide(digits, widen(10.0, digits))
    rest = exponent + taken_singly
    power = _power_of_ten(abs(rest), rest < _TINY_POWER, digits)
    return divide(digits, power) if _TINY_POWER <= rest < 0 else multiply(digits, power)


@helper
def _power_of_ten(exponent: int, is_reciprocal: bool, zero: Number) -> Number:
    """The product of 10, 100, 10,000 ... as the bits of `exponent` pick them, lowest first."""
    power, square, place = widen(1.0, zero), widen(10.0, zero), 1
    while place <= exponent:
        if exponent & place:
            power = divide(power, square) if is_reciprocal else multiply(power, square)
        square, place = multiply(square, square), 2 * place
    return power
