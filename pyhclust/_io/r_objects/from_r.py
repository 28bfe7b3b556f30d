"""What R's objects become in Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.condensed import pair_count
from pyhclust._distance.dissimilarity import Dissimilarity
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels, as_labels, labels_of
from pyhclust._inputs.tables import as_vector
from pyhclust._io.r_objects.dendrogram import tree_of_dendrogram
from pyhclust._io.r_objects.nodes import NA_INTEGER, NULL, Node
from pyhclust._io.r_objects.origin import ClassedList, remember
from pyhclust._io.r_objects.vectors import PLAIN_CLASSES, stored_values, values_of
from pyhclust._ordination.components import Prcomp
from pyhclust._partition.kmeans.result import KMeans
from pyhclust._partition.pam.result import Pam, SilInfo
from pyhclust._resampling.gap.result import ClusGap
from pyhclust._resampling.pvclust.result import Pvclust
from pyhclust._tree.tree import Hclust

MAX_NESTING = 100
_SHAPE = ("dim", "dimnames", "names", "row.names")


@dataclass(frozen=True)
class LeftOut:
    """Stands for a part that has no form in Python."""

    reason: str


class Converter:
    """Converts nodes. A part that is left out is `None`, and `left_out` names it.

    With `marks_left_out`, it is a `LeftOut` instead.
    """

    def __init__(self, *, marks_left_out: bool = False) -> None:
        self._nesting, self._marks_left_out = 0, marks_left_out
        self.left_out: list[str] = []

    def leave_out(self, place: str, error: ValueError) -> LeftOut | None:
        if self._marks_left_out:
            return LeftOut(str(error))
        self.left_out.append(f"{place} ({error})")
        return None

    def convert(self, node: Node, place: str = "") -> Any:
        if node.type in ("NULL", "ready"):
            return node.values
        if self._nesting == MAX_NESTING:
            raise RecursionError
        self._nesting += 1
        try:
            return self._by_class(node, place)
        finally:
            self._nesting -= 1

    def _by_class(self, node: Node, place: str) -> Any:
        classes = node.attribute("class")
        makers: dict[str, Callable[[Node], Any]] = {
            "hclust": self._hclust,
            "twins": self._twins,
            "dendrogram": tree_of_dendrogram,
            "dist": self._dist,
            "dissimilarity": self._dist,
            "kmeans": self._kmeans,
            "pam": self._pam,
            "prcomp": self._prcomp,
            "pvclust": self._pvclust,
            "clusGap": self._clus_gap,
            "data.frame": self._data_frame,
        }
        for name in classes:
            if name in makers:
                return makers[name](node)
        if node.type == "list":
            return self._list(node, place)
        value = self._shaped(values_of(node), node)
        if not classes or not PLAIN_CLASSES.isdisjoint(classes):
            _keep_attributes(value, node)
        return value

    def _shaped(self, values: Any, node: Node) -> Any:
        """An array or, if R has names for it, a Series or DataFrame."""
        if shape := node.attribute("dim"):
            values = np.asanyarray(values).reshape(shape, order="F")
        if "dimnames" not in node.attributes:
            names = self._labels(node.attributes.get("names", NULL))
            return values if names is None else pd.Series(_column(values), names, copy=False)
        dimnames = node.attributes["dimnames"]
        titles = dimnames.attribute("names") or [None] * len(shape)
        axes = [
            pd.RangeIndex(length, name=title) if labels is None else labels.rename(title)
            for length, labels, title in zip(
                shape, map(self._labels, dimnames.values), titles, strict=True
            )
        ]
        if len(axes) != 2:
            index = axes[0] if len(axes) == 1 else pd.MultiIndex.from_product(axes)
            series = pd.Series(_column(values.ravel()), index)
            series.attrs["r_class"] = "array"
            return series
        if np.ma.isMaskedArray(values):
            frame = _frame(list(values.T), *axes)
        else:
            frame = pd.DataFrame(values, axes[0], axes[1], copy=False)
        frame.attrs["r_class"] = "matrix"
        return frame

    def _list(self, node: Node, place: str) -> Any:
        names, is_classed = node.attribute("names"), "class" in node.attributes
        items: list[Any] = []
        for position, item in enumerate(node.values):
            inner = f"{place}${names[position]}" if names else f"{place}[[{position + 1}]]"
            try:
                is_its_call = is_classed and item.type == "call or formula"
                items.append(None if is_its_call else self.convert(item, inner))
            except ValueError as error:
                items.append(self.leave_out(inner, error))
        if "dim" not in node.attributes:
            if "names" not in node.attributes:
                return items
            if len(set(names)) == len(items):
                named = dict(zip(names, items, strict=True))
                return _keep_attributes(ClassedList(named), node) if is_classed else named
        return _keep_attributes(self._shaped(_cells(items), node), node)

    def _data_frame(self, node: Node) -> pd.DataFrame:
        rows = _row_names(node)
        names, columns = [], []
        for name, column in zip(node.attribute("names"), node.values, strict=True):
            try:
                for label, values in _spread(name, self.convert(column, f"${name}")):
                    names.append(label)
                    columns.append(_as_column(values, len(rows)))
            except ValueError as error:
                raise ValueError(f"column {name!r}: {error}") from error
        frame = _frame(columns, rows, pd.Index(names))
        classes = node.attribute("class")
        if "tbl_df" in classes:
            frame.attrs["r_class"] = "tibble"
        elif classes == ["data.frame"]:  # Not data.table, whose sort key an edit could make false.
            _keep_attributes(frame, node.without("class"))
        return frame

    def _hclust(self, node: Node) -> Hclust:
        parts = _parts(node, "merge", "height", "order")
        tree = Hclust(
            self.convert(parts["merge"]),
            self.convert(parts["height"]),
            self.convert(parts["order"]),
            self._labels(parts.get("labels", NULL)),
            _word(parts.get("method", NULL)),
            _word(parts.get("dist.method", NULL)),
            *_coefficients(parts),
        )
        remember(tree, node)
        return tree

    def _twins(self, node: Node) -> Hclust:
        """The result of agnes or diana, whose heights and labels go from leaf to leaf."""
        parts = _parts(node, "merge", "height", "order")
        order, labels = self.convert(parts["order"]), self._labels(parts.get("order.lab", NULL))
        return Hclust(
            self.convert(parts["merge"]),
            np.sort(self.convert(parts["height"]), kind="stable"),
            order,
            None if labels is None else labels[np.argsort(order)],
            _word(parts.get("method", NULL)),
            _word(parts.get("diss", NULL).attributes.get("Metric", NULL)),
            *_coefficients(parts),
        )

    def _dist(self, node: Node) -> Dist:
        values, size = as_vector(stored_values(node), "the dist object"), node.attribute("Size")
        n = (1 + math.isqrt(1 + 8 * len(values))) // 2 if size != [0] else 0
        if size != [n] or pair_count(n) != len(values):
            raise ValueError(f"the dist object has {len(values):,} values, but its Size is {size}")
        p = node.attribute("p")
        d = Dist(
            values,
            n,
            as_labels(self._labels(node.attributes.get("Labels", NULL)), n),
            _word(node.attributes.get("method", NULL)),
            diag=any(node.attribute("Diag")),
            upper=any(node.attribute("Upper")),
            p=float(p[0]) if p else None,
        )
        if metric := _word(node.attributes.get("Metric", NULL)):
            d = Dissimilarity.of(d, metric, tuple(node.attribute("Types")) or None)
        remember(d, node)
        return d

    def _kmeans(self, node: Node) -> KMeans:
        """R's result, in the types that our own `kmeans` gives."""
        names = ("cluster", "centers", "totss", "withinss", "tot.withinss", "betweenss", "size")
        parts = _parts(node, *names, "iter")
        cluster, centers, totss, withinss, within, between, size = (
            self.convert(parts[name]) for name in names
        )
        if isinstance(centers, pd.DataFrame):
            columns = centers.columns
            centers = centers.to_numpy()
            if isinstance(cluster, pd.Series) or not isinstance(columns, pd.RangeIndex):
                centers = pd.DataFrame(centers, pd.RangeIndex(1, len(centers) + 1), columns)
        fault = self.convert(parts.get("ifault", NULL))
        return KMeans(
            cluster.astype(np.int64),
            centers,
            float(totss[0]),
            withinss,
            float(within[0]),
            float(between[0]),
            size.astype(np.int64),
            int(parts["iter"].values[0]),
            None if fault is None else int(fault[0]),
        )

    def _prcomp(self, node: Node) -> Prcomp:
        """R's result, in the types that our own `prcomp` gives."""
        parts = _parts(node, "sdev", "rotation", "center", "scale")
        sdev, rotation, center, scale, x = (
            self.convert(parts.get(name, NULL))
            for name in ("sdev", "rotation", "center", "scale", "x")
        )
        tables = [each for each in (rotation, x) if isinstance(each, pd.DataFrame)]
        if all(isinstance(each.index, pd.RangeIndex) for each in tables):
            rotation, x = np.asarray(rotation), None if x is None else np.asarray(x)
        center, scale = (False if each.dtype == bool else each for each in (center, scale))
        return Prcomp(sdev, rotation, center, scale, x)

    def _pam(self, node: Node) -> Pam:
        """R's result, in the types that our own `pam` gives."""
        names = ("medoids", "id.med", "clustering", "objective", "isolation", "clusinfo")
        parts = _parts(node, *names)
        medoids, id_med, clustering, objective, isolation, clusinfo, silinfo, diss, data = (
            self.convert(parts.get(name, NULL)) for name in (*names, "silinfo", "diss", "data")
        )
        if silinfo is not None:
            widths = _retyped(silinfo["widths"], {"cluster": np.int64, "neighbor": np.int64})
            if isinstance(widths, pd.DataFrame):
                widths.attrs.clear()
                if not isinstance(clustering, pd.Series):
                    widths.index = widths.index.astype(np.int64)
            silinfo = SilInfo(widths, silinfo["clus.avg.widths"], float(silinfo["avg.width"][0]))
        return Pam(
            _retyped(medoids, np.float64) if "dim" in parts["medoids"].attributes else medoids,
            id_med.astype(np.int64),
            _retyped(clustering, np.int64),
            objective,
            isolation.set_axis(pd.RangeIndex(1, len(isolation) + 1)),
            clusinfo,
            silinfo,
            diss,
            data,
        )

    def _pvclust(self, node: Node) -> Pvclust:
        """R's result, in the types that our own `pvclust` gives."""
        names = ("hclust", "edges", "count", "nboot", "r")
        parts = _parts(node, *names)
        tree, edges, count, nboot, r = (self.convert(parts[name]) for name in names)
        return Pvclust(tree, edges, _retyped(count, np.int64), _retyped(nboot, np.int64), r)

    def _clus_gap(self, node: Node) -> ClusGap:
        parts = _parts(node, "Tab", "spaceH0", "n", "B")
        space, n, count = (parts[name].values[0] for name in ("spaceH0", "n", "B"))
        return ClusGap(self.convert(parts["Tab"]), space, int(n), int(count))

    def _labels(self, node: Node) -> Labels:
        labels = self.convert(node)
        return None if labels is None else pd.Index(_as_column(labels, len(labels)))


