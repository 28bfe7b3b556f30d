"""Whether two trees are of the same observations, in the same rows."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import name_of
from pyhclust._tree.tree import Hclust
from pyhclust.validation._causes import Names
from pyhclust.validation._values import label_texts
from pyhclust.validation._wording import listed


def different_counts(a: Hclust, b: Hclust, names: Names) -> list[str]:
    return [
        f"Different observations: {names[0]} has {a.n:,}, and {names[1]} has {b.n:,}.",
        *_unshared(a, b, names),
        "Look for dropped rows, a header read as data, or a table that needs transposing.",
    ]


def aligned(a: Hclust, b: Hclust, names: Names) -> tuple[Hclust, list[str]]:
    """`b` with its observations in the rows of `a`, if labels tell them; and what was amiss.

    Labels are compared as text, which is all that R has. A tree without them matches any.
    """
    if a.labels is None or b.labels is None:
        return b, []
    first, second = _texts(a), _texts(b)
    if first.equals(second):
        return b, []
    row = next(row for row, pair in enumerate(zip(first, second, strict=True)) if len({*pair}) > 1)
    example = (
        f"observation {row + 1} is {name_of(a.labels, row)} in {names[0]}, "
        f"and {name_of(b.labels, row)} in {names[1]}."
    )
    if not (first.is_unique and second.is_unique and second.isin(first).all()):
        return b, [f"The labels differ: {example}", "Observations are matched by position."]
    # What each node of `b` is called among the rows of `a`.
    node = np.r_[np.arange(a.n), -1 - first.get_indexer(second)[::-1]]
    # R's order within a row: observations by number, then clusters by step.
    merge = node[b.merge]
    rank = np.where(merge < 0, -merge, merge + a.n)
    merge = np.take_along_axis(merge, np.argsort(rank), axis=1)
    moved = Hclust(merge, b.height, -node[-b.order], a.labels, b.method, b.dist_method)
    return moved, [
        f"The rows are in another order: {example}",
        "Observations are matched by label. Sort both tables alike, since R's result depends on "
        "the order of the rows.",
    ]


def _unshared(a: Hclust, b: Hclust, names: Names) -> list[str]:
    if a.labels is None or b.labels is None:
        return []
    first, second = _texts(a), _texts(b)
    sides = (a, ~first.isin(second), names[0]), (b, ~second.isin(first), names[1])
    return [
        f"Only {name} has {listed(np.flatnonzero(alone), tree.labels)}."
        for tree, alone, name in sides
        if alone.any()
    ]


def _texts(tree: Hclust) -> "pd.Index[Any]":
    return pd.Index(label_texts(tree.labels), dtype=object)
