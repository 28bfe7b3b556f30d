"""R's `table`."""

import math
import sys
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import match_choice
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import R_INTEGER_NA
from pyhclust._runtime import memory
from pyhclust._runtime.arrays import Ints
from pyhclust._tables.collation import collation_key

_MISSING = -1
_OPTIONS_OF_R = {"useNA", "exclude", "dnn"}  # They must not pass for factors.
_LARGEST_ROUNDED = 1e15  # As in R, smaller numbers that agree to 15 digits are one level.


def table(*factors: Any, use_na: str = "no", **named: Any) -> Any:
    """Count each combination of levels: a Series for one factor, and a DataFrame for two.

    More factors give a Series with a MultiIndex. A DataFrame stands for its columns, a
    MultiIndex for its levels, and a keyword names its factor. Factors are matched by position, so
    the same labels in another order are an error.

    Levels are in R's order: numbers rise, text sorts as in an English locale ("a", "B", "c"), and
    a categorical keeps its own order and its unused levels. Missing values are left out, unless
    `use_na` is "ifany" or "always".

    >>> table([2, 1, 2, 2], ["B", "a", "a", "B"])
       a  B
    1  1  0
    2  1  2
    """
    use_na = match_choice(use_na, ("no", "ifany", "always"), "use_na")
    if options := named.keys() & _OPTIONS_OF_R:
        raise TypeError(f"table has no option {min(options)}. Its only one is use_na")
    cells = sum(getattr(factor, "size", 0) for factor in (*factors, *named.values()))
    memory.require(32 * cells, f"counting {cells:,} values")
    vectors = [vector for factor in factors for vector in _vectors(factor)]
    vectors += [vector.rename(name) for name in named for vector in _vectors(named[name])]
    if not vectors:
        raise ValueError("table needs at least one factor")
    lengths = [len(vector) for vector in vectors]
    if len(set(lengths)) > 1:
        raise ValueError(f"all factors must have the same length, but they have {lengths}")

    _require_same_rows([*enumerate(factors, 1), *named.items()])

    codes, levels = zip(*(coded(vector, use_na) for vector in vectors), strict=True)
    shape = [len(each) for each in levels]
    size = math.prod(shape)
    memory.require(16 * size, f"a table of {size:,} cells")
    if any(_MISSING in each for each in codes):
        codes = tuple(np.compress(np.min(codes, axis=0) != _MISSING, codes, axis=1))
    counts = np.bincount(np.ravel_multi_index(codes, shape) if size else codes[0], minlength=size)
    if len(levels) == 2:
        return pd.DataFrame(counts.reshape(shape), levels[0], levels[1], copy=False)
    return pd.Series(counts, levels[0] if len(levels) == 1 else pd.MultiIndex.from_product(levels))


def _require_same_rows(factors: list[tuple[int | str, Any]]) -> None:
    labelled = [each for each in factors if isinstance(each[1], pd.Series | pd.DataFrame)]
    for name, factor in labelled[1:]:
        by_label = "it with .loc[labels], where labels is the first factor's index"
        first = labelled[0][1].index
        refuse_another_order(factor.index, first, f"factor {name}", by_label, "its .to_numpy()")


def _vectors(factor: Any) -> "list[pd.Series[Any]]":
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(factor, polars.DataFrame):
        return [vector for column in factor for vector in _vectors(column)]
    if polars is not None and isinstance(factor, polars.Series):
        order = factor.dtype.categories.to_list() if factor.dtype == polars.Enum else None
        dtype = None if order is None else pd.CategoricalDtype(order)
        return [pd.Series(factor.to_list(), dtype=dtype, name=factor.name or None)]
    if isinstance(factor, pd.MultiIndex):
        return [pd.Series(factor.get_level_values(level)) for level in range(factor.nlevels)]
    if isinstance(factor, pd.DataFrame):
        return [column for _, column in factor.items()]
    if isinstance(factor, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return [pd.Series(factor)]
    array = factor if isinstance(factor, np.ndarray) else np.array(factor, dtype=object)
    if array.ndim == 0 and not pd.api.types.is_scalar(array.item()):
        raise TypeError(f"a factor must be a vector, not of type {type(factor).__name__}")
    cells = array.ravel("F")  # As objects, text is spared a slow conversion to pandas' own type.
    return [pd.Series(cells, dtype=object if cells.dtype.kind in "OU" else None, copy=False)]


def coded(vector: "pd.Series[Any]", use_na: str) -> "tuple[Ints, pd.Index[Any]]":
    """The number of each value's level, and the levels."""
    if isinstance(vector.dtype, pd.CategoricalDtype):
        codes, levels = vector.cat.codes.to_numpy(np.int64), vector.cat.categories
    else:
        if vector.dtype == np.int32:
            vector = vector.astype("Int32").mask(vector == R_INTEGER_NA)
        codes, distinct = pd.factorize(vector)
        names = _level_names(distinct.tolist())
        is_text = any(isinstance(name, str) for name in names)
        levels = pd.Index(sorted(set(names), key=collation_key if is_text else None))
        codes = np.append(levels.get_indexer(pd.Index(names)), _MISSING)[codes]
    if use_na == "always" or (use_na == "ifany" and _MISSING in codes):
        codes = np.where(codes == _MISSING, len(levels), codes)
        levels = pd.Index([*levels, np.nan], dtype=object)
    return codes.astype(np.int64, copy=False), levels.rename(vector.name)


def _level_names(distinct: list[Any]) -> list[Any]:
    """As in an R vector, one piece of text makes all of them text."""
    if any(isinstance(value, str) for value in distinct):
        return [str(value) for value in distinct]
    first: dict[Any, Any] = {}
    return [first.setdefault(as_printed(value), value) for value in distinct]


def as_printed(value: Any) -> Any:
    is_rounded = isinstance(value, float) and abs(value) < _LARGEST_ROUNDED
    return float(f"{value:.15g}") if is_rounded else value
