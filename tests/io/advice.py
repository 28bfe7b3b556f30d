"""What an error advises, as a user would read it from the message."""

import ast
import re

_VALUE = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\[.*?\]|True|False|\d+)"""
_KEYWORD = rf"\b[a-z_]+={_VALUE}?"


def advised_keywords(message):
    """Each alternative for `read_csv`. An argument whose value is left to the user is `...`."""
    return [
        {
            name: ast.literal_eval(value) if value else ...
            for name, _, value in (each.partition("=") for each in re.findall(_KEYWORD, group))
        }
        for group in re.findall(rf"{_KEYWORD}(?:, {_KEYWORD})*", message)
    ]
