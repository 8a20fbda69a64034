"""Stand-ins for Python's own numbers: a parameter, the step number, or a count in the state.

Among themselves they follow Python's rules, which are not NumPy's: `(t > 10) + (t > 20)` counts to 2, and
`2**k` does not wrap around. So an int is held as a real, which is exact up to 2^53. To a function of NumPy,
or beside an array, each is one of NumPy's scalars.
"""

import operator
from collections.abc import Callable

import numpy as np

from saddlesim.compiler.frontend.array import Traced
from saddlesim.compiler.frontend.storage import Storage
from saddlesim.compiler.graph import BOOLEAN, INTEGER, REAL, Node, constant
from saddlesim.compiler.operations.elementwise import cast, whole_as_integer

PYTHON_TYPES = (bool, int, float)

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_BITWISE = ("and", "or", "xor", "lshift", "rshift")
_COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")


class PythonNumber(Traced):
    def __init__(self, node: Node, dtype: np.dtype) -> None:
        """`dtype` says which type it has. An int's node may hold it as a real."""
        is_whole_real = dtype == INTEGER and node.dtype == REAL
        super().__init__(Storage(whole_as_integer(node) if is_whole_real else node), is_scalar=True)

    def __neg__(self) -> PythonNumber:
        return PythonNumber(-cast(self.node, REAL), np.result_type(self.dtype, INTEGER))

    def __abs__(self) -> PythonNumber:
        return PythonNumber(np.abs(cast(self.node, REAL)), np.result_type(self.dtype, INTEGER))


def is_python_number(value: object) -> bool:
    return isinstance(value, PythonNumber) or type(value) in PYTHON_TYPES


def _by_pythons_rules(name: str, left: Node, right: Node) -> PythonNumber:
    function = getattr(operator, f"__{name}__")
    if name in _BITWISE:
        found = function(left, right)
        return PythonNumber(found, found.dtype)
    found = function(cast(left, REAL), cast(right, REAL))
    if name in _COMPARISONS:
        return PythonNumber(found, BOOLEAN)
    may_be_a_fraction = name == "truediv" or (name == "pow" and (right.uniform is None or right.uniform < 0))
    return PythonNumber(found, REAL if may_be_a_fraction else np.result_type(left.dtype, right.dtype, INTEGER))


def _operator(name: str, is_reflected: bool) -> Callable[[PythonNumber, object], object]:
    by_numpys_rules = getattr(Traced, f"__r{name}__" if is_reflected else f"__{name}__")

    def method(self: PythonNumber, other: object) -> object:
        if not is_python_number(other):
            return by_numpys_rules(self, other)
        node = other.node if isinstance(other, PythonNumber) else constant(np.asarray(other))
        return _by_pythons_rules(name, node, self.node) if is_reflected else _by_pythons_rules(name, self.node, node)

    return method


for _name in _COMPARISONS:
    setattr(PythonNumber, f"__{_name}__", _operator(_name, is_reflected=False))
for _name in (*_ARITHMETIC, *_BITWISE):
    setattr(PythonNumber, f"__{_name}__", _operator(_name, is_reflected=False))
    setattr(PythonNumber, f"__i{_name}__", _operator(_name, is_reflected=False))
    setattr(PythonNumber, f"__r{_name}__", _operator(_name, is_reflected=True))
