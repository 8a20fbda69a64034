"""Tables of text in Markdown and LaTeX, with users' text kept as text."""

import re
from collections.abc import Collection, Iterable

import pandas as pd

_MARKDOWN_SPECIAL = re.compile(r"([\\`*_\[\]<>|$&~])")

# Characters that LaTeX can set only as mathematics.
_LATEX_MATHS = {
    "α": r"\alpha", "β": r"\beta", "γ": r"\gamma", "δ": r"\delta", "ε": r"\varepsilon", "η": r"\eta",
    "θ": r"\theta", "κ": r"\kappa", "λ": r"\lambda", "μ": r"\mu", "ν": r"\nu", "π": r"\pi",
    "ρ": r"\rho", "σ": r"\sigma", "τ": r"\tau", "φ": r"\phi", "ω": r"\omega",
    "<": "<", ">": ">", "|": "|", "−": "-", "×": r"\times", "√": r"\surd", "→": r"\to",
    "°": r"^\circ", "⁻": "^{-}", "²": "^2", "³": "^3", "₁": "_1", "₂": "_2",
}  # fmt: skip
# Brackets and stars go in braces, since at the start of a row they would be read as options of the \\ before it.
_LATEX_TEXT = {
    "#": r"\#", "$": r"\$", "%": r"\%", "&": r"\&", "_": r"\_", "{": r"\{", "}": r"\}",
    "[": "{[}", "]": "{]}", "*": "{*}",
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " ",
}  # fmt: skip
_TO_LATEX = str.maketrans(_LATEX_TEXT | {character: f"${maths}$" for character, maths in _LATEX_MATHS.items()})


def _markdown_row(entries: Iterable[object]) -> str:
    escaped = [_MARKDOWN_SPECIAL.sub(r"\\\1", str(entry)).replace("\n", " ") for entry in entries]
    return f"| {' | '.join(escaped)} |"


def markdown(table: pd.DataFrame, left: Collection[str]) -> str:
    """A Markdown table. The columns named in `left` are aligned on the left, and the others on the right."""
    alignments = ["---" if heading in left else "---:" for heading in table.columns]
    lines = [_markdown_row(table.columns), _markdown_row(alignments)]
    lines += [_markdown_row(row) for row in table.to_numpy()]
    return "\n".join(lines) + "\n"


def _latex_row(entries: Iterable[object]) -> str:
    return " & ".join(str(entry).translate(_TO_LATEX) for entry in entries) + r" \\"


def latex(table: pd.DataFrame, left: Collection[str]) -> str:
    """A tabular for the booktabs package, aligned as `markdown` does."""
    alignments = "".join("l" if heading in left else "r" for heading in table.columns)
    lines = [r"\begin{tabular}{" + alignments + "}", r"\toprule", _latex_row(table.columns), r"\midrule"]
    lines += [_latex_row(row) for row in table.to_numpy()]
    lines += [r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"
