"""Arguments other than data."""

from collections.abc import Sequence


def match_choice(given: object, choices: Sequence[str], name: str) -> str:
    """The choice that `given` spells or, as in R, abbreviates."""
    if not isinstance(given, str):
        raise TypeError(f"{name} must be one of {_listed(choices)}, not {given!r}")
    if given in choices:
        return given
    matches = [choice for choice in choices if given and choice.startswith(given)]
    if len(matches) > 1:
        raise ValueError(f"{name} {given!r} is ambiguous: it could be {_listed(matches)}")
    if not matches:
        raise ValueError(f"{name} must be one of {_listed(choices)}, not {given!r}")
    return matches[0]


def _listed(choices: Sequence[str]) -> str:
    return ", ".join(map(repr, choices))
