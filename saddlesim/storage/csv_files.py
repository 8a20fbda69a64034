"""Tables as CSV files that a spreadsheet opens safely."""

from pathlib import Path

import pandas as pd

from saddlesim.files import write_text

_BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"


def _not_a_formula(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from taking text for a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """Write or replace a file, as UTF-8."""
    safe = table.copy()
    for name in table:
        if not pd.api.types.is_numeric_dtype(table[name]):
            safe[name] = table[name].map(_not_a_formula)
    text = safe.rename(columns=_not_a_formula).to_csv(index=False, lineterminator="\n")
    # Excel garbles Greek letters without the mark. Simpler readers take it for a part of the first heading.
    write_text(path, text if text.isascii() else _BYTE_ORDER_MARK + text)
