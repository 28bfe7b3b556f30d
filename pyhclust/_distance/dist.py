"""R's `dist`, and the object that it returns."""

import math
import warnings
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.target import Target, target_r
from pyhclust._distance.condensed import pair_count
from pyhclust._distance.metrics.of_dist import METRICS, minkowski_for
from pyhclust._distance.printing import printed
from pyhclust._distance.source import Source
from pyhclust._distance.tabulate import condensed, square
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.labels import Labels, name_of
from pyhclust._inputs.tables import Pairwise, Table, as_square_table
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Floats, frozen

# In nanoseconds: for one distance, which is about 50 columns, and for all of them.
_COST_WORTH_STORING, _WORK_WORTH_STORING = 2.2, 1e6
_ATTRIBUTES = ("labels", "method", "diag", "upper", "p")


class Dist(NDArrayOperatorsMixin, Pairwise):
    """The distances between `n` observations. Make one with `dist` or `as_dist`.

    `np.asarray(d)` is R's vector, read-only. Arithmetic gives a `Dist` again, with R's bits.
    `n`, `labels`, `method`, `diag`, `upper` and `p` are R's attributes, and cannot be changed.
    It keeps the version and platform of R that it was made for, and `hclust` follows them.

    >>> import numpy as np
    >>> from pyhclust import dist
    >>> np.asarray(1 - dist([0, 1, 3]) ** 2)
    array([ 0., -8., -3.])
    """

    n: int
    labels: Labels
    method: str | None
    diag: bool
    upper: bool
    p: float | None
    _source: Source
    _r: Target

    def __init__(
        self,
        source: Source | Floats,
        n: int,
        labels: Labels = None,
        method: str | None = None,
        *,
        diag: bool = False,
        upper: bool = False,
        p: float | None = None,
        r: Target | None = None,
    ) -> None:
        """Not for users. A vector that is passed is kept, not copied, and becomes read-only."""
        if isinstance(source, np.ndarray):
            if source.shape != (pair_count(n),):
                raise ValueError(f"{n} observations have {pair_count(n)} pairs, not {source.size}")
            source = Source.stored(source, n)
        vars(self).update(_source=source, n=n, labels=labels, method=method, p=p)
        vars(self).update(diag=bool(diag), upper=bool(upper), _r=r or target_r())

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a Dist is immutable, so {name} cannot be changed")

    __delattr__ = __setattr__

    @cached_property
    def _vector(self) -> Floats:
        return frozen(self._source.table if self._is_written_out else condensed(self._source))

    @property
    def _is_written_out(self) -> bool:
        return "_vector" in vars(self) or (self._source.is_stored and not self._source.squarings)

    def _for_r(self, r: Target) -> "Dist":
        """The same points, measured and later merged as another R would."""
        return self._with(self._source.for_r(r), r=r)

    def _square(self) -> Floats:
        return square(self._source)

    def _quickest_source(self) -> Source:
        """The source to use for several passes: the vector, if it fits and would save time."""
        source = self._source
        if source.cost < _COST_WORTH_STORING or source.cost * len(self) < _WORK_WORTH_STORING:
            return source
        size = 8 * len(self)
        if self._is_written_out or (size <= memory.allowance(size) and memory.fits(2 * size)):
            return Source.stored(self._vector, self.n, source.is_tame)
        return source

    def _with(self, source: Source | Floats, **changes: Any) -> "Dist":
        kept: dict[str, Any] = {name: getattr(self, name) for name in _ATTRIBUTES}
        return Dist(source, self.n, **({**kept, "r": self._r} | changes))

    def __len__(self) -> int:
        return pair_count(self.n)

    def __getitem__(self, index: Any) -> Any:
        return self._vector[index]

    def __iter__(self) -> Iterator[float]:
        return iter(self._vector)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._vector.view(), dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "at" or any(isinstance(each, Dist) for each in options.get("out", ())):
            raise TypeError("a Dist is immutable, so it cannot be written to")
        is_plain = method == "__call__" and not options
        if is_plain and self._is_squared_by(ufunc, inputs) and not self._source.squarings:
            return self._with(self._source.squared())
        first, *others = [each for each in inputs if isinstance(each, Dist)] or [self]
        for other in others if is_plain else ():
            if other.n != first.n:
                raise ValueError(f"one Dist has {first.n} observations and the other {other.n}")
            first._require_same_order(other, "d1", "d2")
        vectors = sum(not each._is_written_out for each in (first, *others)) + (
            method == "__call__"
        )
        memory.require(8 * len(self) * vectors, f"arithmetic on {len(self):,} distances")
        arrays = [each._vector if isinstance(each, Dist) else each for each in inputs]
        if not is_plain:
            return getattr(ufunc, method)(*arrays, **options)
        result = as_r_computes(first._r, ufunc, *arrays)
        holds_distances = isinstance(result, np.ndarray) and result.dtype == np.float64
        return first._with(result) if holds_distances and result.shape == (len(self),) else result

    def _is_squared_by(self, ufunc: np.ufunc, inputs: tuple[Any, ...]) -> bool:
        if ufunc is np.power:
            return inputs[0] is self and np.isscalar(inputs[1]) and inputs[1] == 2
        return ufunc is np.square or (ufunc is np.multiply and inputs[0] is inputs[1])

    # `d += 1` binds the name to a new Dist, as it does for a number.
    __iadd__ = NDArrayOperatorsMixin.__add__
    __isub__ = NDArrayOperatorsMixin.__sub__
    __imul__ = NDArrayOperatorsMixin.__mul__
    __itruediv__ = NDArrayOperatorsMixin.__truediv__
    __ipow__ = NDArrayOperatorsMixin.__pow__

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_vector"}

    def __repr__(self) -> str:
        return printed(self._source, self.labels, self.diag, self.upper)


