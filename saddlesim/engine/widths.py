"""How many lanes a kernel gets. A run's bits are the same at every width."""

from saddlesim.compiler.program import Program
from saddlesim.engine.kernel import Kernel

_REGISTERS_IN_A_ROW = 4  # so many independent vectors hide the latency of each
_FEWEST_LANES = 4  # of a vector
# A block past the first bound is too large for a processor's cache, so fewer lanes cost little speed.
_FLOATS_IN_A_WIDE_BLOCK = 2**22
_FLOATS_IN_ANY_BLOCK = 2**24


def width_for(program: Program, runs_per_thread: float) -> int:
    """The lanes that are worth having, given how many runs there are to fill them."""
    from saddlesim.lanes.processor import register_lanes

    if runs_per_thread <= 1 or program.needs_a_lone_run:
        return 1
    register = register_lanes()
    width = _REGISTERS_IN_A_ROW * register
    while width > register and width >= 2 * runs_per_thread:
        width //= 2
    return width


def kernel_within_memory(program: Program, width: int, may_unroll: bool = False, may_tape: bool = False) -> Kernel:
    """A kernel of this width, or a narrower one if each lane needs very many rows."""
    kernel = Kernel.of(program, width, may_unroll, may_tape)
    rows = kernel.source.rows
    while width > _FEWEST_LANES and width * rows > _FLOATS_IN_A_WIDE_BLOCK:
        width //= 2
    if width * rows > _FLOATS_IN_ANY_BLOCK:
        width = 1
    # Blocks so large leave no room for a cohort.
    return kernel if width == kernel.width else Kernel.of(program, width, may_unroll)
