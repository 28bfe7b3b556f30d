"""The forms in which a tree may be given."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyhclust._tree.tree import Hclust

_NEEDED = {"merge", "height", "order"}
_OF_HCLUST = {*_NEEDED, "labels", "method", "call", "dist.method"}


def is_tree(value: Any) -> bool:
    """An `Hclust`, or R's list for one, as recordings of format 1 hold it."""
    return isinstance(value, Hclust) or (isinstance(value, Mapping) and value.keys() >= _NEEDED)


def as_tree(tree: Any, name: str) -> Hclust:
    if isinstance(tree, Hclust):
        return tree
    if is_tree(tree):
        return _from_list(tree)
    if isinstance(tree, np.ndarray | list | tuple):
        return Hclust.from_linkage(tree)
    raise TypeError(
        f"{name} must be an Hclust or a SciPy linkage matrix, not {type(tree).__name__}"
    )


def as_trees(a: Any, b: Any) -> tuple[Hclust, Hclust] | None:
    """Both values as trees, if both are valid as such."""
    if not all(is_tree(each) or _may_be_linkage(each) for each in (a, b)):
        return None
    if isinstance(a, Mapping) and isinstance(b, Mapping) and not {*a, *b} <= _OF_HCLUST:
        return None  # Their other parts must be compared too.
    try:
        return as_tree(a, "a"), as_tree(b, "b")
    except (ValueError, TypeError):
        return None


def _may_be_linkage(value: Any) -> bool:
    """The last row of a linkage matrix ends with the number of observations."""
    if not (isinstance(value, list | tuple) or np.ndim(value if type(value) is np.ndarray else 0)):
        return False
    last = value[-1] if len(value) else None
    if not isinstance(last, list | tuple | np.ndarray) or getattr(last, "ndim", 1) != 1:
        return False
    return (
        len(last) == 4
        and isinstance(last[3], int | float | np.number)
        and last[3] == len(value) + 1
    )


def _from_list(parts: Mapping[str, Any]) -> Hclust:
    method, dist_method = ((parts.get(part) or [None])[0] for part in ("method", "dist.method"))
    height, labels = parts["height"], parts.get("labels")
    if "ac" in parts or "dc" in parts:  # agnes and diana list these in the order of the leaves.
        height, shown = np.sort(height), parts.get("order.lab")
        labels = None if shown is None else np.array(shown, object)[np.argsort(parts["order"])]
    return Hclust(parts["merge"], height, parts["order"], labels, method, dist_method)
