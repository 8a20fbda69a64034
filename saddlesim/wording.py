"""Numbers as people read them."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

import numpy as np

NO_INTERVAL = "(no interval)"

# A number in this range is written in full. The lower end is the least that three digits round to 1000.
_IN_FULL_FROM, _IN_FULL_BELOW = 999.5, 1e9
_IN_FULL_FROM_FRACTION = Decimal("0.0001")
_MOST_EIGENVALUES = 6
_MOST_LISTED_VALUES = 6
_MOST_TYPED_DIGITS = 10


def number(value: object, digits: int = 3) -> str:
    """A value with so many significant digits, but in full from a thousand up to a billion.

    Words stay as they are, flags become "true" or "false", and a missing value is empty.
    """
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, str):
        return value
    if not isinstance(value, int | float | np.integer | np.floating) or np.isnan(value):
        return ""
    if _IN_FULL_FROM <= abs(float(value)) < _IN_FULL_BELOW:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}"


def _typed_digits(value: float) -> int:
    """The significant digits of a value that is short enough to have been typed, or 0 for any other."""
    without_rounding_error = Decimal(f"{value:.14g}")  # 3 * 0.1 counts as 0.3
    digits = len(without_rounding_error.normalize().as_tuple().digits)
    return digits if digits <= _MOST_TYPED_DIGITS else 0


def exact(value: object) -> str:
    """A sweep value. One that was typed, as 0.010001, is written in full. One such as 1/3 is rounded."""
    if isinstance(value, int | np.integer) and abs(int(value)) >= _IN_FULL_BELOW:
        value = float(value)  # `number` would round it
    if not isinstance(value, float | np.floating) or np.isnan(value):
        return number(value)
    if 0.9 < float(value) < 1:
        digits = int(3 - np.log10(1 - value))  # three more than its leading nines
    elif abs(float(value)) < 1e4:
        digits = 4
    else:
        digits = 7
    return f"{value:.{max(digits, _typed_digits(float(value)))}g}"


def span(values: Iterable[float | None], written: Callable[[float], str] = number) -> str:
    """The range of some values, as in "0.1 to 3". It is one number if all are alike, and empty if none is known."""
    known = [value for value in values if value is not None and not np.isnan(value)]
    if not known:
        return ""
    least, greatest = written(min(known)), written(max(known))
    return least if least == greatest else f"{least} to {greatest}"


def swept_values(values: Sequence[float | str]) -> str:
    """A sweep variable's values, as in "1, 2, 4". Many numbers are summed up, as in "30 values from 0.1 to 3"."""
    numbers = [value for value in values if not isinstance(value, str | bool)]
    if len(values) > _MOST_LISTED_VALUES and len(numbers) == len(values):
        return f"{len(values):,} values from {span(numbers, exact)}"
    return ", ".join(map(exact, values))


def percent(share: float) -> str:
    """A share as a whole percentage, which is 0% or 100% only if the share is exactly that."""
    if np.isnan(share):
        return ""
    if 0 < share < 0.01:
        return "< 1%"
    if 0.99 < share < 1:
        return "> 99%"
    return f"{share:.0%}"


def _digits_to_tell_apart(*values: float) -> int:
    for digits in (3, 4, 5):
        if len({number(value, digits) for value in values}) == len(values):
            return digits
    return 4  # they are all but equal, and more digits would only be noise


def significant(value: float, digits: int) -> str:
    """A number with just so many significant digits, as in "0.50" and "3,400". A missing one is empty."""
    if value == 0 or not np.isfinite(value):
        return number(value)
    rounded = Decimal(f"{value:.{digits - 1}e}")
    if _IN_FULL_FROM_FRACTION <= abs(rounded) < _IN_FULL_BELOW:
        return f"{rounded:,f}"
    return f"{value:.{digits - 1}e}"


def estimate(value: float, budget: float | None = None, digits: int | None = None) -> str:
    """An estimate without its interval. An infinite time is written as beyond its `budget`, as in "> 1,000"."""
    if value == np.inf and budget:
        return f"> {number(budget)}"
    return significant(value, digits) if digits else number(value)


def with_interval(value: float, low: float, high: float, budget: float | None = None, digits: int | None = None) -> str:
    """An estimate and its interval, as in "512 [480, 560]". If nothing bounds it, "512 (no interval)".

    For a time, give its `budget`: an infinite time is then written as beyond it, as in "> 1,000".
    Without `digits`, there are enough to tell the three numbers apart.
    """
    enough = digits or _digits_to_tell_apart(value, low, high)

    def written(part: float) -> str:
        return estimate(part, budget, digits) if digits or part == np.inf else number(part, enough)

    if value == np.inf and not budget and np.isfinite(low):
        return f"> {number(low)}"
    if not np.isfinite(value) or low == high:
        return written(value)
    if np.isnan(low) or (low == -np.inf and high == np.inf):
        return f"{written(value)} {NO_INTERVAL}"
    return f"{written(value)} [{written(low)}, {written(high)}]"


def spectrum(values: Iterable[float]) -> str:
    """The values, or only the first three and the last two if there are many."""
    shown = [number(value) for value in values]
    if len(shown) > _MOST_EIGENVALUES:
        shown = [*shown[:3], "...", *shown[-2:]]
    return ", ".join(shown)


def accepted_range(low: float, high: float) -> str:
    """The range that a claim accepts, as in "0.8 to 1.25" and "above 2"."""
    if high == np.inf:
        return f"above {low:.4g}"
    if low == -np.inf:
        return f"below {high:.4g}"
    return f"{low:.4g} to {high:.4g}"


def counted(count: int | np.integer, noun: str) -> str:
    """A count with its noun, as in "1 run" and "1,024 runs"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
