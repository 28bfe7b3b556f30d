"""The order in which R sorts text in an English locale: Unicode's default, as ICU has it.

Letters count first, then accents, then case, with lower case before upper. This is exact for ASCII
and the usual accented Latin letters. Other letters follow those, by code point.
"""

import unicodedata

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


def collation_key(text: str) -> tuple[object, ...]:
    """A key for `sorted`.

    >>> sorted(["B", "b", "é", "a b", "f", "10", "9"], key=collation_key)
    ['10', '9', 'a b', 'b', 'B', 'é', 'f']
    """
    letters, accents, cases = [], [], []
    for original in unicodedata.normalize("NFKD", text):
        for character in original.lower().translate(_SPELLED_OUT):
            if unicodedata.combining(character):
                accents.append(_position(character, _ACCENTS))
            else:
                letters.append((character.isalnum(), _position(character, _SIGNS)))
                accents.append(-1)
                cases.append(original.isupper())
    return letters, accents, cases, text


def _position(character: str, order: str) -> int:
    return order.index(character) if character in order else len(order) + ord(character)
