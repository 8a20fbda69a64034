"""Chooses each axis's scale from the values that it must hold."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from saddlesim.analysis.defaults import are_decay_rates
from saddlesim.scenario.section import Scale

DECAY_SCALE = "function"  # what Matplotlib calls a scale that is given by formulas


def scale_for(values: np.ndarray, chosen: Scale | None) -> Scale:
    """The scale that the user chose, or else a logarithmic one if every finite value is positive."""
    finite = values[np.isfinite(values)]
    if not (finite > 0).any():
        return "linear"  # a logarithmic axis would be empty
    if chosen:
        return chosen
    return "log" if (finite > 0).all() else "linear"


def _nines(rate: np.ndarray) -> np.ndarray:
    """1 for 0.9, 2 for 0.99, and so on."""
    return -np.log10(np.maximum(1 - rate, np.finfo(float).eps))


def _rate(nines: np.ndarray) -> np.ndarray:
    return 1 - 10.0 ** -np.maximum(nines, -300)


def set_swept_scale(ax: Axes, axis: Axis, values: np.ndarray, chosen: Scale | None) -> None:
    """As `scale_for`, but by default rates such as 0.9, 0.99 and 0.999 are evenly spaced."""
    set_scale = ax.set_xscale if axis is ax.xaxis else ax.set_yscale
    if chosen is None and are_decay_rates(values):
        set_scale(DECAY_SCALE, functions=(_nines, _rate))
    else:
        set_scale(scale_for(values, chosen))
