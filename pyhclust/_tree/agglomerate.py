"""R's `hclust`."""

from typing import Any

import numpy as np

from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.tables import as_vector
from pyhclust._linkage.encoding import encode
from pyhclust._linkage.formulas import METHODS
from pyhclust._linkage.stepwise import merge_all
from pyhclust._tree.tree import Hclust


def hclust(d: Dist, method: str = "complete", members: Any = None) -> Hclust:
    method = match_choice("ward.D" if method == "ward" else method, METHODS, "method")
    matrix = np.array(d) ** 2 if method == "ward.D2" else np.array(d)
    if d.n < 2 or not np.isfinite(matrix).all():
        raise ValueError("hclust needs two or more observations and finite distances")
    sizes = np.ones(d.n) if members is None else as_vector(members, "members").copy()
    slots, height = np.empty((d.n - 1, 2), np.int64), np.empty(d.n - 1)
    merge_all(matrix, sizes, METHODS.index(method) % 7, slots, height)
    merge, order = encode(slots)
    height = np.sqrt(height) if method == "ward.D2" else height
    return Hclust._trusted(merge, height, order, d.labels, method, d.method)
