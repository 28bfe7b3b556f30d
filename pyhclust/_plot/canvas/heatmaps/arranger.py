"""Keep the parts of a heat map together, and inside their room, at whatever size that ends up."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox, BboxTransformTo, TransformedBbox

from pyhclust._plot.canvas.heatmaps.plan import BAR, PAD, Band, Plan, title_height
from pyhclust._plot.canvas.style import pixels
from pyhclust._runtime.arrays import Floats

_MOST_PASSES = 4


class PartAxes(Axes):
    """The `Arranger` places it. To `tight_layout` it just fills its cell of the grid."""

    def get_tightbbox(self, *arguments: Any, for_layout_only: bool = False, **options: Any) -> Any:
        if for_layout_only and (cell := self.get_subplotspec()) is not None:
            return cell.get_position(self.figure.figure).transformed(self.figure.transSubfigure)
        return super().get_tightbbox(*arguments, **options)


class Strip(NamedTuple):
    """A tree or the tracks, left of the cells or above them."""

    ax: Axes
    is_left: bool
    band: Band


class Arranger(Artist):
    """Draws nothing. It runs before the other artists, and makes room for the text as it then is.

    It works in pixels. The room is that of `host`, or else the whole figure.
    """

    zorder = -np.inf

    def __init__(
        self, host: Axes | None, cells: Axes, strips: list[Strip], key: Axes | None, plan: Plan
    ) -> None:
        super().__init__()
        self._host, self._plan = host, plan
        self._cells, self._strips, self._key = cells, strips, key
        whole = TransformedBbox(Bbox.unit(), cells.figure.transSubfigure)
        self._room = whole if host is None else host.bbox
        cells.figure.add_artist(self)
        self._arrange(None)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        return self._room.frozen()

    def draw(self, renderer: Any) -> None:
        for axis in self._cells.xaxis, self._cells.yaxis:
            # Matplotlib measures every label twice more to place a title, even an empty one.
            vars(axis)["_autolabelpos"] = bool(axis.get_label_text())
        for _ in range(_MOST_PASSES):
            previous = self._cells.bbox.frozen()
            self._arrange(renderer)
            has_settled = np.allclose(previous, self._cells.bbox, rtol=0, atol=0.5)
            if has_settled or not self._plan.has_slant:
                break

    def _arrange(self, renderer: Any) -> None:
        """Without a renderer nothing is measured, and the cells get their planned size."""
        plan, point = self._plan, pixels(self._cells, 1)
        pad = point * plan.zoom * PAD
        room = self._room.frozen().padded(-pad)
        if self._host is None and self._cells.figure.get_suptitle():
            room.y1 -= 0.02 * room.height + point * title_height("one line", plan.font)

        left, below, right, above = _overhang(self._cells, self._lettered(), renderer)
        left, above = np.maximum([left, above], point * plan.before)
        right, below = np.maximum([right, below], point * plan.after)
        title = point * title_height(self._cells.get_title(), plan.font)
        around_key = (
            np.zeros(4) if self._key is None else _overhang(self._key, [self._key], renderer)
        )
        bar = np.zeros(2)
        if self._key is not None and not plan.corner.any():
            bar += point * plan.zoom * BAR + around_key[2:] + [2 * pad, 0]
        legends = np.zeros(2)
        if plan.legends is not None:
            legends += [point * plan.legends.width + 2 * pad, point * plan.legends.height]

        margins = np.array([left + right + bar[0] + legends[0], title + above + below])
        size = np.minimum(room.size - margins, point * plan.fixed).clip(min=1)
        if renderer is None:
            size = point * np.array([ruler.length for ruler in plan.rulers])
        if plan.is_square:
            size[:] = size.min()
        used = size + margins + [0, max(0, max(bar[1], legends[1]) - size[1] - below)]
        x, y = [room.x0, room.y1] + (room.size - used).clip(min=0) * [0.5, -0.5]
        cells = Bbox.from_bounds(x + left, y - title - above - size[1], *size)

        self._move_cells(cells, point)
        self._move_title((cells.x0 + cells.x1) / 2, y, room, renderer)
        if self._key is not None and plan.corner.any():
            width, height = point * plan.corner - pad
            outer = np.array([x, y - title - height, x + width, y - title])
            _move(self._key, outer + around_key * [1, 1, -1, -1])
        elif self._key is not None:
            start, foot = cells.x1 + right, max(cells.y1 - bar[1], room.y0 + around_key[1])
            _move(self._key, [start + 2 * pad, foot, *[start + bar[0], cells.y1] - around_key[2:]])
        if plan.legends is not None:
            plan.legends.box.set_offset(
                (cells.x1 + right + bar[0] + 2 * pad, cells.y1 - legends[1])
            )

    def _lettered(self) -> list[Artist]:
        """The axes that have the labels of the cells, and the names of the tracks."""
        names = [ax.xaxis if is_left else ax.yaxis for ax, is_left, _ in self._strips if ax.axison]
        return [self._cells.xaxis, self._cells.yaxis, *names]

    def _move_cells(self, cells: Bbox, point: float) -> None:
        _move(self._cells, cells.extents)
        for ax, is_left, (near, far) in self._strips:
            if is_left:
                _move(ax, [cells.x0 - point * far, cells.y0, cells.x0 - point * near, cells.y1])
            else:
                _move(ax, [cells.x0, cells.y1 + point * near, cells.x1, cells.y1 + point * far])

    def _move_title(self, middle: float, top: float, room: Bbox, renderer: Any) -> None:
        """As near to the `middle` as the room allows."""
        title, to_room = self._cells.title, BboxTransformTo(self._room)
        half = 0 if renderer is None else title.get_window_extent(renderer).width / 2
        place = np.clip(middle, room.x0 + half, room.x1 - half), top
        title.set(transform=to_room, position=to_room.inverted().transform(place), va="top")


def _overhang(ax: Axes, artists: Sequence[Artist], renderer: Any) -> Floats:
    """How far the artists reach past the left, bottom, right and top of the Axes."""
    boxes = [artist.get_tightbbox(renderer) for artist in artists if renderer is not None]
    outer = Bbox.union([ax.bbox, *(box for box in boxes if box is not None)])
    return np.abs(np.subtract(outer.extents, ax.bbox.extents, dtype=np.float64))


def _move(ax: Axes, extents: Any) -> None:
    low, high = np.reshape(extents, (2, 2))
    box = Bbox([low, np.maximum(high, low + 1)])  # The user may have shrunk the figure since.
    ax.set_position(box.transformed(ax.figure.transSubfigure.inverted()))
