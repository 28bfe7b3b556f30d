"""The palettes, and colours for clusters, beside R's."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import pyhclust as ph
from benchmarks.timing import Row, race_r
from pyhclust import colors

# The other palettes are made in the same way as one of these.
_PALETTES: dict[str, tuple[Callable[[int], list[str]], str]] = {
    "colorRampPalette": (
        lambda n: colors.colorRampPalette(["navy", "white", "red"])(n),
        "colorRampPalette(c('navy', 'white', 'red'))(n)",
    ),
    "rainbow": (colors.rainbow, "rainbow(n)"),
    "heat_colors": (colors.heat_colors, "heat.colors(n)"),
    "gray_colors": (colors.gray_colors, "gray.colors(n)"),
    "bluered": (colors.bluered, "gplots::bluered(n)"),
}


def _assert_same_texts(found: Any, expected: Any) -> None:
    assert list(found) == list(expected)


_row = partial(race_r, "Colours", check=_assert_same_texts)


def beside_r() -> Iterator[Row]:
    for n in 20, 1000:
        for name, (ours, code) in _PALETTES.items():
            yield _row(f"{name}, {n:,} colours", partial(ours, n), code, n=n)
    ours = partial(colors.brewer_pal, 9, "Set1")
    yield _row("brewer_pal, 9 colours", ours, "RColorBrewer::brewer.pal(9, 'Set1')")
    for n in 50, 20_000:  # WGCNA is not in the test R, so a bare look-up stands in.
        labels, names = np.arange(n) % 30, np.array(ph.standardColors())
        code = "c('grey', names)[labels + 1]"
        ours = partial(ph.labels2colors, labels)
        yield _row(f"labels2colors, {n:,} labels", ours, code, labels=labels, names=names)
