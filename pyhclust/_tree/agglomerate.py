"""R's `hclust`."""

import warnings
from typing import Any

import numpy as np

from pyhclust._distance.checks import require_below
from pyhclust._distance.convert import require_dist
from pyhclust._distance.dist import Dist
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.matching import require_same_order
from pyhclust._inputs.tables import as_vector
from pyhclust._linkage.encoding import encode
from pyhclust._linkage.methods import LINKAGES
from pyhclust._linkage.plan import merge_all
from pyhclust._runtime.arrays import Floats
from pyhclust._tree.recall import Parts, recalled
from pyhclust._tree.tree import Hclust

MOST_OBSERVATIONS = 1_000_000
TOO_FAR = 1e300  # R takes this for infinity, and returns nonsense.
_NEEDED = f"hclust needs finite distances below {TOO_FAR:g}"


def hclust(d: Dist, method: str = "complete", members: Any = None) -> Hclust:
    """The tree of R's `hclust`, made by merging the two nearest clusters until one is left.

    - `d`: a `Dist`, as `dist` or `as_dist` gives it.
    - `method`: the linkage, which is "ward.D", "ward.D2", "single", "complete", "average",
      "mcquitty", "median" or "centroid". As in R, only "ward.D2" squares the distances, and
      "median" and "centroid" are usually given `d ** 2`.
    - `members`: the size of each cluster, if `d` is between clusters already.

    >>> from pyhclust import dist
    >>> tree = hclust(dist([0, 3, 10, 24]), "average")
    >>> tree.merge.tolist(), tree.height.tolist()
    ([[-1, -2], [-3, 1], [-4, 2]], [3.0, 8.5, 19.666666666666668])
    """
    require_dist(d)
    method = linkage_named(method)
    if not 2 <= d.n <= MOST_OBSERVATIONS:
        raise ValueError(
            f"hclust needs at least 2 observations and at most {MOST_OBSERVATIONS:,}, "
            f"but d has {d.n:,}"
        )
    merge, height, order = recalled(_grown, d, method, _checked_members(members, d))
    return Hclust._trusted(merge, height, order, d.labels, method, d.method)


def _grown(d: Dist, method: str, sizes: Floats) -> Parts:
    is_squared = LINKAGES[method].squares
    source = d._quickest_source().squared() if is_squared else d._quickest_source()
    require_below(
        source, d, TOO_FAR, f"that is its square, and {_NEEDED}" if is_squared else _NEEDED
    )

    slots, height = merge_all(source, LINKAGES[method], d._r.fusion, sizes)
    if not np.abs(height).max() < TOO_FAR:
        raise ValueError(
            f"the distances between clusters grow to {TOO_FAR:g} or more, where R's hclust "
            "returns nonsense. Scale the data down"
        )
    merge, order = encode(slots)
    return merge, np.sqrt(height) if is_squared else height, order


def linkage_named(method: str, name: str = "method") -> str:
    if isinstance(method, str) and method == "ward":
        warnings.warn(
            '"ward" is taken for "ward.D", as in R. SciPy\'s "ward" is "ward.D2"',
            stacklevel=3,
        )
        return "ward.D"
    return match_choice(method, list(LINKAGES), name)


def _checked_members(members: Any, d: Dist) -> Floats:
    if members is None:
        return np.ones(d.n)
    sizes = as_vector(members, "members")
    require_same_order(members, "members", d.labels, "d.labels")
    if len(sizes) != d.n:
        raise ValueError(f"members has {len(sizes)} values for {d.n} observations")
    faults = np.flatnonzero(~((sizes > 0) & (sizes < np.inf)))
    if faults.size:
        raise ValueError(
            f"members must be positive and finite, but that of row "
            f"{name_of(d.labels, faults[0])} is {sizes[faults[0]]:g}"
        )
    return sizes
