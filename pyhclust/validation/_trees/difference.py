"""Say how two trees differ, and why."""

from dataclasses import replace

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._tree.tree import Hclust
from pyhclust.validation._bits import close, differ, gap
from pyhclust.validation._comparing.scan import Allowance, scan_matrices
from pyhclust.validation._comparing.verdicts import agreement
from pyhclust.validation._report import Comparison, Kind, Names, Rules
from pyhclust.validation._trees import wording
from pyhclust.validation._trees.causes import cause_from_distances, cause_from_trees
from pyhclust.validation._trees.matching import (
    Layout,
    counterparts,
    differing_k,
    rival_steps,
    shared_subtrees,
)
from pyhclust.validation._trees.observations import aligned, different_counts
from pyhclust.validation._wording import counted


def compare_trees(a: Hclust, b: Hclust, d: Dist | None, rules: Rules) -> Comparison:
    """Compare the merges, heights, leaf order and labels. A tolerance is for the heights alone."""
    if a.n != b.n:
        lines = different_counts(a, b, rules)
        return Comparison("observations", lines, differing_k=np.arange(1, min(a.n, b.n) + 1))
    if d is not None and d.n != a.n:
        raise ValueError(f"d is between {d.n:,} observations, but the trees have {a.n:,}")

    b, labels = aligned(a, b, rules)
    steps = np.flatnonzero((a.merge != b.merge).any(axis=1) | differ(a.height, b.height)) + 1
    first = int(steps[0]) if len(steps) else None
    if first is None and np.array_equal(a.order, b.order):
        if (
            labels
            and not rules.tolerance
            and (report := _other_coefficient(a, b, rules)) is not None
        ):
            return report
        if labels:
            return replace(labels, lines=("The trees are identical.",))
        return labels._adding("The merges, heights and leaf order are the same.")
    if rules.tolerance and labels and (report := _within_tolerance(a, b, rules)) is not None:
        return replace(report, first_difference=first, notes=labels.notes)
    difference = _Difference(a, b, d, rules.names)
    return Comparison(
        difference.kind,
        (*labels.lines, *difference.explain(first)),
        labels.notes,
        labels.cause or difference.cause,
        where=None if first is None else f"step {first}",
        count=len(steps),
        largest=float(np.abs(a.height - b.height).max()) or None,
        first_difference=first,
        differing_k=difference.cuts,
    )


def _other_coefficient(a: Hclust, b: Hclust, rules: Rules) -> Comparison | None:
    """The report if both trees have an `ac`, or a `dc`, and it differs."""
    for name, x, y in (("ac", a.ac, b.ac), ("dc", a.dc, b.dc)):
        if x is not None and y is not None and differ(np.array([x]), np.array([y])).any():
            first, second = rules.names
            line = f"The trees are the same, but {name} is {x!r} in {first}, and {y!r} in {second}."
            return Comparison("values", (line,), count=1)
    return None


def _within_tolerance(a: Hclust, b: Hclust, rules: Rules) -> Comparison | None:
    if not (np.array_equal(a.merge, b.merge) and np.array_equal(a.order, b.order)):
        return None
    allowance = Allowance.among(a.height, rules.tolerance)
    tally = scan_matrices(a.height[np.newaxis], b.height[np.newaxis], allowance)[0]
    return None if tally.count else agreement(tally, a.n - 1, "height", rules)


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

    @property
    def cause(self) -> str | None:
        if self._cause.name or self._cause.factor != 1 or self.kind == "tree":
            return self._cause.name
        if self.kind == "tie" or self._first_moved() is not None:
            return "tie"
        return "leaf order" if self.kind == "order" else "last bits"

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
        remedy = "For R's bits, use pyhclust at every stage: read_csv, scale, dist and hclust."
        if len(self.cuts):
            warning = f"So the clusters differ, for {counted(len(self.cuts), 'value')} of k."
            if self._about_heights():
                return f"{warning} A slight difference in a height has decided a tie. {remedy}"
            return f"{warning} For R's choice, use pyhclust.hclust, with the rows in R's order."
        if self._about_heights():
            return remedy if self._cause.name else f"Differences this small are rounding. {remedy}"
        return ""
