"""Share out the room for a heat map, in points. Pairs are (x, y), so the columns come first."""

from typing import NamedTuple

import numpy as np

from pyhclust._plot.canvas.heatmaps.ruler import LEADER, Gauge, Ruler
from pyhclust._plot.canvas.keys import KeyColumn, key_column
from pyhclust._plot.canvas.style import (
    BOLD,
    GAP,
    LINE_HEIGHT,
    POINTS_PER_INCH,
    font_size,
    font_within,
    lines_in,
    longest,
    room_for,
)
from pyhclust._plot.heatmaps.picture import Picture, Side
from pyhclust._runtime.arrays import Floats

PAD = 6  # Round the picture, and between its parts.
BAR = np.array([10, 150])  # The colour key on the right.
_TITLE = 1.3  # Of the picture's font.

_LEAST_CORNER = 11  # Font sizes.
_LEAST_LEGEND_ROOM, _WIDEST_FOR_TITLE = 400, 720
# Of a given size, the cells keep a share that depends on their number, and long labels leave
# another to the trees and keys.
_CELL_SHARES, _AMPLE_CELL, _KEYS_SHARE = (0.25, 0.42), 14, 0.25
_LARGEST = 600 * POINTS_PER_INCH


class Band(NamedTuple):
    """A strip beside the cells, by its distances from them."""

    near: float
    far: float


class Plan(NamedTuple):
    size: Floats
    zoom: float  # Where the room is short, all but the cells has shrunk by this factor.
    font: float
    title_font: float
    note_font: float
    rulers: list[Ruler]
    fixed: Floats  # The lengths that the user has asked for, or infinity.
    is_square: bool
    has_slant: bool  # Then the labels stick out by an amount that depends on the cells' size.
    corner: Floats  # The size of a key at the top left.
    before: Floats  # The least room left of the cells and above them, without the title,
    after: Floats  # and for the labels on the right and below.
    legends: KeyColumn | None


def make_plan(picture: Picture, room: Floats) -> Plan:
    """Plan the picture for the width and height in `room`. Either is NaN if it is free."""
    font, is_free = picture.font or font_size(), np.isnan(room)
    columns, rows = picture.columns, picture.rows
    needed = _AMPLE_CELL * np.array([len(columns.order), len(rows.order)])
    spare = room - np.clip(needed, *np.outer(_CELL_SHARES, room))
    widest, deepest = spare - _KEYS_SHARE * room
    gauges = [Gauge(columns, 270, font, deepest), Gauge(rows, 0, font, widest)]
    note_font, note = _note_size(picture, font)
    fixed, lengths = _lengths(picture, gauges, note_font * note)
    is_square = picture.is_square and not np.isfinite(fixed).any()

    corner = _corner(picture, font)
    before = _before(picture, font, corner)
    left = max(before[0], gauges[0].overhang - lengths[0] / gauges[0].n / 2)
    above = before[1] + title_height(picture.main, font) + 2 * PAD
    right, below = _depth(gauges[1], columns, font), _depth(gauges[0], rows, font)
    free_height = max(lengths[1] + below, _LEAST_LEGEND_ROOM)
    keys = _size_of_keys(
        picture, font, free_height if is_free[1] else max(room[1] - above, room[1] / 2)
    )
    margins = np.array([left + right + keys[0] + 2 * PAD, above + below])

    zoom = float(np.fmin.reduce(spare / margins, initial=1))
    lengths = np.where(is_free, lengths, np.minimum(room - zoom * margins, fixed))
    if is_square and not is_free.all():
        lengths[:] = lengths[~is_free].min()
    title = BOLD * longest([picture.main], _TITLE * font) + 2 * PAD
    least = [min(title, _WIDEST_FOR_TITLE), zoom * (above + keys[1])]
    size = np.where(is_free, np.maximum(lengths + zoom * margins, least), room)
    if size.max() > _LARGEST:
        raise ValueError(
            f"the figure would be {size.max() / POINTS_PER_INCH:,.0f} inches long, and the limit "
            f"is {_LARGEST // POINTS_PER_INCH}. Ask for smaller cells, or a smaller figure"
        )

    rulers = [gauge.ruler(length, zoom) for gauge, length in zip(gauges, lengths, strict=True)]
    return Plan(
        size,
        zoom,
        zoom * font,
        title_font=font_within(picture.main, zoom * _TITLE * font, size[0] - 2 * zoom * PAD),
        note_font=min(zoom * note_font, *np.divide([ruler.cell for ruler in rulers], note)),
        rulers=rulers,
        fixed=fixed,
        is_square=is_square,
        has_slant=any(gauge.has_slant for gauge in gauges),
        corner=zoom * corner,
        before=zoom * before,
        after=zoom * np.array([rows.labels.least_room, columns.labels.least_room]),
        legends=_legends(picture, zoom * font, size[1] - zoom * above + 1e-6),
    )


