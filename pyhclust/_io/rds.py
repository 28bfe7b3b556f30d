"""R's `readRDS`, `saveRDS` and `load`."""

import bz2
import codecs
import lzma
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from pyhclust._io.atomic import atomic_write
from pyhclust._io.compression import DAMAGE, decompressed, gzip_writer, zstd
from pyhclust._io.r_objects.formats import decoder_of
from pyhclust._io.r_objects.from_r import Converter
from pyhclust._io.r_objects.nodes import Node
from pyhclust._io.r_objects.parser import parse, tagged
from pyhclust._io.r_objects.to_r import to_r
from pyhclust._io.r_objects.unparser import unparse

_COMPRESSORS: dict[bool | str, Callable[[BinaryIO], Any]] = {
    False: nullcontext,
    "gzip": gzip_writer,
    "bzip2": partial(bz2.open, mode="wb"),
    "xz": partial(lzma.open, mode="wb"),
    "zstd": partial(zstd.open, mode="wb", options={zstd.CompressionParameter.checksum_flag: 1}),
}

# What NumPy, pandas and the decompressors raise on meeting what R would not have written.
_SIGNS_OF_DAMAGE: tuple[type[Exception], ...] = (
    ArithmeticError,
    AttributeError,
    LookupError,
    TypeError,
    *DAMAGE,
)


def read_rds(path: str | os.PathLike[str], *, encoding: str | None = None) -> Any:
    """The object that R's `saveRDS` saved: a tree, distances, a table, a vector or a list.

    `encoding` is that of text which R has not marked: by default the file's own, or else UTF-8.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_rds({"k": [2, 3]}, f"{folder}/cuts.rds")
    ...     read_rds(f"{folder}/cuts.rds")
    {'k': array([2, 3], dtype=int32)}
    """
    node, converter = read_node(path, encoding), Converter()
    with explained(f"cannot read {path}: "):
        value = converter.convert(node)
    _warn_of(converter.left_out, path)
    return value


def read_rdata(path: str | os.PathLike[str], *, encoding: str | None = None) -> dict[str, Any]:
    """A dict of the variables that R's `save` saved, each as `read_rds` would give it.

    Those with no form in Python, such as functions, are left out, and a warning names them.
    `encoding` is as for `read_rds`.

    >>> read_rdata("fixtures/data/nci60.rda")["expression"].shape
    (64, 6830)
    """
    workspace = read_node(path, encoding, workspace=True)
    with explained(f"cannot read {path}: "):
        nodes = tagged(workspace)
    converter, variables = Converter(), {}
    for name, node in nodes.items():
        try:
            with explained(""):
                variables[name] = converter.convert(node, name)
        except ValueError as error:
            converter.left_out.append(f"{name} ({error})")
    _warn_of(converter.left_out, path)
    return variables


def write_rds(obj: Any, path: str | os.PathLike[str], *, compress: bool | str = True) -> None:
    """Save a tree, distances, a table, a vector, a list or a dict for R's `readRDS`.

    `compress` is `True` or "gzip", "bzip2", "xz", "zstd" or `False`. If this fails, `path` is
    unchanged.

    >>> import tempfile
    >>> from pyhclust import dist, hclust
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_rds(hclust(dist([0, 2, 10])), f"{folder}/tree.rds")
    ...     read_rds(f"{folder}/tree.rds").order
    array([3, 1, 2])
    """
    compress = "gzip" if compress is True else compress
    if compress not in _COMPRESSORS:
        raise ValueError(f"compress must be True or one of {[*_COMPRESSORS]}, not {compress!r}")
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"write_rds takes the object and then a path, not {type(path).__name__}")
    node = node_of(obj)
    with atomic_write(path) as file, _COMPRESSORS[compress](file) as stream:
        for piece in unparse(node):
            stream.write(piece)


def node_of(obj: Any) -> Node:
    try:
        return to_r(obj)
    except RecursionError:
        raise ValueError("the object is nested too deeply, or contains itself") from None


def read_node(
    path: str | os.PathLike[str], encoding: str | None = None, *, workspace: bool = False
) -> Node:
    if encoding is not None:
        codecs.lookup(encoding)
    with Path(path).expanduser().open("rb") as file, explained(f"cannot read {path}: "):
        decoder, is_workspace = decoder_of(decompressed(file))
        if is_workspace != workspace:
            raise ValueError(
                "it is a workspace, made by save(). Use read_rdata, or saveRDS() in R"
                if is_workspace
                else "it holds a single object, made by saveRDS(). Use read_rds"
            )
        try:
            return parse(decoder, encoding)
        except ValueError as error:
            raise ValueError(f"it is damaged: {error}") from error


@contextmanager
def explained(prefix: str) -> Iterator[None]:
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
