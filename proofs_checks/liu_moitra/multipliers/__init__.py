"""Section 8: from rough components to an accurate density."""
