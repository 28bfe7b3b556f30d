"""The order in which R sorts text in an English locale: Unicode's default, as ICU has it.

Letters count first, then accents, then case, with lower case before upper. This is exact for ASCII
and the usual accented Latin letters. Other letters follow those, by code point.
"""

import unicodedata
from functools import cache

_SIGNS = "\t\n\v\f\r _-\N{EN DASH}\N{EM DASH},;:!?.'\"()[]{}@*/\\&#%`^°+±<=>|~$£€"
# Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, solidus,
# cedilla, ogonek, macron, stroke and ligature.
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b"
    "\u0303\u0307\u0338\u0327\u0328\u0304\u0335\u0361"
)
# Letters that sort as another with an accent, though Unicode does not decompose them.
_SPELLED_OUT = str.maketrans(
    {
        "ø": "o\u0338",
        "ł": "l\u0335",
        "đ": "d\u0335",
        "ß": "s\u0361s",
        "æ": "a\u0361e",
        "œ": "o\u0361e",
    }
)


def collation_key(text: str) -> tuple[bytes, bytes, bytes, str]:
    """A key for `sorted`.

    >>> sorted(["B", "b", "é", "a b", "f", "10", "9"], key=collation_key)
    ['10', '9', 'a b', 'b', 'B', 'é', 'f']
    """
    weights = [_weights(character) for character in unicodedata.normalize("NFKD", text)]
    letters, accents, cases = map(b"".join, zip((b"", b"", b""), *weights, strict=True))
    return letters, accents, cases, text


@cache
def _weights(original: str) -> tuple[bytes, bytes, bytes]:
    """What one character adds to each part of a key."""
    letters = accents = cases = b""
    for character in original.lower().translate(_SPELLED_OUT):
        if unicodedata.combining(character):
            accents += _position(character, _ACCENTS)
        else:
            letters += bytes([character.isalnum()]) + _position(character, _SIGNS)
            accents += bytes(3)
            cases += bytes([original.isupper()])
    return letters, accents, cases


def _position(character: str, order: str) -> bytes:
    """Three bytes, which are never all zero."""
    position = order.index(character) if character in order else len(order) + ord(character)
    return (position + 1).to_bytes(3, "big")
