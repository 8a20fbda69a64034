"""Features and labels from a CSV file. What could be read in two ways is refused."""

import csv
import re
import unicodedata
from pathlib import Path

import numpy as np

from saddlesim.errors import InputError, unknown

_HEADER_WORDS = ("label", "labels", "target", "class")
_LABEL_NAMES = (*_HEADER_WORDS, "y")  # a "y" may also be a label, so it does not prove a header
Rows = list[tuple[int, list[str]]]  # each with its line number


def _is_note(line: str) -> bool:
    return not line.strip(' \t,;|"') or line.startswith(("# ", "sep="))


def _is_title(row: list[str]) -> bool:
    return bool(row[0]) and not any(row[1:])


def _rows(path: Path) -> tuple[Rows, str]:
    """The table, without the notes, titles and empty columns around it; and its delimiter."""
    lines = ["" if _is_note(line) else line for line in path.read_text(encoding="utf-8-sig").splitlines()]
    last = next(filter(None, reversed(lines)), "")
    delimiter = next((mark for mark in "\t;|," if len(next(csv.reader([last], delimiter=mark), [])) > 1), ",")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if row]
    while rows and _is_title(rows[0][1]):
        del rows[0]
    if len(rows) < 2:
        raise InputError("holds no table of two or more columns, separated by commas, semicolons or tabs")
    top, first = rows[0]
    for line, row in rows:
        if any(row[len(first) :]) or any(first[len(row) :]):
            raise InputError(f"line {line} has {len(row)} cells, but line {top} has {len(first)}")
        row += [""] * (len(first) - len(row))
    used = [k for k in range(len(first)) if any(row[k] for _, row in rows)]
    return [(line, [row[k] for k in used]) for line, row in rows], delimiter


def _number(text: str, decimal: str) -> float | None:
    try:
        value = float(text.replace(decimal, ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if np.isfinite(value) and (decimal == "." or "." not in text) else None


def _is_header(row: list[str], decimal: str) -> bool:
    """It has no numbers, or names the labels, or counts its columns as pandas does."""
    counted = len(row) > 2 and row[:-1] == [str(k) for k in range(len(row) - 1)]
    named = any(cell.lower() in _HEADER_WORDS for cell in row)
    return counted or named or all(_number(cell, decimal) is None for cell in row)


def _label_column(names: list[str], target: str | int | None, width: int) -> int:
    lowered = [name.lower() for name in names]
    if isinstance(target, str):
        if target.lower() not in lowered:
            raise unknown("target column", target, names)
        return lowered.index(target.lower())
    if target is not None and not (isinstance(target, int) and 1 <= target <= width):
        raise InputError(f"target is {target}, but must be a column's name, or its number from 1 to {width}")
    named = (lowered.index(name) for name in _LABEL_NAMES if name in lowered)
    return target - 1 if target else next(named, width - 1)


def _labels(rows: Rows, column: int, decimal: str) -> list[str] | list[float]:
    spellings: dict[str, str] = {}
    for line, row in rows:
        label = unicodedata.normalize("NFKC", row[column])
        if label.lower() in ("", "na", "n/a", "nan"):
            raise InputError(f"line {line} has no label; mend or remove that row")
        # Single letters may well be classes in both cases.
        if len(label) == 1:
            continue
        known = spellings.setdefault(label.casefold().rstrip("."), label)
        if known != label:
            raise InputError(f"line {line}: is {label!r} the same class as {known!r}? Spell them alike, or apart")
    labels = [unicodedata.normalize("NFKC", row[column]) for _, row in rows]
    numbers = [_number(label, decimal) for label in labels]
    if None in numbers:
        return labels
    return [number for number in numbers if number is not None]


def read_csv(path: Path, target: str | int | None) -> tuple[np.ndarray, list[str] | list[float]]:
    """The features and the labels. `target` is the name or the number, from 1, of the labels' column."""
    rows, delimiter = _rows(path)
    commas = delimiter != "," and any(re.fullmatch(r"\W?\d+,\d+([eE].+)?", cell) for _, row in rows for cell in row)
    decimal = "," if commas else "."
    width = len(rows[0][1])
    names = rows.pop(0)[1] if _is_header(rows[0][1], decimal) else []
    column = _label_column(names, target, width)
    # A first column with no name is the index that pandas or R wrote.
    kept = [k for k in range(width) if k != column and not (k == 0 and names[:1] == [""])]
    features = [[_number(row[k], decimal) for k in kept] for _, row in rows]
    for (line, row), numbers in zip(rows, features, strict=True):
        if None in numbers:
            k = kept[numbers.index(None)]
            raise InputError(
                f"line {line}, column {names[k] if names else k + 1}: {row[k]!r} is not a number. Mend it, or remove "
                f"that row or column; if column {column + 1} does not hold the labels, name the right one with `target`"
            )
    return np.array(features, float), _labels(rows, column, decimal)
