"""The legends of annotation tracks. Sizes are in points, and are known before there is a figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.offsetbox import DrawingArea
from matplotlib.text import Text

from pyhclust._plot.canvas.style import BOLD, PLAIN, longest, one_line, room_for
from pyhclust._plot.tracks import Levels, Ramp, Track
from pyhclust._runtime.arrays import Floats

MOST_LEVELS = 60
# In font sizes.
_LINE, _SWATCH, _INDENT, _GUTTER = 1.35, 1.05, 1.45, 1.2
_RAMP_LINES = 4


class KeyColumn(NamedTuple):
    box: DrawingArea
    width: float
    height: float


class _Entry(NamedTuple):
    """A title if it has no colours. Several colours are a ramp, with a text at each end."""

    texts: list[str]
    colours: Floats | None = None
    lines: float = 1


def key_column(tracks: Sequence[Track], size: float, height: float) -> KeyColumn:
    """The keys in a font of this `size`, one under another, in columns no taller than `height`."""
    line = _LINE * size
    columns = _in_columns([list(_entries(track)) for track in tracks], height / line)
    tall = line * max((sum(entry.lines for entry in column) for column in columns), default=0)
    box, left = DrawingArea(0, tall), 0.0
    for column in columns:
        top = tall
        for entry in column:
            for artist in _drawn(entry, left, top, size):
                box.add_artist(artist)
            top -= line * entry.lines
        titles = [text for entry in column if entry.colours is None for text in entry.texts]
        names = [text for entry in column if entry.colours is not None for text in entry.texts]
        box.width = left + max(BOLD * longest(titles, size), _INDENT * size + room_for(names, size))
        left = box.width + _GUTTER * size
    return KeyColumn(box, box.width, tall)


def _entries(track: Track) -> Iterator[_Entry]:
    if track.key is not None and track.name:
        yield _Entry([one_line(track.name)])
    match track.key:
        case Ramp(low, high, colours) if low < high:
            yield _Entry(_ends(high, low), colours, _RAMP_LINES)
        case Ramp(low, _, colours):
            yield _Entry([f"{low:.7g}"], colours[[len(colours) // 2 - 1]])
        case Levels(names, colours, _):
            shown = len(names) if len(names) <= MOST_LEVELS else MOST_LEVELS - 1
            yield from (_Entry([one_line(names[at])], colours[[at]]) for at in range(shown))
            if shown < len(names):
                yield _Entry([f"and {len(names) - shown:,} more"], np.zeros((1, 4)))


def _ends(*numbers: float) -> list[str]:
    """With as few digits as tell them apart, and no exponent for thousands."""
    for digits in range(3, 18):
        texts = [f"{float(f'{number:.{digits}g}'):.{max(digits, 6)}g}" for number in numbers]
        if len(set(texts)) > 1:
            break
    return texts


def _in_columns(keys: list[list[_Entry]], most_lines: float) -> list[list[_Entry]]:
    """A key that does not fit under the last one starts a column, and goes on in the next ones."""
    columns: list[list[_Entry]] = []
    used = np.inf
    gap = _Entry([], lines=0.6)
    for key in filter(None, keys):
        if used + gap.lines + sum(entry.lines for entry in key) <= most_lines:
            key = [gap, *key]
        else:
            columns.append([])
            used = 0
        for entry in key:
            if used + entry.lines > most_lines and used > 1:
                columns.append([_Entry([])] if key[0].colours is None else [])
                used = len(columns[-1])
            columns[-1].append(entry)
            used += entry.lines
    return columns


def _drawn(entry: _Entry, left: float, top: float, size: float) -> Iterator[Artist]:
    middles = top - _LINE * size * np.array([0.5, entry.lines - 0.5])
    is_title = entry.colours is None
    for text, middle in zip(entry.texts, middles, strict=False):
        place = left + (0 if is_title else _INDENT * size), middle - 0.35 * size
        yield Text(*place, text, size=size, weight="bold" if is_title else "normal", **PLAIN)
    if entry.colours is not None:
        side = _SWATCH * size
        starts = np.linspace(middles[1] - side / 2, middles[0] + side / 2, len(entry.colours) + 1)
        # Each strip reaches the top, so that no seam shows between two.
        strips = [
            [(left, y), (left + side, y), (left + side, starts[-1]), (left, starts[-1])]
            for y in starts[:-1]
        ]
        yield PolyCollection(strips, facecolors=entry.colours, linewidths=0)
