"""What a recording keeps of R's answer: a digest of each large value, and all the rest."""

from collections.abc import Callable
from typing import Any

from pyhclust._io.r_objects.from_r import MAX_NESTING, Converter
from pyhclust._io.r_objects.nodes import TYPE_CODES, Node
from pyhclust._io.rds import explained, node_of
from pyhclust.validation._digest import digest_of

# A table or dist of this many doubles takes 400 kB, and so do five times as many integers.
MOST_DOUBLES = 20_000
# Vectors and trees grow only with the rows, and tests look into them.
LONGEST_VECTOR = 100_000

_ALWAYS_WHOLE = {"hclust", "kmeans", "twins"}
_LABELS = {"names", "dimnames", "row.names", "levels", "Labels"}


def abridged(node: Node, is_wanted_whole: Callable[[str], bool]) -> Node:
    """The answer with a digest in place of each large value.

    `is_wanted_whole` is given the place of each, such as "$a[[2]]", and can spare it.
    """
    try:
        return _abridged(node, "", is_wanted_whole, 0)
    except RecursionError:
        return Node("unreadable", "it is nested too deeply", {})


def _abridged(node: Node, place: str, is_whole: Callable[[str], bool], depth: int) -> Node:
    if node.type not in TYPE_CODES or node.type == "NULL":
        return Node(node.type, node.values if node.type == "unreadable" else None, {})
    if depth == MAX_NESTING:
        raise RecursionError
    classes = node.attribute("class")
    if "dendrogram" in classes:  # It can be far deeper than JSON may be.
        return _converted(node, node_of)
    if "twins" in classes:
        node = _without_data(node)
    if _is_large(node, classes) and not is_whole(place):
        return _converted(node, lambda value: Node("ready", digest_of(value), {}))

    values = node.values
    if node.type == "list":
        is_one_value = "data.frame" in classes or not _ALWAYS_WHOLE.isdisjoint(classes)
        names = node.attribute("names")
        places = [f"${name}" for name in names] or [f"[[{at + 1}]]" for at in range(len(values))]
        values = [
            _abridged(item, place + inner, _always if is_one_value else is_whole, depth + 1)
            for item, inner in zip(values, places, strict=True)
        ]
    # Python never sees a large attribute, such as the table that some functions attach.
    attributes = {
        name: _abridged(each, place, _always, depth + 1)
        for name, each in node.attributes.items()
        if name in _LABELS or is_whole(place) or not _is_large(each, each.attribute("class"))
    }
    return Node(node.type, values, attributes)


def _always(_: str) -> bool:
    return True


def _converted(node: Node, stand_in: Callable[[Any], Node]) -> Node:
    try:
        with explained(""):
            return stand_in(Converter().convert(node))
    except ValueError as error:
        return Node("unreadable", str(error), {})


def _without_data(twins: Node) -> Node:
    """A result of `agnes` or `diana` without the input that R attaches to it."""
    items = [
        item._replace(values=item.values[:0], attributes=item.without(*_LABELS, "dim").attributes)
        if name in ("data", "diss") and item.type == "double"
        else item
        for name, item in twins.parts().items()
    ]
    return twins._replace(values=items)


def _is_large(node: Node, classes: list[str]) -> bool:
    vectors = node.values if node.type == "list" and "data.frame" in classes else [node]
    if any(each.type in ("list", "NULL") or each.type not in TYPE_CODES for each in vectors):
        return False
    is_dist = "dist" in classes or "dissimilarity" in classes
    if node.type != "list" and len(node.attribute("dim")) < 2 and not is_dist:
        return len(node.values) > LONGEST_VECTOR
    weights = {"integer": 0.2, "logical": 0.2}
    return sum(len(each.values) * weights.get(each.type, 1) for each in vectors) > MOST_DOUBLES
