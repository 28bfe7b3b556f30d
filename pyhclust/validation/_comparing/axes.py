"""What LAPACK leaves open in `prcomp` and `cmdscale`, and so differs even between builds of R.

An axis may point either way. One with no variance may point anywhere. An eigenvalue is only as
exact as the largest allows. Under a tolerance, the second value follows the first in these.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Bools, Floats
from pyhclust.validation._comparing.forms import as_grid
from pyhclust.validation._comparing.grid import Grid
from pyhclust.validation._comparing.records import Record
from pyhclust.validation._wording import some

_NEGLIGIBLE = 1e-8
_MOST_AXES = 1000
NEEDS_TOLERANCE = (
    "This result passes through LAPACK, so it cannot be exact. A tolerance, such as 1e-9, also "
    "lets its axes point either way."
)


def are_ordinations(a: Record, b: Record) -> bool:
    shared = a.parts.keys() & b.parts.keys()
    return shared >= {"sdev", "rotation"} or shared >= {"points", "eig", "GOF"}


def aligned_grid(a: Grid, b: Grid) -> tuple[Grid, str] | None:
    """`b` with its columns turned like those of `a`, if these are principal axes."""
    x, y = _numbers(a), _numbers(b)
    if x is None or y is None or x.shape != y.shape or len(a.shape) != 2:
        return None
    is_turned = _opposed(x, y)
    if not is_turned.any() or not (_are_named_axes(a) or _are_named_axes(b) or _are_axes(x)):
        return None
    return replace(b, data=np.where(is_turned, -y, y)), _turned(is_turned)


def aligned_record(a: Record, b: Record, tolerance: float) -> tuple[Record, list[str]]:
    """The ordination `b` as near to `a` as it may be, and what had to be changed."""
    shared, parts, lines = a.parts.keys() & b.parts.keys(), dict(b.parts), []
    if "sdev" in shared:
        sizes, axes = "sdev", [name for name in ("rotation", "x") if name in shared]
    else:
        sizes, axes = "eig", ["points"]

    if (x := _both(a, b, sizes)) is not None:
        is_near = np.abs(x[0] - x[1]) <= tolerance * np.abs(x[0]).max()
        if (is_near & (x[0] != x[1])).any():
            parts[sizes] = np.where(is_near, *x)[:, 0]
            lines.append(f"Within the tolerance of {tolerance:g} of its largest value: {sizes}.")
    if (leading := _both(a, b, axes[0])) is None:
        return b._replace(parts=parts), lines
    is_turned, is_void = _opposed(*leading), np.zeros(leading[0].shape[1], bool)
    if sizes == "sdev" and x is not None and len(x[0]) >= len(is_void):
        is_void = x[0][: len(is_void), 0] <= _NEGLIGIBLE * x[0].max()
        is_void &= (leading[0] != leading[1]).any(axis=0)
    for name in axes if (is_turned | is_void).any() else ():
        if (pair := _both(a, b, name)) is not None and pair[0].shape[1] == len(is_turned):
            values = np.where(is_void, pair[0], np.where(is_turned, -pair[1], pair[1]))
            parts[name] = _with_values(parts[name], values)
    if (is_turned & ~is_void).any():
        lines.append(_turned(is_turned & ~is_void))
    if is_void.any():
        lines.append(f"Not compared, for want of variance: axis {_numbered(is_void)}.")
    return b._replace(parts=parts), lines


def _numbers(grid: Grid | None) -> Floats | None:
    if grid is None or not (grid.is_numeric and grid.height and grid.width):
        return None
    values = grid.numbers(np.arange(grid.width))
    return values if np.isfinite(values).all() else None


def _both(a: Record, b: Record, name: str) -> tuple[Floats, Floats] | None:
    x, y = (_numbers(as_grid(each.parts[name])) for each in (a, b))
    return None if x is None or y is None or x.shape != y.shape else (x, y)


def _with_values(part: Any, values: Floats) -> Any:
    is_frame = isinstance(part, pd.DataFrame)
    return pd.DataFrame(values, part.index, part.columns) if is_frame else values


def _opposed(x: Floats, y: Floats) -> Bools:
    is_opposed: Bools = np.einsum("ij,ij->j", x, y) < 0
    return is_opposed


def _are_named_axes(grid: Grid) -> bool:
    return grid.columns is not None and all(re.fullmatch(r"PC\d+", str(n)) for n in grid.columns)


def _are_axes(x: Floats) -> bool:
    """Whether it has several columns: centred, at right angles, each shorter than the last."""
    if not 2 <= x.shape[1] <= _MOST_AXES:
        return False
    with np.errstate(all="ignore"):
        lengths = np.linalg.norm(x, axis=0)
        units = np.column_stack([x / lengths, np.full(len(x), len(x) ** -0.5)])
        are_square = np.allclose(units.T @ units, np.eye(units.shape[1]), 0, _NEGLIGIBLE)
    return are_square and bool((np.diff(lengths) < 0).all())


def _turned(is_turned: Bools) -> str:
    return f"Turned round, since its direction is arbitrary: axis {_numbered(is_turned)}."


def _numbered(is_meant: Bools) -> str:
    return some((np.flatnonzero(is_meant) + 1).tolist(), str)
