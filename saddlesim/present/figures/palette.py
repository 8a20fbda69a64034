"""The colour, line and marker of each series."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib as mpl
import numpy as np
from matplotlib.typing import ColorType, LineStyleType

from saddlesim.present.figures.style import LineOptions, ink, is_changed, marker_size
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables

# The colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
_METHOD_COLOURS = {
    "sgd": "#0072B2", "noisy_sgd": "#56B4E9", "rmsprop": "#D55E00", "full_rmsprop": "#009E73",
    "ideal_rmsprop": "#E69F00", "adam": "#CC79A7", "amsgrad": "#332288", "adagrad": "#999933",
    "adadelta": "#882255", "perturbed_gd": "#44AA99", "full_adagrad": "#117733", "adamw": "#AA4499",
    "sam": "#6699CC", "storm": "#CC3311", "muon": "#997700", "saddle_free_newton": "#225555",
}  # fmt: skip
_SPARE_COLOURS = ["#999999", "#882255", "#44AA99", "#AA4499", "#661100", "#117733", "#6699CC", "#DDCC77"]
_WORD_COLOURS = ["#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377", "#999999"]
_VIRIDIS_END = 0.85  # beyond this it is too pale for a white page
_MARKERS = "osDpPhd<"  # the other triangles, the cross and the star are for marks
# Solid, dotted, dash-dot and dash-dot-dot. Plain dashes are kept for predictions.
_LINES: list[LineStyleType] = ["-", (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (5, 1, 1, 1, 1, 1))]
# Markers shrink from the first series to the last, so that points which coincide all show.
_FIRST_MARKER, _LAST_MARKER = 1.2, 0.7


class Palette:
    """Styles for the series of one result, in which a method has the same colour in every figure.

    If the user's rcParams or style have a cycle of colours, the optimizers take those in turn instead.
    The *variants* of an optimizer are its series in one panel, such as one for each beta.
    """

    def __init__(self, tables: Tables) -> None:
        self._cells = tables.cells
        methods = {optimizer["label"]: optimizer["name"] for optimizer in tables.scenario["optimizer"]}
        cycled = mpl.rcParams["axes.prop_cycle"].by_key() if is_changed("axes.prop_cycle") else {}
        self._own_cycle: list[ColorType] = cycled.get("color", [])
        self._spare = self._own_cycle or [ink(), *_SPARE_COLOURS]
        self._colours = self._colours_by_label(methods)

    def _colours_by_label(self, methods: dict[str, str]) -> dict[str, ColorType]:
        """The first optimizer of each built-in method takes that method's colour, and the rest take spare ones."""
        of_methods = {} if self._own_cycle else _METHOD_COLOURS
        reserved = [of_methods.get(method) for method in methods.values()]
        spare = cycle(colour for colour in self._spare if colour not in reserved)
        colours: dict[str, ColorType] = {}
        for label, method in methods.items():
            is_free = method in of_methods and of_methods[method] not in colours.values()
            colours[label] = of_methods[method] if is_free else next(spare)
        return colours

    def _variant_colour(self, name: Mapping[str, object], variant: int, variants: int) -> ColorType:
        """Variants that differ in one word keep that word's colour in every panel. Others run along a scale."""
        key, value = next(iter(name.items()))
        if len(name) == 1 and isinstance(value, str | bool | np.bool_):
            colours = self._own_cycle or _WORD_COLOURS
            return colours[list(self._cells[key].dropna().unique()).index(value) % len(colours)]
        if variants <= len(self._own_cycle):
            return self._own_cycle[variant]
        return mpl.colormaps["viridis"](_VIRIDIS_END * variant / (variants - 1))

    def colour_of(self, position: int) -> ColorType:
        """That of a cell's optimizer."""
        return self._colours[self._cells[columns.OPTIMIZER].iloc[position]]

    def styles(self, names: Sequence[Mapping[str, object]], first_cells: Sequence[int]) -> list[LineOptions]:
        """The style of each series in a panel, from its name and the position of its first cell.

        As a rule, the colour and the marker tell optimizers apart, and the line their variants. They swap roles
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
                colour = self._variant_colour(name, variant, variants)
                line, marker, markers = distinct_labels.index(label), variant, variants
            else:
                colour = self._colours[label]
                line, marker, markers = variant, distinct_labels.index(label), len(distinct_labels)
            size = np.linspace(_FIRST_MARKER, _LAST_MARKER, markers)[marker] if markers > 1 else 1
            styles.append(
                LineOptions(
                    color=colour,
                    linestyle=_LINES[line % len(_LINES)],
                    marker=_MARKERS[marker % len(_MARKERS)],
                    markersize=marker_size(size),
                )
            )
        return styles
