"""A landscape typed as a formula."""

import ast
from typing import Any

import numpy as np

from saddlesim.components import parameters as declare
from saddlesim.components.landscape import Landscape
from saddlesim.components.parameters import REQUIRED, Parameter, Variables
from saddlesim.errors import InputError, located, unknown
from saddlesim.formulas.deferred import Deferred, is_position
from saddlesim.formulas.evaluation import evaluate
from saddlesim.formulas.operations import CONSTANTS, OVER_COORDINATES
from saddlesim.formulas.parsing import names_in, parse
from saddlesim.formulas.symbolic import as_text
from saddlesim.tracing.primitives import Array


def _structural(text: str) -> frozenset[str]:
    """The names in indices and in the ends of sums. They shape the kernel, so they are not its data."""
    nodes = list(ast.walk(parse(text).tree))
    parts = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    parts += [
        end
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func) in OVER_COORDINATES
        for end in node.args[1:]
    ]
    return frozenset().union(*map(names_in, parts))


def _read(_: Parameter, text: str, variables: Variables) -> Deferred:
    for node in ast.walk(parse(text).tree):
        power = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and not names_in(node)
        if isinstance(node, ast.expr) and (power or isinstance(node, ast.Constant)) and evaluate(node, {}) == np.inf:
            raise InputError(f"{ast.unparse(node)[:40]} is too large for a float")
    constants, structural = {}, _structural(text)
    for name in sorted(name for name in parse(text).names if name not in ("i", "d") and not is_position(name)):
        if name not in variables and name not in CONSTANTS:
            raise InputError(
                f"{unknown('name', name, variables)} (the coordinates are x1, x2, ...; a parameter needs a value)"
            )
        value = variables.get(name, CONSTANTS.get(name))
        if isinstance(value, int | float):
            value = int(value) if name in structural and value == int(value) else float(value)
        constants[name] = value
    return Deferred(text, constants)


class Formula(Landscape, name="formula"):
    """Any f in x1, x2, ... or in sum(... x[i] ...). Further keys are its parameters."""

    f: Any = Parameter(REQUIRED, "the formula", _read)

    def __init__(self, f: Any = None, *, label: str | None = None, **given: Any) -> None:
        own = [key for key in given if key not in self.parameters]
        self.parameters = self.parameters | {
            key: (
                declare.array
                if declare.is_list(given[key])
                else declare.vector
                if "i" in declare.number(0).names(given[key])
                else declare.number
            )(REQUIRED)
            for key in own
        }
        with located("formula: f"):
            typed = {} if f is None else {"f": as_text(f)}
        super().__init__(label=label, **typed, **given)
        used = set().union(*(self.parameters[key].names(value) - {key} for key, value in self.given.items()))
        with located("formula"):
            for key in own:
                if key not in used:
                    raise unknown("key", key, [*type(self).parameters, *sorted(used - set(own))])
                if hasattr(Formula, key) or key in ("given", "i", "t") or is_position(key):
                    raise InputError(f"{key}: this name is taken; call the parameter something else")

    def dimension(self, variables: Variables) -> int:
        """The last coordinate that it names, unless a vector or a sum says more."""
        text = self.given["f"]
        numbered = [int(name[1:]) for name in parse(text).names if name != "x" and is_position(name)]
        lengths = [len(self.given[key]) for key in ("start", "minimiser") if declare.is_list(self.given.get(key))]
        if "x" not in parse(text).names:
            return max(lengths or numbered, default=1)
        nodes = list(ast.walk(parse(text).tree))
        if any(isinstance(node, ast.Call) and ast.unparse(node.func) in OVER_COORDINATES for node in nodes):
            if "d" not in variables and not any(
                declare.is_list(value) for key, value in self.given.items() if key != "box"
            ):
                raise InputError("d is missing; a sum over coordinates needs it")
            return super().dimension(variables)
        indices = [
            node.slice.value
            for node in nodes
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)
        ]
        return max(lengths or [*numbered, *(index for index in indices if isinstance(index, int))], default=1)

    def prepare(self) -> None:
        with located("f"):
            if np.size(value := self.f.at(0, np.zeros(self.d))) != 1 or isinstance(value, str):
                raise InputError("must give one number; x alone is the whole vector, so use x1, x2, ... or sum(...)")

    def value(self, x: Array) -> Array:
        return np.sum(self.f.at(0, x))
