"""The functions of `pyhclust.base` beside R's, on a small and a large table."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.timing import Row, race_r
from pyhclust import base
from tests.cases import table
from tests.exact import assert_same_bits

_AS_IN_R = "log log2 log10 log1p exp sum cumsum mean median mad quantile"
_AS_IN_R += " rowSums colSums rowMeans colMeans"
_CALLS: dict[str, Callable[[Any], Any]] = {
    **{f"{name}(x)": getattr(base, name) for name in _AS_IN_R.split()},
    "x^1.5": lambda x: base.power(x, 1.5),
    "round(x, 2)": lambda x: base.round(x, 2),
    "signif(x, 3)": lambda x: base.signif(x, 3),
    "sweep(x, 2, x[1, ])": lambda x: base.sweep(x, 2, x[0]),
    "seq(0, length(x), by = 0.7)": lambda x: base.seq(0, x.size, by=0.7),
    **{
        f"apply(x, 1, {name})": partial(getattr(base, name), margin=1)
        for name in ("var", "median", "mad")
    },
    "apply(x, 2, sd)": partial(base.sd, margin=2),
}


def beside_r() -> Iterator[Row]:
    for n, width in (150, 4), (30_000, 70):
        x = np.abs(table("gaussian", n, width))
        for code, call in _CALLS.items():
            case = f"`{code}`, {n:,} x {width}"
            yield race_r("Base R", case, partial(call, x), code, check=_check, x=x)


def _check(found: Any, expected: Any) -> None:
    assert_same_bits(np.atleast_1d(found), expected)
