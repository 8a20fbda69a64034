"""Loads and stores of one vector register, for code that arranges its registers by hand."""

from collections.abc import Sequence

from llvmlite import ir
from numba.core import cgutils

INDEX = ir.IntType(64)
_FLOAT, _LANE = ir.DoubleType(), ir.IntType(32)
_CACHE_LINE = 64  # bytes


class Registers:
    """Emits code on vectors of so many lanes. An address is a pointer to a float."""

    def __init__(self, builder: ir.IRBuilder, lanes: int) -> None:
        self._builder, self._lanes = builder, lanes
        self._type = ir.VectorType(_FLOAT, lanes)
        self.zero = self._type(None)

    def on_the_stack(self, count: int) -> ir.Value:
        with self._builder.goto_entry_block():
            memory = self._builder.alloca(ir.ArrayType(self._type, count))
            memory.align = _CACHE_LINE
            return self._builder.bitcast(memory, _FLOAT.as_pointer())

    def after(self, address: ir.Value, floats: ir.Value) -> ir.Value:
        return self._builder.gep(address, [floats], inbounds=True, source_etype=_FLOAT)

    def load(self, address: ir.Value) -> ir.Value:
        return self._builder.load(self._builder.bitcast(address, self._type.as_pointer()), align=8, typ=self._type)

    def store(self, value: ir.Value, address: ir.Value) -> None:
        self._builder.store(value, self._builder.bitcast(address, self._type.as_pointer()), align=8)

    def _joined(self, values: Sequence[ir.Value]) -> ir.Value:
        vector = self._type(ir.Undefined)
        for lane, value in enumerate(values):
            vector = self._builder.insert_element(vector, value, _LANE(lane))
        return vector

    def repeated(self, address: ir.Value) -> ir.Value:
        """One float, in every lane."""
        return self._joined([self._builder.load(address, typ=_FLOAT)] * self._lanes)

    def strided(self, address: ir.Value, stride: ir.Value) -> ir.Value:
        """Floats that lie so far apart."""
        builder = self._builder
        found = cgutils.alloca_once(builder, self._type)
        with builder.if_else(builder.icmp_signed("==", stride, INDEX(1))) as (adjacent, apart):
            with adjacent:
                builder.store(self.load(address), found)
            with apart:
                addresses = [self.after(address, builder.mul(stride, INDEX(lane))) for lane in range(self._lanes)]
                builder.store(self._joined([builder.load(each, typ=_FLOAT) for each in addresses]), found)
        return builder.load(found, typ=self._type)

    def transposed(self, vectors: Sequence[ir.Value]) -> list[ir.Value]:
        """Of a square, by swapping ever larger blocks across its diagonal."""
        rows, lanes, size = list(vectors), self._lanes, 1
        while size < lanes:
            kept = [lanes + k - size if k & size else k for k in range(lanes)]
            for i in (i for i in range(lanes) if not i & size):
                rows[i], rows[i + size] = [
                    self._builder.shuffle_vector(rows[i], rows[i + size], ir.VectorType(_LANE, lanes)(picked))
                    for picked in (kept, [k + size for k in kept])
                ]
            size *= 2
        return rows
