import math

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.piecewise import StepFunction, checkerboard

BOARD = checkerboard([[0, 1], [1, 1]])
shifts = st.lists(st.fractions(-3, 3, max_denominator=5), min_size=2, max_size=2)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(shifts)
def test_a_shifted_box_loses_what_leaves_the_overlap(shift):
    box = StepFunction([[0, 1, 2], [0, 1]], [[1], [1]]).normalised()
    overlap = max(0, 2 - abs(shift[0])) * max(0, 1 - abs(shift[1]))
    expected = 2 - overlap
    assert box.shift_distance(shift) == fmpq(expected.numerator, expected.denominator)


def test_affine_maps_keep_distances():
    other = checkerboard([[1, 0], [0, 0]])
    first, second = (board.affine([-2, fmpq(1, 3)], [5, 0]) for board in (BOARD, other))
    assert first.integral() == 1
    assert first.distance(second) == BOARD.distance(other)


def test_a_shorter_shift_can_be_the_worst():
    comb = StepFunction([range(6)], [1, 0, 1, 0, 1]).normalised()
    assert comb.shift_distance([2]) == fmpq(2, 3)
    assert comb.shift_invariance(2) == 1
    assert comb.shift_invariance() == 2


def test_restriction_cuts_through_cells():
    assert BOARD.restricted([(fmpq(-1, 2), 9), (-1, 0)]).integral() == fmpq(5, 14)


def test_divergence():
    lopsided, flat = StepFunction([[0, 1]], [1]), StepFunction([[0, 2]], [fmpq(1, 2)])
    assert float(lopsided.divergence(flat)) == pytest.approx(math.log(2))
    assert float(flat.divergence(lopsided)) == math.inf


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: StepFunction([[0, 1]], [1, 2]), "shape"),
        (lambda: BOARD.shift_distance([1]), "length 2"),
        (lambda: BOARD.shift_invariance(0), "positive"),
        (lambda: BOARD.affine([0, 1], [0, 0]), "zero"),
        (lambda: StepFunction([[0, 1]], [-1]).divergence(StepFunction([[0, 1]], [1])), "non-negative"),
        (lambda: checkerboard([0, 2]), "zeros and ones"),
        (lambda: checkerboard([0, 1, 1]), "shape"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
