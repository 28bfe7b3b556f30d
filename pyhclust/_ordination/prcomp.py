"""R's `prcomp`."""

import math
from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_number
from pyhclust._inputs.labels import name_of
from pyhclust._inputs.tables import as_square_table, first_cell
from pyhclust._ordination.components import Prcomp, by_component
from pyhclust._tables.scale import centred_and_scaled, reported

_WORKING_COPIES = 6


def prcomp(
    x: Any,
    center: Any = True,
    scale: Any = False,
    rank: float | None = None,
    *,
    tol: float | None = None,
    retx: bool = True,
) -> Prcomp:
    """The principal components of `x`, whose rows are the observations.

    `center` and `scale` are as in `scale`. At most `rank` components are kept, and none whose
    standard deviation is at most `tol` times the first's. Without `retx` there are no scores.

    The centres and scales have R's bits. The rest is R's to about 1e-12 of the largest value, and
    an axis may point the other way, as it may between two builds of R.

    >>> prcomp([[0, 1], [3, 5], [6, 9]]).sdev.round(9)
    array([5., 0.])
    """
    if rank is not None and not as_number(rank, "rank") >= 1:
        raise ValueError(f"rank must be 1 or more, not {rank}")
    table = as_square_table(x, copies=_WORKING_COPIES)
    if not table.values.size:
        raise ValueError(f"x is empty: its shape is {table.values.shape}")
    values, centres, scales = centred_and_scaled(table, center, scale)
    if not np.isfinite(values).all():
        if not np.isfinite(table.values).all():
            place = first_cell(table, lambda cells: ~np.isfinite(cells))
            raise ValueError(
                f"x has a missing or infinite value in {place}. Drop it, or fill it in"
            )
        at = int(np.isfinite(values).all(axis=0).argmin())
        is_constant = scales is not None and scales[at] == 0
        raise ValueError(
            f"column {name_of(table.columns, at)} of x "
            + (
                "is constant, so it cannot be scaled. Drop it"
                if is_constant
                else "is not finite once it is centred and scaled"
            )
        )

    # The left vectors are not wanted, and the triangle of a tall table has the same right ones.
    is_tall = len(values) >= 2 * values.shape[1]
    _, singular, right = np.linalg.svd(
        np.linalg.qr(values, "r") if is_tall else values, full_matrices=False
    )
    sdev = singular / math.sqrt(max(1, len(values) - 1))
    kept = len(sdev) if rank is None else int(min(rank, len(sdev)))
    if tol is not None:
        kept = min(kept, int((sdev > sdev[0] * as_number(tol, "tol")).sum()))
        if not kept:
            raise ValueError(f"tol={tol} leaves no component")
    rotation = right[:kept].T.copy()
    is_labelled = table.is_frame or table.rows is not None or table.columns is not None
    return Prcomp(
        sdev,
        by_component(rotation, table.columns, is_labelled),
        reported(centres, table),
        reported(scales, table),
        by_component(values @ rotation, table.rows, is_labelled) if retx else None,
    )
