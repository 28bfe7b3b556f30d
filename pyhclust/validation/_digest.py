"""A stand-in for a value that is too large to commit, which still shows whether one cell changed.

Cells count, and how they are held does not: an integer is its double, NA is NaN, a factor is its
text, and a frame is its matrix. Recordings hold the hashes, so nothing here may ever change them.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from numbers import Real
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyhclust._distance.condensed import row_origins
from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import labels_of, name_of
from pyhclust.validation._comparing.bands import Bands
from pyhclust.validation._comparing.spelling import as_texts

BLOCKS = 64
MOST_LABELS = 20_000
_STRETCH = 2**16
_MISSING = np.uint64(0x7FF8 << 48)
_ODD = np.uint64(0x9E37_79B9_7F4A_7C15)
_ADVICE = (
    "Compare it with assert_identical(ours, expected). For the values themselves, have R return a "
    "part or a summary, or set recorded_r.keep_whole = True before the call, and record again"
)


@dataclass(frozen=True, eq=False, repr=False)
class Digest:
    """What a recording keeps of a large `Dist`, array, Series or frame.

    Pass it to `compare` or `assert_identical` with the real value. They notice one changed bit, and
    say roughly where it is. It holds no values to compute with.

    | Attribute | Meaning |
    | --- | --- |
    | `kind` | `"dist"`, `"vector"`, `"array"` or `"frame"` |
    | `shape` | That of the value, or of the vector of a `Dist` |
    | `labels` | For each axis an index, `None`, or a digest if the labels are very many |
    | `hashes`, `samples` | A hash and one cell for each block of cells, taken by column |
    | `unordered` | A checksum that ignores the order of the cells |
    | `levels` | For the position of each factor, a hash of its levels |
    """

    kind: str
    shape: tuple[int, ...]
    labels: "tuple[pd.Index[Any] | Digest | None, ...]"
    hashes: tuple[str, ...]
    samples: tuple[float | str | None, ...]
    unordered: str
    levels: dict[int, str]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def n(self) -> int:
        """The number of observations of a dist, and otherwise of rows."""
        return (1 + math.isqrt(1 + 8 * self.size)) // 2 if self.kind == "dist" else self.shape[0]

    @property
    def positions(self) -> list[int]:
        """Where the samples stand, counted by column from 0."""
        return _sampled(_blocks(self.shape))

    def place(self, position: int) -> str:
        """How a message names a cell."""
        labels = [None if isinstance(each, Digest) else each for each in self.labels]
        if self.kind == "dist":
            origins = row_origins(self.n)
            row = int(np.searchsorted(origins + np.arange(self.n), position, "left")) - 1
            other = position - int(origins[row])
            return f"rows {name_of(labels[0], row)} and {name_of(labels[0], other)}"
        indexes = np.unravel_index(position, self.shape, "F")
        names = [name_of(each, int(at)) for each, at in zip(labels, indexes, strict=True)]
        if len(names) == 2:
            return f"row {names[0]}, column {names[1]}"
        return f"value {names[0]}" if len(names) == 1 else f"cell [{', '.join(names)}]"

    def differing(self, other: "Digest") -> list[tuple[int, int]]:
        """The start and stop of each block that differs: all of them, if the shapes differ."""
        blocks = _blocks(self.shape)
        if _squeezed(self.shape) != _squeezed(other.shape):
            return blocks or [(0, 0)]
        pairs = zip(blocks, self.hashes, other.hashes, strict=True)
        return [block for block, first, second in pairs if first != second]

    def explain(self, other: "Digest", names: tuple[str, str] = ("a", "b")) -> list[str]:
        """Sentences on how the shapes or the cells differ, if they do. Labels are not compared."""
        if not (blocks := self.differing(other)):
            return []
        moved = ["Both hold the same values, in another order."]
        moved *= self.unordered == other.unordered
        if _squeezed(self.shape) != _squeezed(other.shape):
            return [
                f"{names[0]} has {self._extent()}, and {names[1]} has {other._extent()}.",
                *moved,
            ]
        start, stop = blocks[0]
        lines = [
            f"The values differ in {len(blocks)} of the {len(self.hashes)} blocks that the "
            f"recording has hashes of. The first runs from {self.place(start)} to "
            f"{self.place(stop - 1)}."
        ]
        sampled = zip(self.positions, self.samples, other.samples, strict=True)
        if wrong := [(at, a, b) for at, a, b in sampled if repr(a) != repr(b)]:
            at, a, b = wrong[0]
            lines.append(
                f"{len(wrong)} of its {len(self.samples)} sampled values differ. The first, for "
                f"{self.place(at)}, is {a!r} in {names[0]} and {b!r} in {names[1]}."
            )
        else:
            lines.append(f"Its {len(self.samples)} sampled values are the same, so few differ.")
        return lines + moved

    def _extent(self) -> str:
        if self.kind == "dist":
            return f"the distances of {self.n:,} observations"
        return " x ".join(f"{length:,}" for length in self.shape) + " values"

    def __repr__(self) -> str:
        return f"<digest of {self._extent()}>"

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"the recording keeps only a digest of {self._extent()}. {_ADVICE}")

    __array__ = __iter__ = __getitem__ = __len__ = __eq__ = __ne__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __pow__ = _refuse
    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"a large value is recorded as a digest, which has no {name}. {_ADVICE}"
        )


def digest_of(value: Any) -> Digest:
    """The digest of a value, in one pass and without writing out the distances of a `Dist`."""
    if isinstance(value, Digest):
        return value
    labels: list[Any]
    shape: tuple[int, ...]
    if isinstance(value, Dist):
        kind, shape, labels = "dist", (len(value),), [value.labels]
    elif isinstance(value, pd.DataFrame | pd.Series):
        kind, shape, labels = "frame", value.shape, [labels_of(axis) for axis in value.axes]
    else:
        if not isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            value = np.atleast_1d(np.asanyarray(value))
        kind, shape, labels = "array", value.shape, [None] * value.ndim
    kind = "vector" if len(shape) == 1 and kind != "dist" else kind
    summary = _summary(_stretches(value), shape)
    return Digest(kind, shape, tuple(map(_kept, labels)), *summary, _levels(value))


def _levels(value: Any) -> dict[int, str]:
    dtypes = value.dtypes if isinstance(value, pd.DataFrame) else [getattr(value, "dtype", None)]
    return {
        column: _hashed("\0".join(map(str, as_texts(dtype.categories)))).hex()
        for column, dtype in enumerate(dtypes)
        if isinstance(dtype, pd.CategoricalDtype)
    }


def _kept(labels: "pd.Index[Any] | None") -> "pd.Index[Any] | Digest | None":
    if labels is None or (len(labels) <= MOST_LABELS and labels.nlevels == 1):
        return labels
    return digest_of(np.array(as_texts(labels), object))


def _squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length for length in shape if length != 1) or (1,)


def _blocks(shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """How cells are cut into blocks: parts of columns or, if those are many, runs of them."""
    size, rows = math.prod(shape), _squeezed(shape)[0]
    if not size:
        return []
    columns = size // rows
    if columns > BLOCKS:
        bounds = [columns * part // BLOCKS * rows for part in range(BLOCKS + 1)]
    else:
        parts = BLOCKS // columns
        bounds = [rows * part // parts for part in range(parts * columns + 1)]
    return list(pairwise(sorted(set(bounds))))


def _sampled(blocks: list[tuple[int, int]]) -> list[int]:
    """The cell to keep from each block. The offsets vary, so that they are not all of one row."""
    shares = (number * 40_503 % 2**16 for number in range(BLOCKS))  # Steps of the golden ratio.
    return [start + (stop - start) * next(shares) // 2**16 for start, stop in blocks]


def _summary(
    stretches: Iterator[Any], shape: tuple[int, ...]
) -> tuple[tuple[str, ...], tuple[float | str | None, ...], str]:
    blocks = _blocks(shape)
    hashes, positions = [hashlib.sha256() for _ in blocks], _sampled(blocks)
    samples, checksum, done, block = [], 0, 0, 0
    for cells in stretches:
        codes, end = _codes(cells), done + len(cells)
        while block < len(blocks) and blocks[block][0] < end:
            start, stop = blocks[block]
            hashes[block].update(codes[max(start - done, 0) : stop - done].data)
            if done <= positions[block] < end:
                samples.append(_cell(cells[positions[block] - done]))
            if stop > end:
                break
            block += 1
        mixed = (codes ^ (codes >> 32)) * _ODD
        checksum, done = checksum + int((mixed ^ (mixed >> 29)).sum()), end
    return (
        tuple(each.hexdigest()[:16] for each in hashes),
        tuple(samples),
        f"{checksum % 2**64:016x}",
    )


def _stretches(value: Any) -> Iterator[Any]:
    """The cells by column, in flat arrays of a size that the cache holds."""
    for run in _runs(value):
        for start in range(0, len(run), _STRETCH):
            cells = run[start : start + _STRETCH]
            if np.ma.isMaskedArray(cells):
                yield np.array(cells.tolist(), object)
            elif isinstance(cells, pd.Categorical):
                yield np.array([*as_texts(cells.categories), None], object)[cells.codes]
            elif isinstance(cells, np.ndarray) and cells.dtype.kind not in "mM":
                yield cells
            else:
                yield np.asarray(pd.array(cells, copy=False), object)


def _runs(value: Any) -> Iterator[Any]:
    if isinstance(value, Dist):
        yield from Bands(value)
    elif isinstance(value, pd.DataFrame):
        dtypes = set(value.dtypes)
        if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
            width = max(1, 16 * _STRETCH // max(len(value), 1))
            for start in range(0, value.shape[1], width):
                yield value.iloc[:, start : start + width].to_numpy().ravel("F")
        else:
            for _, column in value.items():
                yield from _runs(column)
    elif isinstance(value, pd.Series | pd.Index):
        yield value.to_numpy() if isinstance(value.dtype, np.dtype) else value.array
    elif value.ndim == 1:
        yield value
    else:
        width = max(1, 16 * _STRETCH // max(math.prod(value.shape[:-1]), 1))
        for start in range(0, value.shape[-1], width):
            yield value[..., start : start + width].ravel("F")


def _codes(cells: NDArray[Any]) -> NDArray[np.uint64]:
    """Eight bytes for each cell: the bits of a double, or the hash of any other as text."""
    kind = cells.dtype.kind
    if kind in "bf" or (kind in "iu" and -(2**53) <= cells.min() <= cells.max() <= 2**53):
        numbers = np.ascontiguousarray(cells, "<f8")
        missing = np.isnan(numbers)
        return (
            np.where(missing, _MISSING, numbers.view("<u8"))
            if missing.any()
            else numbers.view("<u8")
        )
    plain = list(map(_cell, cells.tolist()))
    texts = np.array([isinstance(cell, str) for cell in plain])
    numbers = np.array([None if isinstance(cell, str) else cell for cell in plain], np.float64)
    codes = _codes(numbers)
    hashed = (_hashed(cell) for cell in plain if isinstance(cell, str))
    codes[texts] = np.frombuffer(b"".join(hashed), "<u8")
    return codes


def _hashed(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8]


def _cell(cell: Any) -> float | str | None:
    if isinstance(cell, str):
        return str(cell)
    if pd.isna(cell) is True:
        return None
    if isinstance(cell, date):
        instant = pd.Timestamp(cell)
        return (instant if instant.tz is None else instant.tz_convert(None)).isoformat()
    if isinstance(cell, int | np.integer) and abs(int(cell)) > 2**53:
        return float(cell) if float(cell) == int(cell) else str(cell)
    return float(cell) if isinstance(cell, Real | np.bool_) else str(cell)
