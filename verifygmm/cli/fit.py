"""`verifygmm fit`: fit a density to a table."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from . import options

Learner = Literal["gaussian", "hermite", "fourier"]

LOADED_BYTES = 4e9  # a larger file is read piece by piece, as a folder is


def fit(
    source: options.Source,
    columns: Annotated[
        list[str] | None,
        typer.Option("--columns", "-c", metavar="A,B", help="Columns to fit. Default: the numeric ones."),
    ] = None,
    components: Annotated[
        str, typer.Option("--components", "-k", metavar="K", help="The number of components, or auto.")
    ] = "auto",
    contamination: Annotated[
        float, typer.Option(metavar="SHARE", help="An upper bound on the corrupted share of the rows.")
    ] = 0.05,
    weight: Annotated[str | None, typer.Option(metavar="COLUMN", help="How often each row counts.")] = None,
    learner: Annotated[
        Learner,
        typer.Option(help="A Gaussian mixture, one with polynomial weights, or a shape-free density."),
    ] = "gaussian",
    false_alarm_rate: options.FalseAlarmRate = 0.01,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same fit.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="MODEL.json", help="Write the model.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a plot: .png, .svg or .pdf.")
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the table with each row's component, log density and flag."),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    decimal: options.Decimal = None,
    missing: options.Missing = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
) -> None:
    """Fit a density that survives corrupted rows, and say which rows are suspect."""
    import warnings
    from contextlib import nullcontext

    from ..files import save
    from ..files.atomic import check_outputs
    from ..files.opening import find_files, open_tables
    from ..files.scoring import write_scored
    from ..files.tables import Reading
    from ..files.writing import check_writable
    from ..progress import progress
    from .printing import as_text
    from .scheduler import dask_scheduler, has_dask
    from .summary import as_json, summarise

    files = find_files(source)
    check_outputs([out, plot, table], files)
    check_writable(table)
    if plot:
        from .. import plots

        plots.check_format(plot)
    if components != "auto" and (not components.isdecimal() or int(components) < 1):
        raise ValueError(f"-k must be auto or a whole number from 1, not {components!r}.")
    if components != "auto" and learner == "fourier":
        raise ValueError("The fourier learner has no components; leave -k out.")

    tables = open_tables(source, Reading(decimal, tuple(missing or ()), encoding, sheet))
    # A name that holds a comma is taken whole.
    names = [n for text in columns or [] for n in ([text] if text in tables[0].columns else text.split(","))]
    large = sum(file.stat().st_size for file in files) > LOADED_BYTES and has_dask()
    lazy = large or len(tables) > 1 or scheduler is not None or Path(source).is_dir()
    warnings.filterwarnings("ignore", "Rows pile up")  # the summary names them
    with progress("Reading"), dask_scheduler(scheduler) if lazy else nullcontext():
        dataset = _dataset_type(lazy)(tables, [name.strip() for name in names], weight)
        model = _fitted(dataset.rows, learner, components, contamination=contamination, random_state=seed)
        summary = summarise(model, dataset, false_alarm_rate)
        if out:
            save(model, out)
        if plot:
            plots.write_figure(plots.plot_fit(model, dataset.rows, false_alarm_rate=false_alarm_rate), plot)
        if table:
            write_scored(model, tables, table, false_alarm_rate)
    print(as_json(summary) if json else as_text(summary))


def _dataset_type(lazy: bool) -> Any:
    if lazy:
        from ..files.lazy import LazyDataset

        return LazyDataset
    from ..files.dataset import LoadedDataset

    return LoadedDataset


def _fitted(rows: Any, learner: Learner, components: str, **shared: Any) -> Any:
    import numpy as np

    import verifygmm

    from ..data import Rows

    if learner == "fourier":
        return verifygmm.FourierDensity(**shared).fit(rows)
    k: Any = components if components == "auto" else int(components)
    if learner == "gaussian":
        return verifygmm.RobustGaussianMixture(n_components=k, **shared).fit(rows)
    if k == "auto":  # the moment learner must be told k
        x, weights = rows.subsample(100_000, np.random.default_rng(shared["random_state"]))
        k = len(_fitted(Rows(x, weights, rows.columns), "gaussian", "auto", **shared).weights_)
    return verifygmm.HermiteMixtureDensity(n_components=k, **shared).fit(rows)
