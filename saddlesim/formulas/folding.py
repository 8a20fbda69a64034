"""Works out as much of a parameter's formula as is known before a run, and defers the rest."""

import ast
import copy
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from saddlesim.errors import InputError
from saddlesim.formulas import trees
from saddlesim.formulas.deferred import Constant, Deferred, as_constant, is_position, refuse_changing_structure
from saddlesim.formulas.evaluation import Evaluator, Value
from saddlesim.formulas.parsing import parse

_JUMPING_FUNCTIONS = ("floor", "ceil", "round", "sign")


def evaluate_or_defer(
    text: str, variables: Mapping[str, object], *, t: bool = False, x: bool = False
) -> Value | Deferred:
    """The value of a parameter's formula, or a `Deferred` if it changes during a run.

    Parameters
    ----------
    text : str
        The formula.
    variables : mapping
        The value of each name: a number, a word, a vector or another `Deferred`.
    t, x : bool
        Whether the formula may use the step number, and the position.

    Examples
    --------
    >>> print(evaluate_or_defer("2 * eta / t", {"eta": 0.1}, t=True))
    0.2 / t
    """
    expression = parse(text)
    if isinstance(expression.tree, ast.Name) and isinstance(swept := variables.get(expression.tree.id), float):
        return np.float64(swept)  # most formulas of a sweep only name its variable
    changing, vectors = set(), {}
    for name in sorted(expression.names):
        value = variables.get(name)
        if isinstance(value, float):
            continue
        if isinstance(value, np.ndarray) and value.ndim == 1:
            vectors[name] = value
        elif isinstance(value, np.ndarray | list) and np.ndim(value):
            raise InputError(f"{name} is neither a number nor a vector of numbers")
        elif isinstance(value, Deferred):
            if not (t or x):
                raise InputError(f"{name} changes during a run, but this value cannot; give it a formula of its own")
            changing.add(name)
        elif name not in variables and ((t and name == "t") or (x and is_position(name))):
            changing.add(name)
    known = Evaluator({name: value for name, value in variables.items() if name not in vectors}, vectors)
    with np.errstate(all="ignore"):
        if not changing:
            return known.value(expression.tree)
        try:
            return _fold(expression.tree, known, frozenset(changing))
        except RecursionError:
            raise InputError("the formula has too many terms; group them in brackets") from None


def _fold(tree: ast.expr, known: Evaluator, changing: frozenset[str]) -> Value | Deferred:
    """Constant folding: each largest part that is known now becomes one of the constants."""
    while isinstance(tree, ast.IfExp) and not trees.names_in(tree.test) & changing:
        tree = tree.body if known.test(tree.test) else tree.orelse
    if not trees.names_in(tree) & changing:
        return known.value(tree)
    refuse_changing_structure(tree, changing)
    folder = _Folder(known, changing, structural_names=trees.structural_names(tree), constants={})
    return Deferred(ast.unparse(folder.fold(tree)), folder.constants)


@dataclass(frozen=True)
class _Folder:
    """Makes the folded copy of a tree. The folders for its parts add to the same `constants`."""

    known: Evaluator
    changing: frozenset[str]
    structural_names: frozenset[str]
    constants: dict[str, Constant]
    in_sum: bool = False
    is_structural: bool = False  # this part is in an index or in the end of a sum
    must_be_exact: bool = False  # this part is compared or rounded, so that its last bit may decide the value

    def fold(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.List | ast.Tuple):
            return self._with_folded_children(node)
        if self._is_known(node):
            return self._known_part(node)
        if _jumps(node) and not self.must_be_exact:
            return replace(self, must_be_exact=True).fold(node)
        match node:
            case ast.Name():
                return self._changing_name(node)
            case ast.IfExp() if self._is_known(node.test):
                return self.fold(node.body if self.known.test(node.test) else node.orelse)
            case ast.Call() if trees.is_sum(node):
                return self._sum(node)
            case ast.Call():
                return ast.Call(node.func, [self.fold(argument) for argument in node.args], [])
            case ast.Subscript():
                return ast.Subscript(self._vector(node.value), self._structural(node.slice))
            case ast.BinOp(op=ast.Pow()):
                return self._power(node)
        return self._with_folded_children(node)

    def _is_known(self, node: ast.expr) -> bool:
        names = trees.names_in(node)
        if self.in_sum and ("i" in names or not names.isdisjoint(self.known.vectors)):
            return False
        return names.isdisjoint(self.changing)

    def _with_folded_children(self, node: ast.expr) -> ast.expr:
        folded = copy.copy(node)
        for name, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(folded, name, self.fold(child))
            elif isinstance(child, list):
                setattr(folded, name, [self.fold(item) if isinstance(item, ast.expr) else item for item in child])
        return folded

    def _known_part(self, node: ast.expr) -> ast.Name:
        # In `x[i+1] if i < d else 0`, the kernel must know for which i the index is read.
        is_the_same_in_a_sweep = self.in_sum and trees.names_in(node) <= {"d"}
        return self._named(self.known.number(node), structural=self.is_structural or is_the_same_in_a_sweep)

    def _named(self, value: object, *, structural: bool = False) -> ast.Name:
        names = (f"c{number}" for number in itertools.count(len(self.constants)))
        name = next(name for name in names if name not in self.constants and name not in self.known.vectors)
        self.constants[name] = as_constant(name, value, structural=structural)
        return ast.Name(name)

    def _changing_name(self, name: ast.Name) -> ast.expr:
        if name.id in self.known.vectors:
            return self._vector(name)
        if name.id in self.changing and name.id in self.known.variables:
            return self._named(self.known.variables[name.id])
        is_one_entry_of_a_vector = "i" in self.known.variables and not self.in_sum
        if name.id == "x" and is_one_entry_of_a_vector:
            return ast.Subscript(name, self._structural(ast.Name("i")))
        return name

    def _vector(self, node: ast.expr) -> ast.expr:
        """A vector keeps its name, which messages show."""
        if isinstance(node, ast.Name) and node.id in self.known.vectors:
            structural = node.id in self.structural_names
            self.constants[node.id] = as_constant(node.id, self.known.vectors[node.id], structural=structural)
            return node
        if isinstance(node, ast.Name) and node.id == "x" and "x" in self.changing:
            return node
        self.known.length(node)  # it refuses what is no vector
        return self.fold(node)

    def _structural(self, node: ast.expr) -> ast.expr:
        return replace(self, is_structural=True).fold(node)

    def _sum(self, call: ast.Call) -> ast.Call:
        term, *ends = call.args
        if not ends and "d" in self.known.variables:
            self.constants["d"] = as_constant("d", self.known.variables["d"], structural=True)
        folded_term = replace(self, in_sum=True).fold(term)
        return ast.Call(call.func, [folded_term, *map(self._structural, ends)], [])

    def _power(self, power: ast.BinOp) -> ast.expr:
        base, exponent = power.left, power.right
        if self._is_known(base) and not (self.must_be_exact or self.is_structural):
            decay = self.known.number(base)
            if 0 < decay < 1:  # lambda^(t - 1) then costs an exponential, and not a logarithm as well
                product = ast.BinOp(self._named(np.log(decay)), ast.Mult(), self.fold(exponent))
                return ast.Call(ast.Name("exp"), [product], [])
        if not trees.names_in(exponent):  # it stays a literal, so that t^0.5 compiles to a root
            return ast.BinOp(self.fold(base), power.op, ast.Constant(float(self.known.number(exponent))))
        return self._with_folded_children(power)


def _jumps(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return trees.function_name(node) in _JUMPING_FUNCTIONS
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Mod | ast.FloorDiv)
    return trees.is_test(node)
