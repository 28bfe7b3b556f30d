"""Make, save and show figures."""

import io
import math
import os
import zlib
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pyhclust._io.atomic import atomic_write

_MOST_PIXELS, _MOST_PIXELS_A_SIDE = 50e6, 65_000
_COMPRESSION: dict[str, dict[str, Any]] = {
    # For flat colours, run lengths are twice as quick as zlib's default, and no larger.
    "png": {"compress_type": zlib.Z_RLE},
    "tif": {"compression": "tiff_lzw"},
    "tiff": {"compression": "tiff_lzw"},
}
_LIVE_IN_NOTEBOOKS = ("ipympl", "widget", "nbagg", "notebook")


class TextFigure(Figure):
    """In its PDF and SVG files, text can be searched and edited."""

    def savefig(self, fname: Any, **options: Any) -> None:
        suffix = Path(fname).suffix[1:] if isinstance(fname, str | os.PathLike) else ""
        kind = options.get("format") or suffix or mpl.rcParams["savefig.format"]
        if "backend" not in options and (compression := _COMPRESSION.get(kind.lower())):
            options.setdefault("pil_kwargs", compression.copy())
            # Only Agg takes those. A new canvas would measure every text again.
            if not isinstance(self.canvas, FigureCanvasAgg):
                options["backend"] = "agg"
        with mpl.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
            super().savefig(fname, **options)


def new_figure(inches: Any, layout: str = "none", is_shown: bool = True) -> Figure:
    """pyplot shows a figure, and keeps it until it is closed, only if it `is_shown`."""
    if not is_shown:
        return TextFigure(tuple(inches), layout=layout)  # type: ignore[arg-type]
    import matplotlib.pyplot as plt

    return plt.figure(figsize=tuple(inches), layout=layout, FigureClass=TextFigure)


def save_figure(figure: Figure, path: Path, dpi: float) -> None:
    """Write the file whole or not at all. A very large picture gets fewer dots to the inch."""
    width, height = figure.get_size_inches()
    dpi = min(
        dpi, math.sqrt(_MOST_PIXELS / width / height), _MOST_PIXELS_A_SIDE / max(width, height)
    )
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:], dpi=dpi)


def png_for_notebook(figure: Figure) -> bytes | None:
    """The picture, unless the notebook is about to show the figure by itself."""
    import matplotlib.pyplot as plt

    backend = plt.get_backend().lower()
    if figure.canvas.manager is not None and any(name in backend for name in _LIVE_IN_NOTEBOOKS):
        return None
    figure.savefig(picture := io.BytesIO(), format="png")
    if "inline" in backend:
        plt.close(figure)  # Or it is shown again when the cell ends.
    return picture.getvalue()
