"""`verifygmm score`: a saved model's opinion of each row of a table."""

import sys

from . import options


def score(
    model: options.Model,
    source: options.Source,
    out: options.TableOut = None,
    false_alarm_rate: options.FalseAlarmRate = 0.01,
    decimal: options.Decimal = None,
    missing: options.Missing = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
) -> None:
    """Add each row's component, log density, outlier flag and weight. Columns are matched by name."""
    from contextlib import nullcontext

    from ..files import load
    from ..files.atomic import check_outputs
    from ..files.opening import find_files, open_tables
    from ..files.scoring import write_scored
    from ..files.tables import Reading, distinct_notes
    from ..progress import progress

    check_outputs([out], [model, *find_files(source)])
    estimator = load(model)
    tables = open_tables(source, Reading(decimal, tuple(missing or ()), encoding, sheet))
    with progress("Scoring") if out else nullcontext():
        write_scored(estimator, tables, out, false_alarm_rate)
    for note in distinct_notes(tables):
        print(note, file=sys.stderr)
