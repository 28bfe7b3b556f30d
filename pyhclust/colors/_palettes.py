"""The palettes of R, RColorBrewer and gplots."""

import colorsys
import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_number, as_positive, match_offered
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours


def colorRampPalette(
    colors: Any,
    bias: float = 1,
    space: str = "rgb",
    interpolate: str = "linear",
    alpha: bool = False,
) -> Callable[[int], list[str]]:
    """A function that gives `n` colours, evenly spaced on the way through `colors`.

    - `colors`: R's names, hex codes, or whatever else Matplotlib takes.
    - `bias`: above 1, it gives the last colours more room.
    - `space` and `interpolate`: only R's defaults are offered.
    - `alpha`: blend the colours' opacity too.

    >>> colorRampPalette(["red", "blue"])(3)
    ['#FF0000', '#7F007F', '#0000FF']
    """
    match_offered(space, ["rgb"], ["Lab"], "space")
    match_offered(interpolate, ["linear"], ["spline"], "interpolate")
    bias = as_positive(bias, "bias")
    channels = as_colours(colors, "colors")[:, : 4 if alpha else 3]
    if len(channels) == 1:
        channels = channels.repeat(2, axis=0)
    knots = np.array([knot**bias for knot in np.linspace(0, 1, len(channels)).tolist()])

    def ramp(n: int) -> list[str]:
        places = np.linspace(0, 1, _count(n))
        below = np.searchsorted(knots[:-1], places, side="right") - 1
        share = (places - knots[below]) / (knots[below + 1] - knots[below])
        low, high = channels[below], channels[below + 1]
        mixed = np.where(share[:, None] == 1, high, low + (high - low) * share[:, None])
        return _hex(mixed.clip(0, 1) * 255)

    return ramp


def brewer_pal(n: int, name: str) -> list[str]:
    """`n` colours of Cynthia Brewer's palette `name`, such as "RdYlBu", as in RColorBrewer.

    A palette has at least 3 colours, and at most 8 to 12. For any other `n`, the nearest size is
    given with a warning.

    >>> brewer_pal(3, "Set1")
    ['#E41A1C', '#377EB8', '#4DAF4A']
    """
    from cmap.data import colorbrewer

    sizes = [size for size in range(3, 13) if hasattr(colorbrewer, f"{name}_{size}")]
    if not sizes:
        known = sorted(each[:-2] for each in dir(colorbrewer) if each.endswith("_3"))
        raise ValueError(f"name must be one of {', '.join(known)}, not {name!r}")
    size = min(max(_count(n), sizes[0]), sizes[-1])
    if size != n:
        warnings.warn(
            f"{name} has tables of {sizes[0]} to {sizes[-1]} colours, so this one has {size}. "
            f"For {n}, use colorRampPalette(brewer_pal({size}, {name!r}))({n})",
            stacklevel=2,
        )
    return _hex(np.array(getattr(colorbrewer, f"{name}_{size}")))


def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: float | None = None,
    rev: bool = False,
) -> list[str]:
    """`n` colours round the circle of hues.

    `start` and `end` are hues from 0 to 1, by default once round from red. `s` is the saturation
    and `v` the brightness, also from 0 to 1. `alpha`, from 0 to 1, adds an opacity to each code,
    and `rev` reverses the list.

    >>> rainbow(3)
    ['#FF0000', '#00FF00', '#0000FF']
    """
    n = _count(n)
    end = max(1, n - 1) / max(1, n) if end is None else end
    _require_fractions(s=s, v=v, start=start, end=end)
    if start == end:
        raise ValueError(f"start and end must be different hues, but both are {start!r}")
    return _finished(_through_hsv((start, s, v), (end + (end < start), s, v), n), alpha, rev)


def heat_colors(n: int, alpha: float | None = None, rev: bool = False) -> list[str]:
    """`n` colours from red through yellow to nearly white.

    `alpha`, from 0 to 1, adds an opacity to each code, and `rev` reverses the list.

    >>> heat_colors(4)
    ['#FF0000', '#FF8000', '#FFFF00', '#FFFF80']
    """
    pale = _count(n) // 4
    edge = 1 / (2 * max(pale, 1))
    hot = _through_hsv((0, 1, 1), (1 / 6, 1, 1), _count(n) - pale)
    yellow = _through_hsv((1 / 6, 1 - edge, 1), (1 / 6, edge, 1), pale)
    return _finished(np.vstack([hot, yellow]), alpha, rev)


def terrain_colors(n: int, alpha: float | None = None, rev: bool = False) -> list[str]:
    """`n` colours from green through yellow and brown to nearly white.

    `alpha`, from 0 to 1, adds an opacity to each code, and `rev` reverses the list.

    >>> terrain_colors(3)
    ['#00A600', '#ECB176', '#F2F2F2']
    """
    half = _count(n) // 2
    low = _through_hsv((4 / 12, 1, 0.65), (2 / 12, 1, 0.9), half)
    high = _through_hsv((2 / 12, 1, 0.9), (0, 0, 0.95), _count(n) - half + 1)
    return _finished(np.vstack([low, high[1:]]), alpha, rev)


