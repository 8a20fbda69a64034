"""Which columns hold the labels and the features, where the user has not said. What is in doubt is refused."""

import math
import re

import numpy as np

from saddlesim.datasets.classes import RARE, Classes, classes_of
from saddlesim.datasets.columns import Columns, plain
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.table import Table
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_CLASSES

LABEL_NAMES = ("label", "labels", "target", "class")
_COUNTER_NAMES = ("#", "no", "no.", "nr", "nr.", "number", "index", "idx", "row", "key", "sample", "unnamed: 0")
_FEW_CLASSES = 10
_FEW_FRACTIONS = 5  # 0, 0.5 and 1 may be labels, but many such values are a rounded measurement
_COMPARED_COLUMNS = 25  # enough to tell what a wide table's features are like
_ALIKE = 1.5  # columns are alike if their numbers of distinct values differ by less than this factor
_ROWS_TO_SHOW_COUNTING = 10


def choose_columns(columns: Columns, keys: Keys) -> tuple[list[int], int]:
    """The columns of features and the one of labels, from the keys and the names alone.

    By default the labels are called label, target, class or y, or else come last, and the features are all the
    others but an index. `check_guessed_labels` and `refuse_ids` then hold these guesses against the cells.
    """
    picked = [] if keys.features is None else columns.find_all(keys.features)
    with located("target"):
        target = None if keys.target is None else columns.find(keys.target)
    if target is None:
        target = named_labels(columns, picked)
    if target is None:
        unpicked = _all_but(columns, picked)
        if not unpicked:
            raise InputError("`features` leaves no column for the labels")
        target = unpicked[-1]
    if target in picked:
        raise InputError(f"{columns.describe(target)} is both the `target` and one of the `features`")
    features = picked or _all_but(columns, [target])
    if not features:
        raise InputError("the table has no column of features besides the labels")
    return features, target


def check_guessed_labels(table: Table, guessed: int, features: list[int] | None) -> None:
    """Refuse a guessed column that does not look like labels, or that has a rival.

    Parameters
    ----------
    table
        The table.
    guessed
        The column that `choose_columns` took for the labels.
    features
        The columns that the user picked as features, if any.
    """
    if named_labels(table.columns, features or []) is not None:
        classes = classes_of(table, guessed)
        # A target or a y may just as well be a measurement.
        if not classes.are_words and len(classes) > _FEW_CLASSES:
            _refuse_rare_classes(table, guessed, classes)
        return

    unpicked = _all_but(table.columns, features or [])
    others = unpicked[:-1]
    table.check_first_rows(features or others, advice_on_target(table, guessed))  # a plainer fault than any doubt
    classes = classes_of(table, guessed)
    _refuse_rare_classes(table, guessed, classes)
    if classes.have_fractions and len(classes) > _FEW_FRACTIONS:
        raise _unlike_labels(table, guessed, f"its {len(classes):,} values have fractions, like a measurement")
    if not features and others and _is_id(table, others[0], unpicked):
        others = others[1:]  # labels that come first may well follow an id
    rival = _hinted_rival(table, others)
    if rival is None and features:
        rival = _unpicked_rival(table, others, classes)
    elif rival is None and not classes.are_words:
        rival = _numeric_rival(table, others, classes)
    if rival is not None:
        columns = table.columns
        raise InputError(
            f"the labels could be in {columns.describe(rival)} or in {columns.describe(guessed)}; "
            f"set target = {columns.key(rival)} or target = {columns.key(guessed)}"
        )


def refuse_ids(table: Table, features: list[int]) -> None:
    """Refuse a guessed feature that only tells the rows apart."""
    for column in _likely_places_of_an_id(table, features):
        if _is_id(table, column, features):
            others = [other for other in features if other != column]
            raise InputError(
                f"{table.columns.describe(column)} looks like an id, not a feature. Leave it out with "
                f"features = {_as_typed(table, others)}, or keep it with features = {_as_typed(table, features)}"
            )


def advice_on_target(table: Table, guessed: int) -> str:
    """The end of a message about words among the features, which may be the true labels."""
    return f"; if {table.columns.describe(guessed)} does not hold the labels, name the right one with `target`"


def _all_but(columns: Columns, taken: list[int]) -> list[int]:
    """The other columns. A first one with no name is left out too: it is the index that pandas or R wrote."""
    first = 1 if columns.names[:1] == [""] else 0
    return sorted(set(range(first, columns.width)).difference(taken))


