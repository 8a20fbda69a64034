"""Whether the lanes of a block should keep in step, so that a rule with `every` tests them all at once."""

from math import lcm

from saddlesim.compiler.graph import eager_inputs, in_order
from saddlesim.compiler.passes.work import work
from saddlesim.compiler.program import Program
from saddlesim.components.cell import Cell


def period_for(cell: Cell, step: Program, width: int) -> int:
    """The number that the steps of a block's runs should agree modulo, or 1.

    A test costs the same for one lane as for all, so lanes that are out of step may multiply its cost by the
    width. But a run may have to wait for a period before it gets a lane, which only a costly test repays.
    """
    period = lcm(*(rule.every for rule in cell.rules))
    if period == 1:
        return 1
    always = in_order(step.outputs, eager_inputs)
    only_when_due = set(in_order([step.event, *step.before_exit.values()])).difference(always)
    return period if period * work(always) < (width - 1) * work(only_when_due) else 1
