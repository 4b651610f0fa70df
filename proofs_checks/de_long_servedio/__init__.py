"""Checks of De, Long and Servedio, Density estimation for shift-invariant multidimensional distributions."""
