"""Finds the columns that a user picked by name or by number."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from saddlesim.errors import InputError, located, unknown

_STRETCH = re.compile(r"(.+?)\s*\.\.\s*(.+)")


def plain(name: object) -> str:
    """A name without what a reader would not notice or mind: its case, outer spaces, and how accents are stored."""
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


class Columns:
    """The columns of a table or a matrix. Users count them from 1, and the code from 0.

    Parameters
    ----------
    width
        How many there are.
    names
        Their names, if they have any. A DataFrame's names may be numbers.

    Examples
    --------
    >>> Columns(4, ["id", "a", "b", "c"]).find_all(["c", "2..3"])
    [3, 1, 2]
    """

    def __init__(self, width: int, names: Sequence[object] = ()) -> None:
        self.width = width
        self.names = [str(name) for name in names]
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for column, name in enumerate(self.names):
            self._by_name[plain(name)].append(column)
        self._named_by_number = {name: column for column, name in enumerate(names) if isinstance(name, int)}

    def name(self, column: int) -> str:
        """A column's name, which is empty if it has none."""
        return self.names[column] if self.names else ""

    def describe(self, column: int) -> str:
        """A column as a message calls it."""
        name = self.name(column)
        if name.isdecimal():
            return f'column "{name}"'  # not to be taken for its number
        return f"column {name or column + 1}"

    def key(self, column: int) -> str:
        """What a user would type to pick a column."""
        name = self.name(column)
        return f'"{name}"' if name and len(self.called(name)) == 1 else str(column + 1)

    def called(self, name: str) -> list[int]:
        """The columns that have a name, in any case."""
        return self._by_name.get(plain(name), [])

    def find(self, key: object) -> int:
        """The column with a name, or with a number from 1."""
        if isinstance(key, str):
            return self._find_name(key)
        if isinstance(key, bool) or not isinstance(key, int | np.integer) or not 1 <= int(key) <= self.width:
            raise InputError(f"is {key}, but must be a column's name in quotes, or its number from 1 to {self.width}")
        column = int(key) - 1
        if self._named_by_number.get(int(key), column) != column:
            raise InputError(
                f"{key} is the name of one column and the number of another; "
                f"write the name in quotes: {self.key(self._named_by_number[int(key)])} or {self.key(column)}"
            )
        return column

    def find_all(self, features: object) -> list[int]:
        """The columns that the key `features` picks, in its order."""
        keys = list(features) if isinstance(features, Iterable) and not isinstance(features, str) else [features]
        with located("features"):
            if isinstance(features, set | frozenset | dict) or not keys:
                raise InputError("must be a list of one or more columns")
            picked = [column for key in keys for column in self._find_stretch(key)]
            column, times = Counter(picked).most_common(1)[0]
            if times > 1:
                raise InputError(f"lists {self.describe(column)} more than once")
        return picked

    def _find_name(self, name: str) -> int:
        found = self.called(name)
        if len(found) > 1:
            found = [column for column in found if self.names[column] == name] or found
        if len(found) > 1:
            numbers = " and ".join(str(column + 1) for column in found)
            raise InputError(f"columns {numbers} are each called {name!r}; give a number")
        if found:
            return found[0]
        if not self.names:
            raise InputError(f"is {name!r}, but the columns have no names; give a number from 1 to {self.width}")
        raise unknown("column", name, self.names)

    def _find_stretch(self, key: object) -> Sequence[int]:
        """The columns from the first to the last of "first..last", or the one that any other key picks."""
        stretch = _STRETCH.fullmatch(key) if isinstance(key, str) and not self.called(key) else None
        if stretch is None:
            return [self.find(key)]
        first, last = (self.find(int(end) if self._is_number(end) else end) for end in stretch.groups())
        if first > last:
            raise InputError(f"{key!r} runs backwards; put the earlier column first")
        return range(first, last + 1)

    def _is_number(self, end: str) -> bool:
        return end.isdecimal() and not self.called(end)
