"""Builds a graph from plain NumPy code, by running it once on `Traced` arrays.

`array` holds the stand-in, `conversions` turns other values into one, and `rules` holds what it does for each
of NumPy's functions. `interception` makes the arrays that the code creates for itself traced too. `recording`
holds what one such run gathers.
"""

from saddlesim.compiler.frontend import rules

__all__ = ["rules"]
