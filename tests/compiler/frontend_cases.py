"""Run a line of NumPy code plainly and on traced arrays, and say how the two differ. Nothing is compiled."""

import ast
import copy
import warnings

import numpy as np

from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.graph import DTYPES, apply
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.passes.evaluation import evaluate

_random = np.random.default_rng(0)

# What the code may use. All of these differ between runs, as far as the front end knows.
ARGUMENTS = {
    "s": np.float64(0.7),
    "k": np.int64(1),
    "q": np.True_,
    "x": np.array([0.3, -1.2, 2.5, 0.0, -0.4, 1.6]),
    "y": _random.normal(size=6),
    "i": np.array([2, 0, -3, 5, 1, 4]),
    "m": np.array([True, False, True, True, False, False]),
    "odd": np.array([1.5, np.nan, -np.inf, 0.5, np.inf, -2.0]),
    "p": np.array([2, 0, 1]),
    "A": _random.normal(size=(3, 4)),
    "I": _random.permutation(12).reshape(3, 4) - 4,
    "M": _random.normal(size=(3, 4)) > 0,
    "S": _random.normal(size=(3, 3)),
    "T": _random.normal(size=(2, 3, 4)),
}


class Fault(Exception):
    """A requirement that a run would break."""


def _run(code, namespace):
    """The value of the last of some statements."""
    *statements, last = ast.parse(code).body
    exec(compile(ast.Module(statements, []), "<case>", "exec"), namespace)
    return eval(compile(ast.Expression(last.value), "<case>", "eval"), namespace)


def _namespace(arguments, extras):
    return {"__name__": "case", "np": np, "copy": copy, **arguments, **extras}


def _leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value]


def _description(values, layout, is_array, views):
    """All that code can tell of an array but its values. Its layout decides whether a later `ravel` is a view."""
    return {
        "shape": values.shape,
        "kind": values.dtype.kind,
        "is an array": is_array,
        "is a view of": views,
        "is contiguous": layout.flags.c_contiguous,
    }


def on_numpy(code, **extras):
    """The values and the description of each answer, and then of each argument afterwards."""
    arguments = copy.deepcopy(ARGUMENTS)
    with warnings.catch_warnings(action="ignore"):
        answers = _leaves(_run(code, _namespace(arguments, extras)))
    found = []
    for answer in (*answers, *arguments.values()):
        values = np.asarray(answer)
        views = [name for name, argument in arguments.items() if np.shares_memory(values, argument)]
        found.append((values, _description(values, values, isinstance(answer, np.ndarray), views)))
    return found


def _root(storage):
    return _root(storage._whole) if "_whole" in vars(storage) else storage


def on_traced(code, **extras):
    """The same from the graph. It raises `Fault` where a run would end."""
    slots = {
        name: apply(Slot(100 * n, np.shape(value), value.dtype)) for n, (name, value) in enumerate(ARGUMENTS.items())
    }
    leaves = {slots[name]: np.asarray(value) for name, value in ARGUMENTS.items()}
    arguments = {name: result(slot) for name, slot in slots.items()}
    namespace = _namespace(arguments, extras)
    with tracing([namespace]) as recording, warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        answers = [*_leaves(_run(code, namespace)), *arguments.values()]
        nodes = [node_of(answer) for answer in answers]
    for holds, message in recording.requirements:
        if not evaluate([holds], leaves)[0]:
            raise Fault(message)
    found = []
    for answer, values in zip(answers, evaluate(nodes, leaves), strict=True):
        if not isinstance(answer, Traced):
            description = _description(values, np.asarray(answer), isinstance(answer, np.ndarray), [])
        elif answer.is_scalar:
            description = _description(values, answer.positions, False, [])
        else:
            views = [name for name, each in arguments.items() if each.storage is _root(answer.storage) and answer.size]
            description = _description(values, answer.positions, True, views)
        found.append((values, description))
    return found


def assert_alike(found, expected):
    assert len(found) == len(expected), "the number of answers differs"
    for (ours, our_description), (theirs, their_description) in zip(found, expected, strict=True):
        assert our_description == their_description, f"{our_description} is not {their_description}"
        np.testing.assert_allclose(ours.astype(float), theirs.astype(float), rtol=1e-12, atol=1e-12)


def assert_as_numpy(code):
    assert_alike(on_traced(code), on_numpy(code))


def is_in_kernel_types(answers):
    """Small integers count, since int64 holds them."""
    return all(values.dtype in DTYPES or values.dtype.kind == "i" for values, _ in answers)


def lines(text):
    return [line.strip() for line in text.strip().splitlines() if line.strip()]
