"""The arguments that the pictures share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.arguments import as_positive
from pyhclust._inputs.labels import Labels, as_labels, names_in_r
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours

RESTYLE = "Leave it out, and change the returned figure with Matplotlib"

_PICTURES = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps")
_POINTS_A_LWD = 0.75


def label_texts(given: Any, own: Labels, count: int) -> list[str]:
    """The `given` labels, or the data's `own`, or 1 to `count`. `False`, NA and "" give none."""
    if given is False or is_na(given) or (isinstance(given, str) and not given):
        return []
    if isinstance(given, Mapping):
        if own is None:
            raise ValueError("labels are given as a dict, but there are none to match. Pass a list")
        return _renamed(as_texts(own), given)
    labels = own if given is None or given is True else as_labels(given, count)
    return as_texts(range(1, count + 1) if labels is None else labels)


def _renamed(texts: list[str], given: Mapping[Any, Any]) -> list[str]:
    new = dict(zip(as_texts(list(given)), as_texts(list(given.values())), strict=True))
    if new.keys().isdisjoint(texts):
        raise ValueError(f"a dict of labels must have old ones as its keys, such as {texts[0]!r}")
    return [new.get(text, text) for text in texts]


def as_texts(values: Any) -> list[str]:
    return ["NA" if text is None else text for text in names_in_r(values)]


def title_text(given: Any) -> str:
    return "" if given is None or is_na(given) else str(given)


def is_na(given: Any) -> bool:
    """Whether an argument is R's lone `NA`, where `None` is R's `NULL`."""
    return given is pd.NA or (isinstance(given, float) and np.isnan(given))


def one_colour(given: Any, name: str) -> Floats:
    first, *others = as_colours(given, name)
    if others:
        raise ValueError(f"{name} must be one colour, not {len(others) + 1}")
    return np.asarray(first)


def text_scale(cex: Any, name: str) -> float | None:
    """R's `cex`, a multiple of the usual font size. `None` leaves the size to the picture."""
    return None if cex is None else as_positive(cex, name)


def line_points(lwd: Any, name: str) -> float | None:
    """R's `lwd` in points. `None` leaves the width to the picture."""
    return None if lwd is None else _POINTS_A_LWD * as_positive(lwd, name)


def require_axes(ax: Any) -> None:
    if ax is not None and not hasattr(ax, "transAxes"):
        raise TypeError(f"ax must be one Matplotlib Axes, not {type(ax).__name__}")


def picture_path(given: Any, name: str) -> Path:
    path = Path(given)
    if path.suffix.lower() not in _PICTURES:
        raise ValueError(f"{name} must end in one of {', '.join(_PICTURES)}")
    return path
