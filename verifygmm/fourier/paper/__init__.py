"""De, Long and Servedio's procedures, step by step. `learn_density` runs them all on an array."""

from verifygmm.fourier.paper.bounded import Parameters, hoeffding_size, learn_bounded, printed_parameters
from verifygmm.fourier.paper.candidates import Candidate, Draws, estimate_mass, rejection_sample
from verifygmm.fourier.paper.checkerboard import Checkerboard, checkerboard_family
from verifygmm.fourier.paper.learner import construct_candidates, learn_density
from verifygmm.fourier.paper.mollifier import BUMP_HEIGHT, mollifier, mollifier_transform, sample_mollifier
from verifygmm.fourier.paper.regularity import (
    TailBound,
    log_concave_tail,
    shift_invariance,
    tail_integral,
    tail_radius,
)
from verifygmm.fourier.paper.series import ClippedSeries, empirical_coefficients, synthesise
from verifygmm.fourier.paper.transformation import Ball, compute_transformation, rescale

__all__ = [
    "BUMP_HEIGHT",
    "Ball",
    "Candidate",
    "Checkerboard",
    "ClippedSeries",
    "Draws",
    "Parameters",
    "TailBound",
    "checkerboard_family",
    "compute_transformation",
    "construct_candidates",
    "empirical_coefficients",
    "estimate_mass",
    "hoeffding_size",
    "learn_bounded",
    "learn_density",
    "log_concave_tail",
    "mollifier",
    "mollifier_transform",
    "printed_parameters",
    "rejection_sample",
    "rescale",
    "sample_mollifier",
    "shift_invariance",
    "synthesise",
    "tail_integral",
    "tail_radius",
]
