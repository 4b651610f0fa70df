"""Section 9: the full algorithm."""
