"""The lines of a text file, compressed or not."""

import io
from collections.abc import Iterator
from itertools import chain

from pyhclust._io.compression import DAMAGE, decompressed
from pyhclust._io.reading import Reading
from pyhclust._io.table import limits

_BLOCK_CHARACTERS = 2**16
_SAMPLED_BYTES = 2**20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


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
        content = io.BufferedReader(content, _SAMPLED_BYTES)
        encoding = encoding or _encoding_of(content.peek())
        with io.TextIOWrapper(content, encoding) as text:
            yield from _within_limits(text, most_characters)
    except LookupError:
        raise ValueError(f"there is no text encoding named {encoding!r}") from None
    except UnicodeError as error:
        raise ValueError(
            f"it is not text in {encoding}. If it is text at all, name its encoding, such as "
            f"cp1252, with {reading.advice(encoding=...)}. If it mixes two, save it in one"
        ) from error
    except DAMAGE as error:
        if getattr(error, "errno", None):  # The disk is at fault, not the content.
            raise
        raise ValueError(f"the compressed data is damaged or cut short ({error})") from error


def _encoding_of(start: bytes) -> str:
    # For ASCII, even with a cut-off letter at its end, chardet may say cp1252 and garble UTF-8.
    if start[: _SAMPLED_BYTES - 3].isascii():
        return "utf-8"
    import chardet

    found = chardet.detect(start, max_bytes=_SAMPLED_BYTES, include_encodings=_ENCODINGS)
    encoding = (found["encoding"] or "utf-8").lower()
    # Lines of UTF-8 among the others would be garbled. As UTF-8, such a file is refused.
    is_mixed = "1252" in encoding and any(map(_has_utf8_letters, start.splitlines()))
    return "utf-8" if is_mixed else encoding


def _has_utf8_letters(line: bytes) -> bool:
    return not line.isascii() and line.decode(errors="ignore").encode() == line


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
        yield lines if block.isascii() else [line.lstrip("\ufeff") for line in lines]
