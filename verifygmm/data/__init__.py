"""Rows of data, wherever they live, and passes over them."""

from .blocks import add
from .columns import check_columns_vary
from .rows import Rows, as_rows
from .ties import PileUp, pile_ups, rounding_steps

__all__ = ["PileUp", "Rows", "add", "as_rows", "check_columns_vary", "pile_ups", "rounding_steps"]
