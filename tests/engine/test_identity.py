"""A cell's identity changes whenever its rows would, and not otherwise."""

import os
import sys
from dataclasses import dataclass
from types import ModuleType

import numpy as np
import pytest
import scipy.special
from support import script

import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.scenario.schema import Scenario

LEVEL = 0.1


def identities(**keys):
    defaults = {"landscape": ss.Staib(), "optimizer": ss.SGD(0.01), "noise": ss.Gaussian([1, 0.1])}
    return prepare(Scenario.read(defaults | keys)).cells["cell.identity"].tolist()


def curved(curvature):
    class Bowl(ss.Landscape):
        d = 2

        def value(self, x):
            return x @ x

        def hessian_at(self, x):
            return curvature * np.eye(2)

    return {"landscape": Bowl()}


class Last(ss.Measure):
    def initial_state(self, here):
        return {"last": 0.0}

    def observe(self, here, optimizer):
        self.last = here.x[0]


def derives(factor):
    class Scaled(Last):
        def prepare(self):
            self.scale = factor * 1.0

        def observe(self, here, optimizer):
            self.last = self.scale * here.x[0]

        def result(self, steps):
            return self.last

    return {"measures": Scaled()}


def reports(function, level=1.0):
    class Reported(Last):
        def prepare(self):
            self.level = level

        def result(self, steps):
            return function(self)

    return {"measures": Reported()}


def above(threshold):
    return reports(lambda self: (np.abs(self.last) > threshold) * 1.0)


def above_in_plain_python(threshold):
    return reports(lambda self: np.array([1.0 if value > threshold else 0.0 for value in self.last]))


def through_scipy(level):
    return reports(lambda self: scipy.special.j0(self.last / self.level), level)


@dataclass(frozen=True)
class Settings:
    level: float

    def passes(self, value):
        return float(value > self.level)


def through_an_object(level):
    settings = Settings(level)
    return reports(lambda self: np.array([settings.passes(value) for value in self.last]))


class Scaler:
    def __init__(self, factor):
        self.scale = lambda value: factor * value

    def __mul__(self, values):
        return np.array([self.scale(float(value)) for value in values])


def through_an_operator(factor):
    scaler = Scaler(factor)
    return reports(lambda self: scaler * self.last)


def past_a_handler(factor):
    def function(self):
        try:
            return np.array([factor * float(value) for value in self.last])
        except Exception:
            return self.last

    return reports(function)


def starts_with(share):
    class Heavy(ss.Optimizer):
        def initial_state(self, here):
            return {"m": share * here.x}

        def direction(self, g, here):
            self.m = 0.9 * self.m + g
            return self.m

    return {"optimizer": Heavy(0.01), "start": {"radius": 0.1}}


EDITS = {
    "the last bit of a parameter": lambda a: {"optimizer": ss.SGD(0.01 + (a - 2) * np.spacing(0.01))},
    "the last bit of an array": lambda a: {"noise": ss.Gaussian([1, 0.1 + (a - 2) * np.spacing(0.1)])},
    "a number in a schedule": lambda a: {"optimizer": ss.SGD(f"{a} / t")},
    "the burn-in": lambda a: {"optimizer": ss.RMSProp(0.01, burn_in=a)},
    "the seed": lambda a: {"seed": a},
    "the seed of a random start": lambda a: {"seed": a, "noise": [], "start": {"radius": 0.1}},
    "the size of a random start": lambda a: {"start": {"radius": a}},
    "the rotation": lambda a: {"rotate": a},
    "a milestone": lambda a: {"milestone": ss.ValueBelow(-a)},
    "the budget under tail_f": lambda a: {"measures": "tail_f", "max_steps": 100 * a},
    "hessian_at": curved,
    "a float that a measure derives": derives,
    "a threshold in result": above,
    "the same in plain Python": above_in_plain_python,
    "an attribute under SciPy": through_scipy,
    "an object that result uses": through_an_object,
    "an operator that result uses": through_an_operator,
    "a branch that tracing does not take": past_a_handler,
    "initial_state under a random start": starts_with,
}


@pytest.mark.parametrize("edit", EDITS)
def test_it_changes_with(edit):
    version = EDITS[edit]
    assert identities(**version(2)) == identities(**version(2)) != identities(**version(3))


def test_it_changes_with_a_global_that_plain_python_reads(monkeypatch):
    def passes(value):
        return float(value > LEVEL)

    keys = reports(lambda self: np.array(list(map(passes, self.last))))
    before = identities(**keys)
    monkeypatch.setitem(passes.__globals__, "LEVEL", 0.2)
    assert identities(**keys) != before


