"""What Python's objects become in R."""

import math
import os
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from numbers import Complex, Real
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.dissimilarity import Dissimilarity
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, labels_of, name_of
from pyhclust._io.r_objects.missing import missing_to_r
from pyhclust._io.r_objects.nodes import NA_INTEGER, NULL, Node
from pyhclust._io.r_objects.origin import origin_of
from pyhclust._io.r_objects.vectors import NA_LEVEL
from pyhclust._ordination.components import Prcomp, component_names
from pyhclust._partition.kmeans.result import KMeans
from pyhclust._partition.pam.result import Pam, SilInfo
from pyhclust._resampling.gap.result import ClusGap
from pyhclust._resampling.pvclust.pick import Picked
from pyhclust._resampling.pvclust.result import Pvclust
from pyhclust._tree.branches import TreeCut
from pyhclust._tree.tree import Hclust, LoneLeaf

_TIBBLE = ["tbl_df", "tbl", "data.frame"]
_NUMBERS_IN_OBJECTS = {
    "boolean": "boolean",
    "integer": "Int64",
    "floating": "float64",
    "mixed-integer-float": "Float64",
}


def to_r(value: Any) -> Node:
    origin = origin_of(value)
    if origin.values is not None:
        return origin
    match value:
        case Node():
            return value
        case None:
            return NULL
        case str() | os.PathLike():
            return _texts([os.fspath(value)])
        case Hclust():
            return _hclust(value)
        case LoneLeaf():
            leaf = {"label": _names(value.labels), "members": 1, "height": 0.0, "leaf": True}
            return _vector(value.order, {**leaf, "class": "dendrogram"})
        case TreeCut():
            return to_r({"upper": value.upper, "lower": _list(value.lower)})
        case Dissimilarity():
            return _dissimilarity(value)
        case Dist():
            return _dist(value)
        case KMeans():
            return _kmeans(value)
        case Prcomp():
            return _prcomp(value)
        case Pam():
            return _pam(value)
        case SilInfo():
            return _silinfo(value)
        case Pvclust():
            return _list(vars(value).values(), {"names": _texts(vars(value)), "class": "pvclust"})
        case ClusGap():
            return _list(vars(value).values(), {"names": _texts(vars(value)), "class": "clusGap"})
        case Picked():
            return to_r(value._asdict())
        case pd.DataFrame():
            return _table(value, origin.attributes)
        case pd.Series() if value.attrs.get("r_class") == "array":
            return _named_array(value, origin.attributes)
        case pd.Series():
            return _vector(value, {"names": _names(labels_of(value.index)), **origin.attributes})
        case Mapping():
            return _list(value.values(), {"names": _texts(value), **origin.attributes})
        case list() | tuple():
            return _sequence(value)
        case np.ndarray() if value.ndim > 1:
            flat = np.asarray(value) if isinstance(value, np.matrix) else value
            return _vector(flat.ravel("F"), {"dim": np.array(value.shape), **origin.attributes})
        case np.ndarray():
            return _vector(value.ravel(), origin.attributes)
        case range() | pd.Index() | pd.api.extensions.ExtensionArray():
            return _vector(value)
        case bool() | int() | float() if abs(value) < 2**63:
            return _vector(np.array([value]))
        case Complex() | date() | timedelta() | np.bool_() | np.datetime64():
            return _vector([value])
        case _ if type(value).__module__.startswith("polars.dataframe"):
            return to_r(pd.DataFrame({column.name: column.to_numpy() for column in value}))
        case _ if hasattr(value, "__array__"):
            return to_r(np.asarray(value))
    raise TypeError(f"an object of type {type(value).__name__} has no form in R")


