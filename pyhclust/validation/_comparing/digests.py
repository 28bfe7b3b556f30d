"""Compare a value with the digest that a recording keeps in place of a large one."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._distance.convert import as_dist, as_matrix
from pyhclust._distance.dist import Dist, dist
from pyhclust._inputs.labels import Labels
from pyhclust._tables.scale import scale
from pyhclust.validation._causes.arrangement import rearrangements
from pyhclust.validation._causes.distances import points_of
from pyhclust.validation._causes.evidence import Evidence
from pyhclust.validation._causes.numbers import cause_in_numbers
from pyhclust.validation._comparing.forms import as_grid
from pyhclust.validation._comparing.grid import NOUNS, Grid
from pyhclust.validation._comparing.labels import as_r_has_them, is_labelled, same_labels
from pyhclust.validation._comparing.pairing import pair_by_label
from pyhclust.validation._comparing.spelling import as_texts
from pyhclust.validation._comparing.verdicts import differing_labels
from pyhclust.validation._digest import Digest, digest_of
from pyhclust.validation._report import IDENTICAL, Cause, Comparison, Rules

_TRANSPOSED = Cause("transposed", "One table is the other transposed.")
_NO_TOLERANCE = (
    "The recording has only a digest of this value, which cannot be held to a tolerance. Record "
    "again: for a script that is enough, and otherwise set recorded_r.keep_whole = True first."
)


def compare_with_digest(a: Any, b: Any, rules: Rules) -> Comparison | None:
    """Compare a digest with a value. `None` if values of that type have no digest."""
    is_first = isinstance(a, Digest)
    kept, other = (a, b) if is_first else (b, a)
    if (value := _in_form_of(kept, other, rules)) is None:
        return None
    made = digest_of(value)
    x, y = (kept, made) if is_first else (made, kept)
    lines = x.explain(y, rules.names)
    if not lines and _is_row(x) != _is_row(y):
        return _row_and_column(x, y, value, rules)
    causes = _other_labels(x, y, rules) if rules.explains else []
    if lines:
        report = Comparison("values" if x.shape == y.shape else "shape", tuple(lines))
        if rules.explains and not causes:
            causes = _causes(x, y, kept, value, rules)
        if rules.tolerance and report.kind == "values":
            report = report._adding(_NO_TOLERANCE)
    else:
        report = _compare_labels(x, y, value, rules)
    for cause in () if report else causes:
        report = report._because(cause)
    return report


def _in_form_of(kept: Digest, value: Any, rules: Rules) -> Any:
    """The value as `digest_of` takes it, and in the digest's layout if it has an equal one."""
    if isinstance(value, Digest):
        return value
    if isinstance(value, Dist):
        return as_matrix(value) if kept.shape == (value.n, value.n) else value
    if (grid := as_grid(value)) is None:
        return None
    if kept.kind == "dist" and grid.shape == (kept.n, kept.n) and grid.is_numeric:
        d = as_dist(np.asarray(value))
        is_square_form = np.array_equal(as_matrix(d), value, equal_nan=True)
        if is_square_form and same_labels(grid.rows, grid.columns, "row", rules) is not None:
            return as_dist(value)
        return value
    if isinstance(value, pd.DataFrame) and rules.is_port and isinstance(kept.labels[-1], pd.Index):
        levels = value.index.nlevels
        if is_labelled(value.index) and kept.shape == (len(value), grid.width + levels):
            return value.rename_axis(list(kept.labels[-1][:levels])).reset_index()
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return value
    if isinstance(grid.data, np.ndarray):
        return grid.data.reshape(grid.shape, order="F")
    frame = pd.DataFrame(dict(enumerate(grid.data)))
    return frame if grid.columns is None else frame.set_axis(grid.columns, axis=1)


