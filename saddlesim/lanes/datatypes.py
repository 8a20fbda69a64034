"""The Numba types `Lanes` and `Rows`, and their operators."""

import operator
from collections.abc import Callable, Sequence
from typing import Literal

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

type Kind = Literal["real", "bits", "mask", "single", "half_word"]
type Values = Sequence[ir.Value]
# What an intrinsic tells Numba: its signature for the given types, and the function that emits its code.
type Definition = tuple[Signature, Callable[[BaseContext, ir.IRBuilder, Signature, Values], ir.Value]]

type _Instruction = Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]

_ELEMENTS = {
    "real": types.float64,
    "bits": types.uint64,
    "mask": types.boolean,
    "single": types.float32,
    "half_word": types.uint32,
}
_LLVM_ELEMENTS = {
    "real": ir.DoubleType(),
    "bits": ir.IntType(64),
    "mask": ir.IntType(1),
    "single": ir.FloatType(),
    "half_word": ir.IntType(32),
}
OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inline[Function: Callable[..., object]](function: Function) -> Function:
    """Let kernels use a function, as a copy of its code at each call."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def routine[Function: Callable[..., object]](function: Function) -> Function:
    """Let kernels call a function."""
    return register_jitable(**OPTIONS)(function)


class Lanes(types.Type):
    """One value per run. LLVM splits it into whatever registers the processor has."""

    def __init__(self, kind: Kind, width: int) -> None:
        self.kind, self.width = kind, width
        # A lone run gets plain scalars, which leaves LLVM free to vectorise across its coordinates.
        self.llvm = ir.VectorType(_LLVM_ELEMENTS[kind], width) if width > 1 else _LLVM_ELEMENTS[kind]
        super().__init__(f"{kind}{width}")


class Rows(types.Type):
    """A pointer to rows of lanes. Shared rows hold one float each, the same for every lane."""

    def __init__(self, width: int, shared: bool) -> None:
        self.width, self.shared = width, shared
        self.row = Lanes("real", width)
        super().__init__(f"{'shared' if shared else 'rows'}{width}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm)


@register_model(Rows)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, rows: Rows) -> None:
        super().__init__(manager, rows, ir.DoubleType().as_pointer())


def _align_stack(function: ir.Function) -> None:
    """Left alone, LLVM spills wide registers across cache lines, which slows some processes by half."""
    function.attributes.add("nounwind")  # llvmlite writes the alignment only beside another attribute
    function.attributes.alignstack = 64


def spread(context: BaseContext, builder: ir.IRBuilder, value: ir.Value, source: types.Type, target: Lanes) -> ir.Value:
    """Emit a number's copy in every lane; a value that is already lanes passes through."""
    _align_stack(builder.function)
    if isinstance(source, Lanes):
        return value
    index = ir.IntType(32)
    value = context.cast(builder, value, source, _ELEMENTS[target.kind])
    if target.width == 1:
        return value
    first = builder.insert_element(target.llvm(ir.Undefined), value, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, target.width)(None))


def _binary(
    operators: Sequence[object], on_reals: _Instruction | None, on_others: _Instruction | None, gives_mask: bool = False
) -> None:
    """Lower operators straight to instructions: an overload would compile a function for each."""

    def instruction_for(lanes: Lanes) -> _Instruction | None:
        return on_reals if lanes.kind in ("real", "single") else on_others

    def typer(a: types.Type, b: types.Type) -> Lanes | None:
        lanes = a if isinstance(a, Lanes) else b
        if not isinstance(lanes, Lanes) or instruction_for(lanes) is None:
            return None
        return Lanes("mask", lanes.width) if gives_mask else lanes

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        lanes = next(operand for operand in signature.args if isinstance(operand, Lanes))
        a = spread(context, builder, args[0], signature.args[0], lanes)
        b = spread(context, builder, args[1], signature.args[1], lanes)
        instruction = instruction_for(lanes)
        assert instruction is not None
        return instruction(builder, a, b)

    for op in operators:
        type_callable(op)(lambda _: typer)
        for pair in [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]:
            lower_builtin(op, *pair)(lower)


def _comparison(op: object, sign: str) -> None:
    def on_reals(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
        # With a NaN, only != is true.
        return builder.fcmp_unordered(sign, a, b) if sign == "!=" else builder.fcmp_ordered(sign, a, b)

    _binary([op], on_reals, lambda builder, a, b: builder.icmp_signed(sign, a, b), gives_mask=True)


def _unary(op: object, instruction: Callable[[ir.IRBuilder, ir.Value], ir.Value]) -> None:
    def typer(a: types.Type) -> Lanes | None:
        return a if isinstance(a, Lanes) else None

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        return instruction(builder, args[0])

    type_callable(op)(lambda _: typer)
    lower_builtin(op, Lanes)(lower)


_binary([operator.add, operator.iadd], ir.IRBuilder.fadd, ir.IRBuilder.add)
_binary([operator.sub, operator.isub], ir.IRBuilder.fsub, ir.IRBuilder.sub)
_binary([operator.mul, operator.imul], ir.IRBuilder.fmul, ir.IRBuilder.mul)
_binary([operator.truediv, operator.itruediv], ir.IRBuilder.fdiv, None)
_binary([operator.and_, operator.iand], None, ir.IRBuilder.and_)
_binary([operator.or_, operator.ior], None, ir.IRBuilder.or_)
_binary([operator.xor, operator.ixor], None, ir.IRBuilder.xor)
_binary([operator.lshift, operator.ilshift], None, ir.IRBuilder.shl)
_binary([operator.rshift, operator.irshift], None, ir.IRBuilder.lshr)
_comparison(operator.lt, "<")
_comparison(operator.le, "<=")
_comparison(operator.gt, ">")
_comparison(operator.ge, ">=")
_comparison(operator.eq, "==")
_comparison(operator.ne, "!=")
_unary(operator.neg, ir.IRBuilder.fneg)
_unary(operator.invert, ir.IRBuilder.not_)


@infer_global(operator.getitem)
class _GetRow(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], keywords: object) -> Signature | None:
        rows = args[0]
        return rows.row(rows, types.intp) if isinstance(rows, Rows) else None


@infer_global(operator.setitem)
class _SetRow(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], keywords: object) -> Signature | None:
        rows = args[0]
        return types.none(rows, types.intp, args[2]) if isinstance(rows, Rows) else None


@infer_global(operator.add)
class _SkipRows(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], keywords: object) -> Signature | None:
        rows = args[0]
        return rows(rows, types.intp) if isinstance(rows, Rows) else None


@lower_builtin(operator.add, Rows, types.Integer)
def _address(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
    rows, pointer, index = signature.args[0], args[0], args[1]
    offset = builder.mul(index, index.type(1 if rows.shared else rows.width))
    return builder.gep(pointer, [offset], inbounds=True, source_etype=ir.DoubleType())


@lower_builtin(operator.getitem, Rows, types.Integer)
def _load(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
    rows, address = signature.args[0], _address(context, builder, signature, args)
    if rows.shared:
        return spread(context, builder, builder.load(address, typ=ir.DoubleType()), types.float64, rows.row)
    return builder.load(builder.bitcast(address, rows.row.llvm.as_pointer()), align=8, typ=rows.row.llvm)


@lower_builtin(operator.setitem, Rows, types.Integer, types.Any)
def _store(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
    row = signature.args[0].row
    address = builder.bitcast(_address(context, builder, signature, args), row.llvm.as_pointer())
    builder.store(spread(context, builder, args[2], signature.args[2], row), address, align=8)
    return context.get_dummy_value()
