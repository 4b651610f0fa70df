"""Section 6: the covariance and the tails of the Hermite features."""
