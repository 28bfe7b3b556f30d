"""The lines of a text file, compressed or not."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from pyhclust._io.compression import DAMAGE, decompressed
from pyhclust._io.reading import Reading
from pyhclust._io.table import limits

_BLOCK_CHARACTERS = 2**16
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def read_lines(file: io.BufferedReader, reading: Reading) -> Iterator[tuple[int, str]]:
    """Numbered lines, without their ends."""
    return enumerate(chain.from_iterable(_blocks(file, reading)), 1)


def _blocks(file: io.BufferedReader, reading: Reading) -> Iterator[list[str]]:
    most_characters, encoding = limits.CHARACTERS, reading.encoding
    content = decompressed(file)
    if content is not file and file.seekable():
        allowed = max(limits.EXPANDED_CHARACTERS, limits.EXPANSION * file.seek(0, io.SEEK_END))
        most_characters = min(allowed, most_characters)
        file.seek(0)
    try:
        if encoding is None and content.peek().startswith(_UTF16_MARKS):
            encoding = "utf-16"
        errors = "strict" if encoding else "surrogateescape"
        with io.TextIOWrapper(content, encoding or "utf-8", errors) as text:
            yield from _within_limits(text, most_characters)
    except LookupError:
        raise ValueError(f"there is no text encoding named {encoding!r}") from None
    except UnicodeError as error:
        raise ValueError(
            f"it is not text in {encoding or 'UTF-8 or Windows-1252'}. If it is text at all, "
            f"name its encoding with {reading.option('encoding')}"
        ) from error
    except DAMAGE as error:
        if getattr(error, "errno", None):  # The disk is at fault, not the content.
            raise
        raise ValueError(f"the compressed data is damaged or cut short ({error})") from error


def _within_limits(text: io.TextIOWrapper, most_characters: int) -> Iterator[list[str]]:
    count = characters = 0
    while block := text.read(_BLOCK_CHARACTERS) + text.readline(limits.LINE_CHARACTERS + 1):
        if "\0" in block:
            raise UnicodeError("text holds no null character")
        lines = block.removesuffix("\n").split("\n")
        count += len(lines)
        characters += len(block)
        if max(map(len, lines)) > limits.LINE_CHARACTERS:
            raise limits.exceeded(limits.LINE_CHARACTERS, "characters in a line")
        if count > limits.LINES:
            raise limits.exceeded(limits.LINES, "lines")
        if characters > most_characters:
            raise limits.exceeded(most_characters, "characters, once expanded")
        yield lines if block.isascii() else [*map(_as_typed, lines)]


def _as_typed(line: str) -> str:
    """With no byte-order mark, and read as Windows-1252 if it is not UTF-8."""
    line = line.lstrip("\ufeff")
    if not line.isascii() and _NOT_UTF8.search(line):
        return line.encode(errors="surrogateescape").decode("cp1252")
    return line
