"""Operations on lanes that are one instruction, or a few, and have no Python operator.

Each is a Numba intrinsic: a function from the types of its operands to its signature and its code. The public
names, at the end, say what each takes and gives in compiled code.
"""

from collections.abc import Callable
from typing import Protocol, overload

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import intrinsic

from saddlesim.lanes.annotations import (
    Bits,
    BitsOperand,
    FloatPointer,
    HalfWords,
    Mask,
    Pointer,
    RealOperand,
    Reals,
    Singles,
)
from saddlesim.lanes.datatypes import Definition, Kind, Lanes, Rows, Values, spread

# From a builder and the operands' values, to the result's.
type _Emit = Callable[..., ir.Value]
type _Definer = Callable[..., Definition]


def _llvm(name: str) -> _Emit:
    """A call of one of LLVM's own functions."""

    def emit(builder: ir.IRBuilder, *args: ir.Value) -> ir.Value:
        vector = args[0].type
        kind = ir.FunctionType(vector, [vector] * len(args))
        is_vector = isinstance(vector, ir.VectorType)
        suffix = f"v{vector.count}{vector.element.intrinsic_name}" if is_vector else vector.intrinsic_name
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), args)

    return emit


def _on_lanes(emit: _Emit, *operands: types.Type, kind: Kind = "real") -> Definition:
    """An operation whose operands are lanes or plain numbers."""
    lanes = Lanes(kind, next(operand.width for operand in operands if isinstance(operand, Lanes)))

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        values = [spread(context, builder, arg, operand, lanes) for arg, operand in zip(args, operands, strict=True)]
        return emit(builder, *values)

    return lanes(*operands), lower


def _unary(emit: _Emit) -> Callable[[Reals], Reals]:
    return intrinsic(lambda _, x: _on_lanes(emit, x))


def _binary(emit: _Emit) -> Callable[[RealOperand, RealOperand], Reals]:
    return intrinsic(lambda _, a, b: _on_lanes(emit, a, b))


def _ternary(emit: _Emit) -> Callable[[RealOperand, RealOperand, RealOperand], Reals]:
    return intrinsic(lambda _, a, b, c: _on_lanes(emit, a, b, c))


def _binary_on_bits(emit: _Emit) -> Callable[[Bits, Bits], Bits]:
    return intrinsic(lambda _, a, b: _on_lanes(emit, a, b, kind="bits"))


