"""vegan's `decostand` and `wisconsin`."""

import sys
import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from pyhclust._arithmetic.elementwise import as_r_computes
from pyhclust._arithmetic.sums import column_means, column_sums, total
from pyhclust._arithmetic.target import target_r
from pyhclust._inputs.arguments import as_number, match_offered
from pyhclust._inputs.matching import refuse_another_order
from pyhclust._inputs.tables import Table, as_square_table, first_cell
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.cor.ranks import ranked
from pyhclust._tables.cor.tiles import Columns
from pyhclust._tables.scale import scale

_ROWS, _COLUMNS = 1, 2
_WORKING_COPIES = 6
_NEARLY_WHOLE = 1.5e-8


class Settings(NamedTuple):
    """The arguments of `decostand`."""

    margin: int | None = None
    range_global: Any = None
    logbase: float = 2
    na_rm: bool = False
    pseudocount: float = 0


def decostand(
    x: Any,
    method: str,
    MARGIN: int | None = None,
    range_global: Any = None,
    logbase: float = 2,
    na_rm: bool = False,
    *,
    pseudocount: float = 0,
) -> Any:
    """Standardise a community table, by row (`MARGIN=1`) or by column (2).

    By default these treat each row:

    - "total" divides by its sum, and "hellinger" takes the root of that.
    - "normalize" divides by the root of its sum of squares.
    - "rank" ranks the values other than zero.
    - "chi.square" divides by its sum and by the root of the column's, and multiplies by the root
      of the table's. As in vegan, `MARGIN=2` treats and returns the transpose.
    - "clr" takes the logarithm of each value plus `pseudocount`, less the mean of these.

    These treat each column:

    - "max" divides by its largest value, and "frequency" by the mean of its positive values.
    - "range" brings it to 0 ... 1, or by the extremes of the table `range_global`.
    - "standardize" is `scale`.

    "pa" gives 1 for a positive value and 0 for any other. "log" gives 1 plus the logarithm of a
    positive value; a table with fractions is first divided by its least positive value.

    A missing value spoils its row or column, unless `na_rm`. An empty one gives NaN and a warning.
    A vector is one column. Pandas input gives a DataFrame.

    >>> decostand([[1, 3], [2, 2]], "total")
    array([[0.25, 0.75],
           [0.5 , 0.5 ]])
    """
    method = match_offered(method, list(_METHODS), _LACKING, "method")
    if MARGIN is not None and not (isinstance(MARGIN, Real) and MARGIN in (_ROWS, _COLUMNS)):
        raise ValueError(f"MARGIN must be 1 for rows or 2 for columns, not {MARGIN!r}")
    cautions: list[str] = []
    settings = Settings(MARGIN, range_global, logbase, bool(na_rm), pseudocount)
    table = standardised(as_square_table(x, copies=_WORKING_COPIES), method, settings, cautions)
    warn_of(cautions)
    return table.for_user()


def wisconsin(x: Any, na_rm: bool = False) -> Any:
    """Divide each column by its largest value, and then each row by its sum.

    As in vegan, one empty column makes everything NaN, unless `na_rm`.

    >>> wisconsin([[1, 10], [4, 10]])
    array([[0.2, 0.8],
           [0.5, 0.5]])
    """
    cautions: list[str] = []
    table = as_square_table(x, copies=_WORKING_COPIES)
    for method in "max", "total":
        table = standardised(table, method, Settings(na_rm=bool(na_rm)), cautions)
    warn_of(cautions)
    return table.for_user()


def warn_of(cautions: list[str]) -> None:
    """Warn of each, pointing at the user's call of the public function that calls this."""
    for caution in cautions:
        warnings.warn(caution, RuntimeWarning, stacklevel=3)


