"""Checks on the many arguments of these cuts."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from pyhclust._inputs.arguments import as_number

_FOR_EXTERNAL_SPLITS = (
    "externalBranchSplitFnc",
    "minExternalSplit",
    "externalSplitOptions",
    "externalSplitFncNeedsDistance",
    "assumeSimpleExternalSpecification",
)


def checked_number(given: object, name: str) -> float:
    number = as_number(bool(given) if isinstance(given, np.bool_) else given, name)
    if math.isnan(number):
        raise ValueError(f"{name} must be a number, but it is missing (NaN)")
    return number


def given_numbers(**arguments: Any) -> dict[str, float]:
    """Those that are not None."""
    return {name: checked_number(x, name) for name, x in arguments.items() if x is not None}


def require_flags(**arguments: Any) -> None:
    for name, flag in arguments.items():
        if flag not in (True, False):
            raise TypeError(f"{name} must be True or False, not {flag!r}")


def refuse_others(names: Iterable[str]) -> None:
    for name in names:
        if name in _FOR_EXTERNAL_SPLITS:
            raise ValueError(f"pyhclust lacks R's external split functions, and so its {name}")
        raise TypeError(f"cutreeDynamic has no argument {name!r}")
