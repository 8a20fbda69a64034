"""The words in a figure: the labels of axes, ticks and series."""

import re
from collections.abc import Mapping

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis

from saddlesim.analysis.censored import Estimate
from saddlesim.storage import columns
from saddlesim.wording import exact

BEFORE_SLOPE = ": slope "  # in a legend, between the name of a series and its fitted exponent

_SYMBOLS = {
    "tau": "τ",
    "eta": "η",
    "eps": "ε",
    "beta": "β",
    "beta1": "β₁",
    "beta2": "β₂",
    "sigma": "σ",
    "kappa": "κ",
    columns.LAMBDA_MIN: "least eigenvalue",
    columns.F_STAR: "f*",
}
_PHRASES = {
    columns.STEPS: "steps to stop",
    "tail_f - f_star": "settled loss, f - f_star",
    columns.GRAD_NORM: "gradient norm",
    columns.F: "loss f",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def escaped(words: object) -> str:
    """A user's text, which Matplotlib must not read as mathematics."""
    return str(words).replace("$", r"\$")


def symbols(formula: str) -> str:
    """A column or a formula as an axis shows it: "optimizer.beta" becomes "β"."""
    words = _PHRASES.get(formula, formula)
    words = re.sub(r"\b(optimizer|landscape|noise|stop)\.", "", words)
    words = re.sub("^" + columns.milestone("(.*)"), r"steps to \1", words)
    words = re.sub(r"\w+", lambda word: _SYMBOLS.get(word[0], word[0]), words)
    return escaped(words.replace(" - ", " − "))


def axis_label(chosen: str | None, formula: str, statistic: str | None = None) -> str:
    """The label that the user chose, or else the formula in symbols, after its statistic if it has one."""
    if chosen:
        return escaped(chosen)
    if statistic:
        return f"{statistic} {symbols(formula)}"
    return symbols(formula)


def _setting(key: str, value: object) -> str:
    if key.endswith("eps_inside"):
        return "ε inside the root" if value else "ε outside the root"
    if key in columns.LABELS:
        return escaped(value)
    return f"{symbols(key)} = {escaped(exact(value))}"


def caption(name: Mapping[str, object]) -> str:
    """The labels and sweep values of a series or a panel, as in "RMSProp, β = 0.9"."""
    return ", ".join(_setting(key, value) for key, value in name.items())


def with_slope(label: str, exponent: Estimate) -> str:
    """The label, followed by the exponent of a fitted power law and its interval, where there is one."""
    slope, low, high = exponent
    if not np.isfinite(slope):
        return label
    numbers = f"{slope:.2f}"
    if np.isfinite(low) and np.isfinite(high):
        numbers += f" [{low:.2f}, {high:.2f}]"
    return label + BEFORE_SLOPE + numbers.replace("-", "−")


def _log_tick(value: float, _position: int | None = None) -> str:
    if 0.00999 <= value < 1000:  # the tick at 0.01 may have been rounded down
        return f"{value:.4g}"
    mantissa, exponent = f"{value:.3e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


def label_log_axis(axis: Axis) -> None:
    """Write the ticks as plain text, and add some between the powers of ten if the range is short."""
    low, high = sorted(axis.get_view_interval())
    decades = np.log10(high / low)
    if decades < 0.6:
        axis.set_major_locator(ticker.MaxNLocator(4))
    elif decades < 1.5:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    elif decades < 2.1:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
    axis.set_major_formatter(ticker.FuncFormatter(_log_tick))
    axis.set_minor_formatter(ticker.NullFormatter())