def standardised(table: Table, method: str, settings: Settings, cautions: list[str]) -> Table:
    """`table` standardised by `method`, in a new array.

    What the user should be warned of is added to `cautions`.
    """
    treat, margin, gap_spoils, wants_abundances = _METHODS[method]
    margin = margin if settings.margin is None else settings.margin
    if wants_abundances and (table.values < 0).any():
        place = first_cell(table, lambda values: values < 0)
        cautions.append(f"x has a negative value in {place}, so {method} may mean nothing")
    settings = settings._replace(margin=margin)
    with np.errstate(all="ignore"):
        values = treat(table, settings, cautions) if table.values.size else table.values.copy()

    if (is_undefined := np.isnan(values)).any():
        is_missing = np.isnan(table.values)
        if gap_spoils in ("line", "table") and not settings.na_rm:
            axis = _axis(margin) if gap_spoils == "line" else None
            is_missing = is_missing.any(axis, keepdims=True)
        if (is_undefined := is_undefined & ~is_missing).any():
            cautions.append(
                f"{method} gives NaN in {first_cell(table, lambda _: is_undefined)}, as it does "
                "for a row or column that is empty or constant"
            )
    if method == "chi.square" and margin == _COLUMNS:
        return table._replace(values=values.T, rows=table.columns, columns=table.rows)
    return table._replace(values=values)


def is_whole(values: Floats) -> bool:
    """Whether vegan takes these for counts: as R's integers, they change very little if at all."""
    cut = np.trunc(values)
    if (cut >= 2**31).any() or (cut <= -(2**31)).any():
        return False
    is_changed = (cut < values) | (cut > values)
    if not is_changed.any():
        return True
    change, size = np.abs(values - cut)[is_changed].mean(), np.abs(cut[is_changed]).mean()
    return bool(change / (size or 1.0) <= _NEARLY_WHOLE)


def _axis(margin: int | None) -> int:
    """NumPy's axis along which a row or column runs."""
    return 1 if margin == _ROWS else 0


def _as_columns(values: Floats, settings: Settings) -> Floats:
    """Transpose if rows are being treated. Doing so twice gives the values back."""
    return values.T if settings.margin == _ROWS else values


def _sums(values: Floats, settings: Settings) -> Floats:
    sums = column_sums(_as_columns(values, settings), skip_missing=settings.na_rm)
    return _as_columns(sums[np.newaxis], settings)


def _extremes(values: Floats, settings: Settings, *, largest: bool) -> Floats:
    """Each line's largest or least value. As in R the first wins, which sets the sign of a 0."""
    if settings.na_rm:
        values = np.where(np.isnan(values), -np.inf if largest else np.inf, values)
    axis = _axis(settings.margin)
    places = (np.argmax if largest else np.argmin)(values, axis, keepdims=True)
    return np.take_along_axis(values, places, axis)


