"""A status line for long work: shown on a terminal once a second has passed, and never in a pipe."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

QUIET_SECONDS = 1.0

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("progress_listener", default=None)


def report(stage: str) -> None:
    """Name the current stage on the status line, if one is showing."""
    if listener := _listener.get():
        listener(stage)


@contextmanager
def progress(stage: str) -> Iterator[None]:
    """Keep a status line on standard error while the body runs. Nested uses share the outermost line."""
    if _listener.get() or not (sys.stderr and sys.stderr.isatty()):
        report(stage)
        yield
        return

    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    line = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = line.add_task(stage, total=None)
    token = _listener.set(lambda text: line.update(task, description=text))
    timer = threading.Timer(QUIET_SECONDS, line.start)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        line.live.stop()
        _listener.reset(token)
