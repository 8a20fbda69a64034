"""A fitted slope and its range of x, in words."""

from collections.abc import Mapping
from statistics import mode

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
    else:
        words += " (no interval)"
    return words.replace("-", minus)


def _plain(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,g}"


def _with_superscript(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


def _range(fit: Fit) -> str:
    first, last = fit.x_range
    written = _plain if first > _PLAIN_ABOVE and last < _PLAIN_BELOW else _with_superscript
    return f"{written(first)} to {written(last)}"


def slopes_with_ranges(fits: Mapping[str, Fit], x: str, minus: str) -> tuple[str, dict[str, str]]:
    """The most usual range, as in "η from 0.001 to 0.01", and each slope, with its own range if that is another."""
    ranges = {label: _range(fit) for label, fit in fits.items()}
    usual = mode(ranges.values())
    slopes = {}
    for label, fit in fits.items():
        own_range = "" if ranges[label] == usual else f", for {ranges[label]}"
        slopes[label] = slope_in_words(fit, minus) + own_range
    return f"{x} from {usual}", slopes
