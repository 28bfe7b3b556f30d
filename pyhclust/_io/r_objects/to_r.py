"""What Python's objects become in R, as rdata's `RObject`s."""

from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Complex
from typing import Any

import numpy as np
import pandas as pd
from rdata.missing import R_INT_NA
from rdata.parser import CharFlags, RObject, RObjectInfo
from rdata.parser import RObjectType as Type

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, labels_of, name_of
from pyhclust._io.r_objects.missing import missing_to_r
from pyhclust._io.r_objects.nodes import Vector
from pyhclust._io.r_objects.origin import origin_of
from pyhclust._tree.tree import Hclust

_TIBBLE = ["tbl_df", "tbl", "data.frame"]
_NUMBERS_IN_OBJECTS = {
    "boolean": "boolean",
    "integer": "Int64",
    "floating": "float64",
    "mixed-integer-float": "Float64",
}


def to_r(value: Any) -> RObject:
    """The value of a character vector is a list of `str` and `None`."""
    origin = origin_of(value)
    if origin.values is not None:
        value = origin
    match value:
        case RObject():
            return value
        case Vector(list() as items, attributes):
            return _list(items, attributes)
        case Vector(np.ndarray() as values, attributes):
            return _vector(values, attributes)
        case None | Vector():
            return _node(Type.NILVALUE, None)
        case Hclust():
            return _hclust(value)
        case Dist():
            return _dist(value)
        case pd.DataFrame():
            return _table(value, origin.attributes)
        case pd.Series() if value.attrs.get("r_class") == "array":
            return _vector(value, {**_dimensions(value), **origin.attributes})
        case pd.Series():
            return _vector(value, {"names": _names(labels_of(value.index)), **origin.attributes})
        case Mapping():
            return _list(value.values(), {"names": _texts(value)})
        case list() | tuple():
            is_vector = all(map(pd.api.types.is_scalar, value))
            cells = np.fromiter(value, object, len(value))
            return _vector(cells) if is_vector and pd.notna(cells).any() else _list(value)
        case np.ndarray() if value.ndim > 1:
            flat = np.asarray(value) if isinstance(value, np.matrix) else value
            return _vector(flat.ravel("F"), {"dim": value.shape, **origin.attributes})
        case np.ndarray():
            return _vector(value.ravel(), origin.attributes)
        case range() | pd.Index() | pd.api.extensions.ExtensionArray():
            return _vector(value)
        case str() | Complex() | date() | np.bool_() | np.datetime64():
            return _vector([value])
        case _ if type(value).__module__.startswith("polars.dataframe"):
            return to_r(pd.DataFrame({column.name: column.to_numpy() for column in value}))
    raise TypeError(f"an object of type {type(value).__name__} has no form in R")


def _hclust(tree: Hclust) -> RObject:
    parts = {
        "merge": tree.merge,
        "height": tree.height,
        "order": tree.order,
        "labels": _names(tree.labels),
        "method": tree.method,
        "call": None,
        "dist.method": tree.dist_method,
    }
    return _list(parts.values(), {"names": _texts(parts), "class": "hclust"})


def _dist(d: Dist) -> RObject:
    attributes = {
        "Size": d.n,
        "Labels": _names(d.labels),
        "Diag": bool(d.diag),
        "Upper": bool(d.upper),
        "method": d.method,
        "p": d.p,
        "class": "dist",
    }
    return _vector(np.asarray(d), attributes)


def _table(frame: pd.DataFrame, rest: Mapping[str, Any]) -> RObject:
    r_class = frame.attrs.get("r_class")
    rows, columns = labels_of(frame.index), labels_of(frame.columns)
    if r_class == "matrix" and frame.dtypes.nunique() == 1:
        cells = pd.concat([column for _, column in frame.items()], ignore_index=True)
        return _vector(cells, {**_dimensions(frame), **rest})

    names = [f"V{number + 1}" for number in range(frame.shape[1])] if columns is None else columns
    vectors = []
    for position, (_, column) in enumerate(frame.items()):
        try:
            vectors.append(_vector(column))
        except (TypeError, ValueError) as error:
            raise type(error)(f"column {name_of(columns, position)}: {error}") from error
    attributes = {
        "names": _texts(names),
        "row.names": _row_names(rows, len(frame)),
        "class": _TIBBLE if r_class == "tibble" else "data.frame",
    }
    return _list(vectors, {**attributes, **rest})


def _dimensions(array: "pd.DataFrame | pd.Series[Any]") -> dict[str, Any]:
    titles = [axis.name for axis in array.axes]
    named = (
        {"names": _texts(title or "" for title in titles)}
        if any(title is not None for title in titles)
        else None
    )
    names = [_names(labels_of(axis.rename(None))) for axis in array.axes]
    return {"dim": array.shape, "dimnames": _list(names, named)}


