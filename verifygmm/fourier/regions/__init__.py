"""Deciding, on a sample, which rows to set aside, how to group the others, and in which coordinates."""

from .partition import Partition
from .region import Region

__all__ = ["Partition", "Region"]
