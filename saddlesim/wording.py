"""Numbers as people read them."""

import numpy as np

# A number in this range is written in full. The lower end is the least that three digits round to 1000.
_IN_FULL_FROM, _IN_FULL_BELOW = 999.5, 1e9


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


def exact(value: object) -> str:
    """A sweep value, with enough digits to tell it from its neighbours, and 0.9999 from 1."""
    if not isinstance(value, float | np.floating) or np.isnan(value):
        return number(value)
    if 0.9 < float(value) < 1:
        digits = int(3 - np.log10(1 - value))  # three more than its leading nines
    elif abs(float(value)) < 1e4:
        digits = 4
    else:
        digits = 7
    return f"{value:.{digits}g}"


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


def with_interval(value: float, low: float, high: float, budget: float | None = None) -> str:
    """An estimate and its interval, as in "512 [480, 560]". An interval that says nothing is left out.

    For a time, give its `budget`: an infinite time is then written as beyond it, as in "> 1,000".
    """
    digits = _digits_to_tell_apart(value, low, high)

    def written(part: float) -> str:
        if part == np.inf and budget:
            return f"> {number(budget)}"
        return number(part, digits)

    if value == np.inf and not budget and np.isfinite(low):
        return f"> {number(low)}"
    unbounded = low == -np.inf and high == np.inf
    if not np.isfinite(value) or np.isnan(low) or low == high or unbounded:
        return written(value)
    return f"{written(value)} [{written(low)}, {written(high)}]"


def counted(count: int | np.integer, noun: str) -> str:
    """As in "1 run" and "1,024 runs"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
