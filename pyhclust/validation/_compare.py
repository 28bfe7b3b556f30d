"""Say how two trees differ, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust._runtime.arrays import Ints
from pyhclust._tree.tree import Hclust
from pyhclust.validation import _wording as wording
from pyhclust.validation._bits import close, differ, gap
from pyhclust.validation._causes import Names, cause_from_distances, cause_from_trees
from pyhclust.validation._matching import (
    Layout,
    counterparts,
    differing_k,
    rival_steps,
    shared_subtrees,
)
from pyhclust.validation._observations import aligned, different_counts

Kind = Literal["identical", "observations", "heights", "order", "tie", "tree"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. It prints its explanation, and is true if the trees are identical.

    `kind` is "identical", "observations", "heights", "order", "tie" or "tree". `first_difference`
    is the first step, from 1, whose merge or height differs, or `None`. `differing_k` has each `k`
    for which `cutree` gives other clusters.
    """

    kind: Kind
    first_difference: int | None
    differing_k: Ints
    explanation: str

    @property
    def identical(self) -> bool:
        return self.kind == "identical"

    def __bool__(self) -> bool:
        return self.identical

    def __repr__(self) -> str:
        return self.explanation


def compare(a: Any, b: Any, d: Any = None, *, names: Names = ("a", "b")) -> Comparison:
    """Compare the merges, heights, leaf order and labels of two trees, with no tolerance.

    Each is an `Hclust`, a SciPy linkage matrix, or R's `hclust` as `RSession` returns it. With the
    distances `d`, the report confirms a tie, or finds the linkage and scaling of each tree.

    >>> from pyhclust import dist, hclust
    >>> d = dist([0, 1, 3, 7])
    >>> report = compare(hclust(d, "single"), hclust(d, "average"), d)
    >>> report.identical, report.kind, report.first_difference
    (False, 'heights', 2)
    """
    a, b = as_tree(a, names[0]), as_tree(b, names[1])
    if a.n != b.n:
        lines = different_counts(a, b, names)
        return Comparison("observations", None, np.arange(1, min(a.n, b.n) + 1), "\n".join(lines))
    if d is not None:
        d = as_dist(d)
        if d.n != a.n:
            raise ValueError(f"d is between {d.n:,} observations, but the trees have {a.n:,}")

    b, about_labels = aligned(a, b, names)
    steps = np.flatnonzero((a.merge != b.merge).any(axis=1) | differ(a.height, b.height)) + 1
    first = int(steps[0]) if len(steps) else None
    kind: Kind
    if first is None and np.array_equal(a.order, b.order):
        kind, cuts = "observations" if about_labels else "identical", np.empty(0, np.int64)
        lines = ["The merges, heights and leaf order are the same."]
        lines = lines if about_labels else ["The trees are identical."]
    else:
        difference = _Difference(a, b, d, names)
        kind, cuts, lines = difference.kind, difference.cuts, difference.explain(first)
    return Comparison(kind, first, cuts, "\n".join(about_labels + lines))


def assert_identical(a: Any, b: Any, d: Any = None, *, names: Names = ("a", "b")) -> None:
    """Raise `AssertionError`, with the report of `compare`, unless the trees are identical.

    >>> from pyhclust import dist, hclust
    >>> tree = hclust(dist([0, 1, 3, 7]))
    >>> assert_identical(tree, tree.to_linkage())
    """
    __tracebackhide__ = True
    report = compare(a, b, d, names=names)
    if not report.identical:
        raise AssertionError(report.explanation)


def as_tree(tree: Any, name: str) -> Hclust:
    if isinstance(tree, Hclust):
        return tree
    if isinstance(tree, Mapping) and {"merge", "height", "order"} <= tree.keys():
        method, dist_method = ((tree.get(part) or [None])[0] for part in ("method", "dist.method"))
        parts = tree["merge"], tree["height"], tree["order"], tree.get("labels")
        return Hclust(*parts, method, dist_method)
    if isinstance(tree, np.ndarray | list | tuple):
        return Hclust.from_linkage(tree)
    raise TypeError(
        f"{name} must be an Hclust or a SciPy linkage matrix, not {type(tree).__name__}"
    )


