"""Put a call before each statement of a Python script, so that its progress can be followed.

A tracing function would do that too, but would slow every library down, and displace a debugger
or a measure of coverage.
"""

import ast
from typing import NamedTuple

HOOK = "__pyhclust_reach__"

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_LOOPS = ast.For | ast.While


class Statement(NamedTuple):
    """A statement that may change its `targets`. It sets the `fresh` ones without reading them."""

    line: int
    in_loop: bool
    is_loop: bool
    targets: frozenset[str]
    fresh: frozenset[str]
    names: frozenset[str]


def add_hooks(module: ast.Module) -> list[Statement]:
    """Add the calls to the module, and list its statements. Each call passes an index into that.

    The script's statements are those at the top level, and those of its main function.
    """
    statements: list[Statement] = []
    main_functions = _main_functions(module)

    def hook(node: ast.AST, in_loop: bool) -> None:
        for block in _BLOCKS:
            inner = in_loop or (isinstance(node, _LOOPS) and block == "body")
            if children := getattr(node, block, None):
                setattr(node, block, [new for child in children for new in hooked(child, inner)])

    def hooked(node: ast.AST, in_loop: bool) -> list[ast.AST]:
        if not isinstance(node, ast.stmt):  # An `except` or a `case`.
            hook(node, in_loop)
            return [node]
        if _must_come_first(node):
            return [node]
        call = ast.Call(ast.Name(HOOK, ast.Load()), [ast.Constant(len(statements))], [])
        statements.append(_described(node, in_loop))
        is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        if not is_definition or node in main_functions:
            hook(node, in_loop)
        return [ast.copy_location(ast.Expr(call), node), node]

    hook(module, False)
    ast.fix_missing_locations(module)
    return statements


def _must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def _main_functions(module: ast.Module) -> list[ast.FunctionDef]:
    """`main`, or else the one function that `if __name__ == "__main__"` calls."""
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    if named := [function for function in functions if function.name == "main"]:
        return named
    guarded = [
        node.body[0]
        for node in module.body
        if isinstance(node, ast.If) and "__name__" in _names(node.test) and len(node.body) == 1
    ]
    called = {name for node in guarded if not isinstance(node, ast.Assign) for name in _names(node)}
    return [function for function in functions if function.name in called]


def _described(node: ast.stmt, in_loop: bool) -> Statement:
    fields = (value for field, value in ast.iter_fields(node) if field not in _BLOCKS)
    own = [part for value in fields for part in (value if isinstance(value, list) else [value])]
    parts = [inner for part in own if isinstance(part, ast.AST) for inner in ast.walk(part)]
    names = [part for part in parts if isinstance(part, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    changed = [
        part for part in parts if isinstance(getattr(part, "ctx", None), ast.Store | ast.Del)
    ]
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        changed.append(node.value.func)  # A method, such as `append`.
    return Statement(
        node.lineno,
        in_loop,
        isinstance(node, ast.For),
        frozenset(filter(None, map(_root, changed))),
        frozenset() if isinstance(node, ast.AugAssign) else frozenset(stored - read),
        frozenset(read | stored),
    )


def _root(node: ast.AST) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
