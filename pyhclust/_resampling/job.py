"""What the driver needs to know of a run of replicates."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from pyhclust._tables.random.stream import Draw, Stream

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(ABC, Generic[Result]):
    """`count` replicates, which draw one after another from the stream that `set_seed` seeds.

    It is pickled for other processes. It `suits_threads` if it runs no code of the user's, which
    might not be safe there, and spends its time outside Python.
    """

    title: str
    count: int
    suits_threads: bool

    @abstractmethod
    def run(self, batch: range) -> Result:
        """Draw and compute these replicates."""

    def skip(self, batch: range, stream: Stream, first_draws: list[Draw]) -> None:
        """Move `stream` to where `run` will probably leave it. A wrong guess costs only time."""
        for _ in batch:
            for draw in first_draws:
                draw(stream)
