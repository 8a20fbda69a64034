"""Takes normal draws out of a program, so that they can be made ahead of it, once for many cells."""

from dataclasses import replace
from typing import NamedTuple

from saddlesim.compiler.graph import Node, Part, apply, in_order, parts, substituted
from saddlesim.compiler.operations.draws import Normals
from saddlesim.compiler.operations.leaves import Slot, Tape
from saddlesim.compiler.program import Program


class TapedDraw(NamedTuple):
    """The stream whose normals a program reads from a tape, and how many it reads in each step."""

    stream: Slot
    normals: int


def _only_draw(program: Program, stream: Slot, nodes: list[Node]) -> Node | None:
    """The draw of normals, if that is all that happens to a stream, and it happens in every step."""
    after = program.after_exit[stream]
    readers = {node for node in nodes if apply(stream) in set(node.inputs)}
    if not isinstance(after.operation, Part) or set(after.inputs) != readers:
        return None
    (draw,) = readers
    return draw if isinstance(draw.operation, Normals) else None


def taped_draw(program: Program) -> TapedDraw | None:
    """The largest draw that could come from a tape, if there is any."""
    nodes = in_order(program.outputs)
    streams = [node.inputs[0].operation for node in nodes if isinstance(node.operation, Normals)]
    found = []
    for stream in streams:
        if isinstance(stream, Slot) and (draw := _only_draw(program, stream, nodes)) is not None:
            found.append(TapedDraw(stream, parts(draw)[1].size))
    return max(found, key=lambda draw: draw.normals, default=None)


def with_tape(program: Program, taped: TapedDraw) -> Program:
    """The program that reads these normals from a tape. It leaves their stream alone, for the driver to advance."""
    _, numbers = parts(apply(Normals(taped.normals), apply(taped.stream)))
    tape = apply(Tape(0, (taped.normals,)))
    others = {slot: node for slot, node in program.after_exit.items() if slot != taped.stream}
    program = replace(program, after_exit=others)
    return program.with_outputs(substituted(program.outputs, {numbers: tape}))
