"""The arguments that the pictures share."""

import difflib
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, as_labels, names_in_r
from pyhclust._inputs.tables import as_vector
from pyhclust._runtime.arrays import Floats
from pyhclust.colors._meaning import as_colours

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


def one_number(given: Any, name: str) -> float:
    values = as_vector(given, name)
    if values.size != 1 or not np.isfinite(values[0]):
        raise ValueError(f"{name} must be one finite number, not {given!r}")
    return float(values[0])


def one_colour(given: Any, name: str) -> Floats:
    first, *others = as_colours(given, name)
    if others:
        raise ValueError(f"{name} must be one colour, not {len(others) + 1}")
    return np.asarray(first)


def text_scale(cex: Any, name: str) -> float | None:
    if cex is None:
        return None
    scale = one_number(cex, name)
    if scale <= 0:
        raise ValueError(f"{name} must be positive, not {cex!r}")
    return scale


def line_points(lwd: Any, name: str) -> float | None:
    scale = text_scale(lwd, name)
    return None if scale is None else _POINTS_A_LWD * scale


def picture_path(given: Any, name: str) -> Path:
    path = Path(given)
    if path.suffix.lower() not in _PICTURES:
        raise ValueError(f"{name} must end in one of {', '.join(_PICTURES)}")
    return path


def refuse_others(others: Mapping[str, Any], function: Callable[..., Any], lacking: str) -> None:
    """Refuse the keywords that `function` does not take. R's takes those in `lacking`."""
    called = "plot" if function.__name__.startswith("plot_") else function.__name__
    for name in others:
        if name in lacking.split():
            raise ValueError(
                f"pyhclust's {called} lacks R's {name}. Leave it out, and change the "
                "returned figure with Matplotlib"
            )
        close = difflib.get_close_matches(name, inspect.signature(function).parameters, 1)
        advice = f". Did you mean {close[0]}?" if close else ""
        raise TypeError(f"pyhclust's {called} has no argument {name!r}{advice}")
