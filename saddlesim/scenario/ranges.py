"""A range of values for a sweep variable."""

import numpy as np
from pydantic import Field

from saddlesim.errors import InputError
from saddlesim.limits import MAX_GRID
from saddlesim.scenario.section import Number, Scale, Section, Whole


class Range(Section):
    """A table such as `{ from = 0.1, to = 0.001, per_decade = 3 }` or `{ from = 0, to = 1, points = 11 }`."""

    first: Number = Field(alias="from")
    to: Number
    points: Whole | None = Field(default=None, ge=1)
    per_decade: Number | None = Field(default=None, gt=0)
    scale: Scale | None = None

    def values(self) -> np.ndarray:
        """Its values, beginning with `from`."""
        if self.points is not None and self.per_decade is None:
            return self._by_points(self.points)
        if self.per_decade is not None and self.points is None:
            return self._by_decade(self.per_decade)
        raise InputError("give either points or per_decade")

    def _by_points(self, points: int) -> np.ndarray:
        _check_count(points)
        if self.scale == "log":
            self._check_logarithmic()
            return np.geomspace(self.first, self.to, points)
        values = np.linspace(self.first, self.to, points)
        rounding_error = 1e-14 * abs(self.to - self.first)
        return np.where(abs(values) < rounding_error, 0, values)

    def _by_decade(self, per_decade: float) -> np.ndarray:
        self._check_logarithmic()
        decades = np.log10(self.to / self.first)
        intervals = int(abs(decades) * per_decade + 1e-9)  # rounding must not lose the last point
        _check_count(intervals + 1)
        if intervals == 0 and self.first != self.to:
            raise InputError("holds only its first value; raise per_decade, or give points")
        return self.first * 10 ** (np.sign(decades) * np.arange(intervals + 1) / per_decade)

    def _check_logarithmic(self) -> None:
        if min(self.first, self.to) <= 0 or self.scale == "linear":
            raise InputError("a logarithmic range needs from and to above 0, and no other scale")


def _check_count(points: int) -> None:
    if points > MAX_GRID:
        raise InputError(f"has {points:,} points; the limit is {MAX_GRID:,}")
