"""Arguments other than data."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd


def match_choice(given: object, choices: Sequence[str], name: str) -> str:
    """The choice that `given` spells or, as in R, abbreviates."""
    if not isinstance(given, str):
        raise TypeError(f"{name} must be one of {_listed(choices)}, not {given!r}")
    if given in choices:
        return given
    matches = [choice for choice in choices if given and choice.startswith(given)]
    if len(matches) > 1:
        raise ValueError(f"{name} {given!r} is ambiguous: it could be {_listed(matches)}")
    if not matches:
        raise ValueError(f"{name} must be one of {_listed(choices)}, not {given!r}")
    return matches[0]


def match_offered(given: object, offered: Sequence[str], lacking: Sequence[str], name: str) -> str:
    """`match_choice`, with a message of its own for R's choices that pyhclust is `lacking`."""
    if isinstance(given, str) and given in offered:
        return given
    is_known = isinstance(given, str) and any(each.startswith(given) for each in lacking)
    choice = match_choice(given, [*offered, *lacking] if is_known else offered, name)
    if choice in lacking:
        raise ValueError(f"pyhclust lacks R's {name} {choice!r}. It has {_listed(offered)}")
    return choice


def as_number(given: object, name: str) -> float:
    """One number, which may be infinite or NaN. As in R, a vector of one will do."""
    if isinstance(given, (np.ndarray, np.generic, pd.Series)) and given.size == 1:
        given = given.item()
    if not isinstance(given, (int, float, Real)):  # Asking `Real` is slow.
        raise TypeError(f"{name} must be a number, not {given!r}")
    return float(given)


def as_count(given: object, name: str, least: int = 1, most: float = np.inf) -> int:
    """A whole number from `least` to `most`. As in R, a fraction is dropped."""
    if not least <= (number := as_number(given, name)) < np.inf:
        raise ValueError(f"{name} must be {least} or more, not {given}")
    if number > most:
        raise ValueError(f"{name} must be at most {most:,}, not {given}")
    return int(number)


def as_known(given: object, name: str) -> float:
    """A number that may be infinite, but is not missing."""
    if math.isnan(number := as_number(given, name)):
        raise ValueError(f"{name} must be a number, but it is missing (NaN)")
    return number


def as_finite(given: object, name: str) -> float:
    if not math.isfinite(number := as_number(given, name)):
        raise ValueError(f"{name} must be one finite number, not {number}")
    return number


def as_positive(given: object, name: str) -> float:
    if not 0 < (number := as_number(given, name)) < math.inf:
        raise ValueError(f"{name} must be positive and finite, not {number:g}")
    return number


def _listed(choices: Sequence[str]) -> str:
    return ", ".join(map(repr, choices))
