"""The lines of a text file, compressed or not."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from pyhclust._io.reading import Reading
from pyhclust._io.table import limits

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


class Lines:
    """Numbered lines, without their ends. `encoding` is final once they have all been read."""

    def __init__(self, file: io.BufferedReader, reading: Reading) -> None:
        self._reading = reading
        self._most_characters = limits.CHARACTERS
        for magic, decompress in _DECOMPRESSORS.items():
            if re.match(magic, file.peek()):
                if file.seekable():
                    size = file.seek(0, io.SEEK_END)
                    file.seek(0)
                    allowed = max(limits.EXPANDED_CHARACTERS, limits.EXPANSION * size)
                    self._most_characters = min(allowed, limits.CHARACTERS)
                file = decompress(file)
                break
        self._file = file
        self.encoding = reading.encoding or "utf-8"

    def __iter__(self) -> Iterator[tuple[int, str]]:
        try:
            with self._decoded() as text:
                yield from self._checked(text)
        except UnicodeError as error:
            raise self._not_text() from error
        except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise ValueError(f"the compressed data is damaged or cut short ({error})") from error

    def _decoded(self) -> io.TextIOWrapper:
        encoding = self._reading.encoding
        if encoding is None and self._file.peek(2).startswith(_UTF16_MARKS):
            encoding = self.encoding = "utf-16"
        try:
            # Bytes that are not UTF-8 are kept as surrogates, to be read as Windows-1252.
            return io.TextIOWrapper(
                self._file, self.encoding, None if encoding else "surrogateescape"
            )
        except LookupError:
            raise ValueError(f"there is no text encoding named {encoding!r}") from None

    def _checked(self, text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
        number = characters = 0
        while line := text.readline(limits.LINE_CHARACTERS + 1):
            number += 1
            characters += len(line)
            if "\0" in line:
                raise self._not_text()
            if len(line) > limits.LINE_CHARACTERS:
                raise limits.exceeded(limits.LINE_CHARACTERS, "characters in a line")
            if number > limits.LINES:
                raise limits.exceeded(limits.LINES, "lines")
            if characters > self._most_characters:
                raise limits.exceeded(self._most_characters, "characters, once expanded")
            if not line.isascii():
                line = line.lstrip("\ufeff")
                if re.search("[\udc80-\udcff]", line):
                    self.encoding = "cp1252"
                    line = line.encode(errors="surrogateescape").decode(self.encoding)
            yield number, line.rstrip("\n")

    def _not_text(self) -> ValueError:
        return ValueError(
            f"it is not text in {self.encoding}. If it is text at all, name its encoding with "
            + self._reading.option("encoding")
        )
