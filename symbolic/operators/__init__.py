"""Differential operators in y, those that kill a generating function, and the recurrences that follow."""
