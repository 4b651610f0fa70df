"""Deciding, on a sample, which rows to set aside, how to group the others, and in which coordinates."""

from .partition import Partition, Region, varies

__all__ = ["Partition", "Region", "varies"]
