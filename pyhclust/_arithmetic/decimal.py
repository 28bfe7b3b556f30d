"""Text to doubles, with the bits that R's `read.csv` gives.

R gathers the digits and a power of ten in 80 bits, divides or multiplies, and rounds again to a
double. The first rounding matters only if the quotient is next to a point halfway between two
doubles. So a small kernel settles every number that it can prove is not, and the 80-bit kernel is
compiled only when some other number turns up.
"""

import math
import re
import sys
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyhclust._arithmetic.instructions import fma
from pyhclust._arithmetic.long_double import extended
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._runtime.jit import kernel

Bytes = NDArray[np.uint8]

# What a cell holds. R reads an INTEGER as such, unless its column has a DECIMAL too.
EMPTY, NA, WORD, INTEGER, DECIMAL, _UNSETTLED = range(6)

_MOST_DIGITS = 4000  # Past 4,932, R's sum of digits overflows and it returns nonsense.
_LARGEST = sys.float_info.max
_LARGEST_INTEGER = 2**31 - 1
_ROOM_FOR_A_DIGIT = 10**17
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
# Rounding to 64 bits moves a number by at most 2**-11 of half a double's last place.
_MARGIN = 1 + 2.0**-10
# R's other ways with tiny numbers, as seen in its output, start below these powers of ten.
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
    starts, exponents = np.zeros(count + 1, np.int64), np.empty(count, np.int64)
    _scan(characters, ord(mark), _EXACT_POWERS, values, kinds, starts, exponents)
    unsettled = np.flatnonzero(kinds == _UNSETTLED)
    if unsettled.size:
        _settle(characters, unsettled, starts, exponents, values)
        kinds[unsettled] = DECIMAL
    return Numbers(values, kinds, starts)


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


@kernel
def _scan(
    text: Bytes,
    mark: int,
    powers: Floats,
    values: Floats,
    kinds: Bytes,
    starts: Ints,
    exponents: Ints,
) -> None:
    """An unsettled number is left as its sign in `values` and its power of ten in `exponents`."""
    at = 0
    for cell in range(len(values)):
        while text[at] == _SPACE or text[at] == _TAB:
            at += 1
        first = at
        sign = -1.0 if text[at] == _MINUS else 1.0
        at += (text[at] == _MINUS) | (text[at] == _PLUS)

        mantissa, digits, point, exponent = 0, 0, -1, 0
        fits = True
        while True:
            character = text[at]
            if _ZERO <= character <= _NINE:
                fits &= mantissa < _ROOM_FOR_A_DIGIT
                mantissa = 10 * mantissa + (character - _ZERO) if fits else mantissa
                digits += 1
            elif character == mark and point < 0:
                point = digits
            else:
                break
            at += 1
        kind = DECIMAL if point >= 0 or mantissa > _LARGEST_INTEGER else INTEGER

        if digits == 0:
            kind = EMPTY if at == first else WORD
            if at == first and character == _N and text[at + 1] == _A:
                kind, at = NA, at + 2
        elif character == _E or character == _LOWER_E:  # noqa: SIM109 (a tuple compiles slowly)
            is_negative = text[at + 1] == _MINUS
            at += 1 + (is_negative | (text[at + 1] == _PLUS))
            kind = WORD
            while _ZERO <= text[at] <= _NINE:
                if exponent < 10 * _MOST_DIGITS:
                    exponent = 10 * exponent + (text[at] - _ZERO)
                kind, at = DECIMAL, at + 1
            exponent = -exponent if is_negative else exponent
        while text[at] != 0:
            if text[at] != _SPACE and text[at] != _TAB:
                kind = WORD
            at += 1
        at += 1

        if digits > _MOST_DIGITS:
            kind = WORD
        elif kind >= INTEGER:
            exponent -= digits - point if point >= 0 else 0
            high = float(mantissa)
            low = float(mantissa - int(high))
            fits &= -len(powers) < exponent < len(powers)
            if fits and exponent < 0:
                power = powers[-exponent]
                head = high / power
                tail = (fma(-head, power, high) + low) / power
            else:
                power = powers[exponent if fits else 0]
                head = high * power
                tail = fma(high, power, -head) + low * power
            nearest = head + tail
            if fits and nearest + ((head - nearest) + tail) * _MARGIN == nearest:
                values[cell] = sign * nearest
            else:
                kind, values[cell], exponents[cell] = _UNSETTLED, sign, exponent
        kinds[cell] = kind
        starts[cell + 1] = at
        if at == len(text):
            break


@kernel
def _settle(text: Bytes, cells: Ints, starts: Ints, exponents: Ints, values: Floats) -> None:
    ten = extended.from_float(10.0)
    for index in range(len(cells)):
        cell = cells[index]
        # The first 15 digits add up exactly in a double, which is much faster.
        leading, mantissa, digits = 0.0, extended.ZERO, 0
        at = starts[cell]
        while text[at] != 0 and text[at] != _E and text[at] != _LOWER_E:
            if _ZERO <= text[at] <= _NINE:
                digit = float(text[at] - _ZERO)
                if leading < 1e14:
                    leading = 10 * leading + digit
                    mantissa = (leading, 0.0, 0)
                else:
                    shifted = extended.multiply(mantissa, ten)
                    mantissa = extended.add(shifted, (digit, 0.0, 0))
                digits += 1
            at += 1

        exponent = exponents[cell]
        if exponent + digits < _TINY_NUMBER:
            for _ in range(digits):
                mantissa = extended.divide(mantissa, ten)
            exponent += digits
        is_inverted = exponent < _TINY_POWER
        power, square, bits = extended.ONE, ten, abs(exponent)
        while bits:
            if bits & 1 and is_inverted:
                power = extended.divide(power, square)
            elif bits & 1:
                power = extended.multiply(power, square)
            square, bits = extended.multiply(square, square), bits >> 1
        if exponent < 0 and not is_inverted:
            mantissa = extended.divide(mantissa, power)
        elif leading:
            mantissa = extended.multiply(mantissa, power)
        value = extended.to_float(mantissa)
        if value == _LARGEST and extended.add(mantissa, extended.from_float(-value))[0] > 0:
            value = math.inf  # R does not round down to the largest double.
        values[cell] = math.copysign(value, values[cell])