class _Difference:
    """Two trees of the same observations that are not identical."""

    def __init__(self, a: Hclust, b: Hclust, d: Dist | None, names: Names) -> None:
        self._trees, self._names, self._has_d = (a, b), names, d is not None
        self._labels = b.labels if a.labels is None else a.labels
        self._layouts = layouts = Layout(a), Layout(b)
        self._in_b = in_b = counterparts(*layouts)
        self.cuts = differing_k(*layouts, in_b)
        self._cause = cause_from_trees(*layouts, in_b, names)
        if d is not None:
            try:
                self._cause = cause_from_distances(*layouts, d, names, self._cause)
            except MemoryError as error:
                self._cause = self._cause.without_d(error)

        self.kind: Kind
        self._rivals = None
        if not in_b[1 : a.n].all():
            self._rivals = rival_steps(*layouts, in_b, counterparts(*layouts[::-1]))
            self.kind = "tie" if self._cause.factor == 1 and self._tied(*self._rivals) else "tree"
        elif np.array_equal(a.merge, b.merge) and np.array_equal(a.order, b.order):
            self.kind = "heights"
        else:
            self.kind = "order"

    def explain(self, first: int | None) -> list[str]:
        lines = [self._headline()]
        if first is not None:
            lines += [f"The first difference is at step {first}:", *self._merges(first, first)]
        if self._rivals is not None:
            if self._rivals != (first, first):
                lines += ["The clusters come to differ here:", *self._merges(*self._rivals)]
            lines += self._about_tie(*self._rivals)
        elif self.kind == "order":
            lines += self._about_order()
        lines += [self._about_heights(), self._cause.text, wording.cuts(self.cuts), self._advice()]
        return [line for line in lines if line]

    def _headline(self) -> str:
        if self.kind == "order":
            which = "leaf order" if self._first_moved() is None else "order of merges"
            heights = "" if self._cause.factor == 1 else " and other heights"
            return f"The same tree, with another {which}{heights}."
        return {
            "heights": "Only the heights differ.",
            "tie": "A tie was broken the other way.",
            "tree": "A different tree.",
        }[self.kind]

    def _merges(self, *steps: int) -> list[str]:
        return wording.merges(*self._layouts, (steps[0], steps[1]), self._labels, self._names)

    def _first_moved(self) -> int | None:
        """The first step whose cluster the other tree makes at another step."""
        steps = np.arange(1, self._trees[0].n)
        moved = steps[self._in_b[steps] != steps]
        return int(moved[0]) if len(moved) else None

    def _tied(self, step_a: int, step_b: int) -> bool:
        a, b = (tree.height for tree in self._trees)
        factor = self._cause.factor
        return factor is not None and close(factor * a[step_a - 1], b[step_b - 1], np.abs(b).max())

    def _about_tie(self, step_a: int, step_b: int) -> list[str]:
        if not self._tied(step_a, step_b):
            return []
        if self._cause.factor != 1:
            return ["But for the factor below, these two merges tie, so rounding decides."]
        a, b = self._trees[0].height[[step_a - 1]], self._trees[1].height[[step_b - 1]]
        if differ(a, b).any():
            return [f"These two merges tie but for rounding: they are {gap(a, b)} apart."]
        return ["These two merges tie: either may come first."]

    def _about_order(self) -> list[str]:
        a, b = self._trees
        if (step := self._first_moved()) is not None:
            why = ", where it ties with another merge" if self._tied(step, step) else ""
            later = f"{self._names[1]} makes it at step {self._in_b[step]}"
            return [f"{self._names[0]} makes a cluster at step {step}{why}; {later}."]
        if np.array_equal(a.order, b.order):
            return []
        place = int(np.argmax(a.order != b.order))
        first, second = (wording.listed(tree.leaves[[place]], self._labels) for tree in (a, b))
        return [
            f"Leaf {place + 1} from the left is {first} in {self._names[0]}, and {second} in "
            f"{self._names[1]}. Branches are turned by heatmap, reorder, rev, SciPy's "
            "optimal_ordering, and another order of the rows."
        ]

    def _about_heights(self) -> str:
        steps = np.flatnonzero(shared_subtrees(self._layouts[0], self._in_b)) + 1
        a, b = self._trees[0].height[steps - 1], self._trees[1].height[self._in_b[steps] - 1]
        differs = differ(a, b)
        if not differs.any():
            return ""
        return (
            f"The heights differ in {differs.sum():,} of the {len(steps):,} "
            f"{'merges' if self._rivals is None else 'subtrees that both have'}, "
            f"by at most {gap(a[differs], b[differs])}."
        )

    def _advice(self) -> str:
        if self._cause.factor != 1 or self.kind == "tree":
            return "" if self._has_d else "Give the distances too, to find how each tree was made."
        if self.kind == "heights" or self._about_heights():
            return (
                "Differences this small are rounding. For R's bits, use pyhclust at every stage: "
                "read_csv, scale, dist and hclust."
            )
        if self.kind == "tie" or self._first_moved() is not None:
            return "For R's choice, use pyhclust.hclust, with the rows in the same order."
        return ""
