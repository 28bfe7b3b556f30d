"""R's values as the JSON of a recording, laid out to be read in a diff."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyhclust._io.r_objects.from_r import Converter
from pyhclust._io.r_objects.missing import NA_DOUBLE, is_na
from pyhclust._io.r_objects.nodes import DTYPES, NA_INTEGER, NULL, Node
from pyhclust._io.r_objects.unparser import unparse
from pyhclust._io.rds import node_of
from pyhclust.validation._digest import Digest

_WIDTH = 100
# Fixed counts, so that a changed value changes one line.
_NUMBERS_IN_LINE = {"logical": 40, "integer": 20, "double": 5, "complex": 4}
_TEXTS_IN_LINE = 5
_SPELLINGS = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def fingerprint(node: Node) -> str:
    """The hash of a value's RDS file, without compression."""
    digest = hashlib.sha256()
    for piece in unparse(node):
        digest.update(piece)
    return digest.hexdigest()


def stored(node: Node) -> Any:
    if node.type == "NULL":
        return None
    if node.type == "ready":
        return {"digest": _stored_digest(node.values)}
    kind = node.type
    data: Any
    if node.type == "list":
        data, names = [stored(item) for item in node.values], node.attribute("names")
        if names and len({*names} - {None}) == len(data):
            data, node = dict(zip(names, data, strict=True)), node.without("names")
    elif node.type == "character":
        data = node.values.tolist()
    elif node.type == "double" and "integer64" in node.attribute("class"):
        # As doubles, the negative ones would all be NaN.
        words = list(map(str, node.values.view(np.int64).tolist()))
        kind, data = "integer64", _lines(words, _NUMBERS_IN_LINE["double"])
    elif node.type in DTYPES:
        data = _number_lines(node.values, _NUMBERS_IN_LINE[node.type])
    else:
        return {node.type: node.values}
    attributes = {name: stored(each) for name, each in node.attributes.items()}
    return {kind: data} | ({"attributes": attributes} if attributes else {})


def restored(fields: Any) -> Node:
    if fields is None:
        return NULL
    attributes = {name: restored(each) for name, each in fields.get("attributes", {}).items()}
    ((kind, data),) = (item for item in fields.items() if item[0] != "attributes")
    if kind == "digest":
        return Node("ready", _restored_digest(data), {})
    if kind == "list":
        if isinstance(data, dict):
            attributes = {"names": restored({"character": list(data)}), **attributes}
        data = [restored(item) for item in (data.values() if isinstance(data, dict) else data)]
    elif kind == "character":
        data = np.fromiter(data, object, len(data))
    elif kind == "integer64":
        kind, data = "double", np.array(" ".join(data).split(), np.int64).view(np.float64)
    elif kind in DTYPES:
        data = _numbers_in(data, DTYPES[kind])
    return Node(kind, data, attributes)


def _stored_digest(digest: Digest) -> dict[str, Any]:
    def labels(each: Any) -> Any:
        return stored(Node("ready", each, {}) if isinstance(each, Digest) else node_of(each))

    samples = (
        _word(each) if isinstance(each, float) else json.dumps(each, ensure_ascii=False)
        for each in digest.samples
    )
    return {
        "kind": digest.kind,
        "shape": list(digest.shape),
        "blocks": [f"{each} {sample}" for each, sample in zip(digest.hashes, samples, strict=True)],
        "unordered": digest.unordered,
        "labels": [labels(each) for each in digest.labels],
        **({"levels": digest.levels} if digest.levels else {}),
    }


def _restored_digest(fields: dict[str, Any]) -> Digest:
    labels = [Converter().convert(restored(each)) for each in fields["labels"]]
    blocks = [block.split(" ", 1) for block in fields["blocks"]]
    return Digest(
        fields["kind"],
        tuple(fields["shape"]),
        tuple(pd.Index(each) if isinstance(each, np.ndarray) else each for each in labels),
        tuple(each for each, _ in blocks),
        tuple(json.loads(text) if text[0] in 'n"' else float(text) for _, text in blocks),
        fields["unordered"],
        {int(column): each for column, each in fields.get("levels", {}).items()},
    )


def _word(number: float) -> str:
    text = repr(number)
    return _SPELLINGS.get(text, text.removesuffix(".0"))


def _number_lines(numbers: Any, count: int) -> list[str]:
    """Each double has the fewest digits that give back its bits. A complex number is two."""
    if numbers.dtype.kind == "i":
        words, missing = list(map(str, numbers.tolist())), numbers == NA_INTEGER
    else:
        numbers = np.ascontiguousarray(numbers).view(np.float64)
        words = list(map(_word, numbers.tolist()))
        missing = is_na(numbers)
    for position in np.flatnonzero(missing).tolist():
        words[position] = "NA"
    return _lines(words, count)


def _lines(words: list[str], count: int) -> list[str]:
    return [" ".join(group) for group in _groups(words, count)]


def _numbers_in(lines: list[str], dtype: Any) -> Any:
    words = " ".join(lines).split()
    if dtype is np.int32:
        return np.array([NA_INTEGER if word == "NA" else int(word) for word in words], dtype)
    return np.array([NA_DOUBLE if word == "NA" else float(word) for word in words]).view(dtype)


def laid_out(data: Any, depth: int = 0, key: str = "") -> str:
    """JSON in which what is short takes one line."""
    compact = json.dumps(data, ensure_ascii=False)
    if len(compact) + len(key) + depth <= _WIDTH or not isinstance(data, dict | list):
        return compact
    if isinstance(data, dict):
        lines = [
            f"{laid_out(name)}: {laid_out(each, depth + 1, name)}" for name, each in data.items()
        ]
    elif key == "character":
        lines = [", ".join(map(laid_out, group)) for group in _groups(data, _TEXTS_IN_LINE)]
    else:
        lines = [laid_out(each, depth + 1) for each in data]
    inner = ",\n".join(" " * (depth + 1) + line for line in lines)
    return f"{compact[0]}\n{inner}\n{' ' * depth}{compact[-1]}"


def _groups(items: list[Any], count: int) -> Iterator[list[Any]]:
    return (items[start : start + count] for start in range(0, len(items), count))