def _keep_attributes(value: Any, node: Node) -> Any:
    if rest := node.without(*_SHAPE).attributes:
        remember(value, Node(node.type, None, rest))
    return value


def _parts(node: Node, *needed: str) -> dict[str, Node]:
    parts = node.parts()
    for name in needed:
        if name not in parts:
            raise ValueError(f"the {node.attribute('class')[0]} object has no {name}")
    return parts


def _retyped(value: Any, dtype: Any) -> Any:
    """`value.astype(dtype)`, unless it is the digest that a recording holds for a large value."""
    is_whole = isinstance(value, np.ndarray | pd.Series | pd.DataFrame)
    return value.astype(dtype) if is_whole else value


def _coefficients(parts: dict[str, Node]) -> list[float | None]:
    nodes = (parts.get(name, NULL) for name in ("ac", "dc"))
    return [next(iter(node.values), None) if node.type == "double" else None for node in nodes]


def _word(node: Node) -> str | None:
    return next(iter(node.values), None) if node.type == "character" else None


def _row_names(frame: Node) -> "pd.Index[Any]":
    names = frame.attributes.get("row.names", NULL)
    if names.type == "NULL" or len(names.values) == 0:
        return pd.RangeIndex(0)
    if names.type != "integer":
        return pd.Index(stored_values(names))  # type: ignore[no-any-return]
    if names.values[0] == NA_INTEGER:  # 1 to n, as NA and n; a negative n means automatic.
        count = int(names.values[1])
        return pd.RangeIndex(-count) if count <= 0 else pd.RangeIndex(1, count + 1)
    return pd.Index(names.values.astype(np.int64))  # type: ignore[no-any-return]


