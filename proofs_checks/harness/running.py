"""Running many claims on every core."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

from threadpoolctl import threadpool_limits

from .catalogue import select_claims
from .results import Result


def run_claims(
    names: Sequence[str], seed: int = 0, thorough: bool = False, jobs: int | None = None
) -> Iterator[Result]:
    """The results of `select_claims(*names)`, each as it is ready."""
    count = len(select_claims(*names))
    jobs = min(jobs or os.cpu_count() or 1, count)
    if jobs == 1:
        yield from (_run_one(names, index, seed, thorough) for index in range(count))
        return
    # Ctrl-C is for the parent to handle.
    ignore_interrupt = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=ignore_interrupt) as pool:
        try:
            futures = [pool.submit(_run_one, names, index, seed, thorough) for index in range(count)]
            yield from (future.result() for future in as_completed(futures))
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def _run_one(names: Sequence[str], index: int, seed: int, thorough: bool) -> Result:
    # A worker finds the claim for itself, since a check need not be picklable.
    claim = select_claims(*names)[index]
    with threadpool_limits(1):
        return claim.run(seed=seed, thorough=thorough)
