"""The value of a formula. Its variables may be numbers, words, NumPy arrays or traced arrays."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import ClassVar, cast

import numpy as np

from saddlesim.arrays import Array, Real, Truth
from saddlesim.errors import InputError
from saddlesim.formulas import trees
from saddlesim.formulas.operations import ARITHMETIC, COMPARISONS, CONSTANTS, FUNCTIONS, REDUCTIONS
from saddlesim.formulas.parsing import parse
from saddlesim.formulas.spelling import unknown_name
from saddlesim.limits import MAX_D

type Value = Real | Truth | str

_NUMBERS = (float, int, np.integer, np.floating, Fraction)


def evaluate(formula: str, variables: Mapping[str, object]) -> Value:
    """The value of a formula in numbers, words and columns.

    Parameters
    ----------
    formula : str
        The text.
    variables : mapping
        The value of each name. An array is a column, such as one with a value for each run, and the
        formula is worked out for each of its rows.

    Examples
    --------
    >>> evaluate("sum(a^i, 1, 2)", {"a": np.array([2, 3])})
    array([ 6., 12.])
    """
    with np.errstate(all="ignore"):
        return Evaluator(variables).value(parse(formula).tree)


@dataclass(frozen=True)
class Evaluator:
    """Works out the nodes of a tree that the parser has accepted.

    Attributes
    ----------
    variables : mapping
        Numbers, words and columns, by name.
    vectors : mapping
        What may take an index or be summed over: x, and parameters that are lists.
    chosen : bool or array of bool
        In a branch of `a if test else b`, the terms of the sum for which that branch counts.
    repeats : int
        How often the sums around this one, taken term by term, work it out.
    """

    operators: ClassVar[Mapping[type[ast.operator], Callable[[Real, Real], Real]]] = ARITHMETIC

    variables: Mapping[str, object]
    vectors: Mapping[str, Array] = field(default_factory=dict)
    chosen: Truth = True
    repeats: int = 1

    def value(self, node: ast.expr) -> Value:
        """A number, a word, or true or false."""
        match node:
            case ast.Constant():
                return _as_value(node.value)
            case ast.Name():
                return self._look_up(node.id)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.UnaryOp(op=ast.USub()):
                return -self.number(node.operand)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.number(node.operand)
            case ast.UnaryOp(op=ast.Not()):
                return np.logical_not(self.test(node.operand))
            case ast.BoolOp(op=ast.And()):
                return reduce(np.logical_and, map(self.test, node.values))
            case ast.BoolOp(op=ast.Or()):
                return reduce(np.logical_or, map(self.test, node.values))
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp():
                return self._choose(node, Evaluator.value)
            case ast.Subscript():
                return self._entries(node)
            case ast.Call() if trees.is_sum(node):
                return self._sum(node)
            case ast.Call():
                return FUNCTIONS[trees.function_name(node)].apply(*map(self.number, node.args))
        raise AssertionError(f"the parser admits no {type(node).__name__} here")

    def number(self, node: ast.expr) -> Real:
        """A value to calculate with. True counts as 1 and false as 0."""
        value = self._number_or_word(node)
        if _is_word(value):
            raise InputError(f"cannot calculate with {ast.unparse(node)}, which is not a number")
        return cast(Real, value)

    def test(self, node: ast.expr) -> Truth:
        """A value to decide by. Any number but 0 counts as true."""
        if trees.is_test(node):
            return cast(Truth, self.value(node))
        return self.number(node) != 0

    def _number_or_word(self, node: ast.expr) -> Value:
        # Booleans become reals here, since to NumPy true + true is true and -true is an error.
        if isinstance(node, ast.IfExp):
            return self._choose(node, Evaluator._number_or_word)
        value = self.value(node)
        if isinstance(value, float) or _is_word(value):
            return value
        if _is_known(value):
            return np.asarray(value, float)[()]
        return np.where(value, 1.0, 0.0) if trees.is_test(node) else value

    def _look_up(self, name: str) -> Value:
        if name in self.variables:
            if self.variables[name] is None:
                raise InputError(f"{name} has no value")
            return _as_value(self.variables[name])
        if name in self.vectors:
            vector = self.vectors[name]
            if len(vector) == 1:
                return vector[0]
            if name == "x":  # a noise's std may be a formula in all of x, such as abs(x)
                return vector
            raise InputError(f"{name} is a vector; write {name}[1], {name}[i] or sum({name})")
        if name in CONSTANTS:
            return np.float64(CONSTANTS[name])
        raise unknown_name(name, [*self.variables, *self.vectors])

    def _arithmetic(self, node: ast.BinOp) -> Real:
        # a + b + c + ... leans to the left, and may be too deep for recursion.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        result = self.number(chain[-1].left)
        for link in reversed(chain):
            result = self.operators[type(link.op)](result, self.number(link.right))
        return result

    def _compare(self, node: ast.Compare) -> Truth:
        left, links = self._number_or_word(node.left), []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operand, ast.List | ast.Tuple):
                matches = [_compared(left, ast.Eq(), self._number_or_word(entry)) for entry in operand.elts]
                found = reduce(np.logical_or, matches) if matches else np.False_
                links.append(found if isinstance(operator, ast.In) else np.logical_not(found))
            else:
                right = self._number_or_word(operand)
                links.append(_compared(left, operator, right))
                left = right
        return reduce(np.logical_and, links)

    def _choose(self, node: ast.IfExp, of_branch: Callable[[Evaluator, ast.expr], Value]) -> Value:
        test = self.test(node.test)
        if isinstance(test, bool | np.bool_):
            return of_branch(self, node.body if test else node.orelse)
        if_true = if_false = self
        if _is_known(test):
            if_true = replace(self, chosen=self.chosen & test)
            if_false = replace(self, chosen=self.chosen & ~test)
        return np.where(test, if_true._number_or_word(node.body), if_false._number_or_word(node.orelse))

    def length(self, vector: ast.expr) -> int:
        """The number of entries of a named vector, or of a list that is written out."""
        if isinstance(vector, ast.List | ast.Tuple) and vector.elts:
            return len(vector.elts)
        if isinstance(vector, ast.Name) and vector.id in self.vectors:
            return len(self.vectors[vector.id])
        if isinstance(vector, ast.Name):
            self._look_up(vector.id)  # an unknown name has a message of its own
        raise InputError(f"{ast.unparse(vector)} is not a vector; a product is written {ast.unparse(vector)}*(...)")

    def _entries(self, node: ast.Subscript) -> Value:
        places = self._places(node)
        if isinstance(node.value, ast.List | ast.Tuple):
            entries = [self._number_or_word(entry) for entry in node.value.elts]
            if places.ndim == 0:
                return entries[int(places)]
            picked = entries[0]
            for place in range(1, len(entries)):
                picked = np.where(places == place, entries[place], picked)
            return picked
        assert isinstance(node.value, ast.Name)
        vector = self.vectors[node.value.id]
        if places.ndim == 0:
            return vector[int(places)]
        if np.all(np.diff(places) == 1):
            return vector[int(places[0]) : int(places[-1]) + 1]
        return vector[places]

    def _places(self, node: ast.Subscript) -> np.ndarray:
        """Where an index points, counted from 0."""
        length, index = self.length(node.value), self.number(node.slice)
        if not _is_known(index):
            raise InputError(f"the index in {ast.unparse(node)} must not change during a run")
        fits = np.asarray((index % 1 == 0) & (index >= 1) & (index <= length))
        wrong = ~fits & self.chosen
        if wrong.any():
            raise _bad_index(node, np.broadcast_to(index, wrong.shape)[wrong][0], length)
        # A term for which this branch does not count may read any entry.
        return np.where(fits, index, 1).astype(int) - 1

    def _sum(self, call: ast.Call) -> Real:
        term, reduction = call.args[0], REDUCTIONS[trees.function_name(call)]
        # In a sum, a vector without an index stands for its i-th entry.
        whole = {name: self.vectors[name] for name in sorted(trees.unindexed_names(term)) if name in self.vectors}
        i = self._range(call, whole)
        if len(i) == 0:
            return np.float64(reduction.of_nothing)
        if not self._must_go_term_by_term(term):
            terms = replace(self, variables={**self.variables, **whole, "i": i}, chosen=True).number(term)
            return reduction.of_array(terms if np.ndim(terms) else np.broadcast_to(terms, i.shape))

        def term_at(place: int) -> Real:
            entries = {name: vector[place] for name, vector in whole.items()}
            variables = {**self.variables, **entries, "i": i[place]}
            return Evaluator(variables, self.vectors, repeats=self.repeats * len(i)).number(term)

        return reduce(reduction.of_pair, map(term_at, range(len(i))))

    def _must_go_term_by_term(self, term: ast.expr) -> bool:
        """All terms are worked out as one array, unless each is itself a column or has a sum of its own length."""
        others = trees.names_in(term) - {"i", *self.vectors}
        has_column = any(np.ndim(_as_value(self.variables.get(name, 0))) for name in others)
        return has_column or trees.has_inner_ends_in_i(term)

    def _range(self, call: ast.Call, whole: Mapping[str, Array]) -> Array:
        """The values of i. It refuses a sum that would skip entries of a vector without being told to."""
        term, *ends = call.args
        if ends:
            first, last = map(self._end, ends)
        elif whole and "x" not in whole and "i" not in trees.names_in(term):
            first, last = 1, len(next(iter(whole.values())))
        else:
            first, last = 1, self._end(ast.Name("d"))
            for indexed in trees.indexed_by_i_alone(term):
                if self.length(indexed) > last:
                    raise InputError(
                        f"{ast.unparse(indexed)} has {self.length(indexed)} entries, but the sum stops at d = {last}; "
                        f"change d, or give the ends, as in sum(term, 1, {self.length(indexed)})"
                    )
        for name, vector in whole.items():
            if (first, last) != (1, len(vector)):
                raise InputError(
                    f"{name} has {len(vector)} entries, but the sum runs from {first} to {last}; "
                    f"for a part of it, give the ends and write {name}[i]"
                )
        if (last - first) * self.repeats > MAX_D:
            raise InputError(f"a sum may have at most {MAX_D:,} terms, times those of any sum in whose i it ends")
        return first + np.arange(max(last - first + 1, 0), dtype=float)

    def _end(self, node: ast.expr) -> int:
        end = self.number(node)
        if not isinstance(end, float):
            raise InputError(f"{ast.unparse(node)} is an end of a sum, so it must be one fixed number")
        if not end.is_integer():
            raise InputError(f"{ast.unparse(node)} is an end of a sum, so it must be whole, not {end:g}; use floor()")
        return int(end)


def _as_value(given: object) -> Value:
    """Numbers become NumPy's floats, which overflow to infinity where Python's integers would compute 9^9^9."""
    if isinstance(given, bool):
        return np.bool_(given)
    if isinstance(given, _NUMBERS):
        try:
            return np.float64(float(given))
        except OverflowError:
            return np.float64(-np.inf if given < 0 else np.inf)
    return cast(Value, given)


def _is_known(value: Value) -> bool:
    """Whether a number or a test has its value now, as a traced one has not."""
    return isinstance(value, int | float | np.generic | np.ndarray)


def _is_word(value: Value) -> bool:
    """Whether this is a word, or a column of words."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind not in "biuf"
    return isinstance(value, str)


def _compared(left: Value, operator: ast.cmpop, right: Value) -> Truth:
    if _is_word(left) != _is_word(right):
        if not isinstance(operator, ast.Eq | ast.NotEq):
            raise InputError("a word is neither less nor greater than a number")
        if isinstance(left, str) or isinstance(right, str):
            return np.bool_(isinstance(operator, ast.NotEq))
    try:
        return COMPARISONS[type(operator)](left, right)
    except TypeError:
        raise InputError("these values can be compared only with == and !=") from None


def _bad_index(node: ast.Subscript, index: float, length: int) -> InputError:
    vector = ast.unparse(node.value)
    if not index.is_integer():
        advice = "an index must be whole"
    elif "i" in trees.names_in(node.slice):
        advice = "limit the sum, as in sum(term, 1, d - 1), or guard the term, as in x[i+1] if i < d else 0"
    elif index < 1:
        last = "d" if vector == "x" else length
        advice = f"entries count from 1, so the first is {vector}[1] and the last {vector}[{last}]"
    else:
        advice = f"d is {length}" if vector == "x" else f"{vector} is too short"
    return InputError(f"the index in {ast.unparse(node)} reaches {index:g}, outside 1 to {length}; {advice}")
