"""Gaussians and their mixtures with exact parameters: moments, transforms and feature covariances."""
