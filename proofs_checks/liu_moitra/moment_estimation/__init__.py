"""Section 7: the Hermite moments of a corrupted sample, to nearly linear error."""
