"""Phrases that reports share."""

from collections.abc import Callable, Sequence
from typing import Any

_MOST_NAMED = 3
_LONGEST_VALUE = 60


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(items: Sequence[Any] | Any, name: Callable[[Any], str] = str) -> str:
    """The first few items, and how many more there are."""
    named = ", ".join(name(item) for item in items[:_MOST_NAMED])
    others = len(items) - _MOST_NAMED
    return f"{named} and {others:,} more" if others > 0 else named


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."
