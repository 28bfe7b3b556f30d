"""Default colours for the groups in one figure, so that no colour means two things."""

from functools import cache
from itertools import cycle

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours

# Dark enough to be read as text on white.
_INKS = (
    "#1F77B4 #E66A00 #2CA02C #D62728 #9467BD #8C564B #E0529C #0FA3B1 #9A9A00 "
    "#1B2A80 #00594C #800020 #C99700 #B000D0 #5F7F8F #4B5D16 #F0806C #6A8DFF"
)
_FILLS = (
    "#4E9BD8 #F5A03C #5DBB63 #E8605F #A583D1 #F3D74B #F59BCB #57D3D0 #A9764F "
    "#35508F #C2E084 #A32C63 #1F7A6B #C6C9F5"
)
_LIGHTNESS = {_INKS: (0.35, 0.74), _FILLS: (0.42, 0.92)}
# Distances in Oklab. Lightness counts for less, as it tells thin lines apart less well than hue.
_WEIGHTS = np.array([0.6, 1, 1])
_APART_IN_A_GROUP, _APART_FROM_OTHERS = 0.045, 0.125
_MOST_CHOSEN = 60  # More colours than this cannot be told apart, however they are chosen.


class Palette:
    """Hands out colours, each lot as far as it can be from those that are in use."""

    def __init__(self) -> None:
        self._in_use = np.empty((0, 3))
        self.ramps = cycle(["BuGn", "BuPu", "GnBu"])  # pheatmap's, for numbers.

    def avoid(self, colours: Floats) -> None:
        """Note colours that are in use."""
        self._in_use = np.vstack([self._in_use, _oklab(colours[:_MOST_CHOSEN]) * _WEIGHTS])

    def inks(self, count: int) -> Floats:
        """RGBA rows for lines and text."""
        return self._take(count, _INKS)

    def fills(self, count: int) -> Floats:
        """RGBA rows for areas."""
        return self._take(count, _FILLS)

    def _take(self, count: int, favourites: str) -> Floats:
        """Each is the first favourite that stands apart, or else the colour that is furthest."""
        colours, places = _candidates(favourites)
        gaps = np.linalg.norm(places[:, np.newaxis] - self._in_use, axis=2)
        room = gaps.min(axis=1, initial=np.inf) / _APART_FROM_OTHERS
        chosen = []
        for _ in range(min(count, _MOST_CHOSEN)):
            is_apart = room[: len(favourites.split())] >= 1
            chosen.append(is_apart.argmax() if is_apart.any() else room.argmax())
            gaps = np.linalg.norm(places - places[chosen[-1]], axis=1)
            room = np.minimum(room, gaps / _APART_IN_A_GROUP)
        self.avoid(colours[chosen])
        return np.vstack([colours[chosen], _golden_hues(count - len(chosen))])


@cache
def _candidates(favourites: str) -> tuple[Floats, Floats]:
    """The favourites and then a grid of colours like them, and the place of each."""
    grid = np.linspace(0, 238 / 255, 8)[np.indices((8, 8, 8)).reshape(3, -1).T]
    lightness, a, b = _oklab(grid).T
    darkest, lightest = _LIGHTNESS[favourites]
    is_fit = (darkest < lightness) & (lightness < lightest) & (np.hypot(a, b) > 0.05)
    is_fit &= np.hypot(a, b) < 0.24  # Neither grey nor glaring.
    colours = np.vstack([as_colours(favourites.split(), ""), np.insert(grid[is_fit], 3, 1, axis=1)])
    return colours, _oklab(colours) * _WEIGHTS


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
