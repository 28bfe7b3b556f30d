"""What a user's colour means: R's names and numbers first, and then whatever Matplotlib takes."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._runtime.arrays import Floats

CLEAR = (1.0, 1.0, 1.0, 0.0)

_R_PALETTE = "#000000 #DF536B #61D04F #2297E6 #28E2E5 #CD0BBC #F5C710 #9E9E9E"


def as_colours(given: Any, name: str) -> Floats:
    """One or more colours as RGBA rows from 0 to 1. A missing colour is transparent.

    >>> as_colours(["Green", 1, None], "col").tolist()
    [[0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0], [1.0, 1.0, 1.0, 0.0]]
    """
    from matplotlib.colors import is_color_like, to_rgba

    if isinstance(given, Mapping | pd.DataFrame):  # Its keys could pass for colours.
        raise TypeError(f"{name} must be a colour or a list of them, not a {type(given).__name__}")
    is_rgb = isinstance(given, tuple) and is_color_like(given)
    listed = list(given) if pd.api.types.is_list_like(given) and not is_rgb else [given]
    if not listed:
        raise ValueError(f"{name} holds no colours")
    rows = []
    for colour in listed:
        if isinstance(colour, Real) and 0 < float(colour) < 1:
            raise ValueError(
                f"{name} holds {colour}, which is no number of R's palette. "
                "For red, green and blue, pass a tuple"
            )
        try:
            rows.append(to_rgba(_for_matplotlib(colour)))
        except (ValueError, TypeError, OverflowError):
            raise ValueError(
                f"{name} holds {colour!r}, which is not a colour in R or in Matplotlib"
            ) from None
    return np.array(rows)


def is_colour_name(value: Any) -> bool:
    """Whether a value is one of R's names, or a hex code. Numbers and "r" are too often classes."""
    from matplotlib.colors import is_color_like

    if not isinstance(value, str):
        return False
    return is_color_like(value) if value.startswith("#") else _spelled(value) in _names()


def _for_matplotlib(colour: Any) -> Any:
    if isinstance(colour, str):
        if not colour.isdecimal():
            return CLEAR if colour == "NA" else _names().get(_spelled(colour), colour)
        colour = int(colour)
    if pd.isna(colour) is True or (isinstance(colour, Real) and float(colour) < 1):
        return CLEAR  # As R draws NA and 0.
    if isinstance(colour, Real):
        palette = _R_PALETTE.split()
        return palette[(int(float(colour)) - 1) % len(palette)]
    return colour


def _spelled(name: str) -> str:
    return name.replace(" ", "").lower()


@cache
def _names() -> dict[str, Any]:
    lines = files("pyhclust.colors").joinpath("x11.txt").read_text("ascii").splitlines()[1:]
    return dict(line.split() for line in lines) | {"transparent": CLEAR}
