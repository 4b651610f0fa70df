"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import sys
from typing import NoReturn

import typer

from .check import check
from .demo import demo
from .derive import derive
from .fit import fit
from .sample import sample
from .score import score

app = typer.Typer(
    help="Check the theorems of robust density estimation, and fit densities that survive corrupted rows.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (check, derive, fit, score, sample, demo):
    app.command()(command)


def main() -> NoReturn:
    """Run a command, and turn a user's mistake into one line on standard error."""
    # Sweeping the imported libraries for garbage, as they load and again at exit, is a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Output has signs such as ± and ≤, which a legacy code page lacks.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="verifygmm", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message())
    except (ValueError, OSError, MemoryError) as error:
        _fail(str(error) or type(error).__name__)


def _fail(message: str) -> NoReturn:
    sys.exit(f"verifygmm: error: {' '.join(message.split())}")