def _words_of(name: str) -> list[str]:
    """The words in a name such as "Class label", "class_id" or "PassengerId"."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def named_labels(columns: Columns, features: list[int]) -> int | None:
    """The column called label, target, class or y, if there is one outside the features."""
    named = [column for name in LABEL_NAMES for column in columns.called(name)]
    # A y is often a coordinate, so it gives way to the other names, and to `features`.
    unpicked = [column for column in named or columns.called("y") if column not in features]
    if named and not unpicked:
        raise InputError(f"`features` lists {columns.describe(named[0])}; remove it, or name the labels with `target`")
    if len(unpicked) > 1:
        choices = " or ".join(f"target = {columns.key(column)}" for column in sorted(unpicked))
        raise InputError(f"more than one column is named like the labels; set {choices}")
    return unpicked[0] if unpicked else None


def _unlike_labels(table: Table, column: int, reason: str) -> InputError:
    return InputError(
        f"{table.columns.describe(column)} does not look like labels: {reason}. "
        f"Name the right one with `target`, or set target = {table.columns.key(column)} if this is it"
    )


def _refuse_rare_classes(table: Table, column: int, classes: Classes) -> None:
    if classes.are_mostly_rare:
        which = f"most of its {len(classes):,} classes have" if len(classes) > 1 else "its only class has"
        raise _unlike_labels(table, column, f"{which} under {RARE} rows")


def _could_be_labels(classes: Classes) -> bool:
    return 2 <= len(classes) <= MAX_CLASSES and not classes.are_mostly_rare and not classes.have_fractions


def _hinted_rival(table: Table, others: list[int]) -> int | None:
    """A column with a name such as "Class label", and values to match."""
    for column in others:
        is_hinted = set(_words_of(table.columns.name(column))) & set(LABEL_NAMES)
        if is_hinted and _could_be_labels(classes_of(table, column)):
            return column
    return None


def _unpicked_rival(table: Table, others: list[int], last: Classes) -> int | None:
    """Another column that the user left out of the features, and that would do as labels."""
    for column in others:
        classes = classes_of(table, column)
        if _could_be_labels(classes) and (classes.are_words or len(classes) <= max(len(last), _FEW_CLASSES)):
            return column
    return None


def _numeric_rival(table: Table, others: list[int], last: Classes) -> int | None:
    """A column that looks as much like labels as the last one does, when that holds numbers.

    Labels tend to come first or last, to have few values, and to differ in this from the features.
    """
    if not others:
        return None
    stride = math.ceil(len(others) / _COMPARED_COLUMNS)
    sizes, possible = {}, []
    for column in others[::stride]:
        classes = classes_of(table, column)
        sizes[column] = len(classes)
        if _could_be_labels(classes):
            possible.append(column)
    first = others[0]
    between = [size for column, size in sizes.items() if column != first]

    def is_like_the_features(size: int) -> bool:
        return bool(between) and bool(1 / _ALIKE < size / np.median(between) < _ALIKE)

    last_blends_in = is_like_the_features(len(last))
    if first in possible:
        first_blends_in = is_like_the_features(sizes[first])
        if last_blends_in and not first_blends_in:
            return first
        if last_blends_in == first_blends_in and sizes[first] <= max(len(last), _FEW_CLASSES):
            return first
    if last_blends_in and len(last) > _FEW_CLASSES:
        return next((column for column in possible if sizes[column] <= _FEW_CLASSES), None)
    return None


def _is_named_like_an_id(name: str) -> bool:
    return "id" in _words_of(name) or plain(name) in _COUNTER_NAMES


def _likely_places_of_an_id(table: Table, features: list[int]) -> list[int]:
    """All of a narrow table; of a wide one, the columns at its ends and those that are named like an id."""
    ends = {*features[:_COMPARED_COLUMNS], *features[-_COMPARED_COLUMNS:]}
    return [column for column in features if column in ends or _is_named_like_an_id(table.columns.name(column))]


def _is_id(table: Table, column: int, features: list[int]) -> bool:
    """Whether a column holds whole numbers, and is called an id, or counts the rows, or leads them in rising order."""
    start = table.read(table.batches[0].column(column)[:1000])
    if len(features) == 1 or not np.isfinite(start).all() or np.any(start != np.round(start)):
        return False
    name = table.columns.name(column)
    if "id" in _words_of(name):
        return True
    if len(np.unique(start)) < len(start):  # most columns end here, without a pass over the table
        return False
    if _is_named_like_an_id(name):
        return True
    values = table.read(table.cells(column))
    if len(values) < _ROWS_TO_SHOW_COUNTING or not np.isfinite(values).all():
        return False
    if np.all(np.diff(np.sort(values)) == 1):
        return True
    return column == features[0] and _rises(table, column) and not _rises(table, features[1])


def _rises(table: Table, column: int) -> bool:
    values = table.read(table.cells(column))
    return bool(np.all(values[1:] > values[:-1]))


def _as_typed(table: Table, columns: list[int]) -> str:
    """A value for `features` that picks these columns."""
    parts = []
    for stretch in np.split(columns, np.flatnonzero(np.diff(columns) != 1) + 1):
        keys = [table.columns.key(column) for column in stretch.tolist()]
        if len(keys) > 3:
            first, last = keys[0].strip('"'), keys[-1].strip('"')
            keys = [f'"{first}..{last}"']
        parts += keys
    return f"[{', '.join(parts)}]"
