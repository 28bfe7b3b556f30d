"""Default colours for the groups in one figure, so that no colour means two things."""

from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours

_MOST_CHOSEN = 60  # More colours than this cannot be told apart, however they are chosen.
# In distances, lightness counts for less than hue, and for least between one lot and another.
_WITHIN, _BETWEEN = np.array([0.6, 1, 1]), np.array([0.35, 1, 1])


class _Stock(NamedTuple):
    """Distances and lightness are in Oklab."""

    favourites: str
    lightness: tuple[float, float]  # Of further colours.
    within: float  # The distance that is enough within one lot,
    between: float  # and from the colours in use.


# Dark enough to be read as text on white.
_INKS = _Stock(
    "#1F77B4 #E66A00 #2CA02C #D62728 #9467BD #8C564B #E0529C #0FA3B1 #9A9A00 "
    "#1B2A80 #00594C #800020 #C99700 #B000D0 #5F7F8F #4B5D16 #F0806C #6A8DFF",
    (0.35, 0.74),
    within=0.09,
    between=0.125,
)
# Each bar has its own place and key, so its levels matter more than its neighbours do.
_FILLS = _Stock(
    "#4E9BD8 #F5A03C #5DBB63 #E8605F #A583D1 #F3D74B #57D3D0 #A9764F #F59BCB "
    "#35508F #C2E084 #A32C63 #1F7A6B #C6C9F5 #C4571A #6B4AA8 #8F9A2B #F7C9A5",
    (0.42, 0.92),
    within=0.09,
    between=0.04,
)


class Palette:
    """Hands out colours, each lot as far as it can be from those that are in use."""

    def __init__(self) -> None:
        self._in_use = np.empty((0, 3))
        self.ramps = cycle(["BuGn", "BuPu", "GnBu"])  # pheatmap's, for numbers.

    def avoid(self, colours: Floats) -> None:
        """Note colours that are in use."""
        self._in_use = np.vstack([self._in_use, _oklab(colours[:_MOST_CHOSEN])])

    def inks(self, count: int) -> Floats:
        """RGBA rows for lines and text."""
        return self._take(count, _INKS)

    def fills(self, count: int) -> Floats:
        """RGBA rows for areas."""
        return self._take(count, _FILLS)

    def greys(self, count: int) -> Floats:
        """Dark and light by turns, which leaves every hue to others."""
        shades = 0.2 + 0.38 * (np.arange(count) % 2) + np.linspace(0, 0.08, count)
        return np.column_stack([shades, shades, shades, np.ones(count)])

    def _take(self, count: int, stock: _Stock) -> Floats:
        """Each is the first favourite that stands apart, or else the colour that is furthest."""
        colours, places = _candidates(stock)
        gaps = np.linalg.norm((places[:, np.newaxis] - self._in_use) * _BETWEEN, axis=2)
        room = gaps.min(axis=1, initial=np.inf) / stock.between
        chosen = []
        for _ in range(min(count, _MOST_CHOSEN)):
            is_apart = room[: stock.favourites.count("#")] >= 1
            chosen.append(is_apart.argmax() if is_apart.any() else room.argmax())
            gaps = np.linalg.norm((places - places[chosen[-1]]) * _WITHIN, axis=1)
            room = np.minimum(room, gaps / stock.within)
        self.avoid(colours[chosen])
        return np.vstack([colours[chosen], _golden_hues(count - len(chosen))])


@cache
def _candidates(stock: _Stock) -> tuple[Floats, Floats]:
    """The favourites and then a grid of colours like them, and the place of each."""
    grid = np.linspace(0, 238 / 255, 8)[np.indices((8, 8, 8)).reshape(3, -1).T]
    lightness, a, b = _oklab(grid).T
    darkest, lightest = stock.lightness
    is_fit = (darkest < lightness) & (lightness < lightest)
    is_fit &= np.abs(np.hypot(a, b) - 0.135) < 0.075  # Neither grey nor glaring.
    favourites = as_colours(stock.favourites.split(), "favourites")
    colours = np.vstack([favourites, np.insert(grid[is_fit], 3, 1, axis=1)])
    return colours, _oklab(colours)


def _golden_hues(count: int) -> Floats:
    """Steps of the golden ratio never repeat a hue."""
    from matplotlib.colors import hsv_to_rgb

    hues = np.arange(count) * (np.sqrt(5) - 1) / 2 % 1
    return np.insert(hsv_to_rgb(np.column_stack(np.broadcast_arrays(hues, 0.8, 0.7))), 3, 1, axis=1)


def _oklab(colours: Floats) -> Floats:
    """Björn Ottosson's space, in which equal distances look about equally large."""
    to_cones = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
    to_lab = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
    return np.asarray(
        np.cbrt(colours[:, :3] ** 2.2 @ np.transpose(to_cones)) @ np.transpose(to_lab)
    )
