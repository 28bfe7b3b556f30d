"""R's `dist` object."""

from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from pyhclust._inputs.labels import Labels
from pyhclust._runtime.arrays import Floats, frozen


class Dist(NDArrayOperatorsMixin):
    """The distances between `n` observations. Make one with `dist` or `as_dist`."""

    def __init__(
        self,
        source: Floats,
        n: int,
        labels: Labels = None,
        method: str | None = None,
        *,
        diag: bool = False,
        upper: bool = False,
        p: float | None = None,
    ) -> None:
        self._vector = frozen(source)
        self.n, self.labels, self.method = n, labels, method
        self.diag, self.upper, self.p = diag, upper, p

    def __len__(self) -> int:
        return len(self._vector)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._vector, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        arrays = [np.asarray(each) if isinstance(each, Dist) else each for each in inputs]
        result = getattr(ufunc, method)(*arrays, **options)
        if method == "__call__" and result.dtype == np.float64:
            return Dist(result, self.n, self.labels, self.method)
        return result
