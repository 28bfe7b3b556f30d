"""Labels of rows and columns."""

from datetime import date, datetime, time
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Labels: TypeAlias = "pd.Index[Any] | None"


def labels_of(index: "pd.Index[Any]") -> Labels:
    """A copy of the index, or `None` for pandas' automatic one, which R would not call labels."""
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


def as_text(label: Any) -> str | None:
    """How R spells a label or a level. A missing one is `None`."""
    if type(label) is int:
        return str(label)
    if pd.isna(label) is True:
        return None
    if isinstance(label, bool | np.bool_):
        return str(label).upper()
    if isinstance(label, float):
        return str(label).removesuffix(".0")
    if isinstance(label, datetime) and label.time() == time():
        return date.isoformat(label)
    if isinstance(label, pd.Interval):
        text = str(label)
        return f"{text[0]}{as_text(label.left)},{as_text(label.right)}{text[-1]}"
    return str(label)


def names_in_r(labels: Any) -> "pd.Index[Any]":
    """Labels as text, which is all that R has for them: 1, 1.0 and "1" are the same."""
    listed = labels.tolist() if hasattr(labels, "tolist") else labels
    texts = [each if type(each) is str else as_text(each) for each in listed]
    return pd.Index(texts, dtype="object")


def are_equal(a: "pd.Index[Any]", b: "pd.Index[Any]") -> bool:
    """`a.equals(b)`, but pandas 2 tells text of the dtype "string" from the same as objects."""
    return a.equals(b) or (a.dtype != b.dtype and a.astype(object).equals(b.astype(object)))
