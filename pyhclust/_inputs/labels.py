"""Labels of rows and columns."""

from typing import Any, TypeAlias

import pandas as pd

Labels: TypeAlias = "pd.Index[Any] | None"


def labels_of(index: "pd.Index[Any]") -> Labels:
    """The index, unless it is pandas' automatic one: that is no label, as in R."""
    is_automatic = (
        isinstance(index, pd.RangeIndex)
        and (index.start, index.step) == (0, 1)
        and index.name is None
    )
    return None if is_automatic else index.copy(deep=True)


def as_labels(labels: Any, count: int) -> Labels:
    """A private copy of the labels that a user gives for `count` observations."""
    if labels is None:
        return None
    if isinstance(labels, pd.Index):
        index = labels.copy(deep=True)
    elif pd.api.types.is_list_like(labels, allow_sets=False):
        index = pd.Index(list(labels))
    else:
        raise TypeError(f"labels must be a sequence, not {type(labels).__name__}")
    if len(index) != count:
        raise ValueError(f"there are {len(index)} labels for {count} observations")
    return index


def name_of(labels: Labels, position: int) -> str:
    """How a message names a row or column: by its label, or else by its number from 1."""
    if labels is None:
        return str(position + 1)
    return repr(labels[position : position + 1].tolist()[0])
