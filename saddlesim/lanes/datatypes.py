"""The Numba types `Lanes` and `Rows`, and their operators."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

# What annotations call the compiled values; Numba infers their real types.
Real = Any
Bits = Any
Mask = Any
Memory = Any

_ELEMENTS = {"real": ir.DoubleType(), "bits": ir.IntType(64), "mask": ir.IntType(1)}
_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

inline = register_jitable(forceinline=True, **_OPTIONS)
routine = register_jitable(**_OPTIONS)


class Lanes(types.Type):
    """One value per run. LLVM splits it into whatever registers the processor has."""

    def __init__(self, kind: str, width: int) -> None:
        self.kind, self.width = kind, width
        # A lone run gets plain scalars, which leaves LLVM free to vectorise across its coordinates.
        self.llvm = ir.VectorType(_ELEMENTS[kind], width) if width > 1 else _ELEMENTS[kind]
        super().__init__(f"{kind}{width}")


class Rows(types.Type):
    """A pointer to rows of lanes. Shared rows hold one float each, the same for every lane."""

    def __init__(self, width: int, shared: bool) -> None:
        self.width, self.shared = width, shared
        self.row = Lanes("real", width)
        super().__init__(f"{'shared' if shared else 'rows'}{width}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.llvm)


@register_model(Rows)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, rows: Rows) -> None:
        super().__init__(manager, rows, ir.DoubleType().as_pointer())


def _align_stack(function: ir.Function) -> None:
    """Left alone, LLVM spills wide registers across cache lines, which slows some processes by half."""
    function.attributes.add("nounwind")  # llvmlite writes the alignment only beside another attribute
    function.attributes.alignstack = 64


def spread(context: Any, builder: Any, value: Any, source: Any, target: Lanes) -> Any:
    """Emit a number's copy in every lane; a value that is already lanes passes through."""
    _align_stack(builder.function)
    if isinstance(source, Lanes):
        return value
    element = {"real": types.float64, "bits": types.uint64, "mask": types.boolean}[target.kind]
    index = ir.IntType(32)
    value = context.cast(builder, value, source, element)
    if target.width == 1:
        return value
    first = builder.insert_element(target.llvm(ir.Undefined), value, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, target.width)(None))


def _binary(operators: list[Callable], emit: Callable, result: str | None = None) -> None:
    """Lower operators straight to instructions: an overload would compile a function for each."""

    def typer(a: Any, b: Any) -> Lanes | None:
        lanes = a if isinstance(a, Lanes) else b
        return Lanes(result or lanes.kind, lanes.width) if isinstance(lanes, Lanes) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = next(t for t in signature.args if isinstance(t, Lanes))
        pairs = zip(args, signature.args, strict=True)
        return emit(builder, lanes.kind, *(spread(context, builder, *pair, lanes) for pair in pairs))

    for op in operators:
        type_callable(op)(lambda _: typer)
        for pair in [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]:
            lower_builtin(op, *pair)(lower)


def _arithmetic(name: str, instruction: str) -> None:
    def emit(builder: Any, kind: str, a: Any, b: Any) -> Any:
        return getattr(builder, ("f" if kind == "real" else "") + instruction)(a, b)

    _binary([getattr(operator, name), getattr(operator, "i" + name.rstrip("_"))], emit)


def _comparison(name: str, sign: str) -> None:
    def emit(builder: Any, kind: str, a: Any, b: Any) -> Any:
        if kind != "real":
            return builder.icmp_signed(sign, a, b)
        return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, a, b)

    _binary([getattr(operator, name)], emit, "mask")


def _unary(op: Callable, instruction: str) -> None:
    type_callable(op)(lambda _: lambda a: a if isinstance(a, Lanes) else None)
    lower_builtin(op, Lanes)(lambda _, builder, __, args: getattr(builder, instruction)(*args))


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _arithmetic(_name, _name)
for _name, _instruction in {"truediv": "div", "lshift": "shl", "rshift": "lshr"}.items():
    _arithmetic(_name, _instruction)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _comparison(_name, _sign)
_unary(operator.neg, "fneg")
_unary(operator.invert, "not_")


@infer_global(operator.getitem)
class _GetRow(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return args[0].row(args[0], types.intp) if isinstance(args[0], Rows) else None


@infer_global(operator.setitem)
class _SetRow(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return types.none(args[0], types.intp, args[2]) if isinstance(args[0], Rows) else None


@infer_global(operator.add)
class _SkipRows(AbstractTemplate):
    def generic(self, args: Any, _: Any) -> Any:
        return args[0](args[0], types.intp) if isinstance(args[0], Rows) else None


@lower_builtin(operator.add, Rows, types.Integer)
def _address(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows, (pointer, index) = signature.args[0], args[:2]
    offset = builder.mul(index, index.type(1 if rows.shared else rows.width))
    return builder.gep(pointer, [offset], inbounds=True, source_etype=ir.DoubleType())


@lower_builtin(operator.getitem, Rows, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows, address = signature.args[0], _address(context, builder, signature, args)
    if rows.shared:
        return spread(context, builder, builder.load(address, typ=ir.DoubleType()), types.float64, rows.row)
    return builder.load(builder.bitcast(address, rows.row.llvm.as_pointer()), align=8, typ=rows.row.llvm)


@lower_builtin(operator.setitem, Rows, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0].row
    address = builder.bitcast(_address(context, builder, signature, args), row.llvm.as_pointer())
    builder.store(spread(context, builder, args[2], signature.args[2], row), address, align=8)
    return context.get_dummy_value()
