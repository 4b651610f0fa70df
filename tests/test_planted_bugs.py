"""A bug in either layer, or in any stage of a learner, makes `verifygmm check` fail."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# name: (file, correct text, faulty text, a statement that notices)
BUGS = {
    "exact Hermite recurrence, sign": (
        "symbolic/hermite.py",
        "x * current - m * variance",
        "x * current + m * variance",
        "LM-4.3",
    ),
    "numeric Hermite recurrence, sign": (
        "verifygmm/hermite/features.py",
        "following -= m**0.5",
        "following += m**0.5",
        "LM-4.3",
    ),
    "product rule, dropped term": (
        "symbolic/operators/normal_form.py",
        "for s in range(self.order + 1):",
        "for s in range(1):",
        "LM-4.23",
    ),
    "tensor weight": (
        "symbolic/tensors.py",
        "c / prod(map(multinomial, key))",
        "c / prod(map(len, key))",
        "LM-3.15",
    ),
    "series of a weight, power for falling factorial": (
        "symbolic/generating.py",
        "perm(m, s) * c",
        "m**s * c",
        "LM-4.8",
    ),
    "transform, sign": (
        "symbolic/distributions/mixtures.py",
        "sympy.I * a - b / 2",
        "-sympy.I * a - b / 2",
        "LM-4.15",
    ),
    "numeric moments, transpose": (
        "verifygmm/hermite/expansion.py",
        "matrix @ matrix.mT - np.eye(d)",
        "matrix.mT @ matrix - np.eye(d)",
        "LM-4.9",
    ),
    "convolution, factorial": (
        "symbolic/piecewise/polynomials.py",
        "/ math.factorial(j + k + 1)",
        "/ math.factorial(j + k)",
        "DLS-5",
    ),
    "Fourier synthesis, mirror image": (
        "verifygmm/fourier/paper/series.py",
        "_blocks_of_waves(-finite_points(",
        "_blocks_of_waves(finite_points(",
        "DLS-7",
    ),
    "spectral filter, threshold": (
        "verifygmm/robust/filtering.py",
        "excess = weights @ squares / total - 1",
        "excess = weights @ squares / total - 1e4",
        "LM-7.6",
    ),
    "recurrence, weights": (
        "verifygmm/moment_learner/recurrence.py",
        "blocks.append(-weight * ",
        "blocks.append(-min(weight, 1e-3) * ",
        "LM-7.4",
    ),
    "feature covariance, factorial": (
        "verifygmm/moment_learner/products.py",
        "roots[whole] / roots[:rest] ** 2 / roots[paired]",
        "roots[whole] / roots[:rest] / roots[paired]",
        "LM-7.5",
    ),
    "refinement, loose bound": (
        "verifygmm/moment_learner/refinement.py",
        ".extend(moments, 2 * degree), 1.0",
        ".extend(moments, 2 * degree), 2.0",
        "LM-7.8",
    ),
    "iteration, skipped": (
        "verifygmm/moment_learner/refinement.py",
        "range(n_rounds if contamination else 0)",
        "range(0 if contamination else n_rounds)",
        "LM-7.1",
    ),
    "rough stage, no filter": (
        "verifygmm/moment_learner/rough.py",
        '"contamination": contamination,',
        '"contamination": 0.0,',
        "LM-9.3",
    ),
    "merging, wrong mean": (
        "verifygmm/moment_learner/rough.py",
        "mean = np.average(mixture.means[group], axis=0, weights=weights)",
        "mean = np.sum(mixture.means[group] + 1, axis=0)",
        "LM-9.13",
    ),
    "moment matching, sign": (
        "verifygmm/moment_learner/matching.py",
        "means = mixture.means + np.einsum",
        "means = mixture.means - np.einsum",
        "LM-A1",
    ),
    "partition, overlap scale": (
        "verifygmm/moment_learner/overlap.py",
        "- squares / 8)",
        "- squares / 800)",
        "LM-9.10",
    ),
    "clustering, least likely": (
        "verifygmm/moment_learner/submixtures.py",
        "np.log(self.rough.weights)).argmax(axis=1)",
        "np.log(self.rough.weights)).argmin(axis=1)",
        "LM-9.10",
    ),
    "regular form, mapped back by half": (
        "verifygmm/moment_learner/submixtures.py",
        "root @ density.covariances @ root.T",
        "root @ density.covariances",
        "LM-A2",
    ),
    "multipliers, sign": (
        "verifygmm/moment_learner/multipliers.py",
        "- target), constraints",
        "+ target), constraints",
        "LM-8.1",
    ),
    "combining, swapped weights": (
        "verifygmm/moment_learner/submixtures.py",
        "zip(parts, masses / masses.sum(), strict=True)",
        "zip(parts, masses[::-1] / masses.sum(), strict=True)",
        "LM-A1",
    ),
    "tournament, wrong sets": (
        "verifygmm/robust/selection.py",
        "(own > logs) @ own_weights",
        "(own > logs + 9) @ own_weights",
        "LM-9.16",
    ),
}


@pytest.mark.parametrize("file, correct, faulty, statement", BUGS.values(), ids=BUGS)
def test_the_check_fails(tmp_path, file, correct, faulty, statement):
    for package in ("symbolic", "verifygmm", "proofs_checks"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source = (ROOT / file).read_text(encoding="utf-8")
    assert source.count(correct) == 1
    (tmp_path / file).write_text(source.replace(correct, faulty), encoding="utf-8")

    # `python -m` imports from the working folder first, so this runs the faulty copy.
    command = [sys.executable, "-m", "verifygmm.cli", "check", statement, "--json", "report.json"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    (result,) = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))["statements"]
    assert result["verdict"] in ("refuted", "undecided")
    assert "crashed" not in result["reason"]
