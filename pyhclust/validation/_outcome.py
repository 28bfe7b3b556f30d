"""R code, and what came of running it."""

import os
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from pyhclust._io.r_objects.from_r import Converter
from pyhclust._io.r_objects.nodes import NULL, Node
from pyhclust._io.rds import explained


class RError(RuntimeError):
    """The error for R code that stopped.

    `reason` is R's own message, and `line` is the line of the code, from 1, if that is known.
    """

    def __init__(self, reason: str, line: int | None = None, script: str | None = None) -> None:
        super().__init__(reason, line, script)
        self.reason, self.line, self._script = reason, line, script

    def __str__(self) -> str:
        if self.line is None:
            return self.reason
        return f"{self.reason} (line {self.line} of {self._script or 'the R code'})"


class Code(NamedTuple):
    """R code. `script` is the file that `text` came from, if any."""

    text: str
    script: Path | None

    @classmethod
    def of(cls, code: str | os.PathLike[str]) -> Self:
        if isinstance(code, str):
            return cls(code, None)
        # Old scripts have Latin-1 in their comments, which R passes over.
        return cls(Path(code).read_text("utf-8-sig", "surrogateescape"), Path(code))

    def lines(self) -> list[str]:
        """The lines of the code. A byte that was not UTF-8 is an escape, which R reads back."""
        text = self.text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        return text.replace("\r\n", "\n").split("\n")


@dataclass(frozen=True)
class Outcome:
    """A value or an error. The value is not `visible` if R would not print it."""

    value: Node = NULL
    visible: bool = True
    error: str | None = None
    line: int | None = None
    warnings: list[str] = field(default_factory=list)
    packages: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, answer: Node) -> Self:
        """From the list that `_worker.R` makes."""
        parts = answer.parts()
        packages = zip(parts["packages"].attribute("names"), parts["packages"].cells(), strict=True)
        return cls(
            parts.get("value", NULL),
            any(parts.get("visible", NULL).cells()),
            next(iter(parts.get("error", NULL).cells()), None),
            next(iter(parts.get("line", NULL).cells()), None),
            parts["warnings"].cells(),
            dict(sorted(packages)),
        )

    def result(self, code: Code, converter: Converter) -> Any:
        """The value as `read_rds` gives it, or `None` if it has no form in Python."""
        __tracebackhide__ = True
        if self.error is not None:
            raise RError(self.error, self.line, code.script.name if code.script else None)
        try:
            with explained(""):
                value = converter.convert(self.value)
        except ValueError as error:
            value = converter.leave_out("the whole", error)
        if converter.left_out and self.visible:
            warnings.warn(f"left out of R's answer: {'; '.join(converter.left_out)}", stacklevel=3)
        return value