def dist(
    x: Any,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    r_version: str | None = None,
) -> Dist:
    """The distances between the rows of `x`, as a `Dist`.

    `method` is "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski", whose
    power is `p`. A column with a missing value is left out for that pair, and the sum is scaled up
    to match. `diag` and `upper` only affect printing. `r_version`, such as "4.5", reproduces an
    older R: canberra changed in 3.5, and minkowski in 4.6. As in R, an `x` that is itself a `Dist`
    stands for its square form.

    The result keeps a copy of the points and computes its vector only when asked for it, so
    `hclust(dist(x))` needs no memory for all pairs.

    >>> print(dist([[0, 0], [3, 4], [6, 8]]))
       1  2
    2  5
    3 10  5
    """
    is_misspelt = isinstance(method, str) and method != "" and "euclidian".startswith(method)
    method = "euclidean" if is_misspelt else match_choice(method, list(METRICS), "method")
    power = _checked_power(p) if method == "minkowski" else None
    table = as_square_table(x, copies=1)
    if method == "binary":
        _warn_of_infinities(table)
    r = target_r(r_version)
    if power is None:
        source = Source.of_points(table.values, METRICS[method], r)
    else:
        source = Source.of_points(table.values, minkowski_for(power), r, [power])
    return Dist(source, source.n, table.rows, method, diag=diag, upper=upper, p=power, r=r)


def _checked_power(p: object) -> float:
    if not isinstance(p, Real):
        raise TypeError(f"p must be a number, not {p!r}")
    if not 0 < float(p) < math.inf:
        raise ValueError(f"p must be finite and positive, not {p}")
    return float(p)


def _warn_of_infinities(table: Table) -> None:
    has_infinity = np.isinf(table.values).any(axis=0)
    if has_infinity.any():
        compared = np.flatnonzero(has_infinity & ((~np.isnan(table.values)).sum(axis=0) > 1))
        if compared.size:
            column = name_of(table.columns, compared[0])
            warnings.warn(
                f"binary counts infinite values as missing; column {column} has the first",
                stacklevel=3,
            )
