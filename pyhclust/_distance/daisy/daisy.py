"""`daisy` of R's cluster package."""

import warnings
from typing import Any

import numpy as np

from pyhclust._arithmetic.sums import column_means
from pyhclust._distance.daisy.column_types import INTERVAL, Doubt, listed, typed
from pyhclust._distance.daisy.gower import gower
from pyhclust._distance.dissimilarity import Dissimilarity, of_numbers
from pyhclust._distance.metrics.of_cluster import CLUSTER_METRICS
from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.tables import Table
from pyhclust._tables.mixed import as_mixed_table


class _Default(str):
    """Marks the default metric. R warns of switching to Gower's only if one was passed."""


_EUCLIDEAN = _Default("euclidean")


def daisy(
    x: Any,
    metric: str = _EUCLIDEAN,
    stand: bool = False,
    type: Any = None,
    weights: Any = None,
    warnBin: bool | None = None,
    warnAsym: bool | None = None,
    warnConst: bool | None = None,
    warnType: bool = True,
) -> Dissimilarity:
    """A `Dist` between the rows of `x`, whose columns may be of any kind and have gaps.

    Numbers are interval, text and categoricals nominal, ordered categoricals ordinal, and booleans
    asymmetric binary. `type` overrides that: it maps "symm", "asymm", "logratio" or "ordratio" to
    columns, by name or by position from 1.

    `metric` is "euclidean", "manhattan" or "gower", and any column that is not interval makes it
    "gower". Only "gower" uses `weights`, one for each column. Only the others use `stand`, which
    divides each centred column by its mean absolute deviation.

    `warnType=False` turns off the warnings about columns. `warnBin` controls the one for numbers
    with two values, `warnAsym` the one for booleans, and `warnConst` the one for constants.

    As with `dist`, the result holds only the rows until its vector is asked for.

    >>> import pandas as pd
    >>> daisy(pd.DataFrame({"size": [1, 2, 5], "colour": ["red", "blue", "red"]}))
    Dissimilarities :
          1     2
    2 0.625
    3 0.500 0.875
    <BLANKLINE>
    Metric :  mixed ;  Types = I, N
    Number of objects : 3
    """
    chosen = str(match_choice(metric, [*CLUSTER_METRICS, "gower"], "metric"))
    table, types, doubts = typed(as_mixed_table(x, copies=4), type)
    others = [column for column, letter in enumerate(types) if letter != INTERVAL]
    if others and chosen != "gower" and not isinstance(metric, _Default):
        reason = f"not interval, so the distance is Gower's in place of {chosen}"
        doubts.append(Doubt(None, f"{listed(table, others)}: {reason}"))
    if others or chosen == "gower":
        d = gower(table, types, weights)
    else:
        d = of_numbers(_standardised(table, doubts) if stand else table, chosen)

    switches = {"warnBin": warnBin, "warnAsym": warnAsym, "warnConst": warnConst, None: True}
    for switch, message in doubts:
        if warnType if switches[switch] is None else switches[switch]:
            warnings.warn(message, stacklevel=2)
    return d


def _standardised(table: Table, doubts: list[Doubt]) -> Table:
    with np.errstate(all="ignore"):
        centred = table.values - column_means(table.values, skip_missing=True)
        spreads = column_means(np.abs(centred), skip_missing=True)
        if constant := np.flatnonzero(spreads == 0).tolist():
            doubts.append(Doubt("warnConst", f"{listed(table, constant)}: constant, so made 0"))
        return table._replace(values=centred / np.where(spreads == 0, 1.0, spreads))