def _compare_labels(x: Digest, y: Digest, value: Any, rules: Rules) -> Comparison:
    """Compare the labels of two digests whose cells are the same."""
    notes = []
    for axis, (noun, p, q) in enumerate(zip(NOUNS, x.labels, y.labels, strict=False)):
        if not isinstance(p, Digest) and not isinstance(q, Digest):
            if (note := same_labels(p, q, noun, rules)) is None:
                report = differing_labels(p, q, noun, rules)
                return report._adding("By position, the values are the same.")
            notes.append(note)
        elif p is not None and q is not None and not _same_digested(p, q, _labels_of(value, axis)):
            return Comparison("labels", (f"The values are the same, but not the {noun} labels.",))
    for column in x.levels.keys() & y.levels.keys():
        if x.levels[column] != y.levels[column]:
            of = f" of column {column + 1}" if len(x.shape) > 1 else ""
            line = f"The values are the same, but the levels{of} differ."
            return Comparison("labels", (line,), cause="levels")
    return IDENTICAL._noting(*notes)


def _is_row(digest: Digest) -> bool:
    return digest.shape[0] == 1 < digest.size


def _row_and_column(x: Digest, y: Digest, value: Any, rules: Rules) -> Comparison:
    """Compare a row with a column of the same cells. A port may have a vector for R's row."""
    if rules.is_port and _is_row(x) and len(y.shape) == 1:
        return _compare_labels(replace(x, labels=x.labels[1:]), y, value, rules)
    row, column = rules.names if _is_row(x) else rules.names[::-1]
    lines = (f"The values form a row in {row}, and a column in {column}.",)
    return Comparison("shape", lines)._because(_TRANSPOSED)


def _labels_of(value: Any, axis: int) -> Labels:
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.axes[axis]
    return value.labels if isinstance(value, Dist) else None


def _same_digested(p: Any, q: Any, labels: Labels) -> bool:
    """Whether `p` and `q`, labels or digests of them, agree in any of R's spellings of `labels`."""
    first, second = (
        each if isinstance(each, Digest) else digest_of(np.array(as_texts(each), object))
        for each in (p, q)
    )
    if not first.differing(second) or (labels is not None and not is_labelled(labels)):
        return True
    spellings = () if labels is None else as_r_has_them(labels, as_texts(labels), "", ("", ""))
    own = None if labels is None else digest_of(np.array(as_texts(labels), object))
    theirs = second if own is not None and not first.differing(own) else first
    return any(not theirs.differing(digest_of(np.array(texts, object))) for texts, _ in spellings)


def _other_labels(x: Digest, y: Digest, rules: Rules) -> list[Cause]:
    causes = []
    for axis, (p, q) in enumerate(zip(x.labels[:2], y.labels, strict=False)):
        if isinstance(p, pd.Index) and isinstance(q, pd.Index):
            if len(p) == len(q) and same_labels(p, q, "", rules) is not None:
                continue
            if pairing := pair_by_label(p, q, rules):
                grids = (_without_cells(labels, axis) for labels in (p, q))
                causes += rearrangements(next(grids), next(grids), axis, pairing, rules.names)
    return causes


def _without_cells(labels: "pd.Index[Any]", axis: int) -> Grid:
    grid = Grid(np.empty((len(labels), 0)), (len(labels), 0), labels)
    return grid.transposed() if axis else grid


def _causes(x: Digest, y: Digest, kept: Digest, value: Any, rules: Rules) -> list[Cause]:
    name = rules.names[x is kept]
    is_turned = x.shape == y.shape[::-1] and isinstance(value, np.ndarray | pd.DataFrame)
    if is_turned and value.ndim == 2 and not kept.differing(digest_of(value.T)):
        return [_TRANSPOSED]
    if x.shape != y.shape or any(isinstance(cell, str) for cell in x.samples + y.samples):
        return []
    p, q = (np.array(each.samples, np.float64) for each in (x, y))
    sizes = (kept.n, 1) if kept.kind == "dist" else kept.shape
    if x.samples != y.samples and (
        cause := cause_in_numbers(Evidence(p, q, lambda: [(p, q)], rules.names, sizes))
    ):
        return [cause._replace(text=f"{cause.text} That is judged by the sampled values.")]
    if (scaled := _scaled(value)) is not None and not kept.differing(digest_of(scaled)):
        return [Cause("no scaling", f"The data of {name} is not scaled. With scale, they agree.")]
    return []


def _scaled(value: Any) -> Any:
    if isinstance(value, Dist):
        points = points_of(value)
        return None if points is None else dist(scale(points), str(value.method), p=value.p or 2)
    grid = None if isinstance(value, Digest) else as_grid(value)
    return scale(value) if grid is not None and grid.is_numeric and len(grid.shape) < 3 else None
