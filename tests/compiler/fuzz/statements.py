"""The forms of statement that random programs are made of. `operands.Blanks` says what fills each blank."""

from dataclasses import dataclass
from enum import Enum, auto


class Rounding(Enum):
    """How far a correct kernel's result may be from NumPy's."""

    NONE = auto()
    RELATIVE = auto()  # by a few ulp of the result, so a zero stays zero
    ABSOLUTE = auto()  # by a few ulp of the terms, as in a sum that is fused or reordered


@dataclass(frozen=True)
class Family:
    weight: int
    rounding: Rounding
    forms: list[str]


HELPERS = """\
def add_to(total, term):
    total += term


def overwrite(target, value):
    target[...] = value


def blend(a, b):
    out = np.zeros(np.shape(a))
    out += a
    out -= 0.5 * b
    return out
"""

SUMS = [
    "{new} = {a} + {b}",
    "{new} = {b} - {a}",
    "{new} = {a} * {b} + {c}",
    "{new} = blend({a}, {fit})",
    "{new} = np.logaddexp({a}, {b})",
]
PRODUCTS_AND_FUNCTIONS = [
    "{new} = {a} * {b}",
    "{new} = {b} * {a}",
    "{new} = {b} / (1 + abs({a}))",
    "{new} = {a} / {b}",
    "{new} = {a} % {b}",
    "{new} = {a} ** 2",
    "{new} = {a} ** 3",
    "{new} = np.abs({a}) ** 1.5",
    "{new} = (0.5 + np.abs({a})) ** {b}",
    "{new} = np.square({a})",
    "{new} = np.sqrt(np.abs({a}))",
    "{new} = np.log1p(np.abs({a}))",
    "{new} = np.{smooth}({a})",
    "{new} = np.{smooth}({a})",
    "{new} = np.hypot({a}, {b})",
    "{new} = np.arctan2({a} + 0.3, {b})",
]
CHOICES = [
    "{new} = -{a}",
    "{new} = np.{stepwise}({a})",
    "{new} = {a} // {b}",
    "{new} = np.maximum({a}, {b})",
    "{new} = np.minimum({b}, {a})",
    "{new} = np.clip({a}, {b}, {c})",
    "{new} = np.where({mask}, {a}, {b})",
    "{new} = np.where({a}, {b}, {c})",
    "{new} = {a} {comparison} {b}",
    "{new} = {a} {comparison} {b}",
    "{new} = {mask} {logical} ({a} > {b})",
    "{new} = ~{mask}",
    "{new} = np.logical_or({a}, {b})",
    "{new} = {a}.astype({dtype})",
]
ROUNDED_REDUCTIONS = [
    "{new} = np.{summary}({a}{axes})",
    "{new} = {a}.{summary}({axis})",
    "{new} = np.linalg.norm({a}{axes})",
    "{new} = np.linalg.norm({a}, {order}, axis={axis})",
    "{new} = np.cumsum({a}, axis={axis})",
    "{new} = {a}.cumsum()",
    "{new} = np.diff({a}, axis={axis})",
]
EXACT_REDUCTIONS = [
    "{new} = np.{extreme}({a}{axes})",
    "{new} = {a}.{extreme}()",
    "{new} = np.argmax({a}, axis={axis})",
    "{new} = {a}.argmin()",
    "{new} = np.sort({a}, axis={axis})",
    "{new} = np.argsort({a}, axis={axis}, kind='stable')",
    "{new} = np.count_nonzero({a}, axis={axis})",
]
CONTRACTIONS = [
    "{new} = {a} @ {factor}",
    "{new} = np.dot({a}, {factor})",
    "{new} = np.inner({a}, {same})",
    "{new} = np.outer({a}, {other})",
    "{new} = np.tensordot({a}, {same}, axes=({axis}, {axis}))",
    "{new} = np.einsum('...i,...i->...', {a}, {same})",
    "{new} = np.einsum('ij,jk->ki', {a}, {factor})",
    "{new} = np.trace({a})",
]
VIEWS = [
    "{new} = {a}",
    "{new} = {a}[{key}]",
    "{new} = {a}[{key}]",
    "{new} = {a}.T",
    "{new} = {a}.reshape({reshaped})",
    "{new} = {a}.ravel()",
    "{new} = np.swapaxes({a}, 0, {axis})",
    "{new} = np.expand_dims({a}, {axis})",
    "{new} = np.squeeze({a})",
    "{new} = np.flip({a}, {axis})",
    "{new} = np.array_split({a}, 2, axis={axis})[0]",
]
COPIES = [
    "{new} = {a}.copy()",
    "{new} = {a}.flatten()",
    "{new} = {a}[{rows}]",
    "{new} = {a}[..., {columns}]",
    "{new} = {a}[{rows}, ..., {columns}]",
    "{new} = {a}[{computed_row}]",
    "{new} = np.concatenate([{a}, {same}], axis={axis})",
    "{new} = np.stack([{a}, {same}], axis=-1)",
    "{new} = np.array([{a}, {same}])",
    "{new} = np.roll({a}, 1, axis={axis})",
    "{new} = np.repeat({a}, 2, axis={axis})",
    "{new} = np.tile({a}, 2)",
    "{new} = np.triu({a})",
    "{new} = np.diag({a})",
]
NEW_ARRAYS = [
    "{new} = np.zeros({shape})",
    "{new} = np.zeros({shape}, dtype={dtype})",
    "{new} = np.ones({shape}, {dtype})",
    "{new} = np.full({shape}, {constant})",
    "{new} = np.zeros_like({a})",
    "{new} = np.eye(3)",
    "{new} = np.arange(4)",
]
ASSIGNMENTS = [
    "{target}[{key}] = {fit_key}",
    "{target}[{key}] = {fit_key}",
    "{target}[...] = {fit}",
    "overwrite({target}, {fit})",
    "{target}[{mask}] = {scalar}",
    "{target}[{mask}] = {same}[{mask}]",
    "{target}[{rows}] = {fit_row}",
    "{target}[{computed_row}] = {fit_row}",
    "np.maximum({target}, {fit}, out={target})",
    "np.greater({same}, {fit}, out={target})",
    "{variable} {logical}= {mask}",
]
UPDATES = [
    "{variable} {arithmetic}= {fit}",
    "{variable} {arithmetic}= {fit}",
    "{variable} /= 1 + abs({fit})",
    "{target}[{key}] {arithmetic}= {fit_key}",
    "{target}[{key}] {arithmetic}= {fit_key}",
    "{target}[{mask}] {arithmetic}= {scalar}",
    "{target}[{rows}] {arithmetic}= {fit_row}",
    "add_to({target}, {fit})",
    "np.add({same}, {fit}, out={target})",
    "np.multiply({fit}, {same}, out={target}, where={mask})",
]

