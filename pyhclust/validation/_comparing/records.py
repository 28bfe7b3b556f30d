"""Values with named parts: dicts, R's lists, and results such as `KMeans`."""

import dataclasses
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import as_text
from pyhclust._partition.pam.result import Pam
from pyhclust._plot.heatmaps.results import Pheatmap
from pyhclust.validation._comparing.spelling import in_python, syntactic


class Record(NamedTuple):
    """Named parts. A result has fewer than R's list for it, and may have `extras` of its own."""

    parts: Mapping[Any, Any]
    is_result: bool = False
    extras: frozenset[str] = frozenset()


def as_record(value: Any) -> Record | None:
    if isinstance(value, Mapping):
        return Record(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return Record(value._asdict())
    if isinstance(value, SimpleNamespace):
        return Record(vars(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [each for each in dataclasses.fields(value) if hasattr(value, each.name)]
        parts = {each.name: getattr(value, each.name) for each in fields}
        parts = {name: part for name, part in parts.items() if not is_picture(part)}
        if isinstance(value, Pam):
            parts["medoids"] = value._medoids_in_r
        if isinstance(value, Pheatmap):  # R has NA for a tree that it did not make.
            absent = np.ma.masked_all(1, bool)
            parts = {name: absent if part is None else part for name, part in parts.items()}
        is_ours = type(value).__module__.startswith("pyhclust.")
        return Record(parts, is_ours, frozenset(each.name for each in fields if not each.repr))
    return None


def by_name(value: Any) -> Record | None:
    """A named vector or a frame, for comparing with a record."""
    if isinstance(value, pd.Series) and value.index.is_unique:
        return Record({label: value.array[[at]] for at, label in enumerate(value.index)})
    if isinstance(value, pd.DataFrame) and value.columns.is_unique:
        return Record(dict(value.items()))
    return None


def paired_keys(a: Record, b: Record) -> dict[Any, Any]:
    """The key of `b` for each key of `a` that has one. The closest spelling wins."""
    paired = {key: key for key in a.parts if key in b.parts}
    spellings: list[tuple[Callable[[Any], object], ...]] = [
        (as_text, as_text),
        (_underscored, _underscored),
        (_underscored, _made_name),
        (_made_name, _underscored),
    ]
    if a.is_result or b.is_result:
        spellings.append((_letters, _letters))  # R's rowInd is our row_ind.
    for first, second in spellings:
        taken = set(paired.values())
        free = {second(key): key for key in b.parts if key not in taken}
        for key in a.parts:
            if key not in paired and first(key) in free:
                paired[key] = free.pop(first(key))
    return {key: paired[key] for key in a.parts if key in paired}


def _underscored(key: Any) -> str:
    return in_python(str(as_text(key)))


def _made_name(key: Any) -> str:
    return in_python(syntactic(as_text(key)))


def _letters(key: Any) -> str:
    return _underscored(key).replace("_", "").lower()


def is_picture(value: Any) -> bool:
    return any(
        kind.__module__.startswith(("matplotlib.", "seaborn.")) for kind in type(value).__mro__
    )
