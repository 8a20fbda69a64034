"""The arguments that an entry may ask for, and the fixed data that entries share."""

import inspect
import math

import numpy as np

SHAPES = {
    "x": (6,),  # a position
    "g": (6,),  # a gradient
    "m": (6,),  # a first moment
    "v": (6,),  # a second moment, which is positive
    "W": (3, 4),  # a layer's weights
    "G": (3, 4),  # their gradient
    "A": (3, 3),
    "t": (),  # a step number
}

_random = np.random.default_rng(0)
FEATURES = _random.normal(size=(8, 6))
TARGETS = _random.normal(size=8)
SIGNS = np.array([1, -1, -1, 1, 1, 1, -1, 1])
LABELS = np.array([0, 2, 1, 1, 0, 2, 2, 1])


def unpacked(row):
    """Every argument, as a view of the row."""
    arguments, first = {}, 0
    for name, shape in SHAPES.items():
        size = math.prod(shape)
        arguments[name] = row[first : first + size].reshape(shape) if shape else row[first]
        first += size
    return arguments


def points(count, zeros=False):
    """Seeded rows. With `zeros`, every other row has one exact zero in x and one in g."""
    random = np.random.default_rng(1)
    rows = random.normal(size=(count, sum(math.prod(shape) for shape in SHAPES.values())))
    for number, row in enumerate(rows):
        arguments = unpacked(row)
        arguments["v"][:] = random.uniform(0.05, 2, size=6)
        row[-1] = number + 1  # t
        if zeros and number % 2:
            arguments["x"][random.integers(6)] = 0
            arguments["g"][random.integers(6)] = 0
    return rows


def entries(topic):
    """The public functions of a topic's module, by name."""
    functions = inspect.getmembers(topic, inspect.isfunction)
    return {name: f for name, f in functions if f.__module__ == topic.__name__ and not name.startswith("_")}


def on_a_row(entry):
    """The entry as a function from a row to a list of arrays."""
    names = list(inspect.signature(entry).parameters)

    def function(row):
        arguments = unpacked(row)
        answers = entry(*[arguments[name] for name in names])
        return list(answers) if isinstance(answers, tuple) else [answers]

    return function
