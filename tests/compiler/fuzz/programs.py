"""Random functions of a row, grown one statement at a time on NumPy.

A kernel fuses products into sums and adds in another order, and a function such as `floor` or `argmax` can
turn that last bit into another answer. So each statement also runs in two disturbed copies of the variables,
in which every rounded result is moved by several hundred ulp, in opposite directions. A statement that
lets them drift apart is ill-conditioned, and is left out.
"""

import warnings
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from compiler.comparison import agree
from compiler.fuzz.operands import Blanks, Unfit
from compiler.fuzz.statements import FAMILIES, HELPERS, Rounding

POINTS = np.random.default_rng(0).normal(size=(6, 36))
OPENINGS = 4  # variables that a program takes from the row
LENGTH = 14  # statements that follow
MOST_ELEMENTS = 36
LARGEST_VALUE = 200
DISTURBANCE = 1e-13
TRIES = 10  # for each form that is drawn

_NOISE = np.random.default_rng(1).uniform(-DISTURBANCE, DISTURBANCE, size=(OPENINGS + LENGTH, MOST_ELEMENTS))
_PREAMBLE = f"import numpy as np\n\n\n{HELPERS}"
_FROM_THE_ROW = [
    "row[:3]",
    "row[3:7] * 2",
    "row[7:13].copy()",
    "row[12:24].reshape(3, 4)",
    "row[24:33].reshape(3, 3).T",
    "row[:12].reshape(2, 3, 2) * 1.0",
    "row[35]",
    "np.floor(2 * row[14:18]).astype(int)",
    "(4 * row[18:24]).astype(int).reshape(2, 3)",
    "row[30:33] > 0",
    "row[24:36].reshape(3, 4) < 0.5",
]


class IllConditioned(Unfit):
    """Rounding could change the statement's result."""


@dataclass(frozen=True)
class Statement:
    text: str
    written: str  # the variable that it makes or changes
    rounding: Rounding = Rounding.NONE


@dataclass(frozen=True)
class Program:
    source: str  # of a module with the function `program(row)`
    ill_conditioned: int  # how many statements were left out as such


@cache
def _globals():
    names = {}
    exec(_PREAMBLE, names)
    return names


class _Trial:
    """The variables at one point. `direction` is 0 for plain NumPy, and 1 or -1 for a disturbed copy."""

    def __init__(self, point, direction):
        self.variables, self.direction = {"row": point.copy()}, direction

    def run(self, statement, code, noise):
        exec(code, _globals(), self.variables)
        value = self.variables[statement.written]
        if not isinstance(value, np.ndarray | np.generic) or value.dtype not in (np.float64, np.int64, np.bool_):
            raise Unfit
        if not 0 < value.size <= MOST_ELEMENTS or value.ndim > 3:
            raise Unfit
        if self.direction and statement.rounding is not Rounding.NONE and value.dtype == np.float64:
            scale = np.abs(value) if statement.rounding is Rounding.RELATIVE else np.abs(value) + 1
            self.variables[statement.written] += self.direction * scale * noise[: value.size].reshape(value.shape)

    def numbers(self):
        return np.concatenate(list(self.variables.values()), axis=None)


class _Draft:
    """The statements so far, and their results at every point."""

    def __init__(self):
        self.statements = []
        self._restart()

    def variables(self):
        return {name: value for name, value in self._plain[0].variables.items() if name != "row"}

    def append(self, statement):
        try:
            self._run(statement, len(self.statements))
            self._check()
        except Unfit:
            self._undo(statement)
            raise
        self.statements.append(statement)

    def _undo(self, statement):
        is_new = all(statement.written != earlier.written for earlier in self.statements)
        if is_new:
            for trial in self._plain + self._up + self._down:
                trial.variables.pop(statement.written, None)
        else:
            self._restart()

    def _restart(self):
        self._plain, self._up, self._down = ([_Trial(point, way) for point in POINTS] for way in (0, 1, -1))
        for line, statement in enumerate(self.statements):
            self._run(statement, line)

    def _run(self, statement, line):
        with warnings.catch_warnings(action="error"):
            try:
                code = compile(statement.text, "<statement>", "exec")
                for trial in self._plain + self._up + self._down:
                    trial.run(statement, code, _NOISE[line])
            except (TypeError, ValueError, IndexError, Warning) as error:
                raise Unfit from error

    def _check(self):
        plain, up, down = (np.array([t.numbers() for t in trials]) for trials in (self._plain, self._up, self._down))
        if not np.all(np.abs(plain) <= LARGEST_VALUE):
            raise Unfit
        if not (agree(up, plain).all() and agree(down, plain).all()):
            raise IllConditioned


def _statement(random, family, form, variables):
    new = f"v{len(variables)}"
    blanks = Blanks(random, variables, new)
    text = blanks.fill(form)
    return Statement(text, new if "{new}" in form else blanks.subject_name, family.rounding)


def random_program(seed):
    random, draft, ill_conditioned = Random(seed), _Draft(), 0
    for number, text in enumerate(random.sample(_FROM_THE_ROW, OPENINGS)):
        draft.append(Statement(f"v{number} = {text}", f"v{number}"))

    while len(draft.statements) < OPENINGS + LENGTH:
        (family,) = random.choices(FAMILIES, weights=[family.weight for family in FAMILIES])
        form = random.choice(family.forms)
        for _ in range(TRIES):
            try:
                draft.append(_statement(random, family, form, draft.variables()))
                break
            except IllConditioned:
                ill_conditioned += 1
                break
            except Unfit:
                continue

    # Some variables are not returned, which leaves the compiler free to fuse them away.
    *names, last = draft.variables()
    returned = [name for name in names if random.random() < 0.7] + [last]
    lines = [statement.text for statement in draft.statements] + [f"return [{', '.join(returned)}]"]
    body = "".join(f"    {line}\n" for line in lines)
    return Program(f"{_PREAMBLE}\n\ndef program(row):\n{body}", ill_conditioned)
