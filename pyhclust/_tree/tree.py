"""R's `hclust` object."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, as_labels, name_of
from pyhclust._runtime.arrays import Floats, Ints, frozen
from pyhclust._tree.checks import checked_height, checked_merge, checked_order
from pyhclust._tree.linkage_matrix import linkage_from_parts, parts_from_linkage
from pyhclust._tree.newick import newick


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Hclust:
    """A tree, with the fields of R's `hclust` object and its numbering from 1.

    `hclust`, `agnes` and `diana` return one. To build one from its fields, call the class, which
    checks them. A tree cannot be changed.

    - `merge`: a row for each step, with the two branches that it joins. `-i` is observation `i`,
      and a positive `s` is the cluster made at step `s`.
    - `height`: the height of each step.
    - `order`: the observations from left to right.
    - `labels`: a pandas Index with the names of the observations, or `None`.
    - `method` and `dist_method`: the names of the linkage and the metric, or `None`.
    - `ac` and `dc`: the agglomerative coefficient of `agnes` and the divisive one of `diana`.

    >>> tree = Hclust(merge=[[-1, -2], [-3, 1]], height=[1, 4], order=[3, 1, 2])
    >>> tree.leaves
    array([2, 0, 1])
    """

    merge: Ints
    height: Floats
    order: Ints
    labels: Labels
    method: str | None
    dist_method: str | None
    ac: float | None = None
    dc: float | None = None

    def __init__(
        self,
        merge: Any,
        height: Any,
        order: Any,
        labels: Any = None,
        method: str | None = None,
        dist_method: str | None = None,
        ac: float | None = None,
        dc: float | None = None,
    ) -> None:
        merge = checked_merge(merge)
        n = len(merge) + 1
        height, order = checked_height(height, n), checked_order(order, n)
        self._set(merge, height, order, as_labels(labels, n), method, dist_method)
        vars(self).update(
            ac=None if ac is None else float(ac), dc=None if dc is None else float(dc)
        )

    @classmethod
    def _trusted(cls, *parts: Any, **coefficient: float) -> Self:
        """A tree from all six parts, which this package made and gives up: no check, no copy."""
        tree = cls.__new__(cls)
        tree._set(*parts)
        vars(tree).update(coefficient)
        return tree

    def _set(
        self,
        merge: Ints,
        height: Floats,
        order: Ints,
        labels: Labels,
        method: str | None,
        dist_method: str | None,
    ) -> None:
        vars(self).update(merge=frozen(merge), height=frozen(height), order=frozen(order))
        vars(self).update(labels=labels, method=method, dist_method=dist_method)

    @property
    def n(self) -> int:
        """The number of observations."""
        return len(self.order)

    @property
    def leaves(self) -> Ints:
        """The observations from left to right, counted from 0 for indexing: `order - 1`."""
        return self.order - 1

    def to_linkage(self) -> Floats:
        """SciPy's linkage matrix, which `dendrogram` and seaborn's `clustermap` draw in `order`.

        >>> Hclust(merge=[[-1, -2], [-3, 1]], height=[1, 4], order=[3, 1, 2]).to_linkage()
        array([[0., 1., 1., 2.],
               [2., 3., 4., 3.]])
        """
        return linkage_from_parts(self.merge, self.height, self.order)

    @classmethod
    def from_linkage(
        cls, Z: Any, labels: Any = None, method: str | None = None, dist_method: str | None = None
    ) -> Self:
        """The tree in SciPy's linkage matrix `Z`, with the leaf order that SciPy draws.

        >>> Hclust.from_linkage([[0, 1, 1, 2], [2, 3, 4, 3]]).merge
        array([[-1, -2],
               [-3,  1]])
        """
        merge, height, order = parts_from_linkage(Z)
        labels = as_labels(labels, len(order))
        return cls._trusted(merge, height, order, labels, method, dist_method)

    def to_newick(self, digits: int = 10) -> str:
        """The text that `ape::write.tree(ape::as.phylo(tree), digits=digits)` gives in R.

        Awkward labels are quoted. `digits=17` keeps every bit, and 0 leaves the lengths out.

        >>> Hclust([[-1, -2], [-3, 1]], [1, 4], [3, 1, 2], ["a", "b", "c d"]).to_newick()
        "('c d':2,(a:0.5,b:0.5):1.5);"
        """
        return newick(self.merge, self.height, self.labels, digits)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        lines = {
            "Cluster method": self.method,
            "Distance": self.dist_method,
            "Number of objects": self.n,
        }
        shown = [f"{name:17}: {value}" for name, value in lines.items() if value]
        for kind, value in (("Agglomerative", self.ac), ("Divisive", self.dc)):
            if value is not None:
                shown.append(f"{kind} coefficient:  {value:.7g}".replace("nan", "NaN"))
        return "\n".join(shown)


@dataclass(frozen=True, eq=False)
class LoneLeaf:
    """A branch of one leaf. It has the parts of an `Hclust`, but no function takes it as a tree."""

    labels: "pd.Index[Any]"
    n: ClassVar[int] = 1
    merge: ClassVar[Ints] = frozen(np.empty((0, 2), np.int64))
    height: ClassVar[Floats] = frozen(np.empty(0))
    order: ClassVar[Ints] = frozen(np.ones(1, np.int64))
    leaves: ClassVar[Ints] = frozen(np.zeros(1, np.int64))


def require_tree(tree: object, name: str = "tree") -> Hclust:
    if isinstance(tree, LoneLeaf):
        raise ValueError(
            f"{name} is the one leaf {name_of(tree.labels, 0)}, and a tree needs 2. "
            "Pass over the branches whose n is 1"
        )
    if not isinstance(tree, Hclust):
        parts = getattr(tree, "__dict__", {}).items()
        if inside := [f"{name}.{part}" for part, value in parts if isinstance(value, Hclust)]:
            kind = type(tree).__name__
            raise TypeError(f"{name} must be an Hclust, not {kind}. Pass {' or '.join(inside)}")
        raise TypeError(
            f"{name} must be an Hclust, not {type(tree).__name__}. Make one with hclust(d), or "
            "with Hclust.from_linkage(Z) from SciPy's linkage matrix"
        )
    return tree
