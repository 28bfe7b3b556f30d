"""How all of these cuts number their clusters."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Ints
from pyhclust._tree.tree import Hclust


def numbered_by_size(clusters: Ints, tree: Hclust, least: float = 0) -> Any:
    """The result for the user: from 1 by falling size, and equal sizes in their present order.

    0 stands for no cluster, and those with fewer than `least` members become 0.
    """
    sizes = np.bincount(clusters)[1:]
    ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= least)]
    numbers = np.zeros(len(sizes) + 1, np.int64)
    numbers[ranked + 1] = np.arange(1, len(ranked) + 1)
    found = numbers[clusters]
    return found if tree.labels is None else pd.Series(found, tree.labels.copy(), copy=False)
