"""The linkages: each one's formula and tie rule, and the guarantees that open faster routes.

Clusters of sizes `a` and `b`, which are `d` apart, merge. They were `x` and `y` from a third of
size `c`, and a formula gives the new distance to it, grouped and fused exactly as in R.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.target import Fusion
from pyhclust._linkage.tie_rule import FIRST, LAST, TieRule
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes


class Merge(NamedTuple):
    d: float
    a: float
    b: float


class Coefficients(NamedTuple):
    """Those of Lance and Williams: of x, y, d and `abs(x - y)`."""

    alpha_1: float = 0.0
    alpha_2: float = 0.0
    beta: float = 0.0
    gamma: float = 0.0


class Choices(NamedTuple):
    """What the R to match and the user have chosen."""

    fusion: Fusion
    coefficients: Coefficients


@dataclass(frozen=True)
class Linkage:
    """With no guarantee, a linkage takes R's loop or whole rows, which suit any formula.

    docs/architecture.md says why the other routes need theirs.
    """

    name: str
    formula: Callable[[Lanes, Lanes, Lanes, Merge, Choices], Lanes]
    tie_rule: TieRule = FIRST
    squares: bool = False  # It takes squared distances, and reports the roots of its heights.
    # For a formula with coefficients: what one number stands for, and those chosen, if any yet.
    from_one_number: Callable[[float], Coefficients] | None = None
    coefficients: Coefficients | None = None

    # It is the lower of x and y. This opens the spanning tree.
    is_minimum: bool = False
    # It is the higher of x and y. No tie then depends on earlier merges.
    is_maximum: bool = False
    # Each rounded step is monotone in x and y, and the exact value is at least the lower of them
    # when both reach d. This opens rounds.
    is_reducible: bool = False
    # Monotone too, free of c, and adding to both x and y adds as much to the exact value. This
    # opens rounds to a formula whose heights can go down.
    shifts_with_inputs: bool = False
    # The last two hold if no distance is negative, and no square of one near the limit underflows.
    squares_inside: bool = False

    @property
    def allows_rounds(self) -> bool:
        return self.is_reducible or self.shifts_with_inputs

    @property
    def ties_have_history(self) -> bool:
        return self.tie_rule == FIRST and not self.is_maximum

    def with_coefficients(self, coefficients: Coefficients) -> Self:
        """With no `abs`, weights of x and y that sum to `1 - beta`, at least 1, are reducible."""
        first, second, beta, gamma = coefficients
        # Where the alphas are shared out by size, they sum to a mean of the two.
        sums = (first, second) if self.formula is _group_flexible else (first + second,)
        is_convex = all(abs(each + beta - 1) <= 2.0**-51 for each in sums)
        is_reducible = is_convex and gamma == 0 and -1 <= beta <= 0 <= min(first, second)
        return replace(self, coefficients=coefficients, is_reducible=is_reducible)


@inline
def _ward(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    d, a, b = merge
    both = multiply_add(a + c, x, (b + c) * y, choices.fusion)
    return multiply_add(c, -d, both, choices.fusion) / (a + b + c)


@inline
def _single(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    return min(y, x)  # Of 0 and -0, R keeps y.


@inline
def _complete(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    return max(y, x)


@inline
def _average(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    _, a, b = merge
    return multiply_add(a, x, b * y, choices.fusion) / (a + b)


@inline
def _mcquitty(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    return (x + y) / 2


@inline
def _median(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    return ((x + y) - merge.d / 2) / 2


@inline
def _centroid(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    d, a, b = merge
    return (multiply_add(a, x, b * y, choices.fusion) - a * b * d / (a + b)) / (a + b)


_WARD = Linkage("ward.D", _ward, is_reducible=True)
LINKAGES = {
    linkage.name: linkage
    for linkage in (
        _WARD,
        Linkage("single", _single, is_minimum=True),
        Linkage("complete", _complete, is_maximum=True, is_reducible=True),
        Linkage("average", _average, is_reducible=True),
        Linkage("mcquitty", _mcquitty, is_reducible=True),
        Linkage("median", _median, shifts_with_inputs=True),
        Linkage("centroid", _centroid, shifts_with_inputs=True),
        replace(_WARD, name="ward.D2", squares=True),
    )
}


@inline
def _complete_keeping_x(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    return max(x, y)


@inline
def _average_of_shares(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    _, a, b = merge
    return multiply_add(a / (a + b), x, b / (a + b) * y, choices.fusion)


@inline
def _rooted_ward(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    d, a, b = merge
    total = a + b + c
    both = multiply_add((a + c) / total * x, x, (b + c) / total * y * y, choices.fusion)
    return math.sqrt(multiply_add(c / total * d, -d, both, choices.fusion))


@inline
def _flexible(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    fusion, (first, second, beta, gamma) = choices
    linear = multiply_add(beta, merge.d, multiply_add(first, x, second * y, fusion), fusion)
    return multiply_add(gamma, abs(x - y), linear, fusion) if gamma else linear


@inline
def _group_flexible(x: Lanes, y: Lanes, c: Lanes, merge: Merge, choices: Choices) -> Lanes:
    (_, a, b), (first, second, beta, gamma) = merge, choices.coefficients
    shared_out = Coefficients(first * a / (a + b), second * b / (a + b), beta, gamma)
    return _flexible(x, y, c, merge, Choices(choices.fusion, shared_out))


def _from_alpha(alpha: float) -> Coefficients:
    return Coefficients(alpha, alpha, 1 - 2 * alpha)


def _from_beta(beta: float) -> Coefficients:
    return Coefficients(1 - beta, 1 - beta, beta)


_GAVERAGE = Linkage("gaverage", _group_flexible, LAST, from_one_number=_from_beta)
AGNES_LINKAGES = {
    linkage.name: linkage
    for linkage in (
        Linkage("average", _average_of_shares, LAST, is_reducible=True),
        Linkage("single", _single, LAST, is_minimum=True),
        Linkage("complete", _complete_keeping_x, LAST, is_maximum=True, is_reducible=True),
        Linkage("ward", _rooted_ward, LAST, is_reducible=True, squares_inside=True),
        Linkage("weighted", _mcquitty, LAST, is_reducible=True),
        Linkage("flexible", _flexible, LAST, from_one_number=_from_alpha),
        _GAVERAGE.with_coefficients(_from_beta(-0.1)),
    )
}
