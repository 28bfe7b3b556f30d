"""R's `readRDS`, `saveRDS` and `load`. The modules that need rdata are imported on use."""

import codecs
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyhclust._io.atomic import atomic_write
from pyhclust._io.compression import DAMAGE

if TYPE_CHECKING:
    from rdata.parser import RObject

    from pyhclust._io.r_objects.nodes import Unpacker

# What rdata, NumPy and the decompressors raise on meeting something that R would not have written.
_SIGNS_OF_DAMAGE: tuple[type[Exception], ...] = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    NotImplementedError,
    TypeError,
    UnboundLocalError,
    *DAMAGE,
)


def read_rds(path: str | os.PathLike[str], *, encoding: str | None = None) -> Any:
    """Read the object that R's `saveRDS` saved: a tree, distances, a table, a vector or a list.

    `encoding` is that of text which R has not marked: by default the file's own, or else UTF-8.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_rds({"k": [2, 3]}, f"{folder}/cuts.rds")
    ...     read_rds(f"{folder}/cuts.rds")
    {'k': array([2, 3], dtype=int32)}
    """
    from pyhclust._io.r_objects.from_r import Converter

    node, unpacker = _parse(path, encoding, workspace=False)
    converter = Converter(unpacker)
    with _explained(f"cannot read {path}: "):
        value = converter.convert(node)
    _warn_of(converter.left_out, path)
    return value


def read_rdata(path: str | os.PathLike[str], *, encoding: str | None = None) -> dict[str, Any]:
    """Read the variables that R's `save` saved, each as `read_rds` would.

    Those with no form in Python, such as functions, are left out, and a warning names them.

    >>> read_rdata("fixtures/data/nci60.rda")["expression"].shape
    (64, 6830)
    """
    from pyhclust._io.r_objects.from_r import Converter

    workspace, unpacker = _parse(path, encoding, workspace=True)
    with _explained(f"cannot read {path}: "):
        nodes = unpacker.named(workspace)
    converter, variables = Converter(unpacker), {}
    for name, node in nodes.items():
        try:
            with _explained(""):
                variables[name] = converter.convert(node, name)
        except ValueError as error:
            converter.left_out.append(f"{name} ({error})")
    _warn_of(converter.left_out, path)
    return variables


def write_rds(obj: Any, path: str | os.PathLike[str], *, compress: bool | str = True) -> None:
    """Save a tree, distances, a table, a vector, a list or a dict for R's `readRDS`.

    `compress` is `True` or "gzip", "bzip2", "xz" or `False`. If this fails, `path` is unchanged.

    >>> import tempfile
    >>> from pyhclust import dist, hclust
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_rds(hclust(dist([0, 2, 10])), f"{folder}/tree.rds")
    ...     read_rds(f"{folder}/tree.rds").order
    array([3, 1, 2])
    """
    from pyhclust._io.r_objects.to_r import to_r
    from pyhclust._io.r_objects.unparser import COMPRESSORS, unparse

    compress = "gzip" if compress is True else compress
    if compress not in COMPRESSORS:
        raise ValueError(f"compress must be True or one of {[*COMPRESSORS]}, not {compress!r}")
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"write_rds takes the object and then a path, not {type(path).__name__}")
    try:
        node = to_r(obj)
        with atomic_write(path) as file:
            unparse(node, file, compress)
    except RecursionError:
        raise ValueError("the object is nested too deeply, or contains itself") from None


def _parse(
    path: str | os.PathLike[str], encoding: str | None, *, workspace: bool
) -> tuple["RObject", "Unpacker"]:
    from pyhclust._io.r_objects.formats import parser_for
    from pyhclust._io.r_objects.nodes import Unpacker

    if encoding is not None:
        codecs.lookup(encoding)
    with Path(path).expanduser().open("rb") as file, _explained(f"cannot read {path}: "):
        parser, is_workspace = parser_for(file)
        if is_workspace != workspace:
            raise ValueError(
                "it is a workspace, made by save(). Use read_rdata, or saveRDS() in R"
                if is_workspace
                else "it holds a single object, made by saveRDS(). Use read_rds"
            )
        try:
            parsed = parser.parse_file()
        except ValueError as error:
            raise ValueError(f"it is damaged: {error}") from error
        return parsed.object, Unpacker(encoding or parsed.extra.encoding or "utf-8")


@contextmanager
def _explained(prefix: str) -> Iterator[None]:
    """Turn whatever a file's content causes into a `ValueError` that says what is wrong."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{prefix}{error}") from error
    except EOFError as error:
        raise ValueError(f"{prefix}it ends too early, so it is truncated or damaged") from error
    except MemoryError as error:
        raise ValueError(f"{prefix}it is damaged or too large: {error}") from error
    except RecursionError:
        raise ValueError(f"{prefix}it is nested too deeply") from None
    except _SIGNS_OF_DAMAGE as error:
        if getattr(error, "errno", None):  # The disk is at fault, not the content.
            raise
        raise ValueError(f"{prefix}it is damaged ({type(error).__name__}: {error})") from error


def _warn_of(left_out: list[str], path: str | os.PathLike[str]) -> None:
    if left_out:
        warnings.warn(f"left out of {path}: {'; '.join(left_out)}", stacklevel=3)
