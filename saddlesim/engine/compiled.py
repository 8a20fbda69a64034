"""Any traceable function of one vector, compiled for many vectors. No result depends on the others."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.program import Allocator, Program, from_rows
from saddlesim.components.component import Component
from saddlesim.engine.header import FAULTED, HEADER
from saddlesim.engine.kernel import Kernel
from saddlesim.engine.parameters import Parameters, read
from saddlesim.engine.recorder import first_fault, tracing_of
from saddlesim.engine.widths import kernel_within_memory
from saddlesim.errors import InputError

_FLOATS_IN_A_CALL = 2**21
_NO_LIMIT = 2**62


class CompiledFunction[T]:
    """`function(item, x)` returns several arrays. The items are alike but for their numbers.

    Parameters
    ----------
    function, items
        Each x is paired with one item.
    size
        The length of x.
    width
        The lanes of the kernel.
    components
        The components whose code the function runs.
    """

    def __init__(
        self,
        function: Callable[[T, Array], Sequence[object]],
        items: list[T],
        size: int,
        width: int = 4,
        components: Sequence[Component] = (),
    ) -> None:
        allocator = Allocator(rows=HEADER)
        self._x = allocator.reserve((size,))
        self._parameters = Parameters(items)
        item = self._parameters.traced(allocator)
        self._parameter_rows = slice(self._x.rows.stop, allocator.rows)
        with tracing_of(components) as recording:
            answers = [node_of(answer) for answer in function(item, read(self._x))]
        self._faults: list[str] = []
        answers.append(first_fault(recording.requirements, self._faults))
        self._answers: list[Slot] = [allocator.reserve(answer.shape, answer.dtype) for answer in answers]
        self._rows = allocator.rows
        self.program = Program(allocator, before_exit=dict(zip(self._answers, answers, strict=True)))
        self._width = 1 if self.program.needs_a_lone_run else width

    @cached_property
    def _kernel(self) -> Kernel:
        return kernel_within_memory(self.program, self._width)

    def chunks(self, count: int, points_each: int = 1) -> list[slice]:
        """Ranges of points whose columns take little memory."""
        each = _FLOATS_IN_A_CALL // (self._rows * points_each) + 1
        return [slice(first, first + each) for first in range(0, count, each)]

    def __call__(self, x: np.ndarray, items: np.ndarray | None = None, strict: bool = True) -> list[np.ndarray]:
        """The answers for each row of x, under the item of that index (the first by default).

        Where NumPy would raise an error, as for an index out of range, so does this, if it is `strict`.
        A matrix that cannot be factorised only gives NaN.
        """
        columns = np.zeros((len(x), self._rows))
        columns[:, self._x.rows] = x
        columns[:, self._parameter_rows] = self._parameters.rows(np.zeros(1, int) if items is None else items)
        self._kernel.drive(columns, np.empty((len(x), 0, 1)), _NO_LIMIT, flush=False)
        *answers, faults = (
            from_rows(columns[:, slot.rows], slot.dtype).reshape(len(x), *slot.shape) for slot in self._answers
        )
        if strict and np.any(faults >= FAULTED):
            raise InputError(self._faults[int(faults.max() - FAULTED)])
        return answers
