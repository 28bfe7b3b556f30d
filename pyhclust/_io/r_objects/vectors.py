"""What the values of one R vector become in Python, whatever its shape."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust._io.r_objects.missing import missing_from_r
from pyhclust._io.r_objects.nodes import NA_INTEGER, TYPE_CODES, Node

# Classes that do not change what the values mean.
PLAIN_CLASSES = {
    *("AsIs", "array", "list", "matrix", "noquote", "table", "ftable", "ts", "omit", "exclude"),
    *("haven_labelled", "labelled", "loadings", "silhouette"),
}
# The level that `addNA` makes is no missing value in R, and pandas has no such category.
NA_LEVEL = "<NA>"
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_MOST_MICROSECONDS = 2.0**62


def values_of(node: Node) -> Any:
    """A flat NumPy or pandas array."""
    classes = node.attribute("class")
    if "integer64" in classes:  # The package bit64 keeps them in the bits of doubles.
        return _masked(node.values.view(np.int64), -(2**63))
    values = stored_values(node)
    if "factor" in classes:
        return _factor(values, node.attribute("levels"), "ordered" in classes)
    if "Date" in classes:
        return _times(values, 86_400, "datetime64[us]")
    if "POSIXct" in classes:
        zone = "".join(node.attribute("tzone")[:1]) or "UTC"
        return _times(values, 1, "datetime64[us]", zone)
    if "difftime" in classes:
        return _times(values, _SECONDS[node.attribute("units")[0]], "timedelta64[us]")
    if classes and PLAIN_CLASSES.isdisjoint(classes):
        convert = "as.character" if node.type == "character" else "as.numeric"
        raise ValueError(
            f"the class {classes[0]!r} has no form in Python; apply {convert}() in R first"
        )
    return values


def stored_values(node: Node) -> Any:
    """The values with no regard to their class. Missing integers and logicals are masked."""
    match node.type:
        case "double":
            return missing_from_r(node.values)
        case "integer":
            return _masked(node.values, NA_INTEGER)
        case "logical":
            return _masked(node.values, NA_INTEGER).astype(bool)
        case "unreadable":
            raise ValueError(node.values)
        case kind if kind not in TYPE_CODES:
            article = "an" if kind in ("environment", "S4 object") else "a"
            raise ValueError(f"{article} {kind} has no form in Python")
    return node.values


def _masked(integers: Any, missing: int) -> Any:
    mask = integers == missing
    return np.ma.array(integers, mask=mask) if mask.any() else integers


def _factor(numbers: Any, levels: list[str | None], is_ordered: bool) -> Any:
    categories = pd.Index([NA_LEVEL if level is None else level for level in levels])
    return pd.Categorical.from_codes(np.ma.filled(numbers, 0) - 1, categories, ordered=is_ordered)


def _times(counts: Any, seconds_each: int, dtype: str, zone: str | None = None) -> Any:
    """Times or durations. pandas has no infinite time, so R's stays a float among objects."""
    numbers = np.ma.filled(counts.astype(np.float64), np.nan)
    is_endless = np.isinf(numbers)
    finite = np.where(is_endless, np.nan, numbers)
    if (np.abs(finite) > _MOST_MICROSECONDS / seconds_each / 1e6).any():
        raise ValueError("a time is too far off for pandas; apply as.numeric() in R first")
    times: Any = pd.array(np.rint(finite * seconds_each * 1e6).astype(dtype))
    if zone is not None:
        times = times.tz_localize("UTC").tz_convert(zone)
    if is_endless.any():
        times = np.array(times, object)
        times[is_endless] = numbers[is_endless]
    return times
