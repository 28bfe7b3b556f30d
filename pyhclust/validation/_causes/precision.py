"""Numbers that are the same but for the digits that were kept."""

import numpy as np

from pyhclust._runtime.arrays import Floats
from pyhclust.validation._causes.evidence import Evidence, are_whole, fits
from pyhclust.validation._report import Cause
from pyhclust.validation._wording import counted

_DIGITS_IN_TEXT = 15  # What R writes, and the most that always survive in a double.
_SINGLE_PRECISION = 1e-4
_ENOUGH_TO_TELL = 3


def sign_of_zero(seen: Evidence) -> Cause | None:
    if seen.shows(lambda x, y: np.array_equal(x, y, equal_nan=True)):
        return Cause("sign of zero", "Only the sign of zero differs.")
    return None


def last_bits(seen: Evidence) -> Cause | None:
    x, y = seen.differing()
    if (are_whole(x) and are_whole(y)) or not seen.shows(lambda x, y: fits(x, y, 1e-12)):
        return None
    pairs = zip(x.tolist(), y.tolist(), strict=True)
    if all(_is_short(first) or _is_short(second) for first, second in pairs):
        return Cause(
            "parser",
            "These are decimals that differ in their last bits. If they were read from text, the "
            "parsers differ: pandas and NumPy round some numbers otherwise than R, whose bits "
            "pyhclust.read_csv gives.",
        )
    return Cause(
        "last bits",
        "Only the last bits differ, as they do after another order of arithmetic or another "
        "parser of the data. pyhclust's scale, cor, base and read_csv have R's bits. A step that "
        "passes through LAPACK needs a tolerance.",
    )


def single_precision(seen: Evidence) -> Cause | None:
    for way in seen.both_ways():
        x, y = way.differing()
        is_telling = not (are_whole(y * 1024) or _are_single(x))
        if is_telling and way.shows(lambda x, y: _are_single(y) and fits(x, y, _SINGLE_PRECISION)):
            return Cause(
                "single precision",
                f"The numbers of {way.names[1]} are in single precision (float32), which keeps "
                "about 7 digits. R computes in doubles: use float64.",
            )
    return None


def rounded(seen: Evidence) -> Cause | None:
    for way in seen.both_ways():
        x, y = way.differing()
        places = next((k for k in range(13) if fits(y, np.round(y, k), 1e-15)), None)
        if places is None or not len(x) or (len(x) < _ENOUGH_TO_TELL and places < 2):
            continue
        if not fits(x, np.round(x, places), 1e-15) and _are_rounded(way, places):
            return Cause(
                "rounded",
                f"The numbers of {way.names[1]} are those of {way.names[0]}, rounded to "
                f"{counted(places, 'decimal')}.",
            )
    return None


def few_digits(seen: Evidence) -> Cause | None:
    """The cause if about 7 digits agree, as when an earlier step was in single precision."""
    x, y = seen.differing()
    is_widespread = len(x) >= max(2 * _ENOUGH_TO_TELL, seen.x.size / 2)
    if not is_widespread or are_whole(x) or are_whole(y) or fits(x, y, 1e-9):
        return None
    if np.median(np.abs(x / y - 1)) > 1e-6 or len(np.unique(np.sign(x - y))) < 2:
        return None
    if not seen.shows(lambda x, y: fits(x, y, _SINGLE_PRECISION)):
        return None
    return Cause(
        "single precision",
        "The values agree in only about 7 digits. Look for an earlier step in single precision "
        "(float32), or for numbers that were rounded when they were saved as text.",
    )


def _is_short(number: float) -> bool:
    return float(f"{number:.{_DIGITS_IN_TEXT}g}") == number


def _are_single(x: Floats) -> bool:
    return np.array_equal(x.astype(np.float32), x, equal_nan=True)


def _are_rounded(seen: Evidence, places: int) -> bool:
    half = 0.5000001 * 10.0**-places  # R and NumPy round some halves differently.

    def rule(x: Floats, y: Floats) -> bool:
        return fits(np.round(y, places), y, 1e-15) and np.allclose(x, y, 0, half, equal_nan=True)

    return seen.shows(rule)
