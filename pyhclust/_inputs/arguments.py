"""Arguments other than data."""

import re
from collections.abc import Sequence

RVersion = tuple[int, int]
NEWEST_R: RVersion = (4, 6)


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


def parse_r_version(r_version: str | None) -> RVersion:
    """The major and minor number of a version such as "4.5" or "4.5.3"; `None` is the newest."""
    if r_version is None:
        return NEWEST_R
    problem = f'r_version must be text such as "4.5" or "3.6.3", not {r_version!r}'
    if not isinstance(r_version, str):
        raise TypeError(problem)
    parts = re.fullmatch(r"(\d+)\.(\d+)(\.\d+)?", r_version)
    if parts is None:
        raise ValueError(problem)
    return int(parts[1]), int(parts[2])


def _listed(choices: Sequence[str]) -> str:
    return ", ".join(map(repr, choices))
