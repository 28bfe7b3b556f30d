"""From values to colours."""

from typing import Any

import numpy as np

from pyhclust._inputs.tables import as_vector
from pyhclust._runtime.arrays import Floats, Ints
from pyhclust.colors._meaning import as_colours


def as_palette(given: Any, name: str, count: int | None = None) -> Floats:
    """A list of colours, or `count` of a Matplotlib colormap's; by default all of them."""
    import matplotlib as mpl
    from matplotlib.colors import Colormap

    if isinstance(given, Colormap) or (isinstance(given, str) and given in mpl.colormaps):
        colormap = mpl.colormaps.get_cmap(given)
        return np.asarray(colormap(np.linspace(0, 1, count or colormap.N)))
    if callable(given):
        raise TypeError(f"{name} must be a list of colours: call the palette, as in bluered(50)")
    return as_colours(given, name)


def as_breaks(given: Any, may_repeat: bool = False) -> Floats:
    """The user's breaks, sorted."""
    breaks = np.sort(as_vector(given, "breaks"))
    if len(breaks) < 2 or np.isnan(breaks).any():
        raise ValueError("breaks must hold at least 2 numbers, and no missing one")
    repeated = breaks[1:][breaks[1:] == breaks[:-1]]
    if repeated.size and not (may_repeat and breaks[0] < breaks[-1]):
        raise ValueError(f"breaks holds {repeated[0]:.15g} twice. Pass np.unique(breaks)")
    return breaks


def require_one_colour_each(breaks: Floats, colours: Floats) -> None:
    if not np.isfinite(breaks).all():
        raise ValueError("breaks must be finite")
    if len(breaks) != len(colours) + 1:
        raise ValueError(
            f"{len(colours)} colours need {len(colours) + 1} breaks, but there are {len(breaks)}"
        )


def even_breaks(values: Floats, count: int, is_centred: bool) -> Floats:
    """`count` breaks over the range of the values, or as far to either side of 0."""
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if np.isnan(low):
        raise ValueError("every cell is missing, or became so when a constant line was scaled")
    if is_centred:
        high = max(-low, high)
        low = -high
    with np.errstate(all="ignore"):
        breaks = np.linspace(low, high, count)
        if not (np.diff(breaks) > 0).all():
            raise ValueError(
                f"the cells range from {low:.17g} to {high:.17g}, which cannot be divided among "
                "the colours. Give the breaks yourself"
            )
    return breaks


def intervals(values: Floats, breaks: Floats) -> Ints:
    """The interval of each value, or -1. Each includes its upper end, and the first its lower."""
    codes = np.searchsorted(breaks[1:], values)
    codes[~((values >= breaks[0]) & (values <= breaks[-1]))] = -1
    return codes
