"""Each feature at its usual size and at ten times that: do time and memory grow as its stated cost says?

Every run has its own process and one thread. Time is CPU time. Memory is the peak beyond the input, as
Linux's /proc gives it.
"""

import ctypes
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sympy.core.cache import clear_cache
from threadpoolctl import threadpool_limits

from .growth_cases import CASES, Case, Work

CACHE_ALLOWANCE = 1.5  # the usual size fits in a cache that the larger one leaves
LEAST_MEGABYTES = 16  # the allocator's own slack


def _megabytes(key: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{key}:")[2].split()[0]) / 1e3


def _seconds(work: Work) -> float:
    clear_cache()
    start = time.process_time()
    work()
    return time.process_time() - start


def _measure(number: int, size: int) -> tuple[float, float]:
    case = CASES[number]
    with threadpool_limits(1):
        case.prepare(case.usual)()  # imports, and tables that are built once
        work = case.prepare(size)
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        before, first = _megabytes("VmRSS"), _seconds(work)
        peak = _megabytes("VmHWM") - before
        again = [_seconds(work) for _ in range(min(4, int(2 / first)))]
    return min([first, *again]), peak


def _row(number: int, case: Case) -> str:
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        (seconds, memory), (more_seconds, more_memory) = pool.map(
            _measure, [number] * 2, [case.usual, 10 * case.usual]
        )
    slower, larger = more_seconds / seconds, max(more_memory, LEAST_MEGABYTES) / max(memory, LEAST_MEGABYTES)

    def judged(ratio: float, power: int) -> str:
        return f"{ratio:,.1f}× of {10**power:,}×" + " *" * (ratio > CACHE_ALLOWANCE * 10**power)

    return (
        f"| {case.feature} | {case.usual:,} {case.unit} | {seconds:.2g} | {judged(slower, case.time_power)} "
        f"| {memory:.0f} → {more_memory:.0f} | {judged(larger, case.memory_power)} |"
    )


if __name__ == "__main__":
    get_context("forkserver").set_forkserver_preload(["benchmarks.growth_cases"])
    print("| Feature | Usual size | Seconds | Time grows | MB | Memory grows |\n|---|---|---|---|---|---|")
    for number, case in enumerate(CASES):
        if any(word in case.feature for word in sys.argv[1:] or [""]):
            print(_row(number, case), flush=True)
