"""How R spells a label, a level or a name."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from pyhclust._inputs.labels import as_text

Texts = list[str | None]

_RESERVED = {
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break"),
    *("TRUE", "FALSE", "NULL", "Inf", "NaN"),
    *("NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"),
}
_VALID = re.compile(r"[A-Za-z][\w.]*", re.ASCII)
_GOOD_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_UNNAMED_BY_PANDAS = re.compile(r"Unnamed: \d+")


def as_texts(labels: Any) -> Texts:
    """Labels as text, which is all that R has for them. A missing one is `None`."""
    return [label if type(label) is str else as_text(label) for label in labels.tolist()]


def label_texts(labels: Any) -> Texts:
    """Labels as they reach R from Python. R's text cannot hold NUL or half a surrogate pair."""
    return [
        label if type(label) is str and label.isprintable() else _label_text(label)
        for label in (labels.tolist() if isinstance(labels, pd.Index) else labels)
    ]


def _label_text(label: Any) -> str | None:
    if pd.isna(label) is True:
        return None
    return str(label).encode(errors="backslashreplace").decode().replace("\0", r"\0")


def syntactic(text: str | None) -> str:
    """R's `make.names` for one name."""
    if text is None:
        return "NA."
    if _VALID.fullmatch(text) and text not in _RESERVED:
        return text
    if _UNNAMED_BY_PANDAS.fullmatch(text):
        return "X"
    start = "" if _GOOD_START.match(text) else "X"
    name = start + "".join(c if c.isalpha() or c.isdecimal() or c == "_" else "." for c in text)
    return f"{name}." if name in _RESERVED else name


def made_names(texts: Texts) -> Texts:
    """R's `make.names(unique = TRUE)`, where a name that was valid keeps its spelling."""
    names = [syntactic(text) for text in texts]
    if len(set(names)) == len(names):
        return list(names)
    turn = sorted(range(len(names)), key=lambda at: names[at] != texts[at])
    unique = dict(zip(turn, made_unique([names[at] for at in turn]), strict=True))
    return [unique[at] for at in range(len(names))]


def made_unique(texts: Sequence[str | None]) -> Texts:
    """R's `make.unique`, which also names the rows that a sample repeats."""
    taken, repeats = set(texts), Counter[str | None]()
    unique = []
    for text in texts:
        name = text
        if text in repeats:
            while name in taken:
                repeats[text] += 1
                name = f"{text}.{repeats[text]}"
            taken.add(name)
        repeats[text] += 0
        unique.append(name)
    return unique


def in_python(name: str) -> str:
    """A variable or field of R's, as a port spells it."""
    return name.replace(".", "_")
