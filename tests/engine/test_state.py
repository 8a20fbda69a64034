"""A component's state behaves as it does on plain NumPy, and memory outside it is refused."""

from collections import deque, namedtuple
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace

import numpy as np
import pytest

import saddlesim as ss

START, CURVATURE, ETA = np.array([1.0, -2.0, 3.0, 0.5]), np.array([1.0, 2.0, 3.0, 4.0]), 0.05


def simulated(method, steps=8, **keys):
    return ss.simulate(ss.Quadratic(CURVATURE), method, start=START, runs=2, max_steps=steps, **keys).runs


def by_hand(method, steps):
    method, x = method.resolve({"d": 4}), START.copy()
    for name, value in method.initial_state(SimpleNamespace(x=x.copy())).items():
        setattr(method, name, value)
    for _ in range(steps):
        x = x - ETA * method.direction(CURVATURE * x, None)
    return x


Pair = namedtuple("Pair", "m v")


@dataclass
class Box:
    m: object = 0.0


@dataclass(frozen=True, slots=True)
class Frozen:
    total: np.ndarray


class Nested(ss.Optimizer):
    def initial_state(self, here):
        return {"a": {"pair": Pair(np.zeros(4), 1), "box": Box()}, "last": [here.x] * 2, "frozen": Frozen(np.ones(4))}

    def direction(self, g, here):
        pair = self.a["pair"]
        pair.m[:2] += g[2:]
        self.a["pair"] = Pair(pair.m, pair.v * 1.5)
        self.a["box"].m = 0.5 * self.a["box"].m + g
        self.last = [*self.last[1:], g]
        self.frozen.total[...] *= 0.9
        return pair.m / pair.v + self.a["box"].m + 0.1 * self.last[0] + self.frozen.total


