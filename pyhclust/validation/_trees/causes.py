"""Why the heights of two trees differ: rounding, or one of the classic porting mistakes."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import close
from pyhclust.validation._report import Names
from pyhclust.validation._trees.matching import Layout, shared_subtrees
from pyhclust.validation._trees.recipes import Fit, fits

_SINGLE_PRECISION = 1e-5
_EXACT_FACTOR = 1e-9
_WARD = (
    'R has two Ward methods: ward.D2 squares the distances first, and ward.D does not. "ward" '
    "means ward.D in R, but ward.D2 in SciPy, fastcluster and scikit-learn."
)
_SQUARES = (
    "For centroid and median, R uses the distances as given, while SciPy and fastcluster work on "
    "squared distances and report the square roots of the heights."
)
_CHECK_DISTANCES = "Check the metric, the scaling, the columns used and the order of the rows."


class Reason(NamedTuple):
    """`factor` takes the first tree's heights to the second's, if only a factor is between them.

    `name` is the report's `cause`.
    """

    text: str = ""
    factor: float | None = None
    name: str | None = None

    def without_d(self, reason: object) -> "Reason":
        return self._replace(text=f"{self.text} d was not used: {reason}.".strip())


def cause_from_trees(a: Layout, b: Layout, in_b: Ints, names: Names) -> Reason:
    """Guess the cause from the heights of the subtrees that both trees have."""
    steps = np.flatnonzero(shared_subtrees(a, in_b)) + 1
    first, second = a.tree.height[steps - 1], b.tree.height[in_b[steps] - 1]
    scale = np.abs(b.tree.height).max()
    stated = _stated_differences(a.tree, b.tree, names)
    if close(first, second, scale):
        return Reason(stated, None if stated else 1.0, _stated_name(a.tree, b.tree))
    if (cause := _rescaling(first, second, a.tree.n, names)) is not None:
        return cause
    if close(first, second, scale, _SINGLE_PRECISION):
        return Reason(
            "The heights agree in only their first 5 to 10 digits. Look for float32 arrays, or for "
            "numbers that were rounded when they were saved as text.",
            name="single precision",
        )
    pairs = a.size[steps] == 2
    if stated or not pairs.any():
        return Reason(stated, name=_stated_name(a.tree, b.tree))
    if close(first[pairs], second[pairs], scale):
        return Reason(
            "Pairs of observations join at the same heights, but larger clusters do not, so the "
            "linkages probably differ.",
            name="linkage",
        )
    return Reason(
        "Even pairs of observations join at other heights, so the distances differ. "
        + _CHECK_DISTANCES,
        name="distances",
    )


def cause_from_distances(a: Layout, b: Layout, d: Dist, names: Names, guess: Reason) -> Reason:
    """Find the recipe of each tree. `guess` is what the trees alone suggest."""
    found = fits(a, np.asarray(d)), fits(b, np.asarray(d))
    if not any(found):
        return guess.without_d("no linkage of d gives the heights of either tree")
    if not all(found):
        side = 0 if found[0] else 1
        fit = min(found[side], key=lambda fit: _oddness(fit, (a, b)[side].tree))
        return Reason(
            f"{names[side]} has the heights of {_described(fit)}. No linkage of d gives those of "
            f"{names[1 - side]}, so it was built from other distances, or with members. "
            + _CHECK_DISTANCES,
            name="distances",
        )

    def complexity(pair: tuple[Fit, Fit]) -> tuple[int, int]:
        mistakes = (pair[0].recipe != pair[1].recipe) + (not _same_factor(*pair))
        return mistakes, _oddness(pair[0], a.tree) + _oddness(pair[1], b.tree)

    first, second = min(product(*found), key=complexity)
    if first.recipe != second.recipe:
        return Reason(_other_recipe(first, second, a.tree.n, names), name="linkage")
    if not _same_factor(first, second):
        return _factor(second.factor / first.factor, a.tree.n, names)
    verdict = _which_is_exact(first, a.tree, b.tree, d, names)
    if guess.factor is None:
        name = guess.name if guess.name == "single precision" else None
        return Reason(f"{guess.text} {verdict}".strip(), 1.0, name)
    return Reason(verdict, 1.0)


def _oddness(fit: Fit, tree: Hclust) -> int:
    return 2 * (fit.factor != 1) + (fit.recipe.method != tree.method)


def _same_factor(first: Fit, second: Fit) -> bool:
    return close(first.factor, second.factor, tolerance=_SINGLE_PRECISION / 10)


def _described(fit: Fit) -> str:
    return f"{fit.recipe}" + ("" if fit.factor == 1 else f", times {fit.factor:.8g}")


def _which_is_exact(fit: Fit, a: Hclust, b: Hclust, d: Dist, names: Names) -> str:
    both = f"Both have the heights of {_described(fit)}"
    exact = [name for name, tree in zip(names, (a, b), strict=True) if fit.recipe.made(tree, d)]
    if len(exact) == 1:
        return f"{both}, but only {exact[0]} is exactly what R makes of d."
    return f"{both}." if exact else f"{both}, but neither is exactly what R makes of d."


def _other_recipe(first: Fit, second: Fit, n: int, names: Names) -> str:
    methods = {first.recipe.method, second.recipe.method}
    if methods <= {"ward.D", "ward.D2"}:
        advice = _WARD
    elif len(methods) == 2:
        advice = "Use the same linkage on both sides."
    elif methods <= {"centroid", "median"}:
        advice = _SQUARES
    else:
        advice = "One side was given squared distances."
    return (
        f"{names[0]} has the heights of {_described(first)}. "
        f"{names[1]} has those of {_described(second)}. {advice}"
        + _scaling_advice(second.factor / first.factor, n, names)
    )


def _stated_differences(a: Hclust, b: Hclust, names: Names) -> str:
    sentences = [
        f'{names[0]} says that its {what} is "{first}", and {names[1]} says "{second}".'
        for what, (first, second) in _stated(a, b).items()
    ]
    if {a.method, b.method} == {"ward.D", "ward.D2"}:
        sentences.append(_WARD)
    return " ".join(sentences)


def _stated_name(a: Hclust, b: Hclust) -> str | None:
    return next(iter(_stated(a, b)), None)


def _stated(a: Hclust, b: Hclust) -> dict[str, tuple[str, str]]:
    """What both trees say of how they were made, where that differs."""
    stated = {"linkage": (a.method, b.method), "metric": (a.dist_method, b.dist_method)}
    return {what: (x, y) for what, (x, y) in stated.items() if x and y and x != y}


def _rescaling(first: Floats, second: Floats, n: int, names: Names) -> Reason | None:
    if len(np.unique(first[first > 0])) < 2:  # Any rule would fit one height.
        return None
    top = np.argmax(first)
    factor = float(second[top] / first[top])
    if factor > 0 and close(factor * first, second, second[top], _EXACT_FACTOR):
        return _factor(factor, n, names)
    for roots, squares, (low, high) in ((first, second, names), (second, first, names[::-1])):
        with np.errstate(over="ignore"):
            if close(roots**2, squares, abs(squares[top])):
                return Reason(
                    f"The heights of {high} are the squares of those of {low}: it was given "
                    "squared distances. Take the square roots of its heights.",
                    name="squared",
                )
    return None


def _factor(factor: float, n: int, names: Names) -> Reason:
    about_n = _scaling_advice(factor, n, names)
    advice = about_n or " Check the units and the scaling of the data."
    return Reason(
        f"The heights of {names[1]} are those of {names[0]} times a constant factor, "
        f"{factor:.8g}.{advice}",
        factor,
        "n for n - 1" if about_n else "factor",
    )


def _scaling_advice(factor: float, n: int, names: Names) -> str:
    larger = names[1] if factor > 1 else names[0]
    for power, formula in ((0.5, "sqrt(n / (n - 1))"), (1, "n / (n - 1)")):
        if math.isclose(abs(math.log(factor)), power * math.log(n / (n - 1)), rel_tol=1e-3):
            return (
                f" {larger} is larger by {formula}, so its data was scaled with n where R's scale "
                "uses n - 1. np.std, scipy.stats.zscore and StandardScaler do that: use "
                "pyhclust.scale."
            )
    return ""
