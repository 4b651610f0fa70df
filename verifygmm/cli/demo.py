"""`verifygmm demo`: what corruption does to a plain fit and to a robust one."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def demo(
    contamination: Annotated[
        float, typer.Option(min=0, max=0.15, metavar="SHARE", help="The share of rows to corrupt.")
    ] = 0.05,
    attack: Annotated[
        Literal["clump", "scatter", "clumps", "mirror"], typer.Option(help="How to corrupt them.")
    ] = "clump",
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seed of the rows and the fits.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw both fits, and the error against the share.")
    ] = None,
) -> None:
    """Corrupt a known mixture, and show the plain and the robust fit side by side."""
    from ..files.atomic import check_outputs
    from ..progress import progress
    from .experiment import Experiment

    check_outputs([plot], [])
    if plot:
        from ..plots import check_format, write_figure

        check_format(plot)
    with progress("Fitting"):
        experiment = Experiment(attack, contamination, seed)
        if plot:
            write_figure(experiment.figure(), plot)
    print(experiment.text())
