"""Tables of text in Markdown and LaTeX, with users' text kept as text."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import batched

import pandas as pd

from saddlesim.present.latex import entry, label
from saddlesim.present.markdown import markdown_text

_ROWS_ON_A_PAGE = 40  # a tabular cannot go on over a page, and its further rows would be lost


def _markdown_row(entries: Iterable[object]) -> str:
    return f"| {' | '.join(markdown_text(str(text)) for text in entries)} |"


def markdown(table: pd.DataFrame, left: Collection[str]) -> str:
    """A Markdown table. The columns named in `left` are aligned on the left, and the others on the right."""
    alignments = ["---" if heading in left else "---:" for heading in table.columns]
    lines = [_markdown_row(table.columns), _markdown_row(alignments)]
    lines += [_markdown_row(row) for row in table.to_numpy()]
    return "\n".join(lines) + "\n"


def _latex_row(entries: Iterable[str]) -> str:
    return " & ".join(entries) + r" \\"


def latex(table: pd.DataFrame, left: Collection[str]) -> str:
    """A tabular for the booktabs package, aligned as `markdown` does. A long table is a tabular for each page."""
    alignments = "".join("l" if heading in left else "r" for heading in table.columns)
    head = [r"\begin{tabular}{" + alignments + "}", r"\toprule", _latex_row(map(label, table.columns)), r"\midrule"]
    foot = [r"\bottomrule", r"\end{tabular}"]
    entries = [map(cache(label if heading in left else entry), values) for heading, values in table.items()]
    rows = map(_latex_row, zip(*entries, strict=True))
    pages = ["\n".join([*head, *page, *foot]) for page in batched(rows, _ROWS_ON_A_PAGE, strict=False)]
    return "\n\\par\\medskip\n".join(pages) + "\n"
