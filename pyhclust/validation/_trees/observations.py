"""Whether two trees are of the same observations, in the same rows."""

import numpy as np

from pyhclust._inputs.labels import name_of
from pyhclust._tree.tree import Hclust
from pyhclust.validation._comparing.labels import in_one_spelling, same_labels
from pyhclust.validation._report import Comparison, Rules
from pyhclust.validation._trees.wording import listed


def different_counts(a: Hclust, b: Hclust, rules: Rules) -> tuple[str, ...]:
    return (
        f"Different observations: {rules.names[0]} has {a.n:,}, and {rules.names[1]} has {b.n:,}.",
        *_unshared(a, b, rules),
        "Look for dropped rows, a header read as data, or a table that needs transposing.",
    )


def aligned(a: Hclust, b: Hclust, rules: Rules) -> tuple[Hclust, Comparison]:
    """`b` with its observations in the rows of `a`, if labels tell them; and a report on those.

    A tree without labels matches any.
    """
    if a.labels is None or b.labels is None:
        return b, Comparison("identical", ())
    if (note := same_labels(a.labels, b.labels, "row", rules)) is not None:
        return b, Comparison("identical", ())._noting(note)
    first, second = in_one_spelling(a.labels, b.labels, rules)
    row = next(row for row, pair in enumerate(zip(first, second, strict=True)) if len({*pair}) > 1)
    example = (
        f"observation {row + 1} is {name_of(a.labels, row)} in {rules.names[0]}, "
        f"and {name_of(b.labels, row)} in {rules.names[1]}."
    )
    if not (first.is_unique and second.is_unique and second.isin(first).all()):
        lines = f"The labels differ: {example}", "Observations are matched by position."
        return b, Comparison("observations", lines)
    # What each node of `b` is called among the rows of `a`.
    node = np.r_[np.arange(a.n), -1 - first.get_indexer(second)[::-1]]
    # R's order within a row: observations by number, then clusters by step.
    merge = node[b.merge]
    rank = np.where(merge < 0, -merge, merge + a.n)
    merge = np.take_along_axis(merge, np.argsort(rank), axis=1)
    is_same_by_position = np.array_equal(a.merge, b.merge) and np.array_equal(a.height, b.height)
    if is_same_by_position and not np.array_equal(a.merge, merge):
        return b, Comparison("observations", (f"The labels are in another order: {example}",))
    moved = Hclust(merge, b.height, -node[-b.order], a.labels, b.method, b.dist_method)
    lines = (
        f"The rows are in another order: {example}",
        "Observations are matched by label. Sort both tables alike, since R's result depends on "
        "the order of the rows.",
    )
    return moved, Comparison("observations", lines, cause="row order")


def _unshared(a: Hclust, b: Hclust, rules: Rules) -> list[str]:
    if a.labels is None or b.labels is None:
        return []
    first, second = in_one_spelling(a.labels, b.labels, rules)
    sides = zip((a, b), (~first.isin(second), ~second.isin(first)), rules.names, strict=True)
    return [
        f"Only {name} has {listed(np.flatnonzero(alone), tree.labels)}."
        for tree, alone, name in sides
        if alone.any()
    ]
