"""Numbers as people read them."""

from typing import Any

import numpy as np


def number(value: Any, digits: int = 3) -> str:
    """Three significant digits, but counts in full up to a billion."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, str):
        return value
    if not isinstance(value, int | float | np.number) or np.isnan(value):
        return ""
    return f"{value:,.0f}" if 999.5 <= abs(float(value)) < 1e9 else f"{value:.{digits}g}"


def exact(value: Any) -> str:
    """A sweep value, with enough digits to tell 0.9999 from 1."""
    if isinstance(value, float | np.floating) and not np.isnan(value):
        near_one = 0.9 < float(value) < 1
        return f"{value:.{int(3 - np.log10(1 - value)) if near_one else 4 if abs(float(value)) < 1e4 else 7}g}"
    return number(value)


def with_interval(value: float, low: float, high: float, budget: float | None = None) -> str:
    """A time that was not reached is shown as beyond the budget."""

    digits = next((n for n in range(3, 6) if len({number(part, n) for part in (value, low, high)}) == 3), 4)

    def end(value: float) -> str:
        return f"> {number(budget)}" if value == np.inf and budget else number(value, digits)

    if value == np.inf and not budget and np.isfinite(low):
        return f"> {number(low)}"
    if not np.isfinite(value) or low == high or np.isnan(low) or (low == -np.inf and high == np.inf):
        return end(value)
    return f"{end(value)} [{end(low)}, {end(high)}]"
