"""Say whether two values differ: where, by how much, and why."""

from numbers import Real
from typing import Any

from pyhclust._distance.convert import as_dist
from pyhclust._distance.dist import Dist
from pyhclust.validation._causes.other_r import made_by_other_r
from pyhclust.validation._comparing.forms import as_grid
from pyhclust.validation._comparing.walk import compare_values
from pyhclust.validation._report import Comparison, Names, Rules
from pyhclust.validation._trees.difference import compare_trees
from pyhclust.validation._trees.forms import as_tree, as_trees
from pyhclust.validation._trees.recipes import distances_of


def compare(
    a: Any, b: Any, d: Any = None, *, names: Names = ("a", "b"), tolerance: float = 0
) -> Comparison:
    """Compare any two values, bit for bit unless a relative `tolerance` is given.

    They may be trees, distances, scalars, arrays, Series, frames, results such as `KMeans`, and
    lists or dicts of these. The report is true if they agree, and prints why if they do not.
    `names` is what it calls the two values.

    >>> print(compare({"k": 2, "x": [1, 2, 4]}, {"k": 2, "x": [1, 2, 5]}))
    At ['x']: 1 of 3 values differs, by 1.
    It is at position 3: 4 in a, and 5 in b.

    A tree is an `Hclust` or a SciPy linkage matrix. With the distances `d`, the report confirms a
    tie, or finds the linkage and scaling of each tree. `d` may also be the table that the values
    were made from, before any scaling. The report then says if one is R's on another platform.

    >>> from pyhclust import dist, hclust
    >>> d = dist([0, 1, 3, 7])
    >>> report = compare(hclust(d, "single"), hclust(d, "average"), d)
    >>> report.identical, report.kind, report.first_difference
    (False, 'heights', 2)
    """
    rules = Rules(names, checked_tolerance(tolerance))
    trees = as_trees(a, b)
    table = d if _is_table(d) else None
    if d is None or (table is not None and trees is None):
        report = compare_values(a, b, rules)
    else:
        try:
            trees = as_tree(a, names[0]), as_tree(b, names[1])
        except TypeError as error:
            raise TypeError(f"distances are only for comparing trees: {error}") from None
        d = as_dist(d) if table is None else distances_of(table, trees)
        report = compare_trees(*trees, d, rules)
    lazy = (each for each in (d, a, b) if isinstance(each, Dist) and not each._source.is_stored)
    source = next(lazy, None) if table is None else table
    if report or source is None:
        return report
    return report._instead(made_by_other_r(trees or (a, b), source, report.cause, names))


def _is_table(d: Any) -> bool:
    """Whether `d` is a table of points. A square one is taken for distances."""
    grid = None if d is None or isinstance(d, Dist) else as_grid(d)
    return grid is not None and len(grid.shape) == 2 and grid.height != grid.width


def assert_identical(
    a: Any, b: Any, d: Any = None, *, names: Names = ("a", "b"), tolerance: float = 0
) -> None:
    """Raise `AssertionError`, with the report of `compare`, unless the values agree.

    The arguments are those of `compare`.

    >>> from pyhclust import dist, hclust
    >>> tree = hclust(dist([0, 1, 3, 7]))
    >>> assert_identical(tree, tree.to_linkage())
    """
    __tracebackhide__ = True
    report = compare(a, b, d, names=names, tolerance=tolerance)
    if not report:
        raise AssertionError(report.explanation)


def checked_tolerance(tolerance: object) -> float:
    if not isinstance(tolerance, Real) or isinstance(tolerance, bool):
        raise TypeError(f"tolerance must be a number, such as 1e-9, not {tolerance!r}")
    if not 0 <= float(tolerance) < 1:
        raise ValueError(f"tolerance is relative, so it must be from 0 to below 1, not {tolerance}")
    return float(tolerance)
