"""Trees as Newick text."""

import re
from collections.abc import Iterable
from numbers import Integral

from pyhclust._runtime.arrays import Floats, Ints

_BARE_LABEL = re.compile(r"""[^\s()\[\]{}'":;,=\\]+""")


def newick(merge: Ints, height: Floats, labels: Iterable[object] | None, digits: int) -> str:
    """Each branch has half the height that it spans, so paths add up to cophenetic distances."""
    if not isinstance(digits, Integral):
        raise TypeError(f"digits must be an integer, not {digits!r}")
    if digits < 0:
        raise ValueError(f"digits must be 0 or more, not {digits}")
    n = len(merge) + 1
    names = [_quoted(str(label)) for label in (range(1, n + 1) if labels is None else labels)]
    lengths = (height[:, None] - (merge > 0) * height[merge.clip(1) - 1]) / 2
    # One entry for each cell of `merge`, row by row.
    children = merge.ravel().tolist()
    branches = [f":{length:.{digits}g}" if digits else "" for length in lengths.ravel().tolist()]

    pieces = []
    waiting: list[int | str] = [";", n - 1]  # Nodes to write, and the text that follows them.
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item < 0:
            pieces.append(names[-item - 1])
        else:
            left, right = 2 * item - 2, 2 * item - 1
            pieces.append("(")
            waiting += [
                branches[right] + ")",
                children[right],
                branches[left] + ",",
                children[left],
            ]
    return "".join(pieces)


def _quoted(label: str) -> str:
    return label if _BARE_LABEL.fullmatch(label) else "'" + label.replace("'", "''") + "'"
