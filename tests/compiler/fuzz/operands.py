"""Text for the blanks of one statement, chosen by looking at the variables' values on NumPy."""

import numpy as np
from compiler.fuzz.statements import WORDS

TRIES = 30


class Unfit(Exception):
    """Nothing was found for a blank, or NumPy does not accept the statement."""


def broadcast(first, second):
    """The shape of the result, or None."""
    try:
        return np.broadcast_shapes(first, second)
    except ValueError:
        return None


class Blanks(dict):
    """A mapping for `str.format_map`. The blank {name} is a word from `WORDS`, or what the method `name` returns.

    Each statement has a subject, which the other blanks suit. It is {a}, or {target} or {variable} if it is written to.
    """

    def __init__(self, random, variables, new):
        super().__init__(new=new)
        self.random, self.variables = random, variables
        self.subject_name = self._name()
        self["variable"] = self.subject_name
        self["a"] = self["target"] = self._view(self.subject_name)

    def fill(self, form):
        if "{variable}" in form:
            self["a"] = self["variable"]
        self.subject = self._value(self["a"])
        return form.format_map(self)

    def __missing__(self, name):
        self[name] = self.random.choice(WORDS[name]) if name in WORDS else getattr(self, name)()
        return self[name]

    def b(self):
        """What broadcasts with the subject."""
        if self.random.random() < 0.2:
            return self["constant"]
        return self._operand(lambda value: broadcast(value.shape, self.subject.shape) is not None)

    c = b

    def other(self):
        return self._operand(lambda value: True)

    def same(self):
        """What has the subject's shape."""
        return self._operand(lambda value: value.shape == self.subject.shape)

    def scalar(self):
        if self.random.random() < 0.5:
            return self["constant"]
        return self.other() + ".max()"

    def factor(self):
        """The right side of a matrix product."""
        self._need_an_axis()
        inner = self.subject.shape[-1]
        return self._operand(lambda value: value.ndim > 0 and value.shape[max(value.ndim - 2, 0)] == inner)

    def mask(self):
        """Booleans of the subject's shape."""
        text = self.same()
        if self._value(text).dtype == bool:
            return text
        return f"({text} {self.random.choice('<>')} {self.random.choice(['0', '0.4', '-0.6'])})"

    def fit(self):
        """What can be assigned to the subject."""
        return self._assignable(self.subject)

    def fit_key(self):
        self._need_an_axis()
        return self._assignable(self._value(f"{self['a']}[{self['key']}]"))

    def fit_row(self):
        self._need_an_axis()
        return self._assignable(self.subject[0])

    def key(self):
        self._need_an_axis()
        return self._key(self.subject.shape)

    def rows(self):
        """A list of positions on the first axis, which may repeat."""
        return self._positions(axis=0)

    def columns(self):
        return self._positions(axis=-1)

    def computed_row(self):
        """A position on the first axis that differs from point to point."""
        self._need_an_axis()
        return f"np.argmax({self.other()}) % {len(self.subject)}"

    def axis(self):
        self._need_an_axis()
        return self.random.randrange(-self.subject.ndim, self.subject.ndim)

    def axes(self):
        """The further arguments of a reduction."""
        options = [""]
        if self.subject.ndim > 0:
            options += [f", axis={self.axis()}", f", axis={self.axis()}, keepdims=True", ", keepdims=True"]
        if self.subject.ndim > 2:
            options += [", axis=(0, 2)", ", axis=(-1, 1), keepdims=True"]
        return self.random.choice(options)

    def reshaped(self):
        size = self.subject.size
        divisor = self.random.choice([n for n in range(1, size + 1) if size % n == 0])
        return self.random.choice(["-1", f"{divisor}, -1", f"-1, {divisor}", f"({divisor}, 1, -1)"])

    def _need_an_axis(self):
        if self.subject.ndim == 0:
            raise Unfit

    def _value(self, text):
        return eval(text, {}, self.variables)

    def _name(self):
        """Recent variables are likelier, so that statements build on each other."""
        names = list(self.variables)
        return self.random.choices(names, weights=range(3, len(names) + 3))[0]

    def _view(self, name):
        """The variable, or some view of it."""
        shape = self.variables[name].shape
        if not shape or self.random.random() < 0.6:
            return name
        return name + self.random.choice([".T", ".ravel()", f"[{self._key(shape)}]", f"[{self._key(shape)}]"])

    def _operand(self, suits):
        for _ in range(TRIES):
            text = self._view(self._name())
            if suits(self._value(text)):
                return text
        raise Unfit

    def _assignable(self, place):
        def suits(value):
            # Between overlapping vectors with unequal strides, NumPy's result depends on the order in which it copies.
            if place.ndim == 1 and np.shares_memory(value, place) and value.strides != place.strides:
                return False
            return broadcast(value.shape, place.shape) == place.shape

        return self["constant"] if self.random.random() < 0.15 else self._operand(suits)

    def _positions(self, axis):
        self._need_an_axis()
        length = self.subject.shape[axis]
        return [self.random.randrange(-length, length) for _ in range(3)]

    def _key(self, shape):
        """A basic index that selects at least one element."""
        count = self.random.randint(1, len(shape))
        if self.random.random() < 0.2:
            parts = ["...", *[self._part(length) for length in shape[-count:]]]
        else:
            parts = [self._part(length) for length in shape[:count]]
        if self.random.random() < 0.1:
            parts.append("None")
        return ", ".join(parts)

    def _part(self, length):
        first = self.random.randrange(length)
        stop = self.random.randint(first + 1, length)
        options = [
            first,
            first - length,
            ":",
            "::-1",
            "::2",
            f"{first}:",
            f":{stop}",
            f"{first}:{stop}",
            f"{first}::-2",
        ]
        return str(self.random.choice(options))
