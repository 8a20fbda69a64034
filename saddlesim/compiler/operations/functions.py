"""The table of element-wise functions. To add one, add one entry.

A primitive gives its code on lanes and its derivatives (see `Function`). In a derivative, s is the
cotangent, y the result, and a and b the arguments; at a corner it takes the mean of the two sides.
A composite is NumPy code in terms of other entries, and needs neither.
"""

from collections.abc import Callable

import numpy as np
lazy from scipy import special

from saddlesim.compiler.graph import BOOLEAN, ELEMENTWISE, REAL, Node, Operand, as_node, constant
from saddlesim.compiler.operations.elementwise import Function, cast, dtypes_for
from saddlesim.compiler.operations.indexing import broadcast, select

# Below this, a root's second derivative overflows, so the point is treated as its foot.
_TINY = 1e-180
_ALL_BINADES = 2100  # so many doublings take the least float past the largest
_CHOICE = "where({0}, {1}, {2})"


def _at_zero(a: Node, *_: Node) -> Node:
    return a == 0


def _near_zero(a: Node, *_: Node) -> Node:
    return np.abs(a) < _TINY


def _tied(a: Node, b: Node) -> Node:
    return a == b


def _whole(a: Node) -> Node:
    return a == np.floor(a)


def _at_one(a: Node) -> Node:
    return np.abs(a) == 1


def _inverse(a: Node) -> Operand:
    """NaN outside the logarithm's domain, where 1 / a alone would let a run carry on."""
    return select(a < 0, np.nan, 1 / a)


def _shared_at_a_tie(s: Node, y: Node, a: Node, b: Node) -> Operand:
    return s * np.where(a == b, 0.5, 1.0)


def _comparison(ufunc: np.ufunc, sign: str) -> Function:
    code = f"{{0}} {sign} {{1}}"
    return Function(ufunc, code, code, corner=_tied)


def _bitwise(ufunc: np.ufunc, code: str) -> Function:
    return Function(ufunc, integers=code, booleans=code)


def _logarithm(ufunc: np.ufunc, base: float) -> Function:
    slope = 1 / np.log(base)
    code = f"{ufunc.__name__}({{0}})"
    return Function(ufunc, code, derivatives=[lambda s, y, a: s * slope * _inverse(a)], is_singular=True)


def _rest_of_division(ufunc: np.ufunc) -> Function:
    return Function(
        ufunc,
        f"{ufunc.__name__}({{0}}, {{1}})",
        f"integer_{ufunc.__name__}({{0}}, {{1}})",
        derivatives=[lambda s, y, a, b: s, lambda s, y, a, b: s * np.rint((y - a) / b)],
        corner=lambda a, b: ufunc(a, b) == 0,
        is_singular=True,
    )


def _power_by_base(s: Node, y: Node, a: Node, b: Node) -> Operand:
    return s * b * a ** select(b == 0, 1.0, b - 1)


def _power_by_exponent(s: Node, y: Node, a: Node, b: Node) -> Operand:
    return s * y * np.log(select(a == 0, 1.0, a))


POWER = Function(
    np.power,
    "power({0}, {1})",
    "integer_power({0}, {1})",
    derivatives=[_power_by_base, _power_by_exponent],
    corner=_near_zero,
    is_singular=True,
    overflows=True,
    saturates=(0, 1),
)
# With a constant whole exponent above 1, a power is a polynomial, which has none of those troubles.
WHOLE_POWER = Function(np.power, POWER.reals, POWER.integers, derivatives=[_power_by_base, None])


def _power(a: Node, b: Node) -> Operand:
    exponent = b.uniform
    if exponent is None or exponent % 1 != 0 or a.dtype != REAL:
        return POWER(a, b)
    if exponent < 0:
        return 1 / a**-b
    if exponent > 1:
        return WHOLE_POWER(a, b)
    return broadcast(a if exponent else constant(1.0), np.broadcast_shapes(a.shape, b.shape))


