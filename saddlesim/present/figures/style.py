"""The look of every figure: one colour for each method, and users' text kept as text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis

from saddlesim.storage.columns import LABELS
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact

RC: Any = {
    "font.size": 9, "axes.titlesize": 9.5, "legend.fontsize": 8, "legend.frameon": False, "legend.handlelength": 2.4,
    "axes.spines.top": False, "axes.spines.right": False, "axes.grid": True, "axes.axisbelow": True,
    "grid.color": "0.92", "grid.linewidth": 0.6, "lines.linewidth": 1.3, "lines.markersize": 3.8,
    "savefig.dpi": 170, "pdf.fonttype": 42, "svg.hashsalt": "saddlesim", "text.usetex": False, "text.parse_math": True,
}  # fmt: skip
GUIDE = "0.35"

# The colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
_METHODS = {
    "sgd": "#0072B2", "noisy_sgd": "#56B4E9", "rmsprop": "#D55E00", "full_rmsprop": "#009E73",
    "ideal_rmsprop": "#E69F00", "adam": "#CC79A7", "amsgrad": "#332288", "adagrad": "#999933",
    "adadelta": "#882255", "perturbed_gd": "#44AA99", "full_adagrad": "#117733",
}  # fmt: skip
_SPARE = ["#000000", "#999999", "#882255", "#44AA99", "#AA4499", "#661100", "#117733", "#6699CC", "#DDCC77"]
_MARKERS = "osoDsoDPX"
_LINES = ["-", (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (5, 1, 1, 1, 1, 1))]  # dashes are kept for predictions
_GREEK = {
    "tau": "τ",
    "eta": "η",
    "eps": "ε",
    "beta": "β",
    "beta1": "β₁",
    "beta2": "β₂",
    "sigma": "σ",
    "kappa": "κ",
    "f_star": "f*",
}
_AXES = {
    "steps": "steps to stop",
    "tail_f - f_star": "settled loss, f - f_star",
    "grad_norm": "gradient norm",
    "f": "loss f",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def text(words: object) -> str:
    return str(words).replace("$", r"\$")


def symbols(formula: str) -> str:
    """A column or a formula as an axis shows it."""
    words = re.sub(r"\b(optimizer|landscape|noise|stop)\.", "", _AXES.get(formula, formula))
    words = re.sub(r"^steps_(.*)", r"steps to \1", words)
    return text(re.sub(r"\w+", lambda word: _GREEK.get(word[0], word[0]), words).replace(" - ", " − "))


def _setting(key: str, value: Any) -> str:
    if key.endswith("eps_inside"):
        return f"ε {'inside' if value else 'outside'} the root"
    return text(value) if key in LABELS else f"{symbols(key)} = {text(exact(value))}"


def caption(values: Mapping[str, Any]) -> str:
    return ", ".join(_setting(key, value) for key, value in values.items())


def _power_of_ten(value: float, _: object = None) -> str:
    if 0.00999 <= value < 1000:
        return f"{value:.4g}"
    digits, power = f"{value:.3e}".split("e")
    return ("" if float(digits) == 1 else f"{float(digits):g}×") + "10" + str(int(power)).translate(_SUPERSCRIPTS)


def label_log_axis(axis: Axis) -> None:
    """Plain-text ticks, with more than the decades where the range is short."""
    low, high = sorted(axis.get_view_interval())
    decades = np.log10(high / low)
    if decades < 2.1:
        axis.set_major_locator(
            ticker.MaxNLocator(4) if decades < 0.6 else ticker.LogLocator(subs=(1, 2, 5) if decades < 1.5 else (1, 3))
        )
    axis.set_major_formatter(ticker.FuncFormatter(_power_of_ten))
    axis.set_minor_formatter(ticker.NullFormatter())


class Palette:
    """A method keeps its colour in every figure; its further variants take spare ones."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.colours: dict[str, str] = {}
        self._methods = methods = {part["label"]: part["name"] for part in tables.scenario["optimizer"]}
        spare = [colour for colour in _SPARE if colour not in map(_METHODS.get, methods.values())]
        for label, method in methods.items():
            own = _METHODS.get(method)
            self.colours[label] = own if own and own not in self.colours.values() else spare[0]
            if self.colours[label] != own:
                spare.append(spare.pop(0))

    def _shade(self, label: str, name: Mapping[str, Any], variant: int, variants: int) -> Any:
        """A word keeps its colour from panel to panel. Numbers run along a scale."""
        (key, value), *others = name.items()
        if others or not isinstance(value, str | bool | np.bool_):
            return mpl.colormaps["viridis"](0.85 * variant / (variants - 1))
        shades = [_METHODS.get(self._methods[label], "#AA4499"), *_SPARE]
        return shades[list(self._tables.cells[key].dropna().unique()).index(value) % len(shades)]

    def styles(self, series: Sequence[tuple[Mapping[str, Any], int]]) -> list[dict[str, Any]]:
        """For each series' name and first cell. Later ones are finer, so curves that coincide all show."""
        labels = list(self._tables.cells["optimizer"].iloc[[position for _, position in series]])
        styles = []
        for k, (label, (name, _)) in enumerate(zip(labels, series, strict=True)):
            variant, variants = labels[:k].count(label), labels.count(label)
            shaded = bool(name) and (variants > len(_LINES) or variants == len(labels) > 1)
            weight = 1 - k / (len(labels) - 1) if 1 < len(labels) <= 9 else 0.3
            styles.append(
                {
                    "color": self._shade(label, name, variant, variants) if shaded else self.colours[label],
                    "linestyle": _LINES[
                        (list(dict.fromkeys(labels)).index(label) if shaded else variant) % len(_LINES)
                    ],
                    "marker": _MARKERS[k % len(_MARKERS)],
                    "markersize": 2.8 + 3.4 * weight,
                    "linewidth": 0.9 + 1.2 * weight,
                }
            )
        return styles
