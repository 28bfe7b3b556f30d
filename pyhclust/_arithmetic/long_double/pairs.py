"""The x87's 64-bit significand as a pair of doubles, with no branch, so that loops vectorise.

A pair `(high, low)` stands for `high + low`, a number of 64 bits, with `abs(low)` at most half a
unit in the last place (ulp) of `high`. Each operation gives the exact result rounded to 64 bits,
ties to even, provided that its operands and its result are zero or between 2**-850 and 2**1000:
no term below is then finer than 2**-140 of the result, so none underflows. The sign of a zero
is not kept. `software` lifts both limits.

Each operation brings its exact result into the form `head + tail + rest`, where `rest` is too
small to carry `head + tail` across a point halfway between two 64-bit numbers. So `rest` matters
only when `head + tail` is such a point, and then only by its sign.
"""

import math

from pyhclust._arithmetic.instructions import binade, fma
from pyhclust._runtime.jit import inline

Pair = tuple[float, float]

# Times a number's binade: the double whose ulp is the number's 64th bit, and half of that bit.
SHIFTER = 1.5 * 2.0**-11
HALF_UNIT = 2.0**-64


@inline
def add(a: Pair, b: Pair) -> Pair:
    """`a + b`, rounded to 64 bits.

    Only the two sums that make `tail` can round. Rounding is monotonic, and each halfway point is
    representable at both steps, so they may land on one but never cross it. If the highs cancel,
    the operands are of one size and nothing rounds.
    """
    is_ordered = abs(a[0]) >= abs(b[0])
    large, large_low = a if is_ordered else b
    small, small_low = b if is_ordered else a
    head, tail = split_sum(large, small)
    tail, first_error = split_sum(tail, small_low)
    tail, second_error = split_sum(large_low, tail)
    return _rounded(head, tail, first_error + second_error)


@inline
def difference(a: float, b: float) -> Pair:
    """`a - b` of two doubles, rounded to 64 bits. It takes half the steps of `add`."""
    head, tail = exact_difference(a, b)
    return _rounded(head, tail, 0.0)


@inline
def exact_difference(a: float, b: float) -> Pair:
    """`a - b` of two doubles, not rounded at all."""
    return split_sum(a, -b) if abs(a) >= abs(b) else split_sum(-b, a)


@inline
def multiply(a: Pair, b: Pair) -> Pair:
    head, tail, rest = _exact_product(a, b)
    return _rounded(head, tail, rest)


@inline
def divide(a: Pair, b: Pair) -> Pair:
    """`a / b`, for `b` other than zero. A guess is corrected by the sign of its remainder."""
    head = a[0] / b[0]
    guess = _snapped(head, fma(-head, b[1], fma(-head, b[0], a[0]) + a[1]) / b[0])
    return _rounded(guess[0], guess[1], _excess(a, guess, b) * math.copysign(1.0, b[0]))


@inline
def sqrt(a: Pair) -> Pair:
    head = math.sqrt(a[0])
    guess = _snapped(head, (fma(-head, head, a[0]) + a[1]) / (2.0 * head) if head else 0.0)
    return _rounded(guess[0], guess[1], _excess(a, guess, guess))


@inline
def split_sum(a: float, b: float) -> Pair:
    """The rounded sum and its exact error, if `a` is a multiple of the ulp of `b` (Dekker)."""
    total = a + b
    return total, b + (a - total)


@inline
def _rounded(head: float, tail: float, rest: float) -> Pair:
    high, tail = split_sum(head, tail)
    size = binade(high, tail)
    # `high` is an even multiple of the 64th bit, so rounding the tail to even rounds the whole so.
    low = fma(size, -SHIFTER, fma(size, SHIFTER, tail))
    dropped = tail - low
    is_past_halfway = (dropped == math.copysign(size * HALF_UNIT, rest)) & (rest != 0.0)
    return high, tail + dropped if is_past_halfway else low


@inline
def _exact_product(a: Pair, b: Pair) -> tuple[float, float, float]:
    """Three doubles whose sum is `a * b`, for operands of up to 66 bits.

    Take `a` and `b` as whole numbers near 2**64. The three terms of up to 2**74 are added to an
    anchor near 2**79, so each partial sum differs from the last by an exact double. What they
    lose, and the product of the lows, are multiples of 2**-4 below 2**30, and add up exactly.
    """
    head = a[0] * b[0]
    anchor = head * 2.0**-48
    first, lost = split_sum(anchor, fma(a[0], b[0], -head))
    second = fma(a[0], b[1], first)
    third = fma(a[1], b[0], second)
    lost += fma(a[0], b[1], first - second) + fma(a[1], b[0], second - third)
    tail, rest = split_sum(third - anchor, fma(a[1], b[1], lost))
    return head, tail, rest


@inline
def _snapped(head: float, tail: float) -> Pair:
    """Round an estimate that is good to 100 bits to 66 bits.

    Halfway points have 65 bits, so none lies strictly between the result and the true value.
    """
    high, tail = split_sum(head + 0.0, tail)  # `binade` cannot take a negative zero.
    shifter = binade(high, tail) * (SHIFTER / 4)
    return high, (tail + shifter) - shifter


@inline
def _excess(a: Pair, b: Pair, c: Pair) -> float:
    """A double with the sign of `a - b * c`, where the two agree to 60 bits."""
    head, tail, rest = _exact_product(b, c)
    return ((a[0] - head) + a[1] - tail) - rest
