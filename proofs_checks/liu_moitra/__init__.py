"""Checks of Liu and Moitra, Learning GMMs with Nearly Optimal Robustness Guarantees (COLT 2022)."""
