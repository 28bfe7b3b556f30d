"""Python's values as R's, and back."""

import os
import pickle
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.tables import as_table
from pyhclust._tree.tree import Hclust

# An R value in built-in types: its `typeof`, its data and its attributes. The data is a buffer for
# numbers, by column; a list of text, with None for NA; or a list of nodes.
Node: TypeAlias = tuple[str, Any, dict[str, "Node"]]

DTYPES = {"double": np.float64, "integer": np.int32, "logical": np.int32}
_NA_INTEGER = -(2**31)
_TREE_PARTS = ("merge", "height", "order", "labels", "method", "dist_method")


def to_node(value: Any) -> Node:
    if value is None:
        return "NULL", None, {}
    if isinstance(value, Mapping):
        return _with(_list(*value.values()), {"names": [str(name) for name in value] or None})
    if isinstance(value, Dist):
        fields: dict[str, Any] = {"Size": value.n, "Labels": value.labels, "Diag": value.diag}
        fields |= {"Upper": value.upper, "method": value.method, "p": value.p}
        return _with(_from_array(np.asarray(value)), fields | {"class": "dist"})
    if isinstance(value, Hclust):
        parts = {name.replace("_", "."): getattr(value, name) for name in _TREE_PARTS}
        return _with(to_node(parts), {"class": "hclust"})
    if isinstance(value, pd.Index):
        return "character", label_texts(value), {}
    if isinstance(value, os.PathLike):
        return to_node(os.fspath(value))
    if hasattr(value, "columns"):  # A pandas or Polars frame.
        table = as_table(value)
        kind, data, attributes = _from_array(table.values)
        return kind, data, attributes | {"dimnames": _list(table.rows, table.columns)}
    if isinstance(value, np.ma.MaskedArray):
        return _from_array(np.ma.filled(value.astype(float), np.nan))
    return _from_array(np.asarray(value))


def from_node(node: Node) -> Any:
    kind, data, attributes = node
    if kind == "list":
        items = [from_node(item) for item in data]
        names = attributes.get("names")
        return items if names is None else dict(zip(from_node(names), items, strict=True))
    if kind not in DTYPES:
        return data
    array = np.frombuffer(data, DTYPES[kind])
    if kind != "double" and (missing := array == _NA_INTEGER).any():
        array = np.where(missing, np.nan, array)
    elif kind == "logical":
        array = array.astype(bool)
    return array.reshape(from_node(attributes["dim"]), order="F") if attributes else array


def label_texts(labels: Any) -> list[str | None]:
    """Labels as R holds them. Its text cannot hold NUL or half a surrogate pair."""
    return [
        None
        if pd.isna(label) is True
        else str(label).encode(errors="backslashreplace").decode().replace("\0", r"\0")
        for label in labels
    ]


def _from_array(array: Any) -> Node:
    cells = array.ravel("F")
    if cells.dtype.kind == "O":
        cells = _narrowed(cells)
    if cells.dtype.kind in "OUST":
        node: Node = "character", label_texts(cells.tolist()), {}
    elif cells.dtype.kind in "biuf":
        kind = _number_type(cells)
        node = kind, pickle.PickleBuffer(cells.astype(DTYPES[kind], copy=False)), {}
    else:
        raise TypeError(f"R cannot be given values of type {array.dtype}")
    return _with(node, {"dim": array.shape}) if array.ndim > 1 else node


def _narrowed(cells: Any) -> Any:
    """Objects as doubles, with NaN for the missing ones, unless some are text."""
    return cells if any(isinstance(cell, str) for cell in cells) else as_table(cells).values[:, 0]


def _number_type(cells: Any) -> str:
    if cells.dtype.kind == "b":
        return "logical"
    is_integer = cells.dtype.kind in "iu" and ((cells > _NA_INTEGER) & (cells < 2**31)).all()
    return "integer" if is_integer else "double"


def _list(*items: Any) -> Node:
    return "list", [to_node(item) for item in items], {}


def _with(node: Node, attributes: Mapping[str, Any]) -> Node:
    kind, data, present = node
    added = {name: to_node(each) for name, each in attributes.items() if each is not None}
    return kind, data, present | added
