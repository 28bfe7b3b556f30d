"""A page for each public name and each command, made from its docstring or its `--help`."""

import argparse
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from typing import Any, NamedTuple

from pyhclust._cli.main import COMMANDS

MODULES = [
    "pyhclust",
    *(f"pyhclust.{each}" for each in ("base", "colors", "validation", "sklearn")),
]
# By the folder of the package that defines a name.
TOPICS = {
    "_tables": "Tables and random numbers",
    "_distance": "Distances",
    "_tree": "Trees",
    "_partition": "Partitions",
    "_ordination": "Ordination",
    "_resampling": "Resampling",
    "_plot": "Pictures",
    "_io": "Files",
    "_options": "Options",
    "base": "R's arithmetic",
    "colors": "R's palettes",
    "validation": "Validation",
    "sklearn": "scikit-learn",
    "_cli": "Commands",
}
_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
_WIDTH = 80


class Entry(NamedTuple):
    name: str
    topic: str
    path: str
    summary: str
    text: str
    arguments: tuple[str, ...] = ()


@cache
def entries() -> list[Entry]:
    found = [_of_value(module, name) for module in MODULES for name in _public_names(module)]
    found += [_of_command(name, command) for name, command in COMMANDS.items()]
    return sorted(found, key=lambda entry: (entry.name.lower(), entry.name.swapcase()))


def by_topic() -> dict[str, list[Entry]]:
    return {topic: [each for each in entries() if each.topic == topic] for topic in TOPICS.values()}


def index() -> str:
    lines = ["# All names\n", "`help(name)` shows the same text as each of these pages."]
    for topic, members in by_topic().items():
        lines += [f"\n## {topic}\n", "| Name | Summary |", "| --- | --- |"]
        lines += [f"| [`{each.name}`](../{each.path}) | {each.summary} |" for each in members]
    return "\n".join(lines)


def _public_names(module_name: str) -> Iterator[str]:
    module = import_module(module_name)
    if hasattr(module, "__all__"):
        return (name for name in module.__all__ if not inspect.ismodule(getattr(module, name)))
    return (
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", None) == module_name
    )


def _of_value(module: str, name: str) -> Entry:
    value = getattr(import_module(module), name)
    title = f"{module}.{name}".removeprefix("pyhclust.")
    parts = [f"# {title}", _described(title, value)]
    for member, method in _members(value):
        parts += [f"## {member}", _described(member, method)]
    # Some file systems would take Hclust.md for hclust.md.
    path = f"names/{title}{'-class' if inspect.isclass(value) else ''}.md"
    topic = TOPICS[value.__module__.split(".")[1]]
    signature = _signature(value)
    arguments = tuple(signature.parameters) if signature else ()
    return Entry(title, topic, path, _summary(value), "\n\n".join(parts), arguments)


def _of_command(name: str, command: Any) -> Entry:
    title = f"pyhclust {name}"
    parser = argparse.ArgumentParser(
        title, formatter_class=lambda prog: argparse.HelpFormatter(prog, width=_WIDTH)
    )
    command.add_arguments(parser)
    text = f"# {title}\n\n{command.__doc__}\n\n```text\n{parser.format_help()}```"
    return Entry(title, TOPICS["_cli"], f"names/{name}-command.md", _summary(command), text)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    """The methods and properties that a class itself defines and documents."""
    for name in vars(value) if inspect.isclass(value) else ():
        member = None if name.startswith("_") else getattr(value, name, None)
        is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
        if is_code and member.__doc__:
            yield name, member


def _summary(value: Any) -> str:
    return inspect.cleandoc(value.__doc__).partition("\n\n")[0].replace("\n", " ")


def _described(name: str, value: Any) -> str:
    text = _EXAMPLE.sub(r"```pycon\n\g<0>\n```", inspect.cleandoc(value.__doc__))
    if (signature := _signature(value)) is None:
        return text
    # A line breaks only between arguments, so their own spaces are hidden from `fill`.
    call = f"{name}{signature}".replace(" ", "\0")
    call = re.sub(r",\0(?=[*/]|\w+[=,)])", ", ", call)
    call = textwrap.fill(call, _WIDTH, subsequent_indent="    ", break_on_hyphens=False)
    return "```python\n" + call.replace("\0", " ") + f"\n```\n\n{text}"


def _signature(value: Any) -> inspect.Signature | None:
    """With no annotations, as in R's help. A class has one only if its docstring calls it."""
    is_only_returned = inspect.isclass(value) and f"{value.__name__}(" not in value.__doc__
    if is_only_returned or not callable(value):
        return None
    return inspect.Signature(
        [
            each.replace(annotation=each.empty, default=_as_typed(each.default))
            for each in inspect.signature(value).parameters.values()
            if each.name != "self" and not each.name.startswith("_")
        ]
    )


class _Code(str):
    __repr__ = str.__str__


def _as_typed(default: Any) -> Any:
    if default is inspect.Parameter.empty:
        return default
    if default is ... or not callable(default):
        return _Code("..." if default is ... else repr(default).replace("'", '"'))
    return _Code(default.__name__)
