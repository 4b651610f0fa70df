"""The fast kernels against slow twins, and the laws that each piece of the density must obey."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.integrate import quad

from verifygmm.fourier.cells import Locator
from verifygmm.fourier.frame import column_frame
from verifygmm.fourier.patches.copula import learn_copula
from verifygmm.fourier.patches.marginal import Marginal
from verifygmm.fourier.patches.shrinkage import refine
from verifygmm.fourier.regions.clumps import find_clumps
from verifygmm.fourier.regions.fence import find_fence
from verifygmm.fourier.regions.lots import by_lot

numbers = st.lists(st.floats(-1e30, 1e30), min_size=1, max_size=40).map(np.array)
histograms = st.lists(st.tuples(st.floats(0.1, 3), st.floats(0.1, 3)), min_size=1, max_size=6)


@settings(deadline=None, derandomize=True)
@given(numbers, numbers)
def test_the_locator_agrees_with_a_binary_search(edges, points):
    edges, points = np.sort(edges), np.concatenate([points, edges])
    assert (Locator(edges)(points) == np.searchsorted(edges, points, side="right")).all()


@settings(deadline=None, derandomize=True, max_examples=10)
@given(histograms)
def test_a_marginal_integrates_to_its_cdf_and_inverts_it(cells):
    widths, masses = np.transpose(cells)
    marginal = Marginal.from_histogram(np.append(0, widths.cumsum()), masses, np.array([0.05, 0.1]))
    levels = np.array([0.001, 0.3, 0.7, 0.999])
    assert marginal.cdf(marginal.quantile(levels)) == pytest.approx(levels)

    def density(z):
        return np.exp(marginal.log_density(np.array([z]))[0])

    pieces = zip([-np.inf, *marginal.knots], [*marginal.knots, np.inf], strict=True)
    integrals = np.cumsum([quad(density, *piece)[0] for piece in pieces])
    assert integrals == pytest.approx([*marginal.cdf(marginal.knots), 1])


@pytest.mark.parametrize("shape", [(256,), (32, 32)])
def test_refining_finds_a_jump_and_keeps_the_total(shape):
    truth = np.broadcast_to(np.where(np.arange(shape[-1]) < shape[-1] // 3, 20.0, 100.0), shape)
    counts = np.random.default_rng(0).poisson(truth).astype(float)
    refined = refine(counts, np.ones(shape))
    assert refined.sum() == pytest.approx(counts.sum())
    assert np.abs(refined - truth).sum() < np.abs(counts - truth).sum() / 2


def test_a_tall_spike_does_not_swamp_the_rest():
    counts = np.append(np.zeros(255), np.full(257, 1000.0))
    counts[255] = 1e6
    assert refine(counts, np.ones(512))[300:] == pytest.approx(1000, rel=0.25)


def test_a_copula_is_kept_only_for_dependent_axes_and_has_mass_one():
    rng, nodes = np.random.default_rng(0), [np.linspace(0, 1, 17) ** 2] * 2
    u = (rng.random((2, 20_000)).argsort() + 0.5) / 20_000
    assert learn_copula(np.histogram2d(*u, nodes)[0], nodes) is None
    u[1] = (u[0] + u[1] / 2) % 1
    copula = learn_copula(np.histogram2d(*u, nodes)[0], nodes)
    assert np.trapezoid(np.trapezoid(copula.values, nodes[1]), nodes[0]) == pytest.approx(1)


@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize("law", [stats.norm, stats.cauchy, stats.lognorm(2), stats.gamma(0.3)])
def test_clean_tails_and_poles_are_not_taken_for_corruption(law, d):
    x = law.rvs(size=(10_000, d), random_state=0)
    clumps = find_clumps(x, column_frame(x), most_rows=500)
    assert find_fence(x, 0.05).admits(x).mean() > 0.998
    assert clumps is None or clumps.admits(x).mean() > 0.995


def test_a_pole_is_not_eaten_ball_by_ball():
    for x in stats.arcsine.rvs(size=(10, 16_000, 1), random_state=0):
        clumps = find_clumps(x, column_frame(x), most_rows=800)
        assert clumps is None or clumps.admits(x).mean() > 0.998


@pytest.mark.parametrize("step", [1, 0.01, 1e-4, 2.0**-12])
def test_lots_are_fair_on_a_grid(step):
    z = step * np.indices((100, 1000)).reshape(2, -1)
    drawn = by_lot(np.full(100_000, 0.3), z).reshape(100, 1000)
    assert drawn.mean(axis=1) == pytest.approx(0.3, abs=0.05)


def test_a_group_heavier_than_the_contamination_is_kept():
    x = np.random.default_rng(0).standard_normal((2000, 2))
    x[:160] = 1 + x[:160] / 1000
    assert find_clumps(x, column_frame(x), most_rows=100) is None
    x[:160] += 100
    assert find_fence(x, 0.05).admits(x).all()
    assert find_fence(x, 0.1).admits(x).sum() == 1840
