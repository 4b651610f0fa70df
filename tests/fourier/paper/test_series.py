from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from verifygmm.fourier import paper

cases = given(st.integers(1, 3), st.integers(0, 4), st.integers(0, 1000))
quick = settings(max_examples=25, deadline=None, derandomize=True)


def rough_series(d, cutoff, seed):
    rng = np.random.default_rng(seed)
    return paper.learn_bounded(rng.uniform(-0.1, 0.28, (5, d)), 0.3, cutoff, rng)


@quick
@cases
def test_analysis_and_synthesis_match_plain_sums(d, cutoff, seed):
    x = np.random.default_rng(seed).uniform(-1, 1, (30, d))
    frequencies = np.array(list(product(range(-cutoff, cutoff + 1), repeat=d)))
    waves = np.exp(1j * np.pi * x @ frequencies.T)
    coefficients = paper.empirical_coefficients(x, cutoff)
    np.testing.assert_allclose(coefficients.ravel(), waves.mean(axis=0), atol=1e-12)
    np.testing.assert_allclose(
        paper.synthesise(coefficients, x), waves.conj() @ coefficients.ravel() / 2**d, atol=1e-12
    )


@quick
@cases
def test_the_grid_holds_the_values_at_its_points(d, cutoff, seed):
    series, points = rough_series(d, cutoff, seed), 2 * cutoff + 3
    grid = np.indices((points,) * d).reshape(d, -1).T * 2 / points - 1
    np.testing.assert_allclose(series.on_grid(points).ravel(), series(grid), atol=1e-10)


@quick
@cases
def test_the_ceiling_is_above_the_series(d, cutoff, seed):
    series, x = rough_series(d, cutoff, seed), np.random.default_rng(seed).uniform(-1, 1, (3000, d))
    cells = tuple(((x + 1) / 2 * len(series.ceiling)).astype(int).T)
    assert (series(x) <= series.ceiling[cells] + 1e-12).all()


def test_blocks_cover_every_row():
    x = np.random.default_rng(0).uniform(-1, 1, (3001, 1))
    assert paper.empirical_coefficients(x, 200)[-1] == pytest.approx(np.exp(200j * np.pi * x).mean())


def test_a_fitted_ceiling_gives_the_same_law_from_fewer_proposals():
    series = rough_series(2, 4, 0)
    flat, fitted = (
        paper.rejection_sample(series, top, 3000, 0) for top in (series.ceiling.max(), series.ceiling)
    )
    assert flat.proposals > 5 * fitted.proposals
    assert stats.ks_2samp(flat.points, fitted.points).pvalue.min() > 1e-3


def test_the_mass_matches_its_sampled_estimate():
    series = rough_series(2, 4, 1)
    assert series.mass > 1.2
    assert paper.estimate_mass(series, 200_000, 0) == pytest.approx(series.mass, rel=0.03)


def test_the_mollifier_is_a_density_that_its_draws_and_transform_follow():
    grid = np.linspace(-0.5, 0.5, 1001)[:, None]
    values = paper.mollifier(grid, 0.3) / 1000
    assert values.sum() == pytest.approx(1)
    assert paper.mollifier_transform([[4]], 0.3)[0] == pytest.approx(values @ np.cos(4 * np.pi * grid[:, 0]))
    assert paper.sample_mollifier(40_000, 2, 0.3, 0).var(axis=0) == pytest.approx(
        values @ grid[:, 0] ** 2, rel=0.03
    )
    assert paper.mollifier_transform([[2048]])[0] == 0


@pytest.mark.parametrize(("d", "cutoff"), [(1, 500), (2, 40)])
def test_a_sharp_peak_is_still_cheap_to_draw_from(d, cutoff):
    peak = paper.learn_bounded(np.zeros((1, d)), 1e-9, cutoff, 0)
    assert paper.rejection_sample(peak, peak.ceiling, 500, 0).proposals < 10 * 500
