"""Explain a difference by what went into its statement, which may take several steps at once."""

from typing import Any

import numpy as np

from pyhclust._distance.dist import Dist, dist
from pyhclust._runtime.arrays import Floats
from pyhclust._tables.scale import scale
from pyhclust._tree.agglomerate import hclust
from pyhclust._tree.tree import Hclust
from pyhclust.validation._comparing.forms import as_grid
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._digest import Digest
from pyhclust.validation._report import Cause, Comparison, Rules
from pyhclust.validation._scripts.steps import NAMES
from pyhclust.validation._trees.difference import compare_trees
from pyhclust.validation._trees.forms import as_trees

_ROUGHLY = Rules(tolerance=1e-9, explains=False)


def explained_by_inputs(r: Any, python: Any, inputs: dict[str, Any], rules: Rules) -> Comparison:
    """Compare two values that differ, and look for the cause with the help of `inputs`.

    Those are the variables that Python's statement used, as far as they agreed with R's.
    """
    trees = as_trees(r, python)
    for d in inputs.values():
        if trees and isinstance(d, Dist) and d.n == trees[0].n:
            return compare_trees(*trees, d, rules)
    report = compare_values(r, python, rules)
    if report.cause not in (None, "distances", "other rows"):
        return report
    sides = trees or (r, python)
    for name, value in inputs.items():
        grid = None if isinstance(value, Dist) else as_grid(value)
        if grid is None or len(grid.shape) != 2 or grid.height == grid.width:
            continue
        if (counts := tuple(map(_count, sides))) in (grid.shape, grid.shape[::-1]):
            by_row, by_column = NAMES if counts == grid.shape else NAMES[::-1]
            text = (
                f"{name} is {grid.size}, so {by_row} goes by its rows, and {by_column} by its "
                "columns. Check the axis, or transpose it."
            )
            return report._instead(Cause("transposed", text))
        if counts[0] == grid.height and grid.is_numeric and isinstance(sides[0], Dist | Hclust):
            table = grid.numbers(np.arange(grid.width))
            if cause := _scaled_on_one_side(sides, table, name):
                return report._instead(cause)
    return report


def _count(value: Any) -> int | None:
    if isinstance(value, Dist | Hclust | Digest):
        return value.n
    grid = as_grid(value)
    return None if grid is None else grid.height


def _scaled_on_one_side(sides: tuple[Any, Any], table: Floats, name: str) -> Cause | None:
    try:
        raw, scaled = (_made_like(sides[0], x) for x in (table, scale(table)))
    except ValueError:  # R's was made by something else.
        return None
    for (first, second), (has, lacks) in ((sides, NAMES), (sides[::-1], NAMES[::-1])):
        if _is_like(first, scaled) and _is_like(second, raw):
            text = f"{has} works on scale({name}), and {lacks} on {name}, which is not scaled."
            return Cause("no scaling", text)
    return None


def _made_like(model: Dist | Hclust, table: Floats) -> Dist | Hclust:
    if isinstance(model, Dist):
        return dist(table, model.method or "euclidean")
    return hclust(dist(table, model.dist_method or "euclidean"), model.method or "complete")


def _is_like(value: Any, made: Dist | Hclust) -> bool:
    if isinstance(made, Hclust):  # Heights alone, since ties may have gone either way.
        value, expected = getattr(value, "height", None), made.height
        return bool(compare_values(value, expected, _ROUGHLY))
    return bool(compare_values(value, made, _ROUGHLY))
