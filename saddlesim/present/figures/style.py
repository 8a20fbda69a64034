"""The look of figures. It comes from the user's rcParams, and no figure changes those."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypedDict

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.typing import ColorType, LineStyleType, RcKeyType

from saddlesim.scenario.queries import FigureRequest
from saddlesim.scenario.styles import settings_of

type Settings = Mapping[RcKeyType, Any]
"""Values for some of Matplotlib's rcParams."""

GUIDE_COLOUR = "0.42"  # for lines, notes and marks that belong to no one series; it shows on white and on black
BAND_ALPHA = 0.18
TRUETYPE: Settings = {"pdf.fonttype": 42, "ps.fonttype": 42}  # many journals refuse the default, Type 3

# Each of these holds only where the user has left Matplotlib's own default.
_PREFERRED: Settings = {
    "axes.formatter.use_mathtext": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "legend.edgecolor": "none",
    "lines.markersize": 5,
    "savefig.dpi": 200,
    "svg.hashsalt": "saddlesim",  # the same results give the same file
}
_PREFERRED_IN_PRINT: Settings = {
    "axes.linewidth": 0.6,
    "figure.titlesize": "medium",
    "figure.titleweight": "bold",
    "font.size": 8,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.6,
    "legend.labelspacing": 0.35,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.8,
    "savefig.dpi": 300,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}
# Labels hold Greek letters, which LaTeX would refuse, and escaped dollar signs, which only Matplotlib's parser reads.
_NEEDED: Settings = {**TRUETYPE, "text.parse_math": True, "text.usetex": False}
_FONT_WITH_GREEK = "DejaVu Sans"  # it comes with Matplotlib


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
    markevery: tuple[float, float]
    clip_on: bool
    zorder: float


def is_changed(key: RcKeyType) -> bool:
    """Whether the user or a style has changed one of Matplotlib's defaults."""
    return bool(mpl.rcParams[key] != mpl.rcParamsDefault[key])


def ink() -> ColorType:
    """Black, unless the style says otherwise."""
    return mpl.rcParams["text.color"]


def paper() -> ColorType:
    """White, unless the style says otherwise."""
    return mpl.rcParams["axes.facecolor"]


def thin_line() -> float:
    """The width of intervals, predictions and guides, in points."""
    return 0.7 * mpl.rcParams["lines.linewidth"]


def marker_size(factor: float = 1) -> float:
    """A multiple of the usual size, in points."""
    return factor * mpl.rcParams["lines.markersize"]


def _has_greek() -> bool:
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return all(font.get_char_index(ord(character)) for character in "τ₁−≤")


def settings_for(look: FigureRequest) -> Settings:
    """What a figure changes in the present rcParams, while it is drawn. One with a `size` is meant for print."""
    preferred = {**_PREFERRED, **_PREFERRED_IN_PRINT} if look.size else _PREFERRED
    settings = {key: value for key, value in preferred.items() if not is_changed(key)}
    settings |= settings_of(look.style or [])
    settings |= _NEEDED
    if look.size:
        settings["savefig.bbox"] = "standard"  # "tight" would give another size
    with mpl.rc_context(settings):
        if not _has_greek():
            settings["font.family"] = [*mpl.rcParams["font.family"], _FONT_WITH_GREEK]
    return settings


@contextmanager
def styled(settings: Settings) -> Iterator[None]:
    """Use these settings inside the block, and restore the user's after it."""
    with mpl.rc_context(dict(settings)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Data has no positive values")  # the panel says so itself
        yield
