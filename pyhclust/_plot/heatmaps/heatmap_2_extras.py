"""How `heatmap_2` dresses the cells: colours, notes, traces, separators, labels and the key."""

from typing import Any

import numpy as np
import pandas as pd

from pyhclust import colors
from pyhclust._inputs.arguments import as_finite, as_positive
from pyhclust._inputs.tables import Table, as_vector
from pyhclust._plot.arguments import one_colour, text_scale
from pyhclust._plot.heatmaps.arguments import as_cells, as_notes, as_positions
from pyhclust._plot.heatmaps.picture import CellTexts, Lettering, Trace
from pyhclust._plot.heatmaps.shades import (
    as_breaks,
    as_palette,
    even_breaks,
    require_one_colour_each,
)
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust.colors._meaning import as_colours

_MARGIN_LINE = 12  # Points in a line of R's margins,
_LAYOUT_UNIT = 75  # and in a unit of `keysize`, of which the cells get 4.
_NOTE_SCALE = 0.83  # R shrinks all text so in a layout of two by two.
_DEFAULT_BREAKS, _MOST_BREAKS = 16, 100_000
_DENSITY_POINTS = 512


def as_pair(given: Any, name: str) -> tuple[float, float]:
    pair = as_vector(given, name)
    if len(pair) != 2 or not ((pair >= 0) & np.isfinite(pair)).all():
        raise ValueError(f"{name} must be two numbers of 0 or more, not {given!r}")
    return pair[0], pair[1]


def palette_and_breaks(
    cells: Floats, col: Any, breaks: Any, is_centred: bool
) -> tuple[Floats, Floats]:
    if isinstance(col, str) and col.replace(".", "_") in colors.__all__:
        col = getattr(colors, col.replace(".", "_"))
    if breaks is None:
        breaks = len(col) + 1 if pd.api.types.is_list_like(col) else _DEFAULT_BREAKS
    if np.size(breaks) != 1:
        edges = as_breaks(breaks)
    elif (count := as_finite(np.ravel(breaks), "breaks")) % 1 or not 2 <= count <= _MOST_BREAKS:
        raise ValueError(
            f"breaks must be a list, or a count from 2 to {_MOST_BREAKS:,}, not {breaks!r}"
        )
    else:
        edges = even_breaks(cells, int(count), is_centred)
    is_function = callable(col) and not hasattr(col, "N")  # A colormap can be called too.
    palette = as_palette(col(len(edges) - 1) if is_function else col, "col", len(edges) - 1)
    require_one_colour_each(edges, palette)
    return palette, edges


def cell_notes(cellnote: Any, notecex: Any, notecol: Any, table: Table, drawn: Any) -> CellTexts:
    texts = as_notes(as_cells(cellnote, "cellnote", table, "x"), "cellnote")[drawn]
    colours = np.broadcast_to(one_colour(notecol, "notecol"), (*texts.shape, 4))
    return CellTexts(texts, _NOTE_SCALE * as_positive(notecex, "notecex"), colours)


def corner_size(keysize: Any, lwid: Any, lhei: Any) -> tuple[float, float]:
    """The width and height of the key's corner, which are also the depths of the trees."""

    def size(given: Any, name: str) -> float:
        if given is None:
            return _LAYOUT_UNIT * as_positive(keysize, "keysize")
        corner, cells = as_pair(given, name)
        if not cells:
            raise ValueError(f"{name} leaves no room for the cells")
        return _LAYOUT_UNIT * 4 * corner / cells

    return size(lwid, "lwid"), size(lhei, "lhei")


def lettering(
    side: str, texts: list[str], cex: Any, srt: Any, adj: Any, offset: Any, col: Any, margin: float
) -> Lettering:
    """A side's labels, from R's arguments whose names end in `side`, which is "Row" or "Col"."""
    justification = as_vector([] if adj is None else adj, f"adj{side}")
    if len(justification) > 2:
        raise ValueError(f"adj{side} must be one or two numbers, not {adj!r}")
    along, across, *_ = *justification, np.nan, np.nan
    colours = None if col is None else as_colours(col, f"col{side}")
    if texts and colours is not None and len(colours) not in (1, len(texts)):
        raise ValueError(f"col{side} must hold 1 or {len(texts)} colours, not {len(colours)}")
    return Lettering(
        texts,
        text_scale(cex, f"cex{side}"),
        {"Row": 0, "Col": 90}[side] if srt is None else as_finite(srt, f"srt{side}"),
        None if colours is None else np.resize(colours, (len(texts), 4)),
        (along, across),
        as_finite(offset, f"offset{side}"),
        _MARGIN_LINE * margin,
    )


def traces(
    trace: str, cells: Floats, breaks: Floats, guides: tuple[Any, Any], tracecol: Any, linecol: Any
) -> list[Trace]:
    """The lines that `trace` asks for. `guides` holds `vline` and `hline`."""

    def shares(values: Any) -> Floats:
        return np.asarray((values - breaks[0]) / (breaks[-1] - breaks[0]))

    return [
        Trace(
            side == "row",
            shares(cells),
            one_colour(tracecol, "tracecol"),
            shares(as_vector(np.median(breaks) if levels is None else levels, name)),
            one_colour(tracecol if linecol is None else linecol, "linecol"),
        )
        for side, name, levels in zip(("column", "row"), ("vline", "hline"), guides, strict=True)
        if trace in (side, "both")
    ]


def separators(
    after: tuple[Any, Any], sepwidth: Any, sepcolor: Any, shape: tuple[int, ...], revC: bool
) -> list[tuple[Floats, Any]]:
    """The rectangles for `colsep` and `rowsep`, in `after`. Each covers the next cell's start."""
    (height, width), (across, down) = shape, as_pair(sepwidth, "sepwidth")
    lefts = as_positions(after[0], width, "colsep") + 0.5
    tops = as_positions(after[1], height, "rowsep") + 0.5
    spans = np.column_stack([tops, tops + down])
    boxes = [[left, left + across, 0.5, height + 0.5] for left in lefts]
    boxes += [[0.5, width + 0.5, *span] for span in (spans if revC else height + 1 - spans)]
    return [(np.array(boxes), one_colour(sepcolor, "sepcolor"))] if boxes else []


def distribution(cells: Floats, codes: Ints, breaks: Floats, kind: str, densadj: Any) -> Floats:
    """The points of the "histogram" of the intervals, or of a Gaussian "density"."""
    if kind == "histogram":
        counts = np.bincount(codes.ravel() + 1, minlength=len(breaks))[1:]
        return np.column_stack([breaks.repeat(2)[1:-1], counts.repeat(2)])
    values = cells[codes >= 0]
    if values.size < 2:
        raise ValueError('density_info="density" needs at least 2 cells that are not missing')
    places, step = np.linspace(breaks[0], breaks[-1], _DENSITY_POINTS, retstep=True)
    counts = np.bincount(
        np.rint((values - breaks[0]) / step).astype(np.int64), minlength=len(places)
    )
    sd = values.std(ddof=1)
    spread = min(sd, np.ptp(np.percentile(values, [25, 75])) / 1.34) or sd or step
    silverman = 0.9 * spread * values.size**-0.2
    width = max(silverman * as_positive(densadj, "densadj"), step / 2)
    kernels = np.exp(-0.5 * (np.subtract.outer(places, places) / width) ** 2)
    return np.column_stack([places, kernels @ counts / (values.size * width * np.sqrt(2 * np.pi))])
