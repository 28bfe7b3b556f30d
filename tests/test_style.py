"""Rules of style that no linter checks."""

import ast
from collections import Counter
from pathlib import Path


def test_each_class_has_a_name_of_its_own():
    sources = (Path(__file__).parents[1] / "pyhclust").rglob("*.py")
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
