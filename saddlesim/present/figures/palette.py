"""The colour, line and marker of each series."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.typing import ColorType, LineStyleType

from saddlesim.present.figures.style import LineOptions
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# The colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
_METHOD_COLOURS = {
    "sgd": "#0072B2", "noisy_sgd": "#56B4E9", "rmsprop": "#D55E00", "full_rmsprop": "#009E73",
    "ideal_rmsprop": "#E69F00", "adam": "#CC79A7", "amsgrad": "#332288", "adagrad": "#999933",
    "adadelta": "#882255", "perturbed_gd": "#44AA99", "full_adagrad": "#117733",
}  # fmt: skip
_OTHER_METHOD_COLOUR = "#AA4499"
_SPARE_COLOURS = ["#000000", "#999999", "#882255", "#44AA99", "#AA4499", "#661100", "#117733", "#6699CC", "#DDCC77"]
_VIRIDIS_END = 0.85  # beyond this it is too pale for a white page
_MARKERS = "osoDsoDPX"
# Solid, dotted, dash-dot and dash-dot-dot. Plain dashes are kept for predictions.
_LINES: list[LineStyleType] = ["-", (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (5, 1, 1, 1, 1, 1))]
_MOST_TAPERED = 9


def _colours_by_label(methods: dict[str, str]) -> dict[str, str]:
    """The first optimizer of each built-in method takes that method's colour, and the rest take spare ones."""
    reserved = {_METHOD_COLOURS.get(method) for method in methods.values()}
    spare = cycle(colour for colour in _SPARE_COLOURS if colour not in reserved)
    colours: dict[str, str] = {}
    for label, method in methods.items():
        if method in _METHOD_COLOURS and _METHOD_COLOURS[method] not in colours.values():
            colours[label] = _METHOD_COLOURS[method]
        else:
            colours[label] = next(spare)
    return colours


def _weight(index: int, count: int) -> float:
    """From 1 for the first series to 0 for the last, so that curves that coincide all show."""
    if 1 < count <= _MOST_TAPERED:
        return 1 - index / (count - 1)
    return 0.3


class Palette:
    """Styles for the series of one result, in which a method has the same colour in every figure.

    The *variants* of an optimizer are its series in one panel, such as one for each beta.
    """

    def __init__(self, tables: Tables) -> None:
        self._cells = tables.cells
        self._methods = {optimizer["label"]: optimizer["name"] for optimizer in tables.scenario["optimizer"]}
        self._colours = _colours_by_label(self._methods)

    def _variant_colour(self, label: str, name: Mapping[str, object], variant: int, variants: int) -> ColorType:
        """Variants that differ in one word keep that word's colour in every panel. Others run along a scale."""
        key, value = next(iter(name.items()))
        if len(name) > 1 or not isinstance(value, str | bool | np.bool_):
            return colormaps["viridis"](_VIRIDIS_END * variant / (variants - 1))
        colours = [_METHOD_COLOURS.get(self._methods[label], _OTHER_METHOD_COLOUR), *_SPARE_COLOURS]
        words = list(self._cells[key].dropna().unique())
        return colours[words.index(value) % len(colours)]

    def styles(self, names: Sequence[Mapping[str, object]], first_cells: Sequence[int]) -> list[LineOptions]:
        """The style of each series in a panel, from its name and the position of its first cell.

        As a rule, the colour tells optimizers apart and the line their variants. The two swap roles
        where the panel has only one optimizer, or there are more variants than kinds of line.
        """
        labels = list(self._cells[columns.OPTIMIZER].iloc[list(first_cells)])
        distinct_labels = list(dict.fromkeys(labels))
        styles = []
        for index, (label, name) in enumerate(zip(labels, names, strict=True)):
            variant = labels[:index].count(label)
            variants = labels.count(label)
            only_variants = len(distinct_labels) == 1 and variants > 1
            if name and (only_variants or variants > len(_LINES)):
                colour = self._variant_colour(label, name, variant, variants)
                line = distinct_labels.index(label)
            else:
                colour = self._colours[label]
                line = variant
            weight = _weight(index, len(labels))
            styles.append(
                LineOptions(
                    color=colour,
                    linestyle=_LINES[line % len(_LINES)],
                    linewidth=0.9 + 1.2 * weight,
                    marker=_MARKERS[index % len(_MARKERS)],
                    markersize=2.8 + 3.4 * weight,
                )
            )
        return styles
