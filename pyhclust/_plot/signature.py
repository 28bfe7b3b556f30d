"""Long signatures, as `help` should show them."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def readable(function: Function) -> Function:
    """Leave out the types, show a default function by its name, and wrap the lines."""
    parameters = inspect.signature(function).parameters.values()
    plain = [_PlainParameter(each.name, each.kind, default=each.default) for each in parameters]
    vars(function)["__signature__"] = _WrappedSignature(plain)
    return function


class _PlainParameter(inspect.Parameter):
    def __str__(self) -> str:
        if inspect.isfunction(self.default):
            return f"{self.name}={self.default.__name__}"
        return f"{self.name}=..." if self.default is ... else super().__str__()


class _WrappedSignature(inspect.Signature):
    def __str__(self) -> str:
        texts = list(map(str, self.parameters.values()))
        kinds = [each.kind for each in self.parameters.values()]
        if inspect.Parameter.KEYWORD_ONLY in kinds:
            texts.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
        margins: dict[str, Any] = {"initial_indent": " " * 10, "subsequent_indent": " " * 8}
        return textwrap.fill(f"({', '.join(texts)})", 80, **margins).lstrip()

    def format(self, **options: Any) -> str:
        """What `help` calls from Python 3.13 on."""
        return str(self)
