"""Whether two lists of labels name the same things, each in its own language's way."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyhclust._inputs.labels import Labels, are_equal
from pyhclust.validation._comparing.spelling import (
    Texts,
    as_texts,
    in_python,
    label_texts,
    made_names,
    made_unique,
    syntactic,
)
from pyhclust.validation._report import Names, Rules

_SPREAD = "The column labels are the same but for the name of R's matrix column."


class _Spelling(NamedTuple):
    """Both sides' labels in one spelling, and what it took to bring them there."""

    a: Texts
    b: Texts
    note: str


def is_labelled(labels: Labels) -> bool:
    """Whether these are real labels, and not pandas' unnamed index of 0 to n - 1."""
    if labels is None:
        return False
    return not (_are_numbers(labels) and labels.equals(pd.RangeIndex(len(labels))))


def same_labels(a: Labels, b: Labels, noun: str, rules: Rules) -> str | None:
    """`None` if labels of equal length differ. Otherwise a note on what was let pass, or ""."""
    if a is None or b is None:
        return _only_one_has(a, b, noun, rules.names)
    if a.dtype == b.dtype and a.equals(b):
        return ""
    if not (is_labelled(a) and is_labelled(b)):
        # A port may keep the old numbers of sorted rows where R has made new ones, as dplyr does.
        if not rules.is_port and _are_numbers(a) and _are_numbers(b) and a.isin(b).all():
            return "" if a.equals(b) else None
        return _only_one_has(a, b, noun, rules.names)
    if _holds_texts_of(a, b):
        return "" if are_equal(a, b) else None
    spellings = _spellings(a, b, noun, rules)
    plain = next(spellings)
    if plain.a == plain.b:
        return ""
    if set(plain.a) == set(plain.b) and a.is_unique:  # In another order, which no spelling mends.
        return None
    return next((each.note for each in spellings if each.a == each.b), None)


def in_one_spelling(
    a: "pd.Index[Any]", b: "pd.Index[Any]", rules: Rules
) -> tuple["pd.Index[Any]", "pd.Index[Any]"]:
    """Labels that differ, as text, spelled so that they have the most in common."""
    if _holds_texts_of(*sorted((a, b), key=len, reverse=True)):
        return a, b
    best, most = None, -1
    for spelling in _spellings(a, b, "", rules):
        if (shared := len({*spelling.a} & {*spelling.b})) > most:
            best, most = spelling, shared
        if shared == min(len(a), len(b)):
            break
    assert best is not None
    return pd.Index(best.a, dtype=object), pd.Index(best.b, dtype=object)


def _holds_texts_of(a: "pd.Index[Any]", b: "pd.Index[Any]") -> bool:
    """Whether both are distinct texts, and `a` has all of `b`. No spelling then does better."""
    if not all(each.inferred_type == "string" and not each.hasnans for each in (a, b)):
        return False
    return a.is_unique and b.is_unique and bool((a.get_indexer(b) >= 0).all())


def _only_one_has(a: Labels, b: Labels, noun: str, names: Names) -> str:
    if is_labelled(a) == is_labelled(b):
        return ""
    return f"Only {names[is_labelled(b)]} has {noun} labels, so {noun}s are matched by position."


def _are_numbers(labels: "pd.Index[Any]") -> bool:
    """Whether these can be what is left of pandas' automatic index."""
    return labels.name is None and isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iu"


def _spellings(
    a: "pd.Index[Any]", b: "pd.Index[Any]", noun: str, rules: Rules
) -> Iterator[_Spelling]:
    first, second = as_texts(a), as_texts(b)
    yield _Spelling(first, second, "")
    for texts, note in as_r_has_them(b, second, noun, rules.names):
        yield _Spelling(first, texts, note)
    if (sent := (label_texts(a), label_texts(b))) != (first, second):
        yield _Spelling(*sent, "")
    if rules.is_port:
        note = f"The {noun} labels are the same with _ for a dot."
        yield _Spelling(_underscored(first), _underscored(second), note)
        yield _Spelling(_underscored(first), _underscored(made_names(second)), note)
        if noun == "column" and len(a) == len(b):
            yield _Spelling(_as_spread(first, b), second, _SPREAD)
        if b.dtype == np.float64:  # R names a quantile by its percentage.
            yield _Spelling(first, [f"{100 * share:.7g}%" for share in b], "")
    else:
        for texts, note in as_r_has_them(a, first, noun, rules.names[::-1]):
            yield _Spelling(texts, second, note)


def as_r_has_them(
    labels: "pd.Index[Any]", texts: Texts, noun: str, names: Names
) -> Iterator[tuple[Texts, str]]:
    """What R may have made of the labels that Python has. `names` has R's side first."""
    if _are_numbers(labels) and (labels >= 0).all():
        note = f"The {noun}s are numbered from 1 in {names[0]}, and from 0 in {names[1]}."
        from_one = as_texts(labels.astype(np.int64) + 1)
        yield from_one, note
        if not labels.is_unique:
            yield made_unique(from_one), note
    if not labels.is_unique:
        yield made_unique(texts), f"The {noun} labels of {names[0]} are made unique, as R does."
    note = f"The {noun} labels of {names[0]} are those of {names[1]} after R's make.names."
    valid: Texts = [syntactic(text) for text in texts]
    if valid != texts:
        yield valid, note
        yield made_names(texts), note


def _as_spread(texts: Texts, ported: "pd.Index[Any]") -> Texts:
    """R's columns `mpg.min` and `mpg.max` are pandas' `("mpg", "min")`, or just `min`.

    `mpg.1` and `mpg.2` had no names in their matrix, so any will do but other numbers.
    """
    known = set(texts)

    def is_same(text: str, label: Any) -> bool:
        stem, _, number = text.rpartition(".")
        if number.isdecimal() and {f"{stem}.1", f"{stem}.2"} <= known:
            return not str(label)[-1:].isdecimal()
        parts = label if isinstance(label, tuple) else (label,)
        ending = "".join(f".{part}" for part in parts if part != "")
        return bool(ending) and f".{text}".endswith(ending)

    pairs = zip(texts, ported, as_texts(ported), strict=True)
    return [theirs if text and is_same(text, label) else text for text, label, theirs in pairs]


def _underscored(texts: Texts) -> Texts:
    return [text and in_python(text) for text in texts]
