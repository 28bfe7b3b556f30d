"""Replay of recordings in format 1.

The tests that made them expect values as `recorded_r` then gave them, and their inputs were hashed
as R then received them: a frame as a matrix, a Series without its names. Both are fixed here.
"""

import hashlib
import json
from collections.abc import Mapping
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.tables import as_table
from pyhclust._io.r_objects.nodes import DTYPES, NA_INTEGER
from pyhclust._tree.tree import Hclust

# An input as it was hashed: its `typeof`, its data and its attributes.
_Input: TypeAlias = tuple[str, Any, dict[str, "_Input"]]

_ONCE_DOUBLES = ({"integer"}, {"integer", "logical"})
_TREE_PARTS = ("merge", "height", "order", "labels", "method", "dist_method")


def restored(stored: dict[str, Any]) -> Any:
    """A stored R value, as arrays with no names, lists and dicts."""
    kind, data = stored["type"], stored["data"]
    if kind == "list":
        items = [restored(item) for item in data]
        if "names" not in stored:
            return items
        return dict(zip(restored(stored["names"]), items, strict=True))
    if kind not in DTYPES:
        return data
    array: Any = np.array([float(number) for number in data.split()]).astype(DTYPES[kind])
    if kind != "double" and (missing := array == NA_INTEGER).any():
        array = np.where(missing, np.nan, array)
    elif kind == "logical":
        array = array.astype(bool)
    return array.reshape(restored(stored["dim"]), order="F") if "dim" in stored else array


def question(code: str, values: Mapping[str, Any], recorded: dict[str, str]) -> dict[str, Any]:
    """The hashes of a call. `read_csv` then gave doubles for integers and logicals."""
    inputs = {name: _fingerprint(_input(value)) for name, value in values.items()}
    for (name, value), kinds in product(values.items(), _ONCE_DOUBLES):
        if inputs[name] != recorded.get(name):
            inputs[name] = _fingerprint(_as_doubles(value, kinds))
    return {"code_sha256": _fingerprint(_input(code)), "input_sha256": inputs}


def _as_doubles(value: Any, kinds: set[str]) -> _Input:
    kind, data, attributes = _input(value)
    if isinstance(value, Mapping):  # Python's own integers and booleans never came from a file.
        data = [_input(x) if isinstance(x, int) else _as_doubles(x, kinds) for x in value.values()]
    return "double" if kind in kinds else kind, data, attributes


def _fingerprint(value: _Input) -> str:
    digest = hashlib.sha256()
    waiting = [value]
    while waiting:
        kind, data, attributes = waiting.pop()
        if kind in DTYPES:
            numbers = data.astype("<f8")
            numbers[np.isnan(numbers)] = np.nan  # NaN's own bits depend on how it arose.
            data = hashlib.sha256(numbers.data).hexdigest()
        elif kind == "list":
            waiting += data
            data = len(data)
        digest.update(json.dumps([kind, data, list(attributes)]).encode())
        waiting += attributes.values()
    return digest.hexdigest()


def _input(value: Any) -> _Input:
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
        return _with(_input(parts), {"class": "hclust"})
    if isinstance(value, pd.Index):
        return "character", _texts(value), {}
    if hasattr(value, "columns"):  # A pandas or Polars frame.
        table = as_table(value)
        kind, data, attributes = _from_array(table.values)
        return kind, data, attributes | {"dimnames": _list(table.rows, table.columns)}
    if isinstance(value, np.ma.MaskedArray):
        return _from_array(np.ma.filled(value.astype(float), np.nan))
    return _from_array(np.asarray(value))


def _texts(labels: Any) -> list[str | None]:
    return [
        None
        if pd.isna(label) is True
        else str(label).encode(errors="backslashreplace").decode().replace("\0", r"\0")
        for label in labels
    ]


def _from_array(array: Any) -> _Input:
    cells = array.ravel("F")
    if cells.dtype.kind == "O":
        cells = _narrowed(cells)
    if cells.dtype.kind in "OUST":
        node: _Input = "character", _texts(cells.tolist()), {}
    elif cells.dtype.kind in "biuf":
        kind = _number_type(cells)
        node = kind, cells, {}
    else:
        raise TypeError(f"R cannot be given values of type {array.dtype}")
    return _with(node, {"dim": array.shape}) if array.ndim > 1 else node


def _narrowed(cells: Any) -> Any:
    """Objects as doubles, with NaN for the missing ones, unless some are text."""
    return cells if any(isinstance(cell, str) for cell in cells) else as_table(cells).values[:, 0]


def _number_type(cells: Any) -> str:
    if cells.dtype.kind == "b":
        return "logical"
    is_integer = cells.dtype.kind in "iu" and ((cells > NA_INTEGER) & (cells < 2**31)).all()
    return "integer" if is_integer else "double"


def _list(*items: Any) -> _Input:
    return "list", [_input(item) for item in items], {}


def _with(node: _Input, attributes: Mapping[str, Any]) -> _Input:
    kind, data, present = node
    added = {name: _input(each) for name, each in attributes.items() if each is not None}
    return kind, data, present | added
