"""From rdata's `RObject`s to R's plain vectors: values and attributes, with no meaning yet."""

import codecs
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rdata.parser import RObject
from rdata.parser import RObjectType as Type

from pyhclust._io.r_objects.missing import is_na
from pyhclust._runtime import memory

_DESCRIPTIONS = {
    Type.CLO: "a function",
    Type.BUILTIN: "a function",
    Type.SPECIAL: "a function",
    Type.ENV: "an environment",
    Type.GLOBALENV: "an environment",
    Type.LANG: "a call or formula",
    Type.SYM: "a name",
    Type.S4: "an S4 object",
    Type.RAW: "a raw vector",
}


class Vector(NamedTuple):
    """`values` is `None` for NULL, a list for a list, and otherwise a flat array.

    Missing integers and logicals are masked, and missing text is `None`. Items and attributes are
    nodes until they too are unpacked.
    """

    values: Any
    attributes: dict[str, Any]


class Unpacker:
    """Unpacks the nodes of one file, whose unmarked text is in `encoding`."""

    def __init__(self, encoding: str) -> None:
        # R in the C locale passes text through, and today that text is UTF-8.
        self._encoding = "utf-8" if codecs.lookup(encoding).name == "ascii" else encoding

    def vector(self, node: RObject) -> Vector:
        node = node.referenced_object or node
        if node.info.type is Type.ALTREP:
            kind, state, attributes = node.value
            return Vector(self._expanded(kind, state), self.named(attributes))
        return Vector(self._values(node), self.named(node.attributes))

    def in_full(self, vector: Vector) -> Vector:
        """`vector` with its items and attributes unpacked. Code, such as `call`, becomes NULL."""
        values, attributes = vector
        if isinstance(values, list):
            values = [self._in_full_or_null(node) for node in values]
        return Vector(
            values, {key: self._in_full_or_null(node) for key, node in attributes.items()}
        )

    def _in_full_or_null(self, node: RObject) -> Vector | None:
        try:
            return self.in_full(self.vector(node))
        except ValueError:
            return None

    def named(self, pairlist: RObject | None) -> dict[str, RObject]:
        """The attributes of an object, or the variables of a workspace."""
        if pairlist is None or pairlist.info.type is Type.NILVALUE:
            return {}
        return {self._name(tag): item for tag, item in pairlist.value}

    def _name(self, symbol: RObject) -> str:
        text = (symbol.referenced_object or symbol).value
        return self._text(text.value)

    def _values(self, node: RObject) -> Any:
        match node.info.type:
            case Type.NILVALUE | Type.INT | Type.LGL | Type.REAL | Type.CPLX | Type.VEC:
                return node.value
            case Type.STR:
                texts = [self._text(text) if type(text) is bytes else text for text in node.value]
                return np.array(texts, object)
            case kind:
                raise ValueError(f"{_DESCRIPTIONS.get(kind, 'this type')} has no form in Python")

    def _text(self, text: str | bytes) -> str:
        if isinstance(text, str):
            return text
        try:
            return text.decode(self._encoding)
        except UnicodeDecodeError:
            raise ValueError(
                f"the text {text[:40]!r} is not {self._encoding}. Name its encoding, as in "
                'encoding="cp1252"'
            ) from None

    def _expanded(self, kind: RObject, state: RObject) -> Any:
        """The values of one of R's compact vectors. rdata's own miss 5:1, NA and 0.1 + 0.2."""
        name = self._name(kind.value[0][1])
        if name in ("compact_intseq", "compact_realseq"):
            length, start, step = map(int, state.value)
            memory.require(8 * length, f"a sequence of {length:,} numbers")
            dtype = np.int32 if name == "compact_intseq" else np.float64
            return np.arange(start, start + length * step, step, dtype=dtype)
        if name.startswith("wrap_"):
            return self.vector(state.value[0][1]).values
        if name == "deferred_string":
            numbers, scipen = (self.vector(item).values for _, item in state.value)
            return _as_character(numbers, int(scipen[0]))
        raise ValueError(f"vectors of the kind {name!r} can be read only by their own R package")


def _as_character(numbers: NDArray[Any], scipen: int) -> NDArray[np.object_]:
    memory.require(100 * len(numbers), f"a vector of {len(numbers):,} strings")
    if numbers.dtype.kind == "i":
        return np.array([None if each is None else str(each) for each in numbers.tolist()], object)
    texts = np.array([_double_as_character(each, scipen) for each in numbers.tolist()], object)
    texts[is_na(numbers)] = None
    return texts


def _double_as_character(number: float, scipen: int) -> str:
    """Up to 15 significant digits, in the shorter of the two notations."""
    if not np.isfinite(number):
        return str(number).replace("inf", "Inf").replace("nan", "NaN")
    rounded = float(f"{number:.15g}") + 0.0
    scientific = np.format_float_scientific(rounded, trim="-")
    fixed = (
        f"{number:.0f}" if abs(number) >= 1e15 else np.format_float_positional(rounded, trim="-")
    )
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
