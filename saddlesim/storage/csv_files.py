"""Tables as CSV files that a spreadsheet opens safely, and the names of those that hold a figure's numbers."""

from itertools import count
from pathlib import Path

import pandas as pd

from saddlesim.files import write_text
from saddlesim.storage import columns
from saddlesim.storage.folder import SUMMARY_FILE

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


def _holds_a_figures_numbers(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        headings = ",".join(columns.OF_EVERY_FIGURE)
        return file.read(len(headings)) == headings


def numbers_file(folder: Path, figure_name: str) -> Path:
    """Where a figure's numbers go: NAME.csv, unless that is some other file, such as a data set. Then NAME-2.csv."""
    names = (f"{figure_name}.csv" if number == 1 else f"{figure_name}-{number}.csv" for number in count(1))
    paths = (folder / name for name in names if name.lower() != SUMMARY_FILE)
    return next(path for path in paths if not path.exists() or _holds_a_figures_numbers(path))
