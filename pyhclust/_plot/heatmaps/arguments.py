"""The arguments that the heat maps share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._distance.dist import Dist
from pyhclust._inputs.labels import Labels
from pyhclust._inputs.matching import refuse_another_order, require_same_order
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._plot.arguments import is_na, require_axes
from pyhclust._plot.tracks import Track
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust._tree.tree import Hclust
from pyhclust.colors._meaning import as_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NOTES = 20_000


class Sheet(NamedTuple):
    """Where to draw: in `ax`, or in a new figure, whose `inches` are NaN where they are free."""

    inches: Floats
    ax: "Axes | None"
    is_shown: bool = True


def as_sheet(figsize: Any, ax: "Axes | None") -> Sheet:
    require_axes(ax)
    if figsize is None:
        return Sheet(np.full(2, np.nan), ax)
    if ax is not None:
        raise ValueError("ax has a size already, so give either it or the size of a new figure")
    inches = as_vector(figsize, "figsize")
    if len(inches) != 2 or (inches <= 0).any() or np.isinf(inches).any():
        raise ValueError(f"figsize must be a positive width and height in inches, not {figsize!r}")
    return Sheet(inches, None)


def is_absent(given: Any) -> bool:
    """Whether an argument is R's `NULL` or `NA`."""
    return given is None or is_na(given)


def require_order(labels: Labels, labels_as: str, **arguments: Any) -> None:
    """Refuse an argument with the `labels`, known to the user as `labels_as`, in another order."""
    table, axis = labels_as.split(".")
    for name, given in arguments.items():
        if isinstance(given, Hclust | Dist):
            by_label = f"{table}.reindex({axis}={name}.labels)"
            by_position = f"{table}.set_axis({name}.labels, axis={axis!r})"
            refuse_another_order(given.labels, labels, name, by_label, by_position)
        else:
            require_same_order(given, name, labels, labels_as)


def require_leaves(tree: Hclust, count: int, name: str) -> Hclust:
    if tree.n != count:
        raise ValueError(f"the tree for {name} has {tree.n} leaves, not {count}")
    return tree


def side_bar(given: Any, count: int, name: str) -> list[Track]:
    if given is None:
        return []
    colours = as_colours(given, name)
    if len(colours) != count:
        raise ValueError(f"{name} must hold {count} colours, not {len(colours)}")
    return [Track("", colours, None)]


def as_positions(given: Any, count: int, name: str) -> Ints:
    """The numbers of the rows or columns after which a gap or a line is drawn."""
    positions = as_vector([] if is_absent(given) else given, name)
    if not np.isin(positions, np.arange(count + 1)).all():
        raise ValueError(f"{name} must hold whole numbers from 0 to {count}, not {given!r}")
    return positions.astype(np.int64)


def as_cells(given: Any, name: str, table: Table, table_as: str) -> Any:
    """An array with an object for each cell of the table."""
    cells = np.asarray(given, dtype=object)
    if cells.shape != table.values.shape:
        raise ValueError(
            f"{name} must have the shape of {table_as}, {table.values.shape}, not {cells.shape}"
        )
    if isinstance(given, pd.DataFrame):
        by_label = f"{name}.reindex_like({table_as})"
        for offered, wanted in (given.index, table.rows), (given.columns, table.columns):
            refuse_another_order(offered, wanted, name, by_label, f"{name}.to_numpy()")
    return cells


def as_notes(cells: Any, name: str, write: Callable[[Any], str] | None = None) -> Any:
    """The text of each cell. By default a number has R's 15 digits, and a missing one none."""
    count = np.count_nonzero(cells[pd.notna(cells)] != "")
    if count > _MOST_NOTES:
        raise ValueError(
            f"{name} would write in {count:,} cells, and the limit is {_MOST_NOTES:,}. "
            "Leave it out, or draw a part of the table"
        )
    return np.vectorize(write or _as_note, otypes=[object])(cells)


def _as_note(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    return f"{cell:z.15g}" if isinstance(cell, float) else str(cell)


def is_symmetric(values: Floats) -> bool:
    height, width = values.shape
    return height == width and np.allclose(values, values.T, atol=0, equal_nan=True)