def _cells(items: list[Any]) -> Any:
    return np.fromiter(items, object, len(items))


def _column(values: Any) -> Any:
    """A masked array as a nullable one, since pandas would turn it into floats."""
    if not np.ma.isMaskedArray(values):
        return values
    nullable = pd.arrays.BooleanArray if values.dtype == bool else pd.arrays.IntegerArray
    return nullable(values.data, np.ma.getmaskarray(values))


def _spread(name: str, value: Any) -> list[tuple[str, Any]]:
    """A column that is a matrix or a frame becomes several, named as `write.csv` names them."""
    if isinstance(value, pd.DataFrame):
        labels, columns = labels_of(value.columns), [column for _, column in value.items()]
    elif isinstance(value, np.ndarray) and value.ndim == 2:
        labels, columns = None, list(value.T)
    else:
        return [(name, value)]
    if len(columns) == 1:  # As `df$x <- scale(df$x)` leaves it.
        return [(name, columns[0])]
    endings = range(1, len(columns) + 1) if labels is None else labels
    return [(f"{name}.{ending}", each) for ending, each in zip(endings, columns, strict=True)]


def _as_column(value: Any, length: int) -> Any:
    if isinstance(value, dict | list):
        value = _cells([*value.values()] if isinstance(value, dict) else value)
    elif isinstance(value, pd.Series):
        value = value.array
    if np.shape(value) != (length,):
        raise ValueError(f"its shape is {np.shape(value)}, where {length} values were expected")
    return _column(value)


def _frame(columns: list[Any], rows: "pd.Index[Any]", names: "pd.Index[Any]") -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(_column, columns))), index=rows)
    frame.columns = names
    return frame
