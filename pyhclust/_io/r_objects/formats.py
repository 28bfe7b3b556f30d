"""The two ways in which R's files write numbers and text: binary and ASCII."""

import codecs
import io
import re
import struct
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyhclust._io.r_objects.missing import NA_DOUBLE
from pyhclust._io.r_objects.nodes import ASCII, LATIN1, NA_INTEGER, STRING, UTF8
from pyhclust._runtime import memory

_BLOCK = 2**18
_LONGEST_LINE = 2**26
_STRINGS_WORTH_BULK = 100


class Strings(NamedTuple):
    texts: list[Any]  # Each as from `Decoder.string`.
    size: int  # Their total length, roughly.
    invalid: bytes | None  # The first that is not valid in its encoding.


class Decoder(ABC):
    """Reads numbers and text from a file. `encoding` is for the text that R has not marked."""

    encoding = "utf-8"

    def __init__(self, file: io.BufferedReader) -> None:
        self.file = file

    @abstractmethod
    def integer(self) -> int: ...

    @abstractmethod
    def numbers(self, dtype: DTypeLike, length: int) -> NDArray[Any]: ...

    @abstractmethod
    def characters(self, length: int) -> bytes: ...

    def string(self, flags: int) -> str | bytes | None:
        """Text, `None` for NA, or the bytes of what is not valid in its encoding."""
        if flags & 0xFF != STRING:
            raise ValueError("a character vector holds something other than text")
        length = self.integer()
        if length < -1:
            raise ValueError(f"a text has the length {length}")
        if length == -1:
            return None
        if length > _BLOCK:
            memory.require(length, "a text")
        data = self.characters(length)
        try:
            if flags & (ASCII | UTF8):
                return data.decode()
            # R's Latin-1 is Windows-1252.
            return data.decode("cp1252" if flags & LATIN1 else self.encoding)
        except UnicodeDecodeError:
            return data

    def strings(self, most: int) -> Strings:
        """At least one of the next `most` strings."""
        texts = [self.string(self.integer()) for _ in range(min(most, 1000))]
        invalid = next((text for text in texts if type(text) is bytes), None)
        return Strings(texts, sum(map(len, filter(None, texts))), invalid)


def decoder_of(file: io.BufferedReader) -> tuple[Decoder, bool]:
    """A decoder for `file`, which is not compressed, and whether it holds a workspace."""
    line = file.readline(8).strip()
    is_workspace = line in (b"RDX2", b"RDX3", b"RDA2", b"RDA3", b"RDB2", b"RDB3")
    if is_workspace:
        line = file.readline(8).strip()
    if line == b"A":
        return _AsciiDecoder(file), is_workspace
    if line in (b"X", b"B"):
        return _BinaryDecoder(file, ">" if line == b"X" else "<"), is_workspace
    raise ValueError("it is not a file from R's saveRDS() or save(), or its start is damaged")


class _BinaryDecoder(Decoder):
    def __init__(self, file: io.BufferedReader, byte_order: str) -> None:
        super().__init__(io.BufferedReader(file, _BLOCK))
        self._byte_order = byte_order
        self._unpack = struct.Struct(f"{byte_order}i").unpack

    def integer(self) -> int:
        try:
            return self._unpack(self.file.read(4))[0]  # type: ignore[no-any-return]
        except struct.error:
            raise EOFError from None

    def characters(self, length: int) -> bytes:
        data = self.file.read(length)
        if len(data) != length:
            raise EOFError
        return data

    def numbers(self, dtype: DTypeLike, length: int) -> NDArray[Any]:
        values = np.empty(length, dtype)
        stored = values.dtype.newbyteorder(self._byte_order)  # type: ignore[arg-type]
        step = _BLOCK // values.itemsize
        for start in range(0, length, step):
            block = values[start : start + step]
            block[:] = np.frombuffer(self.characters(block.nbytes), stored)
        return values

    def strings(self, most: int) -> Strings:
        """Decodes all that the buffer holds in one go: a call for each string is far slower."""
        if most < _STRINGS_WORTH_BULK:
            return super().strings(most)
        data = np.frombuffer(self.file.peek(), np.uint8)[: 100 * most]
        starts, lengths = self._leading_strings(data, most)
        if len(starts) < _STRINGS_WORTH_BULK:
            return super().strings(_STRINGS_WORTH_BULK)
        end = int(starts[-1] + 8 + max(lengths[-1], 0))
        # R's text holds neither NUL nor, in UTF-8, the byte 255. Each header becomes one NUL.
        marked = bytearray(data[:end])
        np.ndarray(end - 7, "<u8", marked, strides=(1,))[starts] = 2**64 - 256
        joined = marked.translate(None, b"\xff")
        try:
            texts: list[Any] = joined.decode().split("\0")[1:]
        except UnicodeDecodeError:
            return super().strings(most)
        if len(texts) != len(starts) or len(joined) != end - 7 * len(starts):
            return super().strings(most)
        for position in np.flatnonzero(lengths < 0).tolist():
            texts[position] = None
        self.file.read(end)
        return Strings(texts, len(joined), None)

    def _leading_strings(self, data: NDArray[np.uint8], most: int) -> tuple[Any, Any]:
        """The starts and lengths of the unbroken run of UTF-8 strings with which `data` begins."""
        room = max(len(data) - 7, 0)
        starts = np.flatnonzero(data[3 if self._byte_order == ">" else 0 :][:room] == STRING)
        headers = np.ndarray(room, np.uint64, data, strides=(1,))[starts]
        flags, lengths = (
            headers.view(f"{self._byte_order}i4").reshape(-1, 2).T.astype(np.int32, "C")
        )
        is_utf8 = (flags == STRING | ASCII) | (flags == STRING | UTF8)
        is_utf8 |= (flags == STRING) & ((lengths == -1) | (self.encoding == "utf-8"))
        ends = starts + 8 + np.maximum(lengths, 0)
        kept = np.flatnonzero(is_utf8 & (lengths >= -1) & (ends <= len(data)))[:most]
        starts, ends, lengths = starts[kept], ends[kept], lengths[kept]
        count = np.append(starts == np.append(0, ends)[:-1], False).argmin()
        return starts[:count], lengths[:count]


class _AsciiDecoder(Decoder):
    def _line(self) -> bytes:
        line = self.file.readline(_LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise EOFError
        return line.rstrip(b"\r\n")

    def integer(self) -> int:
        line = self._line()
        return NA_INTEGER if line == b"NA" else int(line)

    def _double(self) -> float:
        line = self._line().decode("ascii")
        if line == "NA":
            return NA_DOUBLE
        return float.fromhex(line) if "x" in line else float(line)

    def characters(self, length: int) -> bytes:
        # The escapes are those of C, of which Python lacks only \?.
        escaped = re.sub(rb"\\(\?)|(\\.)", rb"\1\2", self._line())
        data = codecs.decode(escaped, "unicode_escape").encode("latin-1")
        if len(data) != length:
            raise ValueError(f"a text of {len(data)} bytes has the length {length}")
        return data

    def numbers(self, dtype: DTypeLike, length: int) -> NDArray[Any]:
        if dtype is np.complex128:
            return self.numbers(np.float64, 2 * length).view(dtype)
        read = {np.int32: self.integer, np.float64: self._double}.get(dtype, self._byte)  # type: ignore[arg-type]
        return np.fromiter((read() for _ in range(length)), dtype, length)

    def _byte(self) -> int:
        return int(self._line(), 16)
