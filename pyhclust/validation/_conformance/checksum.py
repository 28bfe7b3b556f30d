"""A short stand-in for the bits of an answer that is too long to store."""

import hashlib
from typing import Any

import numpy as np

from pyhclust._tree.tree import Hclust


def checksum(answer: Any) -> str:
    """The MD5 of the numbers as doubles, in R's order. MD5 is the one hash that every R has.

    A tuple is its parts in turn, and a tree is its `merge`, `height` and `order`. NA and NaN count
    as one value.
    """
    values = _numbers(answer)
    values[np.isnan(values)] = np.nan
    return hashlib.md5(values.astype("<f8").tobytes(), usedforsecurity=False).hexdigest()[:12]


def _numbers(answer: Any) -> Any:
    if isinstance(answer, Hclust):
        answer = answer.merge, answer.height, answer.order
    if isinstance(answer, tuple):
        return np.concatenate([_numbers(part) for part in answer])
    return np.asarray(answer, np.float64).flatten("F")
