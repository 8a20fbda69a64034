"""The look that all figures share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

import matplotlib as mpl
from matplotlib.typing import ColorType, LineStyleType

GUIDE_COLOUR = "0.35"  # for reference lines, notes and marks that belong to no one series
BAND_ALPHA = 0.18


class LineOptions(TypedDict, total=False):
    """Keywords of Matplotlib's `plot`, so that a line and its entry in the legend can share them."""

    color: ColorType
    alpha: float
    linestyle: LineStyleType
    linewidth: float
    marker: str
    markersize: float
    markerfacecolor: ColorType
    markeredgecolor: ColorType
    markeredgewidth: float
    clip_on: bool
    zorder: float


@contextmanager
def styled() -> Iterator[None]:
    """Use saddlesim's Matplotlib settings inside the block, and restore the user's after it."""
    settings = mpl.rc_context(
        {
            "axes.axisbelow": True,
            "axes.grid": True,
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 9.5,
            "font.size": 9,
            "grid.color": "0.92",
            "grid.linewidth": 0.6,
            "legend.fontsize": 8,
            "legend.frameon": False,
            "legend.handlelength": 2.4,
            "lines.linewidth": 1.3,
            "lines.markersize": 3.8,
            "pdf.fonttype": 42,  # TrueType, which journals accept
            "savefig.dpi": 170,
            "svg.hashsalt": "saddlesim",  # the same results give the same file
            "text.parse_math": True,  # so that an escaped dollar sign is drawn without its backslash
            "text.usetex": False,
        }
    )
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Data has no positive values")  # the panel says so itself
        yield
