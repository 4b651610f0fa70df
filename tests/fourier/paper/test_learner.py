import numpy as np
import pytest

from verifygmm import GaussianMixture
from verifygmm.distributions import total_variation
from verifygmm.fourier import paper

LOPSIDED = GaussianMixture([0.7, 0.3], [[0], [3]], [[[1]], [[0.5]]])
TILTED = GaussianMixture([1], [[5, -5]], [[[100, 0.99], [0.99, 0.01]]])
ROWS = LOPSIDED.sample(200, 0)


@pytest.mark.parametrize(("truth", "limit"), [(LOPSIDED, 0.06), (TILTED, 0.15)])
def test_it_learns_through_far_outliers(truth, limit):
    x = truth.sample(5000, 0)
    x[:200], x[200] = 1e6, 1e300
    before = x.copy()
    learned = paper.learn_density(x, random_state=0)
    assert total_variation(truth, learned, 5000).value < limit
    np.testing.assert_array_equal(x, before)


def thin_rows(thickness):
    """Rows along a tilted line, and noise in which a batch looks round."""
    rng = np.random.default_rng(0)
    axes = np.array([[0.6, 0.8], [-0.8 * thickness, 0.6 * thickness]])
    x = rng.standard_normal((1000, 2)) @ axes
    x[:40] = rng.normal(5, 1, (40, 2))
    return x, axes


def test_noise_does_not_hide_how_thin_the_rows_are():
    x, axes = thin_rows(1e-11)
    draws = paper.learn_density(x, random_state=0).sample(2000, 0) @ np.linalg.inv(axes)
    np.testing.assert_allclose(np.median(np.abs(draws), axis=0), 0.75, atol=0.2)


def test_the_result_is_a_density_that_its_draws_follow():
    learned = paper.learn_density(ROWS, random_state=0)
    grid, step = np.linspace(-40, 40, 20_001, retstep=True)
    masses = learned.density(grid) * step
    assert masses.sum() == pytest.approx(1, abs=1e-3)
    assert learned.sample(20_000, 0).mean() == pytest.approx(masses @ grid, abs=0.07)
    assert learned.sample(0).shape == (0, 1)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e8)])
def test_units_do_not_matter(scale, shift):
    plain, moved = (paper.learn_density(x, random_state=0) for x in (ROWS, ROWS * scale + shift))
    np.testing.assert_allclose(moved.density(ROWS * scale + shift) * scale, plain.density(ROWS), atol=1e-5)


def test_shift_invariance_finds_the_thinnest_direction():
    thin = GaussianMixture([1], [[0, 0]], [np.diag([1, 0.01])])
    along, worst = (paper.shift_invariance(thin, 1e-3, v, 10_000, 0) for v in ([2, 0], None))
    assert (along, worst) == pytest.approx((0.798, 7.98), rel=0.05)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_tails_in_any_unit(unit):
    def tail(t):
        return (unit / t) ** 3 if t > unit else 1

    assert paper.tail_radius(tail, 1e-3) / unit == pytest.approx(10)
    assert paper.tail_integral(tail) / unit**2 == pytest.approx(3)


def test_a_density_has_its_variance_for_a_tail_integral():
    assert paper.tail_integral(TILTED, random_state=0) == pytest.approx(100.01, rel=0.02)


def test_the_hard_family_is_balanced_and_spread_out():
    family = paper.checkerboard_family(4, 2, 50, 0)
    bits = np.array([member.bits.ravel() for member in family])
    assert (bits.mean(axis=1) == 0.5).all()
    assert (bits[:, None] != bits).mean(axis=2)[np.triu_indices(50, 1)].min() >= 0.25


def test_a_checkerboard_draws_from_its_raised_cells_more_often():
    board = paper.Checkerboard(np.array([[0, 1], [0, 0]]))
    x = board.sample(10_000, 0)
    assert np.mean((x[:, 0] < 0) & (x[:, 1] >= 0)) == pytest.approx(0.4, abs=0.02)
    assert np.mean(board.density(x) == 0.4) == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: paper.learn_density(ROWS[:19]), "at least 20 rows"),
        (lambda: paper.learn_density(np.ones((50, 4))), "1 to 3 columns"),
        (lambda: paper.learn_density(ROWS * [1, 2]), "lower dimension"),
        (lambda: paper.learn_density(thin_rows(0)[0], random_state=0), "lower dimension"),
        (lambda: paper.learn_density(np.append(ROWS, np.nan)), "row 200, column 0"),
        (lambda: paper.learn_density(ROWS, contamination=0.3), "contamination"),
        (lambda: paper.learn_density(ROWS * 100, tail=paper.log_concave_tail(1)), "too light"),
        (lambda: paper.learn_bounded([[0.0], [0.6]], 0.1), "row 1 lies outside"),
        (lambda: paper.learn_bounded(np.zeros((5, 3)), 0.001), "coefficients"),
        (lambda: paper.empirical_coefficients([[0.0]], 1.5), "whole number"),
        (lambda: paper.printed_parameters(1, 0.1, 0.2), "scale"),
        (lambda: paper.rejection_sample(paper.learn_bounded([[0.0]], 0.1), 0.5, 100), "above the ceiling"),
        (lambda: paper.rescale(np.ones((3, 2))), "at least 4 rows"),
        (lambda: paper.tail_integral(lambda t: 1 / (1 + t * t)), "does not converge"),
        (lambda: paper.tail_radius(lambda t: 0.5, 0.1), "never falls"),
        (lambda: paper.checkerboard_family(1, 1, 5), "size"),
        (lambda: paper.Checkerboard(np.zeros(3)), "even side"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
