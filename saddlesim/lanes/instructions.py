"""Operations on lanes that are one instruction, or a few, and have no Python operator."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from saddlesim.lanes.datatypes import Lanes, Rows, spread


def _llvm(builder: Any, name: str, *args: Any) -> Any:
    vector = args[0].type
    kind = ir.FunctionType(vector, [vector] * len(args))
    suffix = f"v{vector.count}f64" if isinstance(vector, ir.VectorType) else "f64"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), args)


def _on_lanes(emit: Callable, *operands: Any, kind: str = "real") -> tuple[Any, Callable]:
    """The signature and code of an operation whose operands are lanes or plain numbers."""
    lanes = Lanes(kind, next(t.width for t in operands if isinstance(t, Lanes)))

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = (spread(context, builder, *pair, lanes) for pair in zip(args, operands, strict=True))
        return emit(builder, *values)

    return lanes(*operands), lower


def _unary(name: str) -> Any:
    return intrinsic(lambda _, x: _on_lanes(lambda builder, x: _llvm(builder, name, x), x))


def _ternary(name: str) -> Any:
    return intrinsic(lambda _, a, b, c: _on_lanes(lambda builder, *v: _llvm(builder, name, *v), a, b, c))


def _choice(sign: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        keep = builder.or_(builder.fcmp_ordered(sign, a, b), builder.fcmp_unordered("uno", a, a))
        return builder.select(keep, a, b)

    return intrinsic(lambda _, a, b: _on_lanes(emit, a, b))


sqrt, absolute, floor, rint, trunc = map(_unary, ("sqrt", "fabs", "floor", "rint", "trunc"))
# These call the C library once per lane, so they serve only rare arguments.
libm_sin, libm_cos = map(_unary, ("sin", "cos"))
# a * b + c. `fma` rounds twice on a processor without the instruction; `exact_fma` never does.
fma, exact_fma = map(_ternary, ("fmuladd", "fma"))
# Like NumPy's, these pass NaN on.
maximum, minimum = map(_choice, (">", "<"))


@intrinsic
def copysign(_: Any, size: Any, sign: Any) -> Any:
    return _on_lanes(lambda builder, *values: _llvm(builder, "copysign", *values), size, sign)


@intrinsic
def where(_: Any, mask: Any, yes: Any, no: Any) -> Any:
    """Its kind is that of `yes` or `no`. If both are plain numbers, whole ones give integers."""
    kinds = [choice.kind for choice in (yes, no) if isinstance(choice, Lanes)]
    kinds.append("bits" if isinstance(yes, types.Integer) else "real")
    return _on_lanes(lambda builder, *values: builder.select(*values), mask, yes, no, kind=kinds[0])


def _instruction(name: str, kind: str) -> Any:
    def typer(_: Any, a: Any, b: Any) -> Any:
        return _on_lanes(lambda builder, *values: getattr(builder, name)(*values), a, b, kind=kind)

    return intrinsic(typer)


# It calls the C library once per lane.
libm_fmod = _instruction("frem", "real")
# A divisor of 0, or of -1 under the least integer, stops the process. A count outside 0 to 63 gives anything.
unguarded_quotient, unguarded_right_shift = _instruction("sdiv", "bits"), _instruction("ashr", "bits")


def _converting(instruction: str, kind: str) -> Any:
    def typer(_: Any, x: Any) -> Any:
        target = Lanes(kind, x.width)
        return target(x), lambda _, builder, __, args: getattr(builder, instruction)(args[0], target.llvm)

    return intrinsic(typer)


as_real, as_bits = _converting("bitcast", "real"), _converting("bitcast", "bits")
to_real, unguarded_to_integer = _converting("sitofp", "real"), _converting("fptosi", "bits")


def _spreading(kind: str) -> Any:
    def typer(_: Any, like: Any, value: Any) -> Any:
        lanes = Lanes(kind, like.width)
        return lanes(like, value), lambda context, builder, _, args: spread(context, builder, args[1], value, lanes)

    return intrinsic(typer)


# A number in every lane, as wide as the lanes or rows `like`.
full, full_integer, full_boolean = map(_spreading, ("real", "bits", "mask"))


@intrinsic
def horner(_: Any, x: Any, coefficients: Any) -> Any:
    """A polynomial in x, given a tuple of its coefficients from the constant term up."""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        terms = [spread(context, builder, c, types.float64, x) for c in cgutils.unpack_tuple(builder, args[1])]
        total = terms.pop()
        while terms:
            total = _llvm(builder, "fmuladd", total, args[0], terms.pop())
        return total

    return x(x, coefficients), lower


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    word = ir.IntType(mask.width)
    return types.boolean(mask), lambda _, b, __, args: b.icmp_unsigned("!=", b.bitcast(args[0], word), word(0))


@intrinsic(prefer_literal=True)
def rows(_: Any, pointer: Any, width: Any, shared: Any) -> Any:
    """See a pointer to float64 as rows of `width` lanes."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    result = Rows(width.literal_value, shared.literal_value)
    return result(pointer, width, shared), lambda _, __, ___, args: args[0]


@intrinsic
def like(_: Any, pointer: Any, example: Any) -> Any:
    """See any rows as rows of the example's width."""
    return example(pointer, example), lambda _, __, ___, args: args[0]


@intrinsic
def floats(_: Any, pointer: Any) -> Any:
    """See rows as their separate floats."""
    return types.CPointer(types.float64)(pointer), lambda _, __, ___, args: args[0]


@intrinsic
def across(_: Any, x: Any) -> Any:
    """The lanes as a tuple of floats."""
    result = types.UniTuple(types.float64, x.width)

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.make_tuple(
            builder, result, [builder.extract_element(args[0], ir.IntType(32)(i)) for i in range(x.width)]
        )

    return result(x), lower
