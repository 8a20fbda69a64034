"""Takes the labelled examples out of a table."""

from saddlesim.datasets.classes import check_labels, classes_of
from saddlesim.datasets.dataset import Dataset
from saddlesim.datasets.guessing import advice_on_target, guess_features, guess_labels
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.table import Table
from saddlesim.errors import InputError, located
from saddlesim.limits import MAX_CLASSES


def examples_in(table: Table, keys: Keys) -> Dataset:
    """The columns that `keys` pick, or else the ones that are guessed. This uses the table up."""
    columns = table.columns
    features = None if keys.features is None else columns.find_all(keys.features)
    with located("target"):
        target = None if keys.target is None else columns.find(keys.target)
    table.settle_spelling(features or [column for column in range(columns.width) if column != target])
    if target is None:
        target = guess_labels(table, features)
    if features is None:
        features = guess_features(table, target)
    if target in features:
        raise InputError(f"{columns.describe(target)} is both the `target` and one of the `features`")

    classes = classes_of(table, target)
    check_labels(table, target, classes)
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(
            f"{columns.describe(target)} holds {len(classes):,} classes, but labels must hold 2 to {MAX_CLASSES}; "
            "name the right column with `target`"
        )
    advice = advice_on_target(table, target) if keys.target is None else ""
    return Dataset(table.drain(features, advice), len(features), classes.of_row)
