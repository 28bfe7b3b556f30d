"""R's sums, medians, logarithms and rounding, for the steps before and after clustering.

NumPy's and pandas' own differ from them in the last bit, which is enough to break a tie the other
way. A missing value makes a result missing, unless `na_rm=True` leaves it out.

>>> from pyhclust import base
>>> base.round(base.log2([1, 3, 10]), 2)
array([0.  , 1.58, 3.32])
"""

from pyhclust.base._elementwise import exp, log, log1p, log2, log10, power, sweep
from pyhclust.base._quantiles import mad, median, quantile
from pyhclust.base._rounding import round, signif
from pyhclust.base._sequence import seq
from pyhclust.base._sums import colMeans, colSums, cumsum, mean, rowMeans, rowSums, sd, sum, var

__all__ = [
    "colMeans",
    "colSums",
    "cumsum",
    "exp",
    "log",
    "log1p",
    "log2",
    "log10",
    "mad",
    "mean",
    "median",
    "power",
    "quantile",
    "round",
    "rowMeans",
    "rowSums",
    "sd",
    "seq",
    "signif",
    "sum",
    "sweep",
    "var",
]
