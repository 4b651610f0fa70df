from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def kinds_of_output(notebook):
    """For each cell, what it shows; a warning or an error would appear as a kind of its own."""
    return [
        {kind for output in cell.outputs for kind in output.get("data", [output.get("name", "error")])}
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_runs_and_is_saved_with_its_outputs(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that plots are shown inline
    notebook = nbformat.read(path, as_version=4)
    saved = kinds_of_output(notebook)
    assert "image/png" in set().union(*saved)
    assert not {"stderr", "error"} & set().union(*saved)
    nbclient.execute(notebook, timeout=300)  # each notebook asserts its own conclusions
    assert [kinds - {"stderr"} for kinds in kinds_of_output(notebook)] == saved
