import io
import time

import pytest

from verifygmm.progress import progress, report


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr("verifygmm.progress.QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with progress("outer"), progress("inner"):
        report("[third] stage")
        for _ in range(500 * terminal):
            time.sleep(0 if "stage" in stream.getvalue() else 0.01)
    assert ("[third] stage" in stream.getvalue()) if terminal else not stream.getvalue()
