"""Timing one feature beside its peer, and showing the result."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    feature: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


def seconds(work: Callable[[], object], repeats: int = 5, budget: float = 2.0) -> float:
    """The least wall time of up to `repeats` runs, stopping once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command_seconds(*arguments: object, repeats: int = 3) -> float:
    """The wall time of `verifygmm ARGUMENTS`, start-up included."""
    command = [sys.executable, "-m", "verifygmm.cli", *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), repeats)


def show(timings: Iterable[Timing]) -> None:
    """Print a Markdown table, each row as it is measured."""
    print("| Feature | Input | Seconds | Peer | Peer's seconds | Speed-up | Note |")
    print("|---|---|---|---|---|---|---|")
    for t in timings:
        versus = f"{t.peer_seconds:.3g} | {t.peer_seconds / t.seconds:.1f}×" if t.peer_seconds else " | "
        print(f"| {t.feature} | {t.input} | {t.seconds:.3g} | {t.peer} | {versus} | {t.note} |", flush=True)


def main(timings: Callable[[bool], Iterable[Timing]]) -> None:
    """Run one topic's timings, with its large inputs unless `--small` is given."""
    show(timings("--small" not in sys.argv))
