"""The version of saddlesim's arithmetic."""

# It goes up whenever the same cell and seed give other bits, for a reason that no cell's graph shows: a change to
# `lanes`, to a pass of the compiler, to the driver or to the seeding. `tests/engine/test_numerics.py` holds it to that.
NUMERICS = 3
