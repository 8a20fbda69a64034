"""Ticks: in one style along each axis, and never so many that their labels touch."""

from itertools import pairwise

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis
from matplotlib.text import Text

from saddlesim.present.figures.panel import Panel
from saddlesim.present.figures.scales import DECAY_SCALE
from saddlesim.wording import exact

_SHORT_DECADES = 2.1  # a shorter axis gets ticks between the powers of ten
_IN_FULL_FROM, _IN_FULL_BELOW = 1e-4, 1e6
_MOST_TICKED_TILES = 6
_DECAY_TICKS = [0, 0.5, *(1 - 10.0**-nines for nines in range(1, 12))]
_LEAST_GAP = 0.7  # between two labels, in font sizes


def _in_full(value: float, _position: int | None = None) -> str:
    return f"{value:,.6g}"


def _as_power(value: float, _position: int | None = None) -> str:
    mantissa, exponent = f"{value:.3e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}{{\times}}"
    return rf"$\mathdefault{{{factor}10^{{{int(exponent)}}}}}$"


def label_log_axis(axis: Axis) -> None:
    """A long axis is labelled in powers of ten. A short one gets more ticks, written in full if they are not long."""
    low, high = sorted(axis.get_view_interval())
    decades = np.log10(high / low)
    if decades < 0.6:
        axis.set_major_locator(ticker.MaxNLocator(4))
        axis.set_minor_locator(ticker.NullLocator())
    elif decades < 1.5:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    elif decades < _SHORT_DECADES:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
    is_in_full = decades < _SHORT_DECADES and low > _IN_FULL_FROM and high < _IN_FULL_BELOW
    axis.set_major_formatter(ticker.FuncFormatter(_in_full if is_in_full else _as_power))
    axis.set_minor_formatter(ticker.NullFormatter())


def set_ticks(panel: Panel) -> None:
    """Choose the ticks of a panel whose limits are known. A heatmap of few tiles has a tick at each."""
    ax, request = panel.ax, panel.request
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            label_log_axis(axis)
        elif axis.get_scale() == DECAY_SCALE:
            axis.set_major_locator(ticker.FixedLocator(_DECAY_TICKS))
            axis.set_major_formatter(ticker.StrMethodFormatter("{x:.12g}"))
    if request.kind == "heatmap" and panel.numbers:
        for axis, formula in ((ax.xaxis, request.x), (ax.yaxis, request.tuned[0])):
            centres = np.unique(panel.answers.numbers(formula, panel.positions))
            low, high = axis.get_view_interval()
            if len(centres) <= _MOST_TICKED_TILES and ((low < centres) & (centres < high)).all():
                axis.set_ticks(centres, [exact(centre) for centre in centres])
                axis.set_minor_locator(ticker.NullLocator())


def _labels_in_view(axis: Axis) -> list[Text]:
    low, high = sorted(axis.get_view_interval())
    return [label for label in axis.get_ticklabels() if low <= label.get_position()[0] <= high]


def _is_crowded(axis: Axis) -> bool:
    labels = _labels_in_view(axis)
    boxes = [label.get_window_extent() for label in labels]
    gaps = [right.x0 - left.x1 for left, right in pairwise(boxes)]
    return bool(gaps) and min(gaps) < _LEAST_GAP * float(labels[0].get_fontsize()) * axis.figure.dpi / 72


def _sparser_locators(axis: Axis) -> list[ticker.Locator]:
    """Ways to place fewer ticks than the axis has, from the most ticks to the fewest."""
    present = axis.get_major_locator()
    every_other = ticker.FixedLocator(axis.get_ticklocs()[::2].tolist())
    if isinstance(present, ticker.FixedLocator):  # there are labels for its places only
        return [every_other]
    if isinstance(present, ticker.LogLocator):
        by_decades = [ticker.LogLocator(numticks=most) for most in (6, 4, 3)]
        return [ticker.LogLocator(subs=(1, 3)), *by_decades, every_other]
    return [*(ticker.MaxNLocator(bins, steps=[1, 2, 5, 10]) for bins in (5, 4, 3, 2)), every_other]


def thin_out_ticks(axis: Axis) -> None:
    """Leave out ticks of a horizontal axis, whose length is known, until the labels are apart. Two always stay."""
    for locator in _sparser_locators(axis):
        if not _is_crowded(axis):
            return
        present = axis.get_major_locator()
        axis.set_major_locator(locator)
        if len(_labels_in_view(axis)) < 2:
            axis.set_major_locator(present)
