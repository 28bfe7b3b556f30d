"""R's clustering as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist, dist
from pyhclust._inputs.tables import as_table
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.cut import cutree

try:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.utils import check_scalar
    from sklearn.utils.validation import validate_data
except ImportError as error:
    raise ImportError(
        "pyhclust.sklearn needs scikit-learn 1.6 or later: pip install -U scikit-learn"
    ) from error

__all__ = ["HierarchicalClustering"]


class HierarchicalClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """R's `dist`, `hclust` and `cutree` as one scikit-learn estimator.

    `metric`, `p` and `r_version` go to `dist`, and `method` to `hclust`. `n_clusters` and `height`
    are the `k` and `h` of `cutree`: give one, or with neither there are two clusters. With
    `metric="precomputed"`, `X` is a square matrix of distances or a `Dist`.

    `allow_nan=True` treats missing values as R does. It is not the default because scikit-learn
    expects such an estimator to take any pattern of them, and R stops if two rows share no column.

    Fitting sets `tree_`, the `Hclust`, `n_clusters_` and `labels_`. scikit-learn numbers clusters
    from 0, so R's numbers are `labels_ + 1`.

    >>> HierarchicalClustering(3, method="average").fit_predict([[0], [2], [10], [15]])
    array([0, 0, 1, 2])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        height: float | None = None,
        method: str = "complete",
        metric: str = "euclidean",
        p: float = 2,
        allow_nan: bool = False,
        r_version: str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.height = height
        self.method = method
        self.metric = metric
        self.p = p
        self.allow_nan = allow_nan
        self.r_version = r_version

    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the tree of the rows of `X` and cut it. `y` is ignored."""
        if self.n_clusters is not None and self.height is not None:
            raise ValueError("give n_clusters or height, not both")
        d = self._distances(X)
        k = None
        if self.height is None:
            k = 2 if self.n_clusters is None else self.n_clusters
            check_scalar(k, "n_clusters", Integral, min_val=1, max_val=d.n)
        else:
            check_scalar(self.height, "height", Real)
        self.tree_ = hclust(d, self.method)
        self.labels_ = np.asarray(cutree(self.tree_, k, self.height)) - 1
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def _distances(self, X: Any) -> Dist:
        precomputed = self.metric == "precomputed"
        if isinstance(X, Dist):
            if not precomputed:
                raise TypeError('X holds distances, so set metric="precomputed"')
            self.n_features_in_ = X.n
            return X
        X = validate_data(
            self,
            X,
            # scikit-learn's conversion would drop the row labels or the mask.
            skip_check_array=isinstance(X, pd.DataFrame | np.ma.MaskedArray),
            dtype=np.float64,
            ensure_all_finite=precomputed,
            ensure_min_samples=2,
        )
        if precomputed:
            return as_dist(X)
        if not (self.allow_nan or np.isfinite(as_table(X, "X").values).all()):
            raise ValueError("X contains NaN or inf. Set allow_nan=True to treat them as R does")
        return dist(X, self.metric, p=self.p, r_version=self.r_version)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.allow_nan = self.allow_nan and not tags.input_tags.pairwise
        return tags
