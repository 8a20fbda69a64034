"""Names for cells, as findings and messages give them."""

from collections.abc import Mapping

from saddlesim.storage.columns import LABELS
from saddlesim.wording import exact


def name_of(values: Mapping[str, object]) -> str:
    """Name some cells by their labels and sweep values, as in "RMSProp, eta = 0.01"."""
    return ", ".join(str(value) if key in LABELS else f"{key} = {exact(value)}" for key, value in values.items())
