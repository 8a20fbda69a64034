"""The primitives. Each class gives an operation's type, its NumPy meaning, its derivative and its code on lanes.

The rest of NumPy is short Python on top of these, in `frontend`, and needs no derivative of its own.
"""

# Importing the table of element-wise functions is what lets NumPy's functions take nodes.
from saddlesim.compiler.operations import functions

__all__ = ["functions"]
