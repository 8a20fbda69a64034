"""Gives rows to the arrays that need them, and saves copies by writing over what is no longer read.

The one rule: a statement may write into a buffer only if no later statement reads any value that lies there.
The statement itself may still read one, if it does so entry by entry, just ahead of its writes.
By the same rule, the rows of an array that is no longer read go to the next one of its size.
"""

from collections import defaultdict

from saddlesim.compiler.backend.statements import (
    Block,
    Branch,
    Buffer,
    Loop,
    Memory,
    Place,
    RowLoop,
    Schedule,
    Strided,
    Value,
    WhileLoop,
    Whole,
)
from saddlesim.compiler.operations.indexing import Concatenate, Scatter
from saddlesim.compiler.operations.leaves import Slot, Tape
from saddlesim.compiler.operations.reductions import Fold
from saddlesim.compiler.operations.routines import Routine
from saddlesim.compiler.program import Allocator


def _put(value: Value, place: Place) -> None:
    value.place = place
    place.buffer.occupants.append(value)


def _is_done_with(buffer: Buffer, time: int, entry_wise: bool = False) -> bool:
    """Whether a statement may write over a buffer. If it writes entry by entry, it may also read so."""
    if entry_wise:
        return all(value.last_read_at <= time and value.last_random_access_at < time for value in buffer.occupants)
    return all(value.last_read_at < time for value in buffer.occupants)


def _can_be_reused(value: Value, until: int, others: list[Value]) -> bool:
    """Whether the statement that ends at this time, and also reads `others`, may change an array where it is."""
    if value.place is None or any(other.last_read_at > until for other in value.place.buffer.occupants):
        return False
    places = (other.root.place for other in others if other.node.shape)
    return all(place is None or place.buffer is not value.place.buffer for place in places)


def _reshaped_from(value: Value) -> Value:
    """The array whose entries a view shows, all of them and in order; otherwise the value itself."""
    is_whole = value.view == Strided.contiguous(value.node.shape) and value.node.size == value.root.node.size
    return value.root if is_whole else value


def _rows_for(value: Value) -> int:
    """Normals come in pairs. Sizes are rounded up likewise, so that an odd d gets the kernel of an even one."""
    return value.node.size + value.node.size % 2


class _Placer:
    def __init__(self, allocator: Allocator) -> None:
        self._allocator = allocator
        self._scratch: dict[int, list[Buffer]] = defaultdict(list)  # by size
        self._awaited: list[Buffer] = []  # those that the open branches and loops will leave their results in

    def _fresh(self, value: Value) -> Place:
        """Rows that nothing has used, for an array that may be written before its own statement."""
        buffer = Buffer(self._allocator.reserve((_rows_for(value),)).offset)
        self._scratch[_rows_for(value)].append(buffer)
        return Place(buffer)

    def _vacant(self, value: Value) -> Place:
        """Rows that nothing reads from the value's own statement on."""
        buffers = self._scratch[_rows_for(value)]
        for k, buffer in enumerate(buffers):
            if buffer not in self._awaited and _is_done_with(buffer, value.made_at):
                buffers[k] = Buffer(buffer.offset)
                return Place(buffers[k])
        return self._fresh(value)

    def _segments(self, block: Block) -> dict[Value, Place]:
        """Places each concatenation, and returns where its pieces could be computed straight into it."""
        segments = {}
        for statement in block.statements:
            if isinstance(statement, Whole) and isinstance(statement.instruction.node.operation, Concatenate):
                (joined,) = statement.instruction.results
                place, offset = self._fresh(joined), 0
                _put(joined, place)
                for piece in statement.instruction.operands:
                    segments[_reshaped_from(piece)] = Place(place.buffer, offset)
                    offset += piece.node.size
        return segments

    def _whole(self, statement: Whole) -> list[Value]:
        """Lets an update take over its array. Returns the results that are still without a place."""
        instruction = statement.instruction
        operation, (first, *others) = instruction.node.operation, instruction.operands
        updates = isinstance(operation, Scatter) or (isinstance(operation, Routine) and operation.updates_first_input)
        if updates and first.place and _can_be_reused(first, statement.time, others):
            _put(instruction.results[0], first.place)
        return [result for result in instruction.results if result.node.shape and result.place is None]

    def _branch(self, branch: Branch) -> None:
        arrays = [pair for pair in zip(branch.results, branch.defaults, strict=True) if pair[0].node.shape]
        awaited_before = len(self._awaited)
        for result, default in arrays:
            reuses = _can_be_reused(default, branch.end, branch.results)
            result.place = default.place if reuses and default.place else self._vacant(result)
            self._awaited.append(result.place.buffer)
        self.block(branch.body)
        del self._awaited[awaited_before:]
        # The results occupy their places only from the end of the branch on, so that its body can write there.
        for result, _ in arrays:
            assert result.place
            _put(result, result.place)

    def _while_loop(self, loop: WhileLoop) -> None:
        arrays = [pair for pair in zip(loop.carried, loop.results, strict=True) if pair[0].node.shape]
        awaited_before = len(self._awaited)
        for carried, _ in arrays:
            place = self._vacant(carried)
            _put(carried, place)
            self._awaited.append(place.buffer)
        self.block(loop.body)
        del self._awaited[awaited_before:]
        for carried, result in arrays:
            assert carried.place
            _put(result, carried.place)

    def block(self, block: Block) -> None:
        segments = self._segments(block)
        targets = {source: target.place for target, source in block.stores}

        def place(value: Value, entry_wise: bool) -> None:
            target = targets.get(value)
            # A loop's entries line up with those of the old value only if both fill the whole buffer.
            lines_up = (
                target and entry_wise and all(old.node.shape == value.node.shape for old in target.buffer.occupants)
            )
            if target and _is_done_with(target.buffer, value.made_at, bool(lines_up)):
                _put(value, target)
            else:
                _put(value, segments.get(value) or self._vacant(value))

        for statement in block.statements:
            if isinstance(statement, Loop):
                for instruction in statement.instructions:
                    (result,) = instruction.results
                    is_folded = isinstance(instruction.node.operation, Fold)
                    if result.node.shape and (is_folded or result.last_read_at > statement.time):
                        place(result, entry_wise=not is_folded)
            elif isinstance(statement, Whole):
                for result in self._whole(statement):
                    place(result, entry_wise=False)
            elif isinstance(statement, Branch):
                self._branch(statement)
            elif isinstance(statement, WhileLoop):
                self._while_loop(statement)
            else:
                assert isinstance(statement, RowLoop)
                for result in statement.results:
                    _put(result, self._fresh(result))
                self.block(statement.body)


def _memory_of(slot: Slot) -> Memory:
    if isinstance(slot, Tape):
        return Memory.TAPE
    return Memory.SHARED if slot.shared else Memory.BLOCK


def place(schedule: Schedule, allocator: Allocator) -> None:
    """Sets the `place` of every value that needs one, with scratch rows from the allocator."""
    for value in schedule.slots:
        slot = value.node.operation
        assert isinstance(slot, Slot)
        _put(value, Place(Buffer(slot.offset, _memory_of(slot))))
    placer = _Placer(allocator)
    for block in (schedule.hoisted, schedule.at_entry, schedule.before_exit, schedule.at_exit, schedule.after_exit):
        placer.block(block)