def _ldexp(a: Node, exponent: Node) -> Operand:
    """In three factors, each of which is finite and not 0."""
    bounded = select(exponent > _ALL_BINADES, _ALL_BINADES, select(exponent < -_ALL_BINADES, -_ALL_BINADES, exponent))
    third = bounded // 3
    return a * 2.0**third * 2.0**third * 2.0 ** (bounded - 2 * third)


def _error_function(name: str, slope_at_zero: float) -> Function:
    def meaning(a: np.ndarray) -> np.ndarray:
        return getattr(special, name)(a)

    meaning.__name__ = name
    derivatives = [lambda s, y, a: s * slope_at_zero * np.exp(-a * a)]
    return Function(meaning, f"{name}({{0}})", derivatives=derivatives, saturates=(0,))


def fused_multiply_add(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return a * b + c


# Only the last pass makes it, so it needs no derivative.
FUSED_MULTIPLY_ADD = Function(fused_multiply_add, "fma({0}, {1}, {2})")

# fmt: off
PRIMITIVES = [
    Function(np.add, "{0} + {1}", "{0} + {1}", "{0} | {1}", [lambda s, y, a, b: s, lambda s, y, a, b: s]),
    Function(np.subtract, "{0} - {1}", "{0} - {1}", derivatives=[lambda s, y, a, b: s, lambda s, y, a, b: -s]),
    Function(np.multiply, "{0} * {1}", "{0} * {1}", "{0} & {1}", [lambda s, y, a, b: s * b, lambda s, y, a, b: s * a]),
    Function(np.negative, "-{0}", "0 - {0}", derivatives=[lambda s, y, a: -s]),
    Function(
        np.divide, "{0} / {1}", derivatives=[lambda s, y, a, b: s * (1 / b), lambda s, y, a, b: -(s * y) / b],
        is_singular=True, saturates=(1,),
    ),
    Function(np.sqrt, "sqrt({0})", derivatives=[lambda s, y, a: 0.5 * s / y], corner=_near_zero, is_singular=True),
    Function(
        np.cbrt, "cbrt({0})", derivatives=[lambda s, y, a: s / (3 * y * y)], corner=_near_zero, is_singular=True
    ),
    Function(
        np.hypot, "hypot({0}, {1})", derivatives=[lambda s, y, a, b: s * (a / y), lambda s, y, a, b: s * (b / y)],
        corner=lambda a, b: _near_zero(a) & _near_zero(b), is_singular=True,
    ),

    Function(np.exp, "exp({0})", derivatives=[lambda s, y, a: s * y], overflows=True, saturates=(0,)),
    Function(np.expm1, "expm1({0})", derivatives=[lambda s, y, a: s * np.exp(a)], overflows=True, saturates=(0,)),
    _logarithm(np.log, np.e),
    _logarithm(np.log2, 2),
    _logarithm(np.log10, 10),
    Function(np.log1p, "log1p({0})", derivatives=[lambda s, y, a: s * _inverse(1 + a)], is_singular=True),
    Function(
        np.logaddexp, "logaddexp({0}, {1})",
        derivatives=[lambda s, y, a, b: s * np.exp(a - y), lambda s, y, a, b: s * np.exp(b - y)], saturates=(0, 1),
    ),
    Function(
        np.logaddexp2, "logaddexp2({0}, {1})",
        derivatives=[lambda s, y, a, b: s * np.exp2(a - y), lambda s, y, a, b: s * np.exp2(b - y)], saturates=(0, 1),
    ),

    Function(np.sin, "sin({0})", derivatives=[lambda s, y, a: s * np.cos(a)]),
    Function(np.cos, "cos({0})", derivatives=[lambda s, y, a: -s * np.sin(a)]),
    Function(np.tan, "tan({0})", derivatives=[lambda s, y, a: s * (1 + y * y)]),
    Function(
        np.arcsin, "arcsin({0})", derivatives=[lambda s, y, a: s / np.sqrt((1 - a) * (1 + a))],
        corner=_at_one, is_singular=True,
    ),
    Function(
        np.arccos, "arccos({0})", derivatives=[lambda s, y, a: -s / np.sqrt((1 - a) * (1 + a))],
        corner=_at_one, is_singular=True,
    ),
    Function(np.arctan, "arctan({0})", derivatives=[lambda s, y, a: s / (1 + a * a)], saturates=(0,)),
    Function(
        np.arctan2, "arctan2({0}, {1})",
        derivatives=[lambda s, y, a, b: s * b / (a * a + b * b), lambda s, y, a, b: -s * a / (a * a + b * b)],
        corner=lambda a, b: (a == 0) & (b <= 0), is_singular=True, saturates=(0, 1),
    ),
    Function(np.sinh, "sinh({0})", derivatives=[lambda s, y, a: s * np.cosh(a)], overflows=True),
    Function(np.cosh, "cosh({0})", derivatives=[lambda s, y, a: s * np.sinh(a)], overflows=True),
    Function(np.tanh, "tanh({0})", derivatives=[lambda s, y, a: s * (1 - y * y)], saturates=(0,)),
    Function(np.arcsinh, "arcsinh({0})", derivatives=[lambda s, y, a: s / np.cosh(y)]),
    Function(
        np.arccosh, "arccosh({0})", derivatives=[lambda s, y, a: s / np.sinh(y)], corner=_at_one, is_singular=True
    ),
    Function(
        np.arctanh, "copysign(0.5 * log1p(2.0 * absolute({0}) / (1.0 - absolute({0}))), {0})",
        derivatives=[lambda s, y, a: s * _inverse((1 - a) * (1 + a))], is_singular=True,
    ),

    Function(
        np.absolute, "absolute({0})", "where({0} < 0, 0 - {0}, {0})",
        derivatives=[lambda s, y, a: s * np.sign(a)], corner=_at_zero,
    ),
    Function(
        np.copysign, "copysign({0}, {1})", derivatives=[lambda s, y, a, b: s * np.sign(a) * np.sign(y), None],
        corner=lambda a, b: (a == 0) | (b == 0),
    ),
    # A NaN counts, so that it is passed on.
    Function(
        np.maximum, "maximum({0}, {1})", "where({0} > {1}, {0}, {1})", "{0} | {1}", [_shared_at_a_tie] * 2,
        corner=_tied, counts=[lambda a, b: ~(a < b), lambda a, b: ~(b < a)],
    ),
    Function(
        np.minimum, "minimum({0}, {1})", "where({0} < {1}, {0}, {1})", "{0} & {1}", [_shared_at_a_tie] * 2,
        corner=_tied, counts=[lambda a, b: ~(a > b), lambda a, b: ~(b > a)],
    ),
    Function(
        np.where, _CHOICE, _CHOICE, _CHOICE, derivatives=[None, lambda s, *_: s, lambda s, *_: s],
        counts=[None, lambda test, a, b: test, lambda test, a, b: ~test],
    ),

    Function(
        np.sign, "where({0} > 0.0, 1.0, where({0} < 0.0, -1.0, {0} - {0}))", "where({0} > 0, 1, where({0} < 0, -1, 0))",
        corner=_at_zero,
    ),
    Function(np.floor, "floor({0})", "{0}", corner=_whole),
    Function(np.ceil, "-floor(-{0})", "{0}", corner=_whole),
    Function(np.trunc, "trunc({0})", "{0}", corner=_whole),
    Function(np.rint, "rint({0})", corner=lambda a: _whole(a + 0.5)),
    Function(
        np.floor_divide, "floor_divide({0}, {1})", "integer_floor_divide({0}, {1})", corner=lambda a, b: a % b == 0
    ),
    _rest_of_division(np.remainder),
    _rest_of_division(np.fmod),

    _comparison(np.less, "<"),
    _comparison(np.less_equal, "<="),
    _comparison(np.greater, ">"),
    _comparison(np.greater_equal, ">="),
    _comparison(np.equal, "=="),
    _comparison(np.not_equal, "!="),
    Function(np.isnan, "{0} != {0}"),
    Function(np.isinf, "absolute({0}) == inf"),
    Function(np.isfinite, "absolute({0}) < inf"),
    Function(np.signbit, "as_bits({0}) < 0", corner=_at_zero),

    _bitwise(np.bitwise_and, "{0} & {1}"),
    _bitwise(np.bitwise_or, "{0} | {1}"),
    _bitwise(np.bitwise_xor, "{0} ^ {1}"),
    _bitwise(np.invert, "~{0}"),
    Function(np.left_shift, integers="left_shift({0}, {1})"),
    Function(np.right_shift, integers="right_shift({0}, {1})"),
]

COMPOSITES: dict[np.ufunc, Callable[..., Operand]] = {
    np.power: _power,
    np.positive: lambda a: a,
    np.conjugate: lambda a: a,
    np.fabs: np.absolute,
    np.square: lambda a: a * a,
    np.reciprocal: lambda a: 1 / a,
    np.float_power: np.power,
    np.exp2: lambda a: 2.0**a,
    np.ldexp: _ldexp,
    np.deg2rad: lambda a: a * (np.pi / 180),
    np.radians: np.deg2rad,
    np.rad2deg: lambda a: a * (180 / np.pi),
    np.degrees: np.rad2deg,
    np.fmax: lambda a, b: np.where((a >= b) | np.isnan(b), a, b),
    np.fmin: lambda a, b: np.where((a <= b) | np.isnan(b), a, b),
    np.heaviside: lambda a, b: np.where(a == 0, b, np.maximum(np.sign(a), 0.0)),
    np.logical_and: lambda a, b: cast(a, BOOLEAN) & cast(b, BOOLEAN),
    np.logical_or: lambda a, b: cast(a, BOOLEAN) | cast(b, BOOLEAN),
    np.logical_xor: lambda a, b: cast(a, BOOLEAN) ^ cast(b, BOOLEAN),
    np.logical_not: lambda a: ~cast(a, BOOLEAN),
}

# Of `scipy.special`, by name, since importing it would slow every start.
SCIPY_COMPOSITES: dict[str, Callable[..., Operand]] = {
    "erf": _error_function("erf", 2 / np.sqrt(np.pi)),
    "erfc": _error_function("erfc", -2 / np.sqrt(np.pi)),
    "expit": lambda a: 1 / (1 + np.exp(-a)),
    "log_expit": lambda a: -np.logaddexp(0.0, -a),
    "logit": lambda a: np.log(a / (1 - a)),
    "xlogy": lambda a, b: np.where((a == 0) & ~np.isnan(b), 0.0, a * np.log(b)),
}
# fmt: on


def _composite(ufunc: np.ufunc, definition: Callable[..., Operand]) -> Callable[..., Node]:
    def typed(*operands: Operand) -> Node:
        nodes = [as_node(operand) for operand in operands]
        *wanted, result = dtypes_for(ufunc, *(node.dtype for node in nodes))
        return cast(as_node(definition(*map(cast, nodes, wanted, strict=True))), result)

    return typed


ELEMENTWISE.update({function.meaning: function for function in PRIMITIVES})
ELEMENTWISE.update({ufunc: _composite(ufunc, definition) for ufunc, definition in COMPOSITES.items()})


def elementwise_rule(ufunc: np.ufunc) -> Callable[..., Node] | None:
    """The function of nodes that stands for a ufunc, or None if it cannot be compiled."""
    if ufunc.__name__ in SCIPY_COMPOSITES:
        definition = SCIPY_COMPOSITES[ufunc.__name__]
        return lambda *operands: as_node(definition(*(cast(as_node(operand), REAL) for operand in operands)))
    return ELEMENTWISE.get(ufunc)
