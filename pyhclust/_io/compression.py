"""The three compressions that R reads and writes."""

import bz2
import io
import lzma
import re
from collections.abc import Callable
from typing import Any

from isal import igzip, isal_zlib

# What the decompressors raise for damaged data. Their `OSError` has no `errno`.
DAMAGE: tuple[type[Exception], ...] = (EOFError, OSError, lzma.LZMAError, isal_zlib.error)  # type: ignore[assignment]

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def decompressed(file: io.BufferedReader) -> io.BufferedReader:
    """The content of `file`, which is `file` itself if that is not compressed."""
    for magic, decompress in _DECOMPRESSORS.items():
        if re.match(magic, file.peek()):
            return io.BufferedReader(decompress(file))
    return file
