"""The linkages: each one's formula, and the guarantees that open the faster routes to it.

Clusters of sizes `a` and `b`, which are `d` apart, merge. They were `x` and `y` from a third of
size `c`, and a formula gives the new distance to it, grouped and fused exactly as in R.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyhclust._arithmetic.instructions import multiply_add
from pyhclust._arithmetic.target import Fusion
from pyhclust._runtime.jit import inline
from pyhclust._runtime.lanes import Lanes


class Merge(NamedTuple):
    d: float
    a: float
    b: float


@dataclass(frozen=True)
class Linkage:
    """With no guarantee, a linkage takes R's loop or whole rows, which suit any formula.

    docs/architecture.md says why the other routes need theirs.
    """

    name: str
    formula: Callable[[Lanes, Lanes, Lanes, Merge, Fusion], Lanes]
    squares: bool = False  # It takes squared distances, and reports the roots of its heights.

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

    @property
    def allows_rounds(self) -> bool:
        return self.is_reducible or self.shifts_with_inputs


@inline
def _ward(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    d, a, b = merge
    return multiply_add(c, -d, multiply_add(a + c, x, (b + c) * y, fusion), fusion) / (a + b + c)


@inline
def _single(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    return min(y, x)  # Of 0 and -0, R keeps y.


@inline
def _complete(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    return max(y, x)


@inline
def _average(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    _, a, b = merge
    return multiply_add(a, x, b * y, fusion) / (a + b)


@inline
def _mcquitty(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    return (x + y) / 2


@inline
def _median(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    return ((x + y) - merge.d / 2) / 2


@inline
def _centroid(x: Lanes, y: Lanes, c: Lanes, merge: Merge, fusion: Fusion) -> Lanes:
    d, a, b = merge
    return (multiply_add(a, x, b * y, fusion) - a * b * d / (a + b)) / (a + b)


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
