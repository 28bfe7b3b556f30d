"""Keywords that a function does not take."""

import difflib
import inspect
from collections.abc import Callable, Iterable
from typing import Any


def refuse_others(
    others: Iterable[str], function: Callable[..., Any], lacking: str, advice: str, called: str = ""
) -> None:
    """Raise for the first of the `others`, with `advice` if R has it, or else with a near name.

    `lacking` lists R's, with spaces between. `called` is the user's name for `function`.
    """
    called = called or function.__name__
    for name in others:
        if name in lacking.split():
            raise ValueError(f"pyhclust's {called} lacks R's {name}. {advice}")
        close = difflib.get_close_matches(name, inspect.signature(function).parameters, 1)
        guess = f". Did you mean {close[0]}?" if close else ""
        raise TypeError(f"pyhclust's {called} has no argument {name!r}{guess}")
