"""Section 3: polynomials as tensors, and the coefficient norm."""
