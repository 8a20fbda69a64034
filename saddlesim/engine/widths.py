"""How many lanes a kernel gets. A run's bits are the same at every width."""

from math import prod

from saddlesim.compiler.graph import Node, eager_inputs, in_order
from saddlesim.compiler.operations.indexing import Gather
from saddlesim.compiler.operations.routines import MatrixProduct, Routine
from saddlesim.compiler.passes.row_gathers import is_shared
from saddlesim.compiler.passes.work import work
from saddlesim.compiler.program import Program
from saddlesim.engine.kernel import Kernel
lazy from saddlesim.lanes.processor import register_lanes

_REGISTERS_IN_A_ROW = 4  # so many independent vectors hide the latency of each
_FEWEST_LANES = 4  # of a vector
# A block past the first bound is too large for a processor's cache, so fewer lanes cost little speed.
_FLOATS_IN_A_WIDE_BLOCK = 2**22
_FLOATS_IN_ANY_BLOCK = 2**24
# Matrix products fill the registers at any width, so they are fastest in a block that stays near the first cache.
_FLOATS_IN_CACHED_PRODUCTS = 2**13
_FLOATS_IN_PRODUCTS_ON_LANES = 2**16
_WORK_OF_A_LONE_ROUTINE = 100  # for each entry of a draw or a factorisation, which use no vectors for a lone run


def _reads_batches(nodes: list[Node]) -> bool:
    gathers = (node.inputs for node in nodes if isinstance(node.operation, Gather))
    return any(is_shared(array) and positions.known is None for array, positions in gathers)


def _width_for_a_model_on_data(nodes: list[Node], width: int, register: int) -> int:
    """No more than `width`, and fewer lanes the larger the model's matrices are."""
    products = [node for node in nodes if isinstance(node.operation, MatrixProduct)]
    floats = sum(matrix.size for product in products for matrix in (product, *product.inputs))
    others = {node for node in nodes if isinstance(node.operation, Routine)}.difference(products)
    entries = sum(max(prod(result.shape) for result in node.types) for node in others)
    if floats * register > _FLOATS_IN_PRODUCTS_ON_LANES and entries * _WORK_OF_A_LONE_ROUTINE < work(products):
        return 1
    while width > register and floats * width > _FLOATS_IN_CACHED_PRODUCTS:
        width //= 2
    return width


def width_for(program: Program, runs_per_thread: float) -> int:
    """The lanes that are worth having, given how many runs there are to fill them."""
    if runs_per_thread <= 1 or program.needs_a_lone_run:
        return 1
    register = register_lanes()
    width = _REGISTERS_IN_A_ROW * register
    while width > register and width >= 2 * runs_per_thread:
        width //= 2
    nodes = in_order(program.outputs, eager_inputs)
    return _width_for_a_model_on_data(nodes, width, register) if _reads_batches(nodes) else width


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
