"""What a recording keeps of R's answer."""

from collections.abc import Callable

from pyhclust._io.r_objects.from_r import MAX_NESTING, Converter
from pyhclust._io.r_objects.nodes import Node
from pyhclust._io.rds import explained, node_of


def abridged(node: Node, is_wanted_whole: Callable[[str], bool]) -> Node:
    try:
        return _abridged(node, 0)
    except RecursionError:
        return Node("unreadable", "it is nested too deeply", {})


def _abridged(node: Node, depth: int) -> Node:
    if depth == MAX_NESTING:
        raise RecursionError
    classes = node.attribute("class")
    if "dendrogram" in classes:  # It can be far deeper than JSON may be.
        try:
            with explained(""):
                return node_of(Converter().convert(node))
        except ValueError as error:
            return Node("unreadable", str(error), {})
    values = node.values
    if node.type == "list":
        values = [_abridged(item, depth + 1) for item in values]
    attributes = {name: _abridged(each, depth + 1) for name, each in node.attributes.items()}
    return Node(node.type, values, attributes)
