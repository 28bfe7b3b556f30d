"""Numbers that one formula takes from one side to the other."""

import math
from collections.abc import Callable

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust.validation._causes.evidence import Evidence, are_whole, fits
from pyhclust.validation._report import Cause, Names

_BASES = {"2": 2.0, "e": math.e, "10": 10.0}
_LOGARITHMS: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
}
_LARGEST_N = 10**6  # Beyond it, some n fits any factor near 1.


def filled_in(seen: Evidence) -> Cause | None:
    for way in seen.both_ways():
        fillings = np.unique(way.y[np.isnan(way.x) & ~np.isnan(way.y)])
        if len(fillings) and way.shows(lambda x, y: ((x == y) | np.isnan(x)).all()):
            is_constant = len(fillings) == 1 and _is_filled_with(way, fillings[0])
            return Cause(
                "missing values",
                f"They differ only where {way.names[0]} is missing, and {way.names[1]} has "
                f"{f'{fillings[0]:g}' if is_constant else 'numbers'}. Check what is read as "
                "missing and what is filled in. pandas' sums and means skip missing values, and "
                "R's do so only with na.rm.",
            )
    return None


def constant_factor(seen: Evidence) -> Cause | None:
    x, y = seen.differing()
    if not x.any():
        return None
    top = np.argmax(np.abs(x))
    factor = float(y[top] / x[top])
    if not 0 < abs(factor) < np.inf or not seen.shows(lambda x, y: fits(factor * x, y)):
        return None
    if factor == -1:
        return Cause(
            "sign",
            "The values that differ have the opposite sign, in whole columns. The sign of an "
            "eigenvector or a principal component is arbitrary.",
        )
    opening = f"The values in {seen.names[1]} are those in {seen.names[0]} times {factor:.8g}"
    if factor > 0 and (cause := _base(factor, seen.names) or _divisor(factor, seen)):
        return cause._replace(text=f"{opening}{cause.text}")
    if len(np.unique(x)) < 2:  # Any two numbers have a ratio.
        return None
    return Cause("factor", f"{opening}. Check the units.")


def constant_offset(seen: Evidence) -> Cause | None:
    x, y = seen.differing()
    if len(np.unique(x)) < 2:
        return None
    least = np.argmin(np.abs(x))
    offset = float(y[least] - x[least])
    if not seen.shows(lambda x, y: fits(x + offset, y) and fits(y - x, offset + 0 * x, 1e-6)):
        return None
    text = (
        f"The values in {seen.names[1]} are those in {seen.names[0]} "
        f"{'plus' if offset > 0 else 'minus'} {abs(offset):.8g}."
    )
    if abs(offset) == 1 and are_whole(x):
        return Cause("counted from 0", f"{text} R counts positions from 1, and Python from 0.")
    return Cause("offset", text)


def squared(seen: Evidence) -> Cause | None:
    for way in seen.both_ways():
        x, _ = way.differing()
        is_telling = len(np.unique(x)) > 1 or not are_whole(x)
        if is_telling and way.shows(lambda x, y: fits(x * x, y)):
            low, high = way.names
            return Cause("squared", f"The values in {high} are the squares of those in {low}.")
    return None


def logarithm(seen: Evidence) -> Cause | None:
    for way in seen.both_ways():
        x, y = way.differing()
        if len(x) < 3 and are_whole(y):
            continue
        for name, log in _LOGARITHMS.items():
            if cause := _logarithm(way, name, log):
                return cause
    return None


def _logarithm(seen: Evidence, name: str, log: Callable[[Floats], Floats]) -> Cause | None:
    first, second = seen.names

    def antilog(x: Floats) -> Floats:
        return np.exp(x / log(np.array(math.e)))

    if seen.shows(lambda x, y: fits(log(x), y)):
        call = f"{name}(x)"
    elif seen.shows(lambda x, y: fits(log(x + 1), y)):
        call = f"{name}(x + 1)"
    elif seen.shows(lambda x, y: fits(log(antilog(x) + 1), y) and not fits(x, y, 1e-4)):
        text = f"{first} has {name}(x) where {second} has {name}(x + 1)."
        return Cause("pseudocount", text)
    else:
        return None
    return Cause("no logarithm", f"{first} lacks a logarithm: it has x where {second} has {call}.")


def _is_filled_with(seen: Evidence, filling: float) -> bool:
    return seen.shows(lambda x, y: ((y == filling) | np.isnan(y))[np.isnan(x)].all())


def _base(factor: float, names: Names) -> Cause | None:
    for first, old in _BASES.items():
        for second, new in _BASES.items():
            if old != new and math.isclose(factor, math.log(old, new), rel_tol=1e-11):
                return Cause(
                    "base of logarithm",
                    f". That is another base of logarithm: {first} in {names[0]}, and {second} "
                    f"in {names[1]}.",
                )
    return None


def _divisor(factor: float, seen: Evidence) -> Cause | None:
    """The cause if the factor is n / (n - 1) or its root.

    n should be a size of the table. A summary, such as a vector of variances, no longer shows its
    n, so there any plausible one will do.
    """
    is_summary = len(seen.sizes) != 2 or seen.sizes[0] == seen.sizes[1]
    are_short = all(fits(side, side.round(3), 1e-15) for side in seen.differing())
    above_one = max(factor, 1 / factor)
    for power, formula in ((2, "sqrt(n / (n - 1))"), (1, "n / (n - 1)")):
        ratio = above_one**power
        if not 1 + 1 / _LARGEST_N < ratio <= 2:
            continue
        n = round(ratio / (ratio - 1))
        is_round = math.isclose(above_one, round(above_one, 2)) or are_short
        is_plausible = n in seen.sizes or (is_summary and n > 4 and not is_round)
        if n > 2 and is_plausible and math.isclose(ratio, n / (n - 1), rel_tol=1e-13):
            return Cause(
                "n for n - 1",
                f", so {seen.names[factor > 1]} is larger by {formula} for n = {n:,}. One side "
                "divides by n where R's var, sd and scale divide by n - 1. np.var, np.std, zscore "
                "and StandardScaler do that: use pyhclust's scale, base.var and base.sd.",
            )
    return None
