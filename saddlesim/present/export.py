"""Tables of text in other languages, with users' text kept as text."""

import re

import pandas as pd

_GREEK = "alpha beta gamma delta varepsilon eta theta kappa lambda mu nu pi rho sigma tau phi omega"
_MATHS = {
    **{letter: "\\" + name for letter, name in zip("αβγδεηθκλμνπρστφω", _GREEK.split(), strict=True)},
    "<": "<", ">": ">", "|": "|", "−": "-", "×": r"\times", "√": r"\surd", "→": r"\to",
    "°": r"^\circ", "⁻": "^{-}", "²": "^2", "³": "^3", "₁": "_1", "₂": "_2",
}  # fmt: skip
_LATEX = {
    **{mark: f"${maths}$" for mark, maths in _MATHS.items()},
    **{mark: "\\" + mark for mark in "#$%&_{}"},
    **{mark: "{" + mark + "}" for mark in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " ",
}  # fmt: skip


def _lines(table: pd.DataFrame) -> list[list[str]]:
    return [list(map(str, row)) for row in (table.columns, *table.to_numpy())]


def markdown(table: pd.DataFrame, left: list[str]) -> str:
    header, *rows = (
        [re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", cell).replace("\n", " ") for cell in row] for row in _lines(table)
    )
    rule = ["---" if name in left else "---:" for name in table]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def latex(table: pd.DataFrame, left: list[str]) -> str:
    """A tabular for the booktabs package."""
    header, *rows = (
        " & ".join(cell.translate(str.maketrans(_LATEX)) for cell in row) + r" \\" for row in _lines(table)
    )
    columns = "".join("l" if name in left else "r" for name in table)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            "",
        ]
    )
