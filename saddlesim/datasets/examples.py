"""Takes the labelled examples out of a table."""

from saddlesim.datasets.classes import check_labels, classes_of
from saddlesim.datasets.dataset import Dataset
from saddlesim.datasets.guessing import advice_on_target, check_guessed_labels, choose_columns, refuse_ids
from saddlesim.datasets.keys import Keys
from saddlesim.datasets.table import Table


def examples_in(table: Table, keys: Keys) -> Dataset:
    """The columns that `keys` pick, or else the ones that are guessed. This uses the table up."""
    features, target = choose_columns(table.columns, keys)
    table.settle_spelling(features)
    if keys.target is None:
        check_guessed_labels(table, target, None if keys.features is None else features)
    if keys.features is None:
        refuse_ids(table, features)
    classes = classes_of(table, target)
    check_labels(table, target, classes)
    advice = advice_on_target(table, target) if keys.target is None else ""
    origin = f"the `target`, {table.columns.describe(target)},"
    return Dataset(table.drain(features, advice), len(features), classes.of_row, origin)
