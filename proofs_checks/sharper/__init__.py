"""Statements that go beyond what the papers print."""
