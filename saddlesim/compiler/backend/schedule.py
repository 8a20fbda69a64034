"""Orders a program's nodes: hoists what is constant over a run, and fuses entry-wise work into loops."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from math import inf

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.backend.statements import (
    Block,
    Branch,
    Instruction,
    Loop,
    RowLoop,
    Schedule,
    Statement,
    Strided,
    Value,
    WhileLoop,
    Whole,
)
from saddlesim.compiler.graph import BOOLEAN, Constant, Node, Part, apply, eager_inputs, in_order, parts
from saddlesim.compiler.operations.control import ForEachRow, Region, Repeat, When
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.functions import fused_multiply_add
from saddlesim.compiler.operations.indexing import Gather
from saddlesim.compiler.operations.leaves import Holds, Slot, StepsTaken
from saddlesim.compiler.operations.reductions import Fold
from saddlesim.compiler.program import Program, Stores

Scope = dict[Node, Value]  # what has been computed, at some point of the program

_ONE_INSTRUCTION = (np.add, np.subtract, np.multiply, np.negative, np.absolute, np.where, fused_multiply_add)


class _Scheduler:
    def __init__(self) -> None:
        self._clock = count()
        self._slots: Scope = {}
        self._strided = cache(Strided.of)

    def _view_of(self, node: Node) -> Strided | None:
        return self._strided(node.inputs[1]) if isinstance(node.operation, Gather) else None

    def _is_entry_wise(self, node: Node) -> bool:
        """Whether each entry of the node needs only the same entry of the inputs that it is fused with."""
        if isinstance(node.operation, Gather):
            return self._view_of(node) is None
        return isinstance(node.operation, Map | StepsTaken)

    def _loop_shape(self, node: Node) -> Shape | None:
        """The shape that the node's loop runs over, or None if it has no loop of this kind."""
        if isinstance(node.operation, Fold):
            return max((earlier.shape for earlier in node.inputs), key=len)
        return node.shape if self._is_entry_wise(node) else None

    def _is_read_entry_wise(self, node: Node, k: int) -> bool:
        """Whether the node's loop reads input k entry by entry."""
        is_gathered = isinstance(node.operation, Gather) and k == 0
        return not is_gathered and self._loop_shape(node) == node.inputs[k].shape

    def _slot(self, node: Node) -> Value:
        if node not in self._slots:
            self._slots[node] = Value(node, last_read_at=inf)
        return self._slots[node]

    def _is_remade_in_a_branch(self, node: Node) -> bool:
        """Whether a branch computes the node again. To keep it would cost a store at every step."""
        return bool(node.shape) and isinstance(node.operation, Map | Gather)

    def _prerequisites(self, outputs: Sequence[Node], scope: Scope) -> dict[Node, Sequence[Node]]:
        """For each node that a block must compute, those that come before it."""
        needed = {node: eager_inputs(node) for node in in_order(outputs, eager_inputs, given=scope)}
        for node, inputs in needed.items():
            if isinstance(node.operation, Region):
                # A region uses whatever the block computes anyway, so that must come first.
                outside = self._visible_in(node, [*needed, *scope])
                inside = in_order(node.operation.body(node), given=outside)
                used = [*node.operation.body(node), *(earlier for inner in inside for earlier in inner.inputs)]
                needed[node] = [*inputs, *(other for other in used if other in outside)]
        return needed

    def _visible_in(self, region: Node, computed: Iterable[Node]) -> set[Node]:
        """Of what has been computed outside a region, that which its body reads and does not make again."""
        handed_in = set(eager_inputs(region))
        is_loop = isinstance(region.operation, ForEachRow | Repeat)
        return {node for node in computed if is_loop or node in handed_in or not self._is_remade_in_a_branch(node)}

    def _stages(self, outputs: Sequence[Node], scope: Scope) -> list[list[Node]]:
        """The nodes in stages, each as late as it can be.

        Stages are counted from the end: odd ones hold the loops, and even ones all else. Within a stage,
        loops of one shape can be fused, since they take from each other only entry by entry.
        """
        prerequisites = self._prerequisites(outputs, scope)
        nodes = in_order(outputs, prerequisites.__getitem__, given=scope)
        stages_from_end: dict[Node, int] = defaultdict(int)
        for node in reversed(nodes):
            has_loop = bool(self._loop_shape(node))
            if (stages_from_end[node] % 2 == 1) != has_loop:
                stages_from_end[node] += 1
            for k, earlier in enumerate(prerequisites[node]):
                must_be_complete = has_loop and not (self._is_read_entry_wise(node, k) and self._is_entry_wise(earlier))
                latest = stages_from_end[node] + (1 if must_be_complete else 0)
                stages_from_end[earlier] = max(stages_from_end[earlier], latest)
        stages: dict[int, list[Node]] = defaultdict(list)
        for node in nodes:
            # What can precede the last loops does, so that they may overwrite the state that it reads.
            is_ready = all(earlier in scope or stages_from_end[earlier] > 1 for earlier in prerequisites[node])
            if stages_from_end[node] == 0 and is_ready:
                stages_from_end[node] = 2
            stages[stages_from_end[node]].append(node)
        return [stages[stage] for stage in sorted(stages, reverse=True)]

    @staticmethod
    def _read(value: Value, time: float, entry_wise: bool = False) -> Value:
        root = value.root
        root.last_read_at = max(root.last_read_at, time)
        if not entry_wise or root is not value:
            root.last_random_access_at = max(root.last_random_access_at, time)
        return value

    def _results(self, node: Node, time: int, scope: Scope) -> list[Value]:
        results = [Value(part, made_at=time, last_read_at=time) for part in parts(node)]
        scope[node] = results[0]
        scope.update({result.node: result for result in results})
        return results

    def _instruction(self, node: Node, time: int, scope: Scope) -> Instruction:
        operands = [
            self._read(scope[earlier], time, self._is_read_entry_wise(node, k)) for k, earlier in enumerate(node.inputs)
        ]
        return Instruction(node, operands, self._results(node, time, scope))

    def _loop(self, shape: Shape, nodes: list[Node], scope: Scope) -> Loop:
        time = next(self._clock)
        return Loop(time, shape, [self._instruction(node, time, scope) for node in nodes])

    def _body(self, region: Node, scope: Scope, targets: list[Value], variables: Sequence[Value] = ()) -> Block:
        assert isinstance(region.operation, Region)
        inner = {node: scope[node] for node in self._visible_in(region, scope)}
        inner.update({variable.node: variable for variable in variables})
        return self._block(list(zip(targets, region.operation.body(region), strict=True)), inner)

    def _branch(self, node: Node, operation: When, scope: Scope) -> Branch:
        time = next(self._clock)
        condition = self._read(scope[node.inputs[0]], time)
        defaults = [self._read(scope[default], time) for default in operation.otherwise(node)]
        results = [Value(part, made_at=time) for part in parts(node)]
        body = self._body(node, scope, results)
        end = next(self._clock)
        scope[node] = results[0]
        scope.update({result.node: self._read(result, end) for result in results})
        return Branch(end, condition, defaults, results, body)

    def _row_loop(self, node: Node, operation: ForEachRow, scope: Scope) -> RowLoop:
        time, row = next(self._clock), Value(node.inputs[0], last_read_at=inf)
        matrix = self._read(scope[node.inputs[1]], time)
        body = self._body(node, scope, [Value(result) for result in operation.body(node)], [row])
        return RowLoop(matrix, row, self._results(node, self._end_of_loop(time, scope), scope), body)

    def _while_loop(self, node: Node, operation: Repeat, scope: Scope) -> WhileLoop:
        time = next(self._clock)
        first_values = [self._read(scope[first], time) for first in operation.first_values(node)]
        carried = [Value(variable, made_at=time) for variable in operation.variables(node)]
        start = next(self._clock)
        body = self._body(node, scope, carried, carried)
        return WhileLoop(carried, first_values, self._results(node, self._end_of_loop(start, scope), scope), body)

    def _end_of_loop(self, start: int, scope: Scope) -> int:
        """What a body reads from outside, it reads again at the next turn, and so until this time."""
        end = next(self._clock)
        for value in (*scope.values(), *self._slots.values()):
            if value.root.last_read_at >= start:
                self._read(value, end)
        return end

    def _statement(self, node: Node, scope: Scope) -> Statement | None:
        """The statement for a node that has no loop to share; None if it needs no code."""
        operation = node.operation
        if isinstance(operation, Slot):
            scope[node] = self._slot(node)
        elif isinstance(operation, Constant):
            scope[node] = Value(node, last_read_at=inf)
        elif (view := self._view_of(node)) is not None:
            scope[node] = Value(node, base=scope[node.inputs[0]], view=view)
        elif isinstance(operation, When):
            return self._branch(node, operation, scope)
        elif isinstance(operation, ForEachRow):
            return self._row_loop(node, operation, scope)
        elif isinstance(operation, Repeat):
            return self._while_loop(node, operation, scope)
        elif self._is_entry_wise(node):
            return self._loop((), [node], scope)
        elif not isinstance(operation, Part):  # its operation has put it in the scope
            time = next(self._clock)
            return Whole(time, self._instruction(node, time, scope))
        return None

    def _block(self, stores: list[tuple[Value, Node]], scope: Scope, also: Sequence[Node] = ()) -> Block:
        statements: list[Statement] = []
        for stage in self._stages([*(node for _, node in stores), *also], scope):
            loops: dict[Shape, list[Node]] = defaultdict(list)
            for node in stage:
                if shape := self._loop_shape(node):
                    loops[shape].append(node)
                elif (statement := self._statement(node, scope)) is not None:
                    statements.append(statement)
            statements += [self._loop(shape, nodes, scope) for shape, nodes in loops.items()]
        time = next(self._clock)
        return Block(statements, [(target, self._read(scope[node], time)) for target, node in stores])

    def _kept(self, stores: Stores) -> list[tuple[Value, Node]]:
        """Stores that are made only at their block's end."""
        return [(self._slot(apply(slot)), node) for slot, node in stores.items()]

    def _released(self, stores: Stores) -> list[tuple[Value, Node]]:
        """The stores that change anything. Their slots' old values may be overwritten once they are last read."""
        changes = [(self._slot(apply(slot)), node) for slot, node in stores.items() if node is not apply(slot)]
        for target, _ in changes:
            target.last_read_at = target.last_random_access_at = next(self._clock)
        return changes

    def _is_quick(self, node: Node) -> bool:
        """Whether it is as quickly made again as kept: hoisting these only takes registers from the step."""
        if isinstance(node.operation, Map):
            return node.dtype == BOOLEAN or node.operation.function.meaning in _ONE_INSTRUCTION
        return self._view_of(node) is not None

    def _worth_hoisting(self, program: Program) -> list[Node]:
        nodes = in_order(program.outputs, eager_inputs)
        return [node for node in nodes if node.unknowns <= {Holds.PARAMETER} and not self._is_quick(node)]

    def schedule(self, program: Program) -> Schedule:
        scope: Scope = {}
        worthwhile = self._worth_hoisting(program)
        hoisted = self._block([], scope, also=worthwhile)
        scope = {kept: self._read(scope[kept], inf) for node in worthwhile for kept in (node, *parts(node))}
        at_entry = self._block(self._kept(program.at_entry), dict(scope))
        before_exit = self._block(self._released(program.before_exit), scope, also=[program.event])
        event = self._read(scope[program.event], next(self._clock))
        at_exit = self._block(self._kept(program.at_exit), dict(scope))
        after_exit = self._block(self._released(program.after_exit), scope)
        return Schedule(hoisted, at_entry, before_exit, event, at_exit, after_exit, list(self._slots.values()))


def schedule(program: Program) -> Schedule:
    return _Scheduler().schedule(program)
