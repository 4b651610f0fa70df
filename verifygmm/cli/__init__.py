"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

from __future__ import annotations

import sys

import typer

from .check import check

app = typer.Typer(
    help="Check the theorems behind robust density estimation, and fit densities that survive corrupted rows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (check,):
    app.command()(command)

import importlib.util  # TEMPORARY

for name in ("derive", "fit", "score", "sample", "demo"):
    if importlib.util.find_spec(f"verifygmm.cli.{name}"):
        try:
            app.command()(getattr(importlib.import_module(f"verifygmm.cli.{name}"), name))
        except Exception as error:
            print(name, error, file=sys.stderr)
app.callback()(lambda: None)


def main() -> None:
    """Run a command, and turn a user's mistake into one line on standard error."""
    try:
        app()
    except (ValueError, OSError) as error:
        sys.exit(f"verifygmm: error: {' '.join(str(error).split())}")