def _row_names(rows: Labels, count: int) -> RObject:
    if rows is None:
        return _node(Type.INT, np.array([R_INT_NA, -count] if count else [], np.int32))
    names = _texts(rows)
    unusable = pd.Index(names.value).duplicated() | pd.isna(names.value)
    if unusable.any():
        raise ValueError(
            f"R's data frames need unique row names, but {name_of(rows, int(unusable.argmax()))} "
            "is repeated or missing. Move the index to a column with reset_index()"
        )
    return _vector(rows) if rows.dtype.kind in "iu" and _fit_r_integers(rows) else names


def _vector(values: Any, attributes: Mapping[str, Any] | None = None) -> RObject:
    """Anything with one dimension."""
    attributes = dict(attributes or {})
    column = _as_series(values)
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        attributes["levels"] = _texts(column.cat.categories)
        attributes["class"] = ["ordered", "factor"] if column.cat.ordered else "factor"
        codes = column.cat.codes.to_numpy(np.int32)
        return _node(Type.INT, np.where(codes < 0, R_INT_NA, codes + 1), attributes)
    if kind == "M":
        return _times(column, attributes)
    if kind == "b" or (kind in "iu" and _fit_r_integers(column)):
        integers = column.astype("Int32").to_numpy(np.int32, na_value=R_INT_NA)
        return _node(Type.LGL if kind == "b" else Type.INT, integers, attributes)
    if kind in "iu":
        _require_exact(column)
    if kind in "iuf":
        doubles = column.to_numpy(np.float64)
        return _node(Type.REAL, missing_to_r(doubles), attributes)
    if kind == "c":
        return _node(Type.CPLX, column.to_numpy(np.complex128), attributes)
    if kind not in "OU":
        raise TypeError(f"values of type {column.dtype} have no form in R")
    if pd.api.types.infer_dtype(column.dropna()) in ("string", "empty"):
        return _texts(column, attributes)
    return _list(column, attributes)


def _as_series(values: Any) -> "pd.Series[Any]":
    """`values` with a dtype that says what they are, and can hold the missing ones."""
    if np.ma.isMaskedArray(values) and values.dtype.kind in "biu":
        return pd.Series(pd.array(values.data)).mask(np.ma.getmaskarray(values))
    if isinstance(values, np.ndarray) and not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder())
    column: pd.Series[Any] = pd.Series(values, copy=False)
    if column.dtype != object:
        return column
    found = pd.api.types.infer_dtype(column.dropna())
    if found == "integer":
        _require_exact(column)
    if found in ("date", "datetime"):
        return pd.to_datetime(column)
    dtype: Any = _NUMBERS_IN_OBJECTS.get(found)
    return column if dtype is None else column.where(column.notna(), np.nan).astype(dtype)


def _fit_r_integers(values: Any) -> bool:
    present = values.dropna()
    return bool(present.empty or -(2**31) < present.min() <= present.max() < 2**31)


def _require_exact(integers: "pd.Series[Any]") -> None:
    if not integers.dropna().between(-(2**53), 2**53).all():
        raise ValueError("R cannot hold integers beyond 2**53 exactly; convert them to text")


def _times(times: "pd.Series[Any]", attributes: dict[str, Any]) -> RObject:
    zone = times.dt.tz
    instants = times.to_numpy("datetime64[us]")
    seconds = (instants - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    if zone is None and not (seconds % 86_400 > 0).any():
        return _vector(seconds / 86_400, {**attributes, "class": "Date"})
    name = getattr(zone, "key", None) or getattr(zone, "zone", "UTC")
    return _vector(seconds, {**attributes, "class": ["POSIXct", "POSIXt"], "tzone": name})


def _names(labels: Labels) -> RObject | None:
    return None if labels is None else _texts(labels)


def _texts(values: Iterable[Any], attributes: Mapping[str, Any] | None = None) -> RObject:
    cells = np.fromiter(values.tolist() if hasattr(values, "tolist") else values, object)
    missing = pd.isna(cells).tolist()
    texts = [None if absent else str(cell) for cell, absent in zip(cells, missing, strict=True)]
    for text in texts:
        if text and "\0" in text:
            raise ValueError(f"R's text cannot hold the null character in {text!r}")
    return _node(Type.STR, texts, attributes)


def _list(items: Iterable[Any], attributes: Mapping[str, Any] | None = None) -> RObject:
    return _node(Type.VEC, [to_r(item) for item in items], attributes)


def _node(kind: Type, value: Any, attributes: Mapping[str, Any] | None = None) -> RObject:
    """An object with those of `attributes` that are not `None`."""
    given = {name: each for name, each in (attributes or {}).items() if each is not None}
    info = RObjectInfo(kind, "class" in given, bool(given), tag=False, gp=0, reference=0)
    return RObject(info, value, _pairlist(given) if given else None)


def _pairlist(items: Mapping[str, Any]) -> RObject:
    rest = to_r(None)
    for name, item in reversed(list(items.items())):
        text = _node(Type.CHAR, name.encode())
        text.info.gp = CharFlags.ASCII
        rest = _node(Type.LIST, (to_r(item), rest))
        rest.tag, rest.info.tag = _node(Type.SYM, text), True
    return rest
