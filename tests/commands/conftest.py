import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from verifygmm.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder, and return what it prints."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        return CliRunner().invoke(app, line, catch_exceptions=False).stdout

    return command


@pytest.fixture(scope="session")
def blobs():
    """Two clusters, whose last ten rows are far outliers."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2)) + 6 * (rng.random((600, 1)) < 0.3)
    x[-10:] = rng.uniform(30, 90, (10, 2))
    return pd.DataFrame(x * [1, 1000], columns=["length", "mass"]).round(3)
