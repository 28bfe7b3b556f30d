"""Run replicates on joblib's workers, with the result of running them one after another.

Each batch is sent off with a guess at where the random stream will stand when its turn comes. Its
result counts only if the batch before did leave the stream there. From the first batch that was
guessed wrong, failed, or drew from elsewhere, the calling thread does the rest itself.
"""

import random
import time
import warnings
from collections.abc import Callable, Iterator
from contextvars import copy_context
from itertools import islice
from typing import Any, Generic

import numpy as np

from pyhclust._resampling.errand import Errand, Receipt, this_process
from pyhclust._resampling.job import Job, Result
from pyhclust._resampling.workers import Workers, are_requested, hire
from pyhclust._runtime.progress import Progress
from pyhclust._runtime.settings import all_settings
from pyhclust._tables.random.generator import stream_of
from pyhclust._tables.random.stream import Draw, Stream

# In seconds: a batch on a thread, one that is sent elsewhere, and the least work worth threads.
_SHORT_BATCH, _LONG_BATCH, _WORTH_THREADS = 0.03, 0.25, 0.05
_GROWTH = 4  # From one batch to the next, since the pace of a short one says little.
_BATCHES_PER_WAVE = 8  # For each worker, where a backend gives its results all at once.


def run_replicates(
    job: Job[Result], n_jobs: int | None, take: Callable[[range, Result], object], *, quiet: bool
) -> None:
    """Give each batch and its result to `take`, in order."""
    with Progress("" if quiet else job.title, job.count) as progress:
        _Driver(job, take, progress).drive(n_jobs)


class _Driver(Generic[Result]):
    def __init__(
        self, job: Job[Result], take: Callable[[range, Result], object], progress: Progress
    ) -> None:
        self._job, self._take, self._progress = job, take, progress
        self._done, self._last_size, self._pace = 0, 0, 1.0  # In seconds for a replicate.
        self._setback: Receipt | None = None

    def drive(self, n_jobs: int | None) -> None:
        job, others = self._job, _other_generators()
        with stream_of(None).noting() as first_draws:
            self._run_here()
        wants_workers = are_requested(n_jobs) or (job.suits_threads and self._proves_long())
        if wants_workers and others == _other_generators():
            workers = hire(n_jobs, job.suits_threads)
            while workers and self._setback is None and self._done < job.count:
                self._run_on(workers, first_draws)
        while self._done < job.count:
            self._run_here()
        if self._setback and self._setback.error:
            warnings.warn(
                f"a worker failed with {self._setback.error}, so {job.title} did the rest of its "
                "work in the calling thread",
                stacklevel=4,
            )

    def _proves_long(self) -> bool:
        """Work on until the pace is known. The first replicate may have had to compile."""
        known_at = time.perf_counter() + _WORTH_THREADS / 10
        while self._done < self._job.count and time.perf_counter() < known_at:
            self._run_here()
        return (self._job.count - self._done) * self._pace > _WORTH_THREADS

    def _run_here(self) -> None:
        batch, began = self._batch_from(self._done, _SHORT_BATCH, 1), time.perf_counter()
        result = self._job.run(batch)
        self._accept(batch, result, time.perf_counter() - began)

    def _run_on(self, workers: Workers, first_draws: list[Draw]) -> None:
        stream = stream_of(None)
        calls = self._calls(workers, stream.copy(), first_draws)
        wave = None if workers.streams else _BATCHES_PER_WAVE * workers.size
        # joblib asks for calls from threads of its own, which lack the caller's options.
        context = copy_context()
        receipts = workers.parallel(islice(iter(lambda: context.run(next, calls), None), wave))
        try:
            for receipt in receipts:
                if self._setback is None:  # After one, the batches under way just run out.
                    self._check(receipt, stream)
        except BaseException as error:
            if workers.streams:
                receipts.throw(error)  # Or joblib would go on for as long as the traceback lives.
            raise

    def _check(self, receipt: Receipt, stream: Stream) -> None:
        if not receipt.start.is_level_with(stream):
            self._setback = receipt._replace(error=None)
        elif receipt.end is None:
            self._setback = receipt
        else:
            stream.move_to(receipt.end)
            for warning in receipt.warned:
                warnings.warn(warning, stacklevel=6)
            self._accept(receipt.batch, receipt.result, receipt.seconds)

    def _calls(self, workers: Workers, ahead: Stream, first_draws: list[Draw]) -> Iterator[Any]:
        import joblib

        # The workers are the threads, and the bar is ours.
        options = all_settings() | {"threads": 1, "progress": False}
        if workers.are_threads and "memory" in options:
            options["memory"] /= workers.size
        start, seconds = self._done, _SHORT_BATCH if workers.are_threads else _LONG_BATCH
        while start < self._job.count and self._setback is None:
            batch = self._batch_from(start, seconds, 2 * workers.size)
            errand = Errand(self._job, batch, ahead.copy(), options, this_process())
            self._job.skip(batch, ahead, first_draws)
            yield joblib.delayed(errand.run)()
            start = batch.stop

    def _batch_from(self, start: int, seconds: float, shares: int) -> range:
        """The next batch: about `seconds`, or less near the end, so workers finish together."""
        left = self._job.count - start
        fair = max(left / shares, seconds / self._pace / 8)
        size = min(seconds / self._pace, _GROWTH * self._last_size, fair, left)
        return range(start, start + max(1, int(size)))

    def _accept(self, batch: range, result: Result, seconds: float) -> None:
        self._take(batch, result)
        self._done, self._last_size = batch.stop, len(batch)
        self._pace = max(seconds, 1e-6) / len(batch)
        self._progress.report(self._done)


def _other_generators() -> object:
    """The state of Python's and NumPy's global ones, which a worker could not continue."""
    _, key, *rest = np.random.get_state()  # noqa: NPY002
    return random.getstate(), bytes(np.asarray(key)), rest