FAMILIES = [
    Family(3, Rounding.ABSOLUTE, SUMS),
    Family(4, Rounding.RELATIVE, PRODUCTS_AND_FUNCTIONS),
    Family(4, Rounding.NONE, CHOICES),
    Family(3, Rounding.ABSOLUTE, ROUNDED_REDUCTIONS),
    Family(2, Rounding.NONE, EXACT_REDUCTIONS),
    Family(3, Rounding.ABSOLUTE, CONTRACTIONS),
    Family(5, Rounding.NONE, VIEWS),
    Family(3, Rounding.NONE, COPIES),
    Family(2, Rounding.NONE, NEW_ARRAYS),
    Family(5, Rounding.NONE, ASSIGNMENTS),
    Family(5, Rounding.ABSOLUTE, UPDATES),
]

WORDS = {
    "smooth": ["exp", "expm1", "sin", "cos", "tanh", "arctan", "sinh", "cosh", "arcsinh"],
    "stepwise": ["abs", "sign", "floor", "ceil", "rint", "trunc"],
    "summary": ["sum", "sum", "mean", "prod", "var", "std"],
    "extreme": ["max", "min", "any", "all"],
    "comparison": ["<", "<=", ">", ">=", "==", "!="],
    "logical": ["&", "|", "^"],
    "arithmetic": ["+", "-", "*"],
    "dtype": ["float", "int", "bool"],
    "order": ["1", "2", "np.inf"],
    "constant": ["2", "3", "-2", "0", "0.5", "-1.5", "0.7"],
    "shape": ["3", "4", "6", "(3, 4)", "(2, 3)", "(3, 3)", "(2, 3, 2)"],
}