def _sequence(items: list[Any] | tuple[Any, ...]) -> Node:
    types = set(map(type, items))
    if types and all(issubclass(each, str | os.PathLike) for each in types):
        return _texts(map(os.fspath, items))
    if types == {float} or (types == {int} and max(map(abs, items)) < 2**63):
        return _vector(np.array(items))
    if _is_matrix(items):
        by_column = [cell for column in zip(*items, strict=True) for cell in column]
        return _sequence(by_column)._replace(attributes={"dim": to_r([len(items), len(items[0])])})
    cells = np.fromiter(items, object, len(items))
    is_vector = all(map(pd.api.types.is_scalar, items)) and pd.notna(cells).any()
    return _vector(cells) if is_vector else _list(items)


def _is_matrix(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Lists of numbers, all of one length, as `dist` and the other functions take a table."""
    if not all(isinstance(row, list | tuple) and len(row) == len(rows[0]) for row in rows):
        return False
    cells = [cell for row in rows for cell in row if cell is not None and cell is not pd.NA]
    return bool(cells) and all(isinstance(cell, Real | np.bool_) for cell in cells)


def _hclust(tree: Hclust) -> Node:
    parts: dict[str, Any] = {
        "merge": tree.merge,
        "height": tree.height,
        "order": tree.order,
        "labels": _names(tree.labels),
        "method": tree.method,
        "call": None,
        "dist.method": tree.dist_method,
    }
    parts |= {name: each for name, each in (("ac", tree.ac), ("dc", tree.dc)) if each is not None}
    return _list(parts.values(), {"names": _texts(parts), "class": "hclust"})


def _dist(d: Dist) -> Node:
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


def _dissimilarity(d: Dissimilarity) -> Node:
    attributes = {
        "class": ["dissimilarity", "dist"],
        "Labels": _names(d.labels),
        "Size": d.n,
        "Metric": d.metric,
        "Types": None if d.types is None else _texts(d.types),
    }
    return _vector(np.asarray(d), attributes)


def _prcomp(result: Prcomp) -> Node:
    def by_component(values: Any) -> Node:
        frame = pd.DataFrame(values).set_axis(component_names(values.shape[1]), axis=1)
        return _vector(frame.to_numpy().ravel("F"), _dimensions(frame.axes))

    parts = {
        "sdev": result.sdev,
        "rotation": by_component(result.rotation),
        "center": result.center,
        "scale": result.scale,
        **({} if result.x is None else {"x": by_component(result.x)}),
    }
    return _list(parts.values(), {"names": _texts(parts), "class": "prcomp"})


def _pam(fit: Pam) -> Node:
    parts = {
        "medoids": _matrix(fit._medoids_in_r),
        "id.med": fit.id_med,
        "clustering": fit.clustering,
        "objective": fit.objective,
        "isolation": fit.isolation,
        "clusinfo": _matrix(fit.clusinfo),
        "silinfo": fit.silinfo,
        "diss": fit.diss,
        "data": _matrix(fit.data),
    }
    return _list(parts.values(), {"names": _texts(parts), "class": ["pam", "partition"]})


def _silinfo(info: SilInfo) -> Node:
    parts = {
        "widths": _matrix(info.widths),
        "clus.avg.widths": info.clus_avg_widths,
        "avg.width": info.avg_width,
    }
    return to_r(parts)


def _matrix(table: Any) -> Node:
    """A frame as a matrix of doubles, and anything else as usual."""
    if not isinstance(table, pd.DataFrame):
        return to_r(table)
    return _vector(table.to_numpy(np.float64).ravel("F"), _dimensions(table.axes))


def _kmeans(result: KMeans) -> Node:
    centers = pd.DataFrame(result.centers)
    centers = centers.set_axis(range(1, len(centers) + 1))
    parts = {
        "cluster": result.cluster,
        "centers": _matrix(centers),
        "totss": result.totss,
        "withinss": result.withinss,
        "tot.withinss": result.tot_withinss,
        "betweenss": result.betweenss,
        "size": result.size,
        "iter": result.iter,
        "ifault": result.ifault,
    }
    return _list(parts.values(), {"names": _texts(parts), "class": "kmeans"})


def _named_array(cells: "pd.Series[Any]", rest: Mapping[str, Any]) -> Node:
    index = cells.index
    if index.nlevels == 1:
        return _vector(cells, {**_dimensions([index]), **rest})
    axes = [index.unique(level) for level in range(index.nlevels)]
    if not index.equals(pd.MultiIndex.from_product(axes)):
        return _vector(cells, {"names": _texts(index)})
    by_column = np.arange(len(cells)).reshape([len(axis) for axis in axes]).ravel("F")
    return _vector(cells.iloc[by_column], {**_dimensions(axes), **rest})


def _table(frame: pd.DataFrame, rest: Mapping[str, Any]) -> Node:
    r_class = frame.attrs.get("r_class")
    rows, columns = labels_of(frame.index), labels_of(frame.columns)
    if r_class == "matrix" and frame.dtypes.nunique() == 1:
        if isinstance(frame.dtypes.iloc[0], np.dtype):
            cells: Any = frame.to_numpy().ravel("F")
        else:
            cells = pd.concat([column for _, column in frame.items()], ignore_index=True)
        return _vector(cells, {**_dimensions(frame.axes), **rest})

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


def _dimensions(axes: "list[pd.Index[Any]]") -> dict[str, Any]:
    titles = [axis.name for axis in axes]
    named = (
        {"names": _texts(title or "" for title in titles)}
        if any(title is not None for title in titles)
        else None
    )
    names = [_names(labels_of(axis.set_names([None] * axis.nlevels))) for axis in axes]
    has_names = named is not None or any(each is not None for each in names)
    shape = np.array([len(axis) for axis in axes])
    return {"dim": shape, "dimnames": _list(names, named) if has_names else None}


def _row_names(rows: Labels, count: int) -> Node:
    if rows is None:
        return _node("integer", np.array([NA_INTEGER, -count] if count else [], np.int32))
    names = _texts(rows)
    unusable = pd.Index(names.values).duplicated() | pd.isna(names.values)
    if unusable.any():
        raise ValueError(
            f"R's data frames need unique row names, but {name_of(rows, int(unusable.argmax()))} "
            "is repeated or missing. Move the index to a column with reset_index()"
        )
    return _vector(rows) if rows.dtype.kind in "iu" and _fit_r_integers(rows) else names


def _vector(values: Any, attributes: Mapping[str, Any] | None = None) -> Node:
    """An R vector from anything with one dimension."""
    attributes = dict(attributes or {})
    if isinstance(values, pd.Series) and values.dtype in (np.float64, np.int64):
        values = values.to_numpy()
    if type(values) is np.ndarray and (plain := _plain_numbers(values)):
        return _node(*plain, attributes)
    column = _as_series(values)
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        attributes["levels"] = _texts(
            None if level == NA_LEVEL else level for level in column.cat.categories
        )
        attributes["class"] = ["ordered", "factor"] if column.cat.ordered else "factor"
        codes = column.cat.codes.to_numpy(np.int32)
        return _node("integer", np.where(codes < 0, NA_INTEGER, codes + 1), attributes)
    if kind == "M":
        return _times(column, attributes)
    if kind == "m":
        seconds = column.to_numpy() / np.timedelta64(1, "s")
        return _vector(seconds, {**attributes, "class": "difftime", "units": "secs"})
    if kind == "b" or (kind in "iu" and _fit_r_integers(column)):
        integers = column.astype("Int32").to_numpy(np.int32, na_value=NA_INTEGER)
        return _node("logical" if kind == "b" else "integer", integers, attributes)
    if kind in "iu":
        _require_exact(column)
    if kind in "iuf":
        doubles = column.to_numpy(np.float64)
        return _node("double", missing_to_r(doubles), attributes)
    if kind == "c":
        return _node("complex", column.to_numpy(np.complex128), attributes)
    if kind not in "OU":
        raise TypeError(f"values of type {column.dtype} have no form in R")
    if pd.api.types.infer_dtype(column.dropna()) in ("string", "empty"):
        return _texts(column, attributes)
    is_endless = column.map(lambda cell: isinstance(cell, float) and math.isinf(cell)).to_numpy()
    if is_endless.any() and (times := _as_series(column.mask(is_endless))).dtype.kind in "mM":
        node = _vector(times, attributes)
        node.values[is_endless] = column[is_endless]
        return node
    return _list(column, attributes)


def _plain_numbers(values: Any) -> tuple[str, Any] | None:
    """The type and values of the commonest vectors, for which pandas would be the main cost."""
    kind = values.dtype.kind
    if kind == "f":
        return "double", missing_to_r(values.astype(np.float64, copy=False))
    if kind == "b" or (kind in "iu" and ((values > NA_INTEGER) & (values < 2**31)).all()):
        return "logical" if kind == "b" else "integer", values.astype(np.int32)
    return None


def _as_series(values: Any) -> "pd.Series[Any]":
    """`values` with a dtype that says what they are, and can hold the missing ones."""
    if np.ma.isMaskedArray(values) and values.dtype.kind in "biu":
        return pd.Series(pd.array(values.data)).mask(np.ma.getmaskarray(values))
    if isinstance(values, np.ndarray) and not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder())
    column: pd.Series[Any] = pd.Series(values, copy=False)
    if column.dtype != object:
        return column
    found = pd.api.types.infer_dtype(present := column.dropna())
    if found in ("mixed", "mixed-integer") and _has_logicals_among_numbers(present):
        numbers = [int(cell) if isinstance(cell, bool | np.bool_) else cell for cell in column]
        return _as_series(np.array(numbers, object))
    if found == "integer":
        _require_exact(column)
    if found in ("date", "datetime"):
        return pd.to_datetime(column)
    if found == "timedelta":
        return pd.to_timedelta(column)
    dtype: Any = _NUMBERS_IN_OBJECTS.get(found)
    return column if dtype is None else column.where(column.notna(), np.nan).astype(dtype)


def _has_logicals_among_numbers(cells: Iterable[Any]) -> bool:
    """As in a row of a table. R's `t` and `unlist` make them 1 and 0."""
    types = set(map(type, cells))
    return bool(types & {bool, np.bool_}) and all(issubclass(t, Real | np.bool_) for t in types)


def _fit_r_integers(values: Any) -> bool:
    present = values.dropna()
    return bool(present.empty or -(2**31) < present.min() <= present.max() < 2**31)


def _require_exact(integers: "pd.Series[Any]") -> None:
    if not integers.dropna().between(-(2**53), 2**53).all():
        raise ValueError("R cannot hold integers beyond 2**53 exactly; convert them to text")


def _times(times: "pd.Series[Any]", attributes: dict[str, Any]) -> Node:
    zone = times.dt.tz
    instants = times.to_numpy("datetime64[us]")
    seconds = (instants - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    if zone is None and not (seconds % 86_400 > 0).any():
        return _vector(seconds / 86_400, {**attributes, "class": "Date"})
    name = getattr(zone, "key", None) or getattr(zone, "zone", "UTC")
    return _vector(seconds, {**attributes, "class": ["POSIXct", "POSIXt"], "tzone": name})


def _names(labels: Labels) -> Node | None:
    return None if labels is None else _texts(labels)


def _texts(values: Iterable[Any], attributes: Mapping[str, Any] | None = None) -> Node:
    cells = np.fromiter(values.tolist() if hasattr(values, "tolist") else values, object)
    missing = pd.isna(cells)
    texts = list(map(str, cells.tolist()))
    if "\0" in "".join(texts):
        text = next(text for text in texts if "\0" in text)
        raise ValueError(f"R's text cannot hold the null character in {text!r}")
    cells = np.fromiter(texts, object, len(texts))
    cells[missing] = None
    return _node("character", cells, attributes)


def _list(items: Iterable[Any], attributes: Mapping[str, Any] | None = None) -> Node:
    return _node("list", [to_r(item) for item in items], attributes)


def _node(kind: str, values: Any, attributes: Mapping[str, Any] | None = None) -> Node:
    """A node with those of `attributes` that are not `None`."""
    given = (attributes or {}).items()
    return Node(kind, values, {name: to_r(each) for name, each in given if each is not None})
