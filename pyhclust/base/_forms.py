"""How the functions of `base` take their input, and give results in its form."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.tables import as_strict_table, as_table
from pyhclust._runtime.arrays import Floats


def cells_of(x: Any, na_rm: bool) -> Floats:
    """All values, column by column."""
    cells = as_table(x, copies=2).values.ravel("F")
    return cells[~np.isnan(cells)] if na_rm else cells


def labelled(values: Floats, labels: Labels) -> Any:
    return values if labels is None else pd.Series(values, labels)


def along(margin: int | None, summarise: Callable[[Floats], Floats], x: Any, copies: float) -> Any:
    """One number for a vector, or one for each row or column. `summarise` works on columns."""
    if margin not in (None, 1, 2):
        raise ValueError(f"margin must be 1 for rows or 2 for columns, not {margin!r}")
    table = (as_table if margin is None else as_strict_table)(x, copies=copies)
    if margin is None and not table.is_vector:
        raise ValueError("x is a table, so give margin=1 for its rows or margin=2 for its columns")
    values, labels = (table.values.T, table.rows) if margin == 1 else (table.values, table.columns)
    results = summarise(values)
    return float(results[0]) if margin is None else labelled(results, labels)


def in_form_of(x: Any, transform: Callable[[Floats], Floats]) -> Any:
    """New values in the form of `x`, and with its labels. `transform` gets two dimensions."""
    table = as_table(x, copies=2)
    values = transform(table.values)
    if isinstance(x, Dist):
        return x._with(values.ravel())
    if table.is_frame:
        return pd.DataFrame(values, table.rows, table.columns, copy=False)
    if isinstance(x, pd.Series):
        return pd.Series(values[:, 0], table.rows, name=x.name, copy=False)
    return values.reshape(np.shape(x))[()]