def topo_colors(n: int, alpha: float | None = None, rev: bool = False) -> list[str]:
    """`n` colours for a map: a third each of blues, greens and yellows.

    `alpha`, from 0 to 1, adds an opacity to each code, and `rev` reverses the list.

    >>> topo_colors(3)
    ['#4C00FF', '#00FF4D', '#FFFF00']
    """
    third = _count(n) // 3
    blues = _through_hsv((43 / 60, 1, 1), (31 / 60, 1, 1), _count(n) - 2 * third)
    greens = _through_hsv((23 / 60, 1, 1), (11 / 60, 1, 1), third)
    yellows = _through_hsv((10 / 60, 1, 1), (6 / 60, 0.3, 1), third)
    return _finished(np.vstack([blues, greens, yellows]), alpha, rev)


def cm_colors(n: int, alpha: float | None = None, rev: bool = False) -> list[str]:
    """`n` colours from cyan through white to magenta.

    `alpha`, from 0 to 1, adds an opacity to each code, and `rev` reverses the list.

    >>> cm_colors(3)
    ['#80FFFF', '#FFFFFF', '#FF80FF']
    """
    half, middle = divmod(_count(n), 2)
    palest = 0 if middle else 0.5 / max(half, 1)
    cyans = _through_hsv((6 / 12, 0.5, 1), (6 / 12, palest, 1), half + middle)
    magentas = _through_hsv((10 / 12, 0, 1), (10 / 12, 0.5, 1), half + 1)
    return _finished(np.vstack([cyans, magentas[1:]]), alpha, rev)


def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: float | None = None,
    rev: bool = False,
) -> list[str]:
    """`n` greys from `start` to `end`, where 0 is black and 1 is white.

    The steps are even in the power `gamma` of those levels. `alpha`, from 0 to 1, adds an opacity
    to each code, and `rev` reverses the list.

    >>> gray_colors(3)
    ['#4D4D4D', '#AEAEAE', '#E6E6E6']
    """
    _require_fractions(start=start, end=end)
    gamma = as_positive(gamma, "gamma")
    levels = [
        step ** (1 / gamma) for step in np.linspace(start**gamma, end**gamma, _count(n)).tolist()
    ]
    return _finished(np.outer(levels, np.ones(3)), alpha, rev)


def colorpanel(n: int, low: Any, mid: Any = None, high: Any = None) -> list[str]:
    """gplots' `n` colours from `low` to `high`, through `mid` if all three are given.

    >>> colorpanel(3, "blue", "yellow")
    ['#0000FF', '#808080', '#FFFF00']
    """
    given = [colour for colour in (low, mid, high) if colour is not None]
    if len(given) < 2:
        raise ValueError("colorpanel needs a colour for each end: low and high")
    n, knots = _count(n), np.rint(as_colours(given, "colorpanel")[:, :3] * 255)
    if len(knots) == 2:
        return _finished(_between(knots[0], knots[1], n) / 255)
    half = math.ceil(n / 2)
    lower, upper = _between(knots[0], knots[1], half), _between(knots[1], knots[2], half)
    return _finished(np.vstack([lower, upper[n % 2 :]]) / 255)


def greenred(n: int) -> list[str]:
    """gplots' `n` colours from green through black to red.

    >>> greenred(3)
    ['#00FF00', '#000000', '#FF0000']
    """
    return colorpanel(n, "green", "black", "red")


def redgreen(n: int) -> list[str]:
    """gplots' `n` colours from red through black to green.

    >>> redgreen(3)
    ['#FF0000', '#000000', '#00FF00']
    """
    return colorpanel(n, "red", "black", "green")


def bluered(n: int) -> list[str]:
    """gplots' `n` colours from blue through white to red.

    >>> bluered(3)
    ['#0000FF', '#FFFFFF', '#FF0000']
    """
    return colorpanel(n, "blue", "white", "red")


def redblue(n: int) -> list[str]:
    """gplots' `n` colours from red through white to blue.

    >>> redblue(3)
    ['#FF0000', '#FFFFFF', '#0000FF']
    """
    return colorpanel(n, "red", "white", "blue")


def as_hex(colours: Floats) -> list[str]:
    """RGBA rows as R writes them, with an opacity only where it is not full."""
    return [code.removesuffix("FF") for code in _finished(colours)]


def _count(n: Any) -> int:
    if not 0 <= (count := as_number(n, "n")) < math.inf:
        raise ValueError(f"n must be a number of colours, not {n!r}")
    return math.ceil(count)


def _require_fractions(**values: Any) -> None:
    for name, value in values.items():
        if not 0 <= as_number(value, name) <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {value!r}")


def _between(first: Any, last: Any, n: int) -> Floats:
    # Channel by channel: NumPy rounds in another way if any of several steps is 0.
    return np.column_stack([np.linspace(a, b, n) for a, b in zip(first, last, strict=True)])


def _through_hsv(first: Any, last: Any, n: int) -> Floats:
    """The RGB rows of `n` colours, in even steps of hue, saturation and value."""
    steps = _between(first, last, n).tolist()
    return np.array([colorsys.hsv_to_rgb(h % 1, s, v) for h, s, v in steps]).reshape(-1, 3)


def _finished(channels: Floats, alpha: float | None = None, rev: bool = False) -> list[str]:
    """Hex codes for channels from 0 to 1, which R rounds."""
    if alpha is not None:
        _require_fractions(alpha=alpha)
        channels = np.insert(channels, 3, alpha, axis=1)
    return _hex(255 * channels + 0.5)[:: -1 if rev else 1]


def _hex(channels: Floats) -> list[str]:
    """Codes for channels from 0 to 255, which are truncated."""
    digits = channels.astype(np.uint8).tobytes().hex(" ", channels.shape[1]).upper()
    return ["#" + code for code in digits.split()]
