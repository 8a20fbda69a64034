"""A landscape typed as a formula."""

import ast
import sys

import numpy as np

from saddlesim.arrays import Array, Real
from saddlesim.components import parameters as declare
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import REQUIRED, Given, Parameter, Variables, is_list
from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas import trees
from saddlesim.formulas.deferred import Deferred, as_constant, is_position, refuse_changing_structure
from saddlesim.formulas.evaluation import Evaluator
from saddlesim.formulas.operations import CONSTANTS
from saddlesim.formulas.parsing import Expression, parse
from saddlesim.formulas.spelling import unknown_name
lazy from saddlesim.formulas.symbolic import as_text

_NUMBER = declare.number(REQUIRED)


def _read_f(_: Parameter[Deferred], text: str, variables: Variables) -> Deferred:
    """f, with the values of its parameters in one cell."""
    expression = parse(text)
    _refuse_overflow(expression.tree)
    positions = set(filter(is_position, expression.names))
    refuse_changing_structure(expression.tree, positions)
    structural = trees.structural_names(expression.tree)
    values, constants = {**CONSTANTS, **variables}, {}
    for name in sorted(expression.names - positions - {"d"}):
        if name not in values:
            raise unknown_name(name, variables, "the coordinates are x1, x2, ...; a parameter needs a value")
        constants[name] = as_constant(name, values[name], structural=name in structural)
    return Deferred(text, constants)


def _refuse_overflow(tree: ast.expr) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=int() | float()) | ast.BinOp(op=ast.Pow()) if _is_numerals_only(node):
                with np.errstate(all="ignore"):
                    if Evaluator({}).number(node) == np.inf:
                        raise InputError(f"{ast.unparse(node)[:40]} is too large for a float")


def _is_numerals_only(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _read_list(_: Parameter[Array], entries: Given, variables: Variables) -> Array:
    """A vector whose length need not be d."""
    values = []
    for i, entry in enumerate(entries, 1):
        with located(f"entry {i}"):
            values.append(_NUMBER.resolve(entry, {**variables, "i": i}))
    return np.array(values)


def _parameter_for(given: Given) -> Parameter[Real]:
    if is_list(given):
        return Parameter(REQUIRED, "", _read_list)
    if "i" in _NUMBER.names(given):
        return declare.vector(REQUIRED)
    return _NUMBER


def _as_text(f: object) -> str:
    if isinstance(f, str):
        return f
    sympy = sys.modules.get("sympy")  # whoever passes an expression has imported it
    if sympy is None or not isinstance(f, sympy.Expr):
        raise InputError(f"is {f!r}, but must be text or a SymPy expression; for a Python function, subclass Landscape")
    return as_text(f)


def _last_coordinate(expression: Expression) -> int:
    """The greatest k for which the formula has xk or x[k]."""
    indices = [int(name[1:]) for name in expression.names if trees.is_coordinate(name)]
    for node in ast.walk(expression.tree):
        match node:
            case ast.Subscript(value=ast.Name(id="x"), slice=ast.Constant(value=int(index))):
                indices.append(index)
    return max([1, *indices])


class Formula(Landscape, name="formula"):
    """Any f in x1, x2, ... or in sum(... x[i] ...). Further keys are its parameters.

    The gradient and the Hessian are derived. `docs/formulas.md` describes the language.

    Parameters
    ----------
    f : str or sympy.Expr
    d
        The dimension. Without it, d is the swept `d` if a formula here uses d, or sums over it. Otherwise it is
        the length of `start`, of `minimiser`, or in a sum over x of any vector; or the last coordinate in f.
    **given
        The other names in f. Each is a number, a list, a formula, or a formula in the coordinate i,
        which makes a vector.

    Examples
    --------
    >>> import saddlesim as ss
    >>> landscape = ss.Formula("(x1^2 + x2 - a)^2 + (x1 + x2^2 - 7)^2", a=11)
    >>> result = ss.simulate(landscape, ss.Adam(0.01), noise=ss.Gaussian(0.1), stop=ss.ValueBelow(0.01))
    >>> saddle = ss.Formula("sum(c[i] * x[i]^2)", c=[1, 2, -1])
    """

    takes_other_keys = True

    f: Parameter[Deferred] = Parameter(REQUIRED, "the formula", _read_f)

    def __init__(self, f: object = None, *, label: str | None = None, **given: Given) -> None:
        own = {}
        for key, value in given.items():
            if key not in self.parameters:
                with located(f"{self.name}: {key}"):
                    own[key] = _parameter_for(value)
        self.parameters = self.parameters | own
        if f is not None:
            with located(f"{self.name}: f"):
                given = {"f": _as_text(f), **given}
        with located(self.name):
            for key in own:
                if key in dir(Formula) or key in ("given", "i", "t") or is_position(key):
                    raise InputError(f"{key}: this name is taken; call the parameter something else")
        super().__init__(label=label, **given)
        with located(self.name):
            self._refuse_unused(list(own))

    def _refuse_unused(self, keys: list[str]) -> None:
        used: set[str] = set()
        for key, value in self.given.items():
            used |= self.parameters[key].names(value) - {key}
        for key in keys:
            if key not in used:
                raise unknown("key", key, [*type(self).parameters, *sorted(used - set(keys))])

    @property
    def _expression(self) -> Expression:
        return parse(self.given["f"])

    def _sums_over_x(self) -> bool:
        return "x" in self._expression.names and bool(trees.sums_in(self._expression.tree))

    def _length_of_a_vector(self) -> int | None:
        """d, if a vector that is given shows it."""
        keys = ["start", "minimiser"]
        if self._sums_over_x():
            keys += [key for key in self.given if key != "box"]
        return next((len(self.given[key]) for key in keys if is_list(self.given.get(key))), None)

    def variables(self) -> set[str]:
        """A sum over x uses d too, unless a key says how long x is."""
        if self._sums_over_x() and "d" not in self.given and self._length_of_a_vector() is None:
            return super().variables() | {"d"}
        return super().variables()

    def dimension(self, variables: Variables) -> int:
        if "d" in variables and "d" in self.variables():
            return variables["d"]
        length = self._length_of_a_vector()
        if length is not None:
            return length
        if self._sums_over_x():
            raise InputError("d is missing; a sum over coordinates needs it")
        if "d" in self._expression.names:
            raise InputError("d is missing; f uses it, and it is the dimension, so give it or sweep it")
        return _last_coordinate(self._expression)

    def prepare(self) -> None:
        with located("f"):
            if np.ndim(self.f.at(0, np.zeros(self.d))) > 0:
                raise InputError("must give one number; x alone is the whole vector, so use x1, x2, ... or sum(...)")

    def value(self, x: Array) -> Real:
        return self.f.at(0, x)
