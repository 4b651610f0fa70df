"""A fitted distribution's values, draws, marginals and quantiles all describe one density."""

import numpy as np
import pytest
from scipy import stats

from verifygmm import FourierDensity


def fitted(x, **parameters):
    return FourierDensity(random_state=0, **parameters).fit(x).distribution_


@pytest.fixture(scope="module", params=[None, (-20, 20)], ids=["rotated", "bounded"])
def plane(request):
    """A bent group and a separate, correlated one."""
    x = np.random.default_rng(0).standard_normal((6000, 2))
    x[:4000, 1] += x[:4000, 0] ** 2 / 2
    x[4000:] = x[4000:] @ [[1, 0.8], [0, 0.6]] + [10, -5]
    return fitted(x, bounds=request.param)


@pytest.fixture(scope="module")
def line():
    rng = np.random.default_rng(0)
    return fitted(np.append(rng.exponential(size=700), rng.normal(30, 1, 300))[:, None])


def test_the_grid_has_mass_one_and_the_moments_of_the_draws(plane):
    (across, up), values = plane.grid(400)
    masses = values * (across[1] - across[0]) * (up[1] - up[0])
    draws = plane.sample(200_000, 0)
    assert masses.sum() == pytest.approx(1, abs=0.003)
    assert across @ masses @ up == pytest.approx(np.mean(draws[:, 0] * draws[:, 1]), abs=0.25)


def test_a_marginal_is_the_law_of_the_draws(plane):
    draws = plane.sample(100_000, 1)
    for column in 0, 1:
        assert stats.kstest(draws[:, column], plane.marginal([column]).cdf).statistic < 0.01


def test_a_marginal_may_reorder_the_columns(plane):
    draws = plane.sample(100, 0)
    assert plane.marginal([1, 0]).log_density(draws[:, ::-1]) == pytest.approx(plane.log_density(draws))


def test_quantiles_invert_the_distribution_function(line):
    levels = np.array([1e-9, 0.1, 0.6999, 0.7001, 0.95, 1 - 1e-9])
    assert line.cdf(line.quantile(levels)) == pytest.approx(levels, rel=1e-6)
    assert line.quantile([0, 1]).tolist() == [-np.inf, np.inf]
    assert line.cdf([-np.inf, np.inf]) == pytest.approx([0, 1])


def test_mistakes_are_named(plane, line):
    for call, message in [
        (lambda: plane.cdf([0]), "needs one column"),
        (lambda: plane.marginal([0, 0]), "distinct columns"),
        (lambda: plane.marginal([2]), "from 0 to 1"),
        (lambda: plane.grid(10**5), "at most"),
        (lambda: plane.log_density([[0, 0, 0]]), r"shape \(n, 2\)"),
        (lambda: line.quantile([1.5]), "between 0 and 1"),
        (lambda: line.log_density([np.nan]), "NaN"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