def bands(side: Side, font: float, zoom: float) -> list[Band]:
    """A band for each track, and then one for the tree."""
    thickness, space = 1.1 * font, 2 * zoom
    *nears, last = 2 * space + (thickness + space) * np.arange(len(side.tracks) + 1)
    depth = zoom * side.tree_depth if side.tree is not None else 0
    return [*(Band(near, near + thickness) for near in nears), Band(last, last + depth)]


def title_height(main: str, font: float) -> float:
    return _height(main, _TITLE * font) + font / 2 if main else 0


def _height(text: str, font: float) -> float:
    return lines_in([text]) * LINE_HEIGHT * font


def _note_size(picture: Picture, font: float) -> tuple[float, Floats]:
    """The font of the texts in the cells, and the cell that they need, in font sizes."""
    if picture.notes is None:
        return 0, np.ones(2)
    texts = sorted(set(picture.notes.texts.flat))
    cell = [room_for(texts, 10) / 10 + 0.3, lines_in(texts) * LINE_HEIGHT]
    return font * picture.notes.scale, np.array(cell)


def _lengths(picture: Picture, gauges: list[Gauge], least_cell: Floats) -> tuple[Floats, Floats]:
    """The width and height of all cells: as the user has fixed them, and as would suit them."""
    width, height = picture.columns.cell, picture.rows.cell
    if picture.is_square:
        width, height = width or height, height or width
    fixed = np.array(
        [gauges[0].length_for(width or np.inf), gauges[1].length_for(height or np.inf)]
    )
    natural = np.array(list(map(Gauge.natural_length, gauges, least_cell)))
    return fixed, np.where(
        np.isfinite(fixed), fixed, natural.max() if picture.is_square else natural
    )


def _corner(picture: Picture, font: float) -> Floats:
    if picture.key is None or picture.key.corner is None:
        return np.zeros(2)
    return np.maximum(picture.key.corner, _LEAST_CORNER * font)


def _before(picture: Picture, font: float, corner: Floats) -> Floats:
    left, top = (bands(side, font, 1)[-1].far for side in (picture.rows, picture.columns))
    is_top_free = picture.columns.tree is None and not picture.columns.tracks
    return np.maximum([left, top], [0 if is_top_free else corner[0], corner[1]])


def _depth(gauge: Gauge, other: Side, font: float) -> float:
    """The room for a side's labels and title, and for the names of the `other` side's tracks."""
    side = gauge.side
    labels = gauge.depth + LEADER * ("" in side.labels.texts)
    title = _height(side.title, font) + 2 * GAP if side.title else 0
    names = [track.name for track in other.tracks if other.names_tracks]
    return max(labels + title, BOLD * longest(names, font) + 2 * GAP, side.labels.least_room)


def _size_of_keys(picture: Picture, font: float, tallest: float) -> Floats:
    """The width and height of the colour key and the legends on the right."""
    size, key = np.zeros(2), picture.key
    if key is not None and key.corner is None:
        ends = [f"{end:.4g}" for end in picture.shades.breaks[[0, -1]]]
        labels = longest(key.tick_labels or [*ends, "-0.00"], font) + 2 * font * bool(key.label)
        size += np.add(BAR, [2 * PAD + font + labels, font])
    if (legends := _legends(picture, font, tallest)) is not None:
        size = np.array([size[0] + 2 * PAD + legends.width, max(size[1], legends.height)])
    return size


def _legends(picture: Picture, font: float, tallest: float) -> KeyColumn | None:
    return key_column(picture.legends, font, tallest) if picture.legends else None
