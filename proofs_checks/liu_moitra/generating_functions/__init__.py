"""Section 4: generating functions, the adjusted characteristic function, and differential operators."""
