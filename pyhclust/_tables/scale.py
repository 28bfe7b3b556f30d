"""R's `scale`."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._arithmetic.sums import column_means, column_squares
from pyhclust._inputs.labels import Labels, are_equal, name_of
from pyhclust._inputs.tables import Table, as_square_table, as_table, as_vector
from pyhclust._runtime.arrays import Floats


class Scaling(NamedTuple):
    """R's `scaled:center` and `scaled:scale`. A step that was left out is `False`."""

    center: Any
    scale: Any


def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """Centre each column on its mean, then divide it by its standard deviation.

    `center` and `scale` are each `True`, `False` or one number for each column. A Series is
    matched to a DataFrame's columns by label. Without centring, the divisor is the root mean
    square, over n - 1. Missing values are left out of both and stay missing, and a constant
    column becomes NaN. A vector is one column, and a `Dist` its square form.
    Pandas input gives a DataFrame.

    >>> scale([[1, 10], [2, 30], [3, 50]])
    array([[-1., -1.],
           [ 0.,  0.],
           [ 1.,  1.]])
    """
    table = as_square_table(x, copies=1)
    values, _, _ = centred_and_scaled(table, center, scale)
    return table._replace(values=values).for_user()


def scaling(x: Any, center: Any = True, scale: Any = True) -> Scaling:
    """The centres and scales that `scale` uses for `x`, to apply to new data.

    They are Series for a DataFrame.

    >>> used = scaling([[1, 10], [2, 30], [3, 50]])
    >>> used
    Scaling(center=array([ 2., 30.]), scale=array([ 1., 20.]))
    >>> scale([[4, 0]], *used)
    array([[ 2. , -1.5]])
    """
    table = as_square_table(x, copies=1)
    _, centres, scales = centred_and_scaled(table, center, scale)
    return Scaling(reported(centres, table), reported(scales, table))


def centred_and_scaled(
    table: Table, center: Any, scale: Any
) -> tuple[Floats, Floats | None, Floats | None]:
    values = np.array(table.values, order="C")
    with np.errstate(all="ignore"):
        centres = _means(values) if _is_true(center) else _given(center, "center", table)
        if centres is not None:
            values -= centres
        scales = _root_mean_squares(values) if _is_true(scale) else _given(scale, "scale", table)
        if scales is not None:
            values /= scales
    return values, centres, scales


def _means(values: Floats) -> Floats:
    return column_means(values, skip_missing=True)


def _root_mean_squares(values: Floats) -> Floats:
    squares, counts = column_squares(values)
    return np.sqrt(squares / np.maximum(1.0, counts - 1.0))


def _is_true(given: Any) -> bool:
    return given is True or given is np.True_


def _given(given: Any, name: str, table: Table) -> Floats | None:
    """The user's number for each column, or `None` to leave the step out."""
    if given is False or given is np.False_:
        return None
    vector = None if given is None or isinstance(given, str) else as_vector(given, name)
    if vector is None or np.asarray(given).dtype == bool:
        raise TypeError(f"{name} must be True, False or one number for each column")
    width = table.values.shape[1]
    if len(vector) != width:
        raise ValueError(
            f"{name} must have one number for each of the {width} columns of x, not {len(vector)}"
        )
    numbers = as_table(given, name)
    if numbers.is_frame or isinstance(given, pd.Series):
        is_row = numbers.is_frame and len(numbers.values) == 1
        return _aligned(vector, numbers.columns if is_row else numbers.rows, table.columns, name)
    return vector


def _aligned(vector: Floats, labels: Labels, columns: Labels, name: str) -> Floats:
    """`vector` in the order of `columns`. What has no labels is numbered from 0, as in pandas."""
    numbered = pd.RangeIndex(len(vector))
    offered, wanted = (numbered if each is None else each for each in (labels, columns))
    if are_equal(offered, wanted):
        return vector
    is_found = wanted.isin(offered)
    if is_found.all() and offered.is_unique:
        return vector[offered.get_indexer(wanted)]
    if labels is None or columns is None:
        return vector
    problem = (
        "has repeated labels, in another order than the columns of x"
        if is_found.all()
        else f"has no value for column {name_of(columns, int(is_found.argmin()))}"
    )
    raise ValueError(f"{name} {problem}. To match by position, pass {name}.to_numpy()")


def reported(vector: Floats | None, table: Table) -> Any:
    if vector is None:
        return False
    is_labelled = table.is_frame or table.columns is not None
    return pd.Series(vector, table.columns, copy=True) if is_labelled else vector.copy()