def _total(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    return table.values / _sums(table.values, settings)


def _hellinger(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    shares = _total(table, settings, cautions)
    return np.sqrt(shares, out=shares)


def _max(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    return table.values / _extremes(table.values, settings, largest=True)


def _frequency(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    positive = np.count_nonzero(table.values > 0, _axis(settings.margin), keepdims=True)
    return np.multiply(table.values, positive / _sums(table.values, settings))


def _normalize(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    norms = np.sqrt(_sums(table.values * table.values, settings))
    return table.values / np.maximum(norms, sys.float_info.epsilon)


def _range(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    whole = table if settings.range_global is None else _global_table(table, settings)
    least, most = (_extremes(whole.values, settings, largest=each) for each in (False, True))
    return (table.values - least) / (most - least)


def _global_table(table: Table, settings: Settings) -> Table:
    whole, by_row = as_square_table(settings.range_global, "range_global"), settings.margin == _ROWS
    own, given = (each.values.shape[0 if by_row else 1] for each in (table, whole))
    if own != given or not whole.values.size:
        raise ValueError(
            f"range_global must have values for the {own} {'rows' if by_row else 'columns'} of x, "
            f"but its shape is {whole.values.shape}"
        )
    offered, wanted = (each.rows if by_row else each.columns for each in (whole, table))
    by_label = "range_global.loc[x.index]" if by_row else "range_global[x.columns]"
    refuse_another_order(offered, wanted, "range_global", by_label, "range_global.to_numpy()")
    return whole


def _standardize(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    return _as_columns(scale(_as_columns(table.values, settings)), settings)


def _rank(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    values = table.values
    if not settings.na_rm and np.isnan(values).any():
        raise ValueError(
            f"x has a missing value in {first_cell(table, np.isnan)}, which has no rank. "
            "na_rm=True would leave it missing"
        )
    is_ranked = np.abs(values) > 0
    series = np.asfortranarray(_as_columns(np.where(is_ranked, values, np.nan), settings))
    ranks = _as_columns(ranked(Columns(series, 0)).values, settings)
    return np.where(is_ranked, ranks, values + 0.0)


def _presence(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    return np.where(np.isnan(table.values), np.nan, table.values > 0)


def _chi_square(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    values, by_row = table.values, settings.margin == _ROWS
    across = settings._replace(margin=_COLUMNS if by_row else _ROWS)
    cells = values.ravel("F" if by_row else "C")
    grand_total = total(cells[~np.isnan(cells)] if settings.na_rm else cells)
    divisors = _sums(values, settings) * np.sqrt(_sums(values, across)) + 0.0  # As `outer`: no -0.
    scaled: Floats = np.sqrt(grand_total) * values
    return scaled / divisors


def _log(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    base, values, r = as_number(settings.logbase, "logbase"), table.values.copy(), target_r()
    if not is_whole(values):
        least = values[values > 0].min(initial=np.inf)
        values /= least
        cautions.append(f"x does not hold counts, so it is divided by {least:g}, its least above 0")
    is_positive = values > 0
    logs = as_r_computes(r, {2.0: np.log2, 10.0: np.log10}.get(base, np.log), values[is_positive])
    values[is_positive] = 1 + (logs if base in (2, 10) else logs / as_r_computes(r, np.log, base))
    return values


def _clr(table: Table, settings: Settings, cautions: list[str]) -> Floats:
    values = table.values + as_number(settings.pseudocount, "pseudocount")
    if (values <= 0).any():
        least = -np.nanmin(table.values) + 0.0
        raise ValueError(
            f"clr takes logarithms, but {first_cell(table, lambda _: values <= 0)} of x is not "
            f"positive. Add a pseudocount above {least:g}"
        )
    logs = _as_columns(as_r_computes(target_r(), np.log, values), settings)
    values = _as_columns(logs - column_means(logs, skip_missing=True), settings)
    if settings.na_rm and np.isnan(values).any():
        place = first_cell(table._replace(values=values), np.isnan)
        cautions.append(f"with na_rm=True, clr gives 0 for what is missing, as in {place}")
        values[np.isnan(values)] = 0
    return values


class _Standardisation(NamedTuple):
    treat: Callable[[Table, Settings, list[str]], Floats]
    margin: int
    gap_spoils: Literal["cell", "line", "table"] = "line"
    wants_abundances: bool = False


_METHODS = {
    "total": _Standardisation(_total, _ROWS, wants_abundances=True),
    "max": _Standardisation(_max, _COLUMNS),
    "frequency": _Standardisation(_frequency, _COLUMNS, wants_abundances=True),
    "normalize": _Standardisation(_normalize, _ROWS),
    "range": _Standardisation(_range, _COLUMNS),
    "rank": _Standardisation(_rank, _ROWS, "cell", wants_abundances=True),
    "standardize": _Standardisation(_standardize, _COLUMNS, "cell"),
    "pa": _Standardisation(_presence, _ROWS, "cell", wants_abundances=True),
    "chi.square": _Standardisation(_chi_square, _ROWS, "table", wants_abundances=True),
    "hellinger": _Standardisation(_hellinger, _ROWS, wants_abundances=True),
    "log": _Standardisation(_log, _ROWS, "cell"),
    "clr": _Standardisation(_clr, _ROWS, "cell"),
}
_LACKING = ("rrank", "rclr", "alr")
