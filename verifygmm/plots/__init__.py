"""Pictures of a fit, and of how learners fail. Each function returns a Matplotlib figure."""

from .comparison import plot_errors
from .figures import check_format, write_figure
from .fits import plot_fit

__all__ = ["check_format", "plot_errors", "plot_fit", "write_figure"]
