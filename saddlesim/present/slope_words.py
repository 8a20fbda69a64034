"""A fitted slope and its range of x, in words."""

import numpy as np

from saddlesim.analysis.power_laws import Fit

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN_ABOVE, _PLAIN_BELOW = 9.9e-5, 9.9e4  # a range inside these needs no powers of ten


def slope_in_words(fit: Fit, minus: str = "-") -> str:
    """The exponent and its interval, with a third decimal if two would hide the interval."""
    value, low, high = fit.slope
    decimals = 3 if high - low < 0.01 else 2
    words = f"{value:.{decimals}f}"
    if np.isfinite(low) and np.isfinite(high):
        words += f" [{low:.{decimals}f}, {high:.{decimals}f}]"
    return words.replace("-", minus)


def _plain(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,g}"


def _with_superscript(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


def range_in_words(fit: Fit, x: str) -> str:
    """As a figure gives it: "η from 0.001 to 0.01"."""
    first, last = fit.x_range
    written = _plain if first > _PLAIN_ABOVE and last < _PLAIN_BELOW else _with_superscript
    return f"{x} from {written(first)} to {written(last)}"