class RingBuffer(ss.Optimizer):
    def initial_state(self, here):
        return {"count": 0, "seen": np.zeros((3, 4)), "rising": np.zeros(4, bool), "flips": np.zeros(4, int)}

    def direction(self, g, here):
        self.seen[self.count % 3] = g
        self.count += 1
        self.flips += self.rising ^ (g > 0)
        self.rising = g > 0
        return self.seen.sum(axis=0) / (1 + self.flips // 2)


class PythonCount(ss.Optimizer):
    """2 ** count passes the largest int64, and a Python int does not wrap around."""

    def initial_state(self, here):
        return {"count": 0}

    def direction(self, g, here):
        self.count += 1
        return g * 2**self.count * 2**-self.count


class StepDecay(ss.Optimizer):
    """Python's truth values add up, and its ints index, shift and pass 2^63, all at once."""

    betas: tuple = (0.5, 0.9)
    mode: str = "decay"

    @cached_property
    def table(self):
        return np.linspace(1, 2, 3) * self.betas[1]

    def initial_state(self, here):
        return {"n": 0, "doubling": 1}

    def direction(self, g, here):
        self.n += 1
        self.doubling *= 2
        decay = self.betas[0] ** ((self.n > 2) + (self.n > 20) - (self.n > 30)) if self.mode == "decay" else 1
        return g * decay * self.table[self.n % 3] * (1 + (self.n >> 4 & 1)) * self.doubling / 2.0**self.n


@pytest.mark.parametrize(("method", "steps"), [(Nested, 8), (RingBuffer, 40), (PythonCount, 70), (StepDecay, 70)])
def test_state_follows_numpy(method, steps):
    np.testing.assert_allclose(simulated(method(ETA), steps)["x"][1], by_hand(method(ETA), steps), rtol=1e-11)


def remembering(kept, remember):
    """A method that keeps something from `prepare`, and changes it in a step."""

    class Remembering(ss.Optimizer):
        def prepare(self):
            self.kept = kept()

        def direction(self, g, here):
            remember(self.kept, g)
            return g

    return Remembering(ETA)


@pytest.mark.parametrize(
    ("kept", "remember"),
    [
        (list, list.append),
        (lambda: deque(maxlen=3), deque.append),
        (Box, lambda box, g: setattr(box, "m", g)),
        (lambda: SimpleNamespace(calls=0), lambda kept, g: setattr(kept, "calls", kept.calls + 1)),
        (lambda: np.zeros(4), lambda array, g: np.add(array, g, out=array)),
        (lambda: np.zeros(4, int), lambda array, g: np.add(array, g > 0, out=array)),
        (lambda: np.random.default_rng(0), lambda generator, g: generator.random()),
    ],
)
def test_memory_on_self_is_refused(kept, remember):
    with pytest.raises(ss.InputError, match=r"self\.kept: it changes during a step; list it in initial_state"):
        simulated(remembering(kept, remember))


def test_memory_on_the_class_is_refused():
    class Counting(ss.Optimizer):
        calls = [0]

        def direction(self, g, here):
            self.calls[0] += 1
            return g * (self.calls[0] < 1000)

    with pytest.raises(ss.InputError, match=r"self\.calls: .*initial_state"):
        simulated(Counting())


def test_a_start_that_is_kept_on_self_is_refused():
    class Anchored(ss.Optimizer):
        def initial_state(self, here):
            self.anchor = here.x.copy()
            return {}

        def direction(self, g, here):
            return g + here.x - self.anchor

    with pytest.raises(ss.InputError, match=r"self\.anchor: .*return it from initial_state"):
        simulated(Anchored())


@pytest.mark.parametrize(
    ("first", "following", "message"),
    [
        (None, lambda old, g: g, "must give a number or an array"),
        ([], lambda old, g: [*old, g], "keep their number"),
        (np.zeros(2), lambda old, g: g, r"starts with shape \(2,\) but is given shape \(4,\)"),
    ],
)
def test_state_that_changes_its_form_is_refused(first, following, message):
    class Changing(ss.Optimizer):
        def initial_state(self, here):
            return {"kept": first}

        def direction(self, g, here):
            self.kept = following(self.kept, g)
            return g

    with pytest.raises(ss.InputError, match=message):
        simulated(Changing())


def test_changing_an_argument_changes_nothing_else():
    class Careless(ss.Optimizer):
        def direction(self, g, here):
            here.x[:] = 0
            here.gradient[:] = 0
            g *= 2
            return g / 2

    keys = {"measures": "mean_squared_gradient"}
    ours, plain = simulated(Careless(ETA), **keys), simulated(ss.SGD(ETA), **keys)
    np.testing.assert_allclose(ours["x"][0], plain["x"][0], rtol=1e-14)
    assert ours["mean_squared_gradient"][0] == pytest.approx(plain["mean_squared_gradient"][0], rel=1e-14)


def test_an_index_that_leaves_its_array_later_stops_the_simulation():
    class Overrun(ss.Optimizer):
        def initial_state(self, here):
            return {"count": 0}

        def direction(self, g, here):
            self.count += 1
            return g * np.ones(50)[self.count]

    assert (simulated(Overrun(ETA), steps=49)["status"] == "completed").all()
    with pytest.raises(ss.InputError, match=r"test_state.py, line \d+.*outside an axis of length 50, after 50 steps"):
        simulated(Overrun(ETA), steps=100)


@pytest.mark.parametrize(
    "factor", [lambda t: (t > 2) + (t > 3) + (t > 20), lambda t: 0.5 ** np.floor(0.3 * t + 0.1)], ids=["sum", "tie"]
)
def test_arithmetic_on_the_step_number_is_pythons_to_the_bit(factor):
    method = type("Scheduled", (ss.Optimizer,), {"direction": lambda self, g, here: g * factor(here.t)})
    x = ss.simulate(ss.Formula("-x1"), method(1), runs=1, max_steps=40).runs["x"][0]
    assert x[0] == sum(factor(float(t)) for t in range(1, 41))


def test_entries_that_start_as_one_array_are_refused_if_one_is_changed_in_place():
    class Shared(ss.Optimizer):
        def initial_state(self, here):
            return {"h": [np.zeros(self.d)] * 2}

        def direction(self, g, here):
            self.h[0] += g * (here.t > 10)
            return self.h[1]

    with pytest.raises(ss.InputError, match=r"self\.h\[0\] is changed in place, and self\.h\[1\] is the same array"):
        simulated(Shared())


@pytest.mark.parametrize("name", ["step", "d", "eta"])
def test_a_name_that_is_taken_is_refused(name):
    method = type("Clashing", (ss.SGD,), {"initial_state": lambda self, here: {name: 0}})
    with pytest.raises(ss.InputError, match=f"self.{name} is already something else"):
        simulated(method())


def test_a_method_that_lacks_an_argument_is_refused():
    with pytest.raises(ss.InputError, match=r"direction must take the arguments \(self, g, here\)"):
        type("Short", (ss.Optimizer,), {"direction": lambda self, g: g})()


def test_an_index_that_leaves_its_array_in_the_burn_in_stops_the_simulation():
    class Collecting(ss.RMSProp):
        def initial_state(self, here):
            return super().initial_state(here) | {"count": 0, "seen": np.zeros(3)}

        def absorb(self, g):
            self.seen[self.count] = g[0]
            self.count += 1

    assert (simulated(Collecting(burn_in=3))["status"] == "completed").all()
    with pytest.raises(ss.InputError, match="outside an axis of length 3"):
        simulated(Collecting(burn_in=10))
