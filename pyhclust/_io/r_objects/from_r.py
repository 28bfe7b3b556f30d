"""What R's objects become in Python."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import RObject

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, as_labels
from pyhclust._inputs.tables import as_vector
from pyhclust._io.r_objects.nodes import Unpacker, Vector
from pyhclust._io.r_objects.origin import remember
from pyhclust._tree.tree import Hclust

MAX_NESTING = 100
# Classes that do not change what the values mean.
_PLAIN = {"AsIs", "array", "haven_labelled", "labelled", "list", "matrix", "table", "ts"}
_CONVERTED = {"dim", "dimnames", "names", "row.names"}


class Converter:
    """Converts the objects of one file. `left_out` names each part that had to be left out."""

    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker = unpacker
        self._nesting = 0
        self.left_out: list[str] = []

    def convert(self, node: RObject | None, place: str = "") -> Any:
        if node is None:
            return None
        if self._nesting == MAX_NESTING:
            raise RecursionError
        self._nesting += 1
        try:
            vector = self._unpacker.vector(node)
            value = self._by_class(vector, place)
            self._keep_the_rest(value, vector)
            return value
        finally:
            self._nesting -= 1

    def _keep_the_rest(self, value: Any, vector: Vector) -> None:
        if isinstance(value, Hclust | Dist):
            remember(value, self._unpacker.in_full(vector))
        elif isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
            rest = {key: node for key, node in vector.attributes.items() if key not in _CONVERTED}
            classes = set(self._texts(vector, "class"))
            if classes == {"data.frame"}:
                del rest["class"]
            elif classes and _PLAIN.isdisjoint(classes):
                return  # Such as data.table, whose sort key an edit here could make false.
            if rest:
                remember(value, self._unpacker.in_full(Vector(None, rest)))

    def _by_class(self, vector: Vector, place: str) -> Any:
        classes = self._texts(vector, "class")
        makers: dict[str, Callable[[Vector], Any]] = {
            "hclust": self._hclust,
            "dist": self._dist,
            "data.frame": self._data_frame,
        }
        for name in classes:
            if name in makers:
                return makers[name](vector)
        values = vector.values
        if "factor" in classes:
            codes = np.ma.filled(values, 0) - 1
            levels = pd.Index(self._texts(vector, "levels"))
            values = pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
        elif "Date" in classes:
            values = _times(values, 86_400).array
        elif "POSIXct" in classes:
            zone = "".join(self._texts(vector, "tzone")[:1]) or "UTC"
            values = _times(values, 1).tz_localize("UTC").tz_convert(zone).array
        elif classes and _PLAIN.isdisjoint(classes):
            advice = "as.hclust" if {"dendrogram", "twins"} & {*classes} else "unclass"
            raise ValueError(
                f"the class {classes[0]!r} has no form in Python; apply {advice}() in R first"
            )
        elif isinstance(values, list):
            return self._list(vector, place)
        return self._shaped(values, vector)

    def _attribute(self, vector: Vector, name: str) -> Any:
        node = vector.attributes.get(name)
        return None if node is None else self._unpacker.vector(node).values

    def _texts(self, vector: Vector, name: str) -> list[Any]:
        values = self._attribute(vector, name)
        return [] if values is None else values.tolist()

    def _shaped(self, values: Any, vector: Vector) -> Any:
        """An array or, if R has names for it, a Series or DataFrame."""
        if shape := self._texts(vector, "dim"):
            values = np.asanyarray(values).reshape(shape, order="F")
        if "dimnames" not in vector.attributes:
            names = self._attribute(vector, "names")
            return values if names is None else pd.Series(_column(values), pd.Index(names))
        if len(shape) > 2:
            raise ValueError(
                f"an array with names in {len(shape)} dimensions has no form in pandas"
            )
        dimnames = self._unpacker.vector(vector.attributes["dimnames"])
        titles = self._texts(dimnames, "names") or [None] * len(shape)
        axes = [
            pd.RangeIndex(length, name=title) if labels is None else pd.Index(labels, name=title)
            for length, labels, title in zip(
                shape, map(self._labels, dimnames.values), titles, strict=True
            )
        ]
        if len(axes) == 1:
            series = pd.Series(_column(values), axes[0])
            series.attrs["r_class"] = "array"
            return series
        if np.ma.isMaskedArray(values):
            frame = _frame(list(values.T), *axes)
        else:
            frame = pd.DataFrame(values, axes[0], axes[1], copy=False)
        frame.attrs["r_class"] = "matrix"
        return frame

    def _list(self, vector: Vector, place: str) -> Any:
        names = self._texts(vector, "names")
        items: list[Any] = []
        for position, node in enumerate(vector.values):
            inner = f"{place}${names[position]}" if names else f"{place}[[{position + 1}]]"
            try:
                items.append(self.convert(node, inner))
            except ValueError as error:
                self.left_out.append(f"{inner} ({error})")
                items.append(None)
        if "dim" not in vector.attributes:
            if "names" not in vector.attributes:
                return items
            if len(set(names)) == len(items):
                return dict(zip(names, items, strict=True))
        return self._shaped(_cells(items), vector)

    def _data_frame(self, vector: Vector) -> pd.DataFrame:
        names, rows = self._texts(vector, "names"), self._row_names(vector)
        columns = []
        for name, node in zip(names, vector.values, strict=True):
            try:
                columns.append(_as_column(self.convert(node, f"${name}"), len(rows)))
            except ValueError as error:
                raise ValueError(f"column {name!r}: {error}") from error
        frame = _frame(columns, rows, pd.Index(names))
        if "tbl_df" in self._texts(vector, "class"):
            frame.attrs["r_class"] = "tibble"
        return frame

    def _row_names(self, vector: Vector) -> "pd.Index[Any]":
        names = self._attribute(vector, "row.names")
        if names is None or len(names) == 0:
            return pd.RangeIndex(0)
        if np.ma.isMaskedArray(names):  # 1 to n, as NA and n; a negative n means automatic.
            count = int(names[1])
            return pd.RangeIndex(-count) if count <= 0 else pd.RangeIndex(1, count + 1)
        rows: pd.Index[Any] = pd.Index(names)
        return rows.astype(np.int64) if rows.dtype.kind == "i" else rows

    def _hclust(self, vector: Vector) -> Hclust:
        parts = dict(zip(self._texts(vector, "names"), vector.values, strict=True))
        for name in ("merge", "height", "order"):
            if name not in parts:
                raise ValueError(f"the hclust object has no {name}")
        return Hclust(
            self.convert(parts["merge"]),
            self.convert(parts["height"]),
            self.convert(parts["order"]),
            self._labels(parts.get("labels")),
            self._word(parts.get("method")),
            self._word(parts.get("dist.method")),
        )

    def _dist(self, vector: Vector) -> Dist:
        values, size = as_vector(vector.values, "the dist object"), self._texts(vector, "Size")
        n = (1 + math.isqrt(1 + 8 * len(values))) // 2 if size != [0] else 0
        if size != [n] or pair_count(n) != len(values):
            raise ValueError(f"the dist object has {len(values):,} values, but its Size is {size}")
        p = self._texts(vector, "p")
        return Dist(
            values,
            n,
            as_labels(self._labels(vector.attributes.get("Labels")), n),
            self._word(vector.attributes.get("method")),
            diag=any(self._texts(vector, "Diag")),
            upper=any(self._texts(vector, "Upper")),
            p=float(p[0]) if p else None,
        )

    def _labels(self, node: RObject | None) -> Labels:
        labels = self.convert(node)
        return None if labels is None else pd.Index(_as_column(labels, len(labels)))

    def _word(self, node: RObject | None) -> str | None:
        words = None if node is None else self._unpacker.vector(node).values
        return next((word for word in np.ravel(words) if isinstance(word, str)), None)  # type: ignore[arg-type]


def _times(counts: Any, seconds_each: int) -> pd.DatetimeIndex:
    microseconds = np.rint(as_vector(counts, "the dates") * seconds_each * 1e6)
    return pd.DatetimeIndex(microseconds.astype("datetime64[us]"))


def _cells(items: list[Any]) -> Any:
    return np.fromiter(items, object, len(items))


def _column(values: Any) -> Any:
    """pandas would turn a masked array into floats."""
    if not np.ma.isMaskedArray(values):
        return values
    nullable = pd.arrays.BooleanArray if values.dtype == bool else pd.arrays.IntegerArray
    return nullable(values.data, np.ma.getmaskarray(values))


def _as_column(value: Any, length: int) -> Any:
    if isinstance(value, dict | list):
        value = _cells([*value.values()] if isinstance(value, dict) else value)
    elif isinstance(value, pd.Series):
        value = value.array
    elif np.shape(value) == (length, 1):  # As `df$x <- scale(df$x)` leaves it.
        value = value.iloc[:, 0].array if isinstance(value, pd.DataFrame) else value[:, 0]
    if np.shape(value) != (length,):
        raise ValueError(f"its shape is {np.shape(value)}, where {length} values were expected")
    return _column(value)


def _frame(columns: list[Any], rows: "pd.Index[Any]", names: "pd.Index[Any]") -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(_column, columns))), index=rows)
    frame.columns = names
    return frame
