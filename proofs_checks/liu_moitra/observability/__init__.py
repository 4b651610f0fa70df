"""Section 5: finitely many Hermite moments pin a mixture down in total variation."""
