"""Chooses the tile in which a matrix product is computed; see `lanes.tiles`."""

from math import ceil
from typing import NamedTuple

lazy from saddlesim.lanes.processor import register_lanes

_FEWEST_PRODUCTS = 256  # below this, setting up a tile costs more than it saves
_REGISTERS = 16  # with AVX2; other processors have at least as many
_SUMS_IN_FLIGHT = 8  # two units with a latency of four cycles
_MOST_ROWS = 8  # each takes a register for its address


class Tile(NamedTuple):
    rows: int
    registers: int  # in each row
    lanes: int  # in a register


def tile_for(rows: int, inner: int, columns: int, width: int) -> Tile | None:
    """The tile that wastes least at the edges, in a kernel of this width. None if a plain loop is as fast."""
    lanes = register_lanes()
    # With a vector, no load serves two sums, and a wide block has enough sums in flight by itself.
    if rows * inner * columns < _FEWEST_PRODUCTS or (min(rows, columns) == 1 and width > 2 * lanes):
        return None
    while lanes > (columns if width == 1 else width):
        lanes //= 2
    registers = ceil(columns / lanes) if width == 1 else columns

    def cost(tile: Tile) -> float:
        """In the time of one product, with a little for each load."""
        sums, loads = tile.rows * tile.registers, tile.rows + tile.registers
        tiles = ceil(rows / tile.rows) * ceil(registers / tile.registers)
        return tiles * (max(sums, loads, _SUMS_IN_FLIGHT) + loads / 2)

    tiles = [Tile(m, n, lanes) for m in range(1, _MOST_ROWS + 1) for n in range(1, 8) if m * n + n + 1 <= _REGISTERS]
    return min(tiles, key=cost)
