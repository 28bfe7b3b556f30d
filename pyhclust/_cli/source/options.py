"""The options with which a command reads its file."""

import re
from dataclasses import dataclass
from typing import Any

from pyhclust._cli.source.labels import find_labels, is_category
from pyhclust._io.reading import Reading, Sample


@dataclass(frozen=True)
class CommandReading(Reading):
    distances: bool | None = None
    object: str | None = None
    keeps_kinds: bool = False  # Whether the metric takes columns of text and logicals as such.

    wants_doubles = True

    def labels_column(self, sample: Sample) -> int | None:
        labels = find_labels(sample, self)
        return sample.row_names if self.keeps_kinds and is_category(sample, labels) else labels

    def spell_all(self, options: dict[str, Any]) -> str:
        return " ".join(self.spell(name, value) for name, value in options.items())

    def spell(self, name: str, value: Any = ...) -> str:
        flag = name.replace("_", "-")
        if isinstance(value, list):
            return " ".join(self.spell(name, each) for each in value)
        if value is ... or isinstance(value, bool):
            return f"--no-{flag}" if value is False else f"--{flag}"
        if re.fullmatch(r"\w[\w.:]*", str(value)):
            return f"--{flag} {value}"
        # With "=", a value may start with a minus sign.
        return f'--{flag}="{value}"' if "'" in value else f"--{flag}='{value}'"