def test_it_changes_with_a_module_or_a_file_that_result_opens(tmp_path, monkeypatch):
    def function(self):
        from limits_of_mine import far

        return np.array([float(value > far) + value * float((tmp_path / "scale").read_text()) for value in self.last])

    def version(far, scale):
        monkeypatch.setitem(sys.modules, "limits_of_mine", ModuleType("limits_of_mine"))
        sys.modules["limits_of_mine"].far = far
        (tmp_path / "scale").write_text(scale)
        return identities(**reports(function))[0]

    assert version(5, "1") == version(5, "1")
    assert len({version(5, "1"), version(6, "1"), version(5, "2")}) == 3


@pytest.mark.parametrize("function", [lambda self: self.last / self.last.max(), lambda self: np.cumsum(self.last)])
def test_a_result_that_looks_across_runs_is_refused(function):
    with pytest.raises(ss.InputError, match="another value when other runs come with it"):
        identities(**reports(function))


@pytest.mark.parametrize("label", ["d", "step"])
def test_a_measure_cannot_take_a_columns_name(label):
    with pytest.raises(ss.InputError, match="is already a column"):
        identities(measures=ss.TailF(label=label))


def test_it_ignores_names_and_unused_attributes():
    class One(ss.Optimizer):
        beta: float = 0.9

        def initial_state(self, here):
            return {"m": np.zeros(self.d)}

        def direction(self, g, here):
            self.m = self.beta * self.m + g
            return self.m

    class Another(ss.Optimizer):
        unused: float = 5.0
        decay: float = 0.9

        def prepare(self):
            self.salt = np.random.default_rng().random(3)

        def initial_state(self, here):
            return {"velocity": np.zeros(self.d)}

        def direction(self, gradient, at):
            self.velocity = self.decay * self.velocity + gradient
            return self.velocity

    assert identities(optimizer=One(0.01)) == identities(optimizer=Another(0.01, label="other"))


@pytest.mark.parametrize(
    ("one", "another"),
    [
        ({}, {"runs": 5, "max_steps": 7, "trace": True, "title": "New"}),
        ({"noise": []}, {"noise": [], "seed": 1}),
        ({"optimizer": ss.SGD("1/t")}, {"optimizer": ss.SGD("(1) / t")}),
        ({"measures": ss.TailF()}, {"measures": ss.TailF(label="settled")}),
    ],
    ids=str,
)
def test_it_ignores(one, another):
    assert identities(**one) == identities(**another)


def test_it_ignores_the_other_cells():
    class Far(Last):
        level: float = 1.0

        def result(self, steps):
            return (self.last > self.level) * 1.0

    def at(*values):
        keys = {"noise": ss.Gaussian([1, "a"]), "measures": Far(level="a"), "optimizer": ss.RMSProp(burn_in="10 * a")}
        return identities(**keys, sweep={"a": list(values)})

    assert at(0.3, 0.1, 0.0) == at(0.3) + at(0.1) + at(0.0)


DENSE = """
import numpy as np
import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.scenario.schema import Scenario

class Derived(ss.Landscape):
    d = 200

    def prepare(self):
        a = np.random.default_rng(1).integers(9, size=(200, 200)) / 7
        self.h = np.linalg.eigvalsh(a @ a.T)

    def value(self, x):
        return self.h @ x**2

i = np.arange(200)
cov = 1 / (1 + np.abs(i[:, None] - i))
for keys in (
    {"landscape": ss.Staib(d=200), "noise": ss.Gaussian(cov=cov), "rotate": "random", "start": 0.1},
    {"landscape": ss.MatrixFactorization(target=cov[:12, :12])},
    {"landscape": "tensor_decomposition"},
    {"landscape": ss.PhaseRetrieval(d=200, signal=cov[0])},
    {"landscape": Derived()},
):
    print(*prepare(Scenario.read({"optimizer": "sgd", **keys})).cells["cell.identity"])
"""


def test_it_ignores_blas(tmp_path):
    def under(**environment):
        return script(DENSE, tmp_path, env=os.environ | environment).split()

    plain = under(OPENBLAS_NUM_THREADS="1")
    assert len(set(plain)) == 5
    assert under(OPENBLAS_NUM_THREADS="2") == plain
    # What a user's `prepare` gets from BLAS does differ between processors, and so would the rows.
    assert under(OPENBLAS_CORETYPE="Nehalem")[:-1] == plain[:-1]
