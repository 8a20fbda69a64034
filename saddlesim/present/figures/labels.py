"""The words in a figure: the labels of axes, panels and series."""

import re
from collections.abc import Mapping

import numpy as np

from saddlesim.analysis.taken_values import taken_columns
from saddlesim.present.maths import spans
from saddlesim.storage import columns
from saddlesim.storage.tables import Tables
from saddlesim.wording import exact

MINUS = "−"

_SYMBOLS = {
    "tau": "τ",
    "eta": "η",
    "eps": "ε",
    "beta": "β",
    "beta1": "β₁",
    "beta2": "β₂",
    "rho": "ρ",
    "sigma": "σ",
    "kappa": "κ",
    columns.LAMBDA_MIN: "least eigenvalue",
    columns.F_STAR: "f*",
}
_BARE_DOLLAR = re.compile(r"(?<!\\)\$")
_PHRASES = {
    columns.STEPS: "steps to stop",
    "tail_f - f_star": "settled loss, f - f_star",
    columns.GRAD_NORM: "gradient norm",
    columns.F: "loss f",
}


def typeset(label: str) -> str:
    """A label as Matplotlib must get it, so that only its mathematics is read as such."""
    return "".join(f"${text}$" if is_maths else _BARE_DOLLAR.sub(r"\\$", text) for text, is_maths in spans(label))


def symbols(formula: str) -> str:
    """A column or a formula as an axis shows it: "optimizer.beta" becomes "β"."""
    words = _PHRASES.get(formula, formula)
    words = re.sub(r"\b(optimizer|landscape|noise|stop)\.", "", words)
    words = re.sub("^" + columns.milestone("(.*)"), r"steps to \1", words)
    words = re.sub(r"\w+", lambda word: _SYMBOLS.get(word[0], word[0]), words)
    return words.replace(" - ", " − ")


def quantity(tables: Tables, formula: str) -> str:
    """`symbols`, unless a sweep variable would then pass for a parameter that has other values."""
    if set(re.findall(r"[\w.]+", formula)).isdisjoint(taken_columns(tables)):
        return symbols(formula)
    return f"swept {formula}"


def setting(tables: Tables, key: str, value: object, positions: np.ndarray) -> str:
    """What these cells have in common, as in "β = 0.9". A parameter is given as it was taken, not as it was swept."""
    if key.endswith("eps_inside"):
        return "ε inside the root" if value else "ε outside the root"
    if key in columns.LABELS:
        return str(value)
    if column := taken_columns(tables).get(key):
        cells = tables.cells.iloc[positions]
        taken = cells.loc[cells[key] == value, column].unique()
        if len(taken) == 1 and np.isfinite(taken[0]):
            return f"{symbols(key)} = {exact(taken[0])}"
    return f"{quantity(tables, key)} = {exact(value)}"


def name_in_words(tables: Tables, name: Mapping[str, object], positions: np.ndarray) -> str:
    """The labels and sweep values of a series or a panel, as in "RMSProp, β = 0.9"."""
    return ", ".join(setting(tables, key, value, positions) for key, value in name.items())