def _extreme(sign: str) -> _Emit:
    def emit(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
        keep = builder.or_(builder.fcmp_ordered(sign, a, b), builder.fcmp_unordered("uno", a, a))
        return builder.select(keep, a, b)

    return emit


class _Where(Protocol):
    @overload
    def __call__(self, mask: Mask, yes: BitsOperand, no: BitsOperand, /) -> Bits: ...
    @overload
    def __call__(self, mask: Mask, yes: RealOperand, no: RealOperand, /) -> Reals: ...
    @overload
    def __call__(self, mask: Mask, yes: Mask, no: Mask, /) -> Mask: ...


def _where(_: object, mask: Lanes, yes: types.Type, no: types.Type) -> Definition:
    """Its kind is that of `yes` or `no`. If both are plain numbers, whole ones give integers."""
    if isinstance(yes, Lanes):
        kind = yes.kind
    elif isinstance(no, Lanes):
        kind = no.kind
    else:
        kind = "bits" if isinstance(yes, types.Integer) else "real"
    return _on_lanes(ir.IRBuilder.select, mask, yes, no, kind=kind)


def _converting(emit: _Emit, kind: Kind) -> _Definer:
    def define(_: object, x: Lanes) -> Definition:
        target = Lanes(kind, x.width)

        def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
            return emit(builder, args[0], target.llvm)

        return target(x), lower

    return define


def _spreading(kind: Kind) -> _Definer:
    def define(_: object, example: Lanes | Rows, value: types.Type) -> Definition:
        target = Lanes(kind, example.width)

        def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
            return spread(context, builder, args[1], value, target)

        return target(example, value), lower

    return define


def _horner(_: object, x: Lanes, coefficients: types.UniTuple) -> Definition:
    # In float32 a second rounding would show far above that of the steps, so it is never allowed.
    multiply_add = _llvm("fma" if x.kind == "single" else "fmuladd")

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        terms = [spread(context, builder, c, types.float64, x) for c in cgutils.unpack_tuple(builder, args[1])]
        total = terms.pop()
        while terms:
            total = multiply_add(builder, total, args[0], terms.pop())
        return total

    return x(x, coefficients), lower


def _any_lane(_: object, mask: Lanes) -> Definition:
    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        word = ir.IntType(mask.width)
        return builder.icmp_unsigned("!=", builder.bitcast(args[0], word), word(0))

    return types.boolean(mask), lower


def _across(_: object, x: Lanes) -> Definition:
    result = types.UniTuple(types.float64, x.width)

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        entries = [builder.extract_element(args[0], ir.IntType(32)(lane)) for lane in range(x.width)]
        return context.make_tuple(builder, result, entries)

    return result(x), lower


def _same_address(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
    return args[0]


def _rows(_: object, pointer: types.CPointer, width: types.Type, shared: types.Type) -> Definition | None:
    if not isinstance(width, types.IntegerLiteral):
        return None
    result = Rows(width.literal_value, shared.literal_value)
    return result(pointer, width, shared), _same_address


def _like(_: object, pointer: Rows, example: Rows) -> Definition:
    return example(pointer, example), _same_address


def _floats(_: object, pointer: Rows) -> Definition:
    return types.CPointer(types.float64)(pointer), _same_address


sqrt = _unary(_llvm("sqrt"))
absolute = _unary(_llvm("fabs"))
floor = _unary(_llvm("floor"))
rint = _unary(_llvm("rint"))
trunc = _unary(_llvm("trunc"))
copysign = _binary(_llvm("copysign"))
where: _Where = intrinsic(_where)

# Like NumPy's, these pass NaN on.
maximum = _binary(_extreme(">"))
minimum = _binary(_extreme("<"))

# a * b + c. `fma` rounds twice on a processor without the instruction; `exact_fma` never does.
emit_fma = _llvm("fmuladd")
fma = _ternary(emit_fma)
exact_fma = _ternary(_llvm("fma"))
# A polynomial, given its coefficients from the constant term up.
horner: Callable[[Reals, tuple[float, ...]], Reals] = intrinsic(_horner)

# These call the C library once per lane, so they serve only rare arguments.
libm_sin = _unary(_llvm("sin"))
libm_cos = _unary(_llvm("cos"))
libm_fmod = _binary(ir.IRBuilder.frem)

# A divisor of 0, or of -1 under the least integer, stops the process.
unguarded_quotient = _binary_on_bits(ir.IRBuilder.sdiv)
# A count outside 0 to 63 gives anything.
unguarded_right_shift = _binary_on_bits(ir.IRBuilder.ashr)

# The same bits, seen as the other type.
as_real: Callable[[Bits], Reals] = intrinsic(_converting(ir.IRBuilder.bitcast, "real"))
as_bits: Callable[[Reals], Bits] = intrinsic(_converting(ir.IRBuilder.bitcast, "bits"))
# The same number. A real that no integer can hold gives anything.
to_real: Callable[[Bits], Reals] = intrinsic(_converting(ir.IRBuilder.sitofp, "real"))
unguarded_to_integer: Callable[[Reals], Bits] = intrinsic(_converting(ir.IRBuilder.fptosi, "bits"))

# Normal draws are made in float32, where a register holds twice as many lanes.
low_half: Callable[[Bits], HalfWords] = intrinsic(_converting(ir.IRBuilder.trunc, "half_word"))
as_single: Callable[[HalfWords], Singles] = intrinsic(_converting(ir.IRBuilder.bitcast, "single"))
as_half_word: Callable[[Singles], HalfWords] = intrinsic(_converting(ir.IRBuilder.bitcast, "half_word"))
to_single: Callable[[HalfWords], Singles] = intrinsic(_converting(ir.IRBuilder.sitofp, "single"))
widened: Callable[[Singles], Reals] = intrinsic(_converting(ir.IRBuilder.fpext, "real"))
single_sqrt: Callable[[Singles], Singles] = intrinsic(lambda _, x: _on_lanes(_llvm("sqrt"), x, kind="single"))
single_fma: Callable[[Singles, float, Singles], Singles] = intrinsic(
    lambda _, a, b, c: _on_lanes(_llvm("fma"), a, b, c, kind="single")
)
single_horner: Callable[[Singles, tuple[float, ...]], Singles] = intrinsic(_horner)

# The second argument in every lane, as wide as the first.
full: Callable[[Reals | Bits | Pointer, RealOperand], Reals] = intrinsic(_spreading("real"))
full_integer: Callable[[Reals | Bits | Pointer, BitsOperand], Bits] = intrinsic(_spreading("bits"))
full_boolean: Callable[[Reals | Bits | Pointer, Mask | bool], Mask] = intrinsic(_spreading("mask"))

any_lane: Callable[[Mask], bool] = intrinsic(_any_lane)
# The lanes as separate floats.
across: Callable[[Reals], tuple[float, ...]] = intrinsic(_across)

# The same address: as rows of a width that are shared or not, as rows like some others, and as single floats.
rows: Callable[[FloatPointer, int, bool], Pointer] = intrinsic(prefer_literal=True)(_rows)
like: Callable[[Pointer, Pointer], Pointer] = intrinsic(_like)
floats: Callable[[Pointer], FloatPointer] = intrinsic(_floats)
