"""How the error of several learners grows with the corrupted share."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .figures import MODEL, ROWS, styled

PEER_COLOURS = ("#d55e00", "#009e73", "#cc79a7", "#e69f00")


@styled()
def plot_errors(
    shares: Sequence[float], errors: Mapping[str, Sequence[float]], axes: Axes | None = None
) -> Figure:
    """Draw each learner's total variation error against ε, the first one boldest, beside the line error = ε.

    Parameters
    ----------
    shares : the values of ε
    errors : for each learner's name, its error at each ε
    axes : where to draw. Default: a new figure.

    Examples
    --------
    >>> figure = plot_errors([0, 0.1], {"robust": [0.01, 0.02], "plain": [0.01, 0.4]})
    >>> len(figure.axes[0].lines)
    3
    """
    axes = axes or plt.subplots(figsize=(7, 5))[1]
    for index, (name, curve) in enumerate(errors.items()):
        colour = PEER_COLOURS[(index - 1) % len(PEER_COLOURS)] if index else MODEL
        axes.plot(
            shares,
            curve,
            marker="osD^v"[index % 5],
            color=colour,
            linewidth=1.2 if index else 2.4,
            label=name,
        )
    axes.plot(shares, shares, color=ROWS, linestyle="--", label="error = ε")
    axes.set(xlabel="corrupted share ε", ylabel="total variation from the truth", ylim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2)
    return axes.get_figure(root=True) or plt.gcf()
