"""Long routines that are compiled for size.

Numba optimises a routine again inside each of its callers. Left alone, LLVM copies it to every call and unrolls
its loops each time, which takes twice as long to compile. Loops over wide lanes gain little from that.
"""

from collections.abc import Callable

from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import register_jitable

from saddlesim.lanes.datatypes import OPTIONS


class _Lower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        for attribute in ("noinline", "optsize"):
            self.builder.function.attributes.add(attribute)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "saddlesim_compact_lowering"
    lowering_class = _Lower


class _Compiler(CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(_Lowering if step is NativeLowering else step, about) for step, about in manager.passes]
        manager.finalize()
        return [manager]


def compact_routine[Function: Callable[..., object]](function: Function) -> Function:
    """Let kernels call a function, of which they then hold one copy."""
    # Numba would otherwise take `forceinline` over from the first caller.
    return register_jitable(pipeline_class=_Compiler, forceinline=False, **OPTIONS)(function)
