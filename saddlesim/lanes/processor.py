"""What depends on the processor: the best width, subnormal numbers, and calls by address."""

import platform
from functools import cache

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import intrinsic

from saddlesim.lanes.datatypes import Definition, Values

_X86 = platform.machine().lower() in ("x86_64", "amd64")
FLUSH_SUBNORMALS = 0x8040  # the flush-to-zero and denormals-are-zero bits of MXCSR


@cache
def features() -> str:
    """The processor that Numba compiles for, and its instruction sets."""
    flags = binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return f"{config.CPU_NAME or binding.get_host_cpu_name()} {flags}"


def register_lanes() -> int:
    """How many float64 values one vector register holds."""
    if "+avx512f" in features():
        return 8
    return 4 if "+avx" in features() else 2


def description() -> str:
    return f"{platform.machine()} {features().split()[0]}, {64 * register_lanes()}-bit vectors"


def _control_register(builder: ir.IRBuilder, instruction: str, slot: ir.Value) -> None:
    pointer = builder.bitcast(slot, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{instruction}"), [pointer])


@intrinsic
def swap_subnormal_mode(_: object, mode: types.Integer) -> Definition:
    """Set this thread's handling of subnormals and return the old one. Only x86 is slow on them."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        if not _X86:
            return args[0]
        word = ir.IntType(32)
        slot = cgutils.alloca_once(builder, word)
        _control_register(builder, "stmxcsr", slot)
        old = builder.load(slot, typ=word)
        builder.store(builder.or_(builder.and_(old, word(~FLUSH_SUBNORMALS)), args[0]), slot)
        _control_register(builder, "ldmxcsr", slot)
        return builder.and_(old, word(FLUSH_SUBNORMALS))

    return types.int32(types.int32), lower


@intrinsic
def call_kernel(
    _: object,
    address: types.Integer,
    block: types.Array,
    shared: types.Array,
    sizes: types.Array,
    tape: types.Array,
    steps: types.Integer,
) -> Definition:
    """Call a compiled kernel by its address, so that the caller is compiled once for all kernels."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        arrays = zip(signature.args[1:-1], args[1:-1], strict=True)
        values = [context.make_array(kind)(context, builder, array).data for kind, array in arrays] + [args[-1]]
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in values])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

    return types.int64(types.intp, block, shared, sizes, tape, types.int64), lower
