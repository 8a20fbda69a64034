"""The source of a random optimizer, noise, stop rule and measure, and a plain loop that runs them on NumPy."""

from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

import numpy as np
from compiler.fuzz.state import CONTAINERS, State
from reference import NOISE, OPTIMIZER, START
from support import RoundedDraws

ETA = 0.1
MAX_STEPS = 6
CURVATURE = "1 + i / d"

_PREAMBLE = f"""\
from collections import namedtuple
from dataclasses import dataclass

import numpy as np

import saddlesim as ss

{CONTAINERS}

def decay(average, value, rate):
    average *= rate
    average += (1 - rate) * value
"""


def _class(header, state, methods):
    """Every class has the parameter `rate`. `methods` maps a signature to its statements."""
    lines = [f"class {header}:", "    rate: float = 0.6"]
    for signature, statements in {"initial_state(self, here)": [f"return {state.initial()}"], **methods}.items():
        lines += ["", f"    def {signature}:", *[f"        {statement}" for statement in statements]]
    return "\n".join(lines) + "\n"


def _optimizer(random):
    state = State(random, 4, ["here.x", "g", "g", "here.gradient"])
    opening = random.choice(["g = g / np.sqrt(here.t)", "g *= self.rate", "g = g + here.random.random(self.d)"])
    statements = [opening, *state.updates()]
    if random.random() < 0.7:
        methods = {"direction(self, g, here)": [*statements, f"return g + 0.2 * ({state.summary()})"]}
    else:
        methods = {"step(self, g, here)": [*statements, f"return self.eta * g + 0.02 * ({state.summary()})"]}
    return _class("Method(ss.Optimizer)", state, methods), state


def _noise(random):
    state = State(random, 1, ["x", "z"])
    draw = random.choice(["z = random.standard_normal(self.d)", "z = random.random(self.d) - 0.5"])
    statements = [draw, *state.updates(), f"return self.rate * z + 0.1 * ({state.summary()})"]
    return _class("Jitter(ss.Noise)", state, {"sample(self, x, random)": statements})


def _stop(random):
    """It is met at about one step in seven, so that the runs of one block end at different steps."""
    state = State(random, 1, ["here.x", "here.gradient"])
    verdict = f"return (np.sin(9 * np.sum(here.x + {state.summary()})) > 0.9) & (here.t > 2)"
    return _class("Rule(ss.Stop)", state, {"met(self, here)": [*state.updates(), verdict]})


def _measure(random, optimizer_state):
    state = State(random, 2, ["here.x", "here.gradient", "seen"])
    seen = optimizer_state.as_vector(random.choice(optimizer_state.leaves)).replace("self.", "optimizer.")
    sums = [f"{n} * np.reshape({leaf.path}, (len(steps), -1)).sum(axis=1)" for n, leaf in enumerate(state.leaves, 1)]
    methods = {
        "observe(self, here, optimizer)": [f"seen = here.x + 0.3 * {seen}", *state.updates()],
        "result(self, steps)": [f"return {' + '.join(sums)} + 0.5 * steps"],
    }
    return _class("Tally(ss.Measure)", state, methods)


def random_components(seed):
    """The source of a module with the classes Method, Jitter, Rule and Tally."""
    random = Random(seed)
    optimizer, state = _optimizer(random)
    return "\n\n".join([_PREAMBLE, optimizer, _noise(random), _stop(random), _measure(random, state)])


class _Stream:
    """The reference's draws, under the names that a NumPy Generator has."""

    def __init__(self, seed, run, purpose):
        draws = RoundedDraws(seed, run, purpose)
        self.standard_normal, self.random = draws.normal, draws.uniform


@dataclass
class _Here:
    """An iterate of the quadratic. Each reading gives a new array."""

    point: np.ndarray
    t: float
    random: _Stream

    @property
    def x(self):
        return self.point.copy()

    @property
    def gradient(self):
        d = len(self.point)
        return (1 + np.arange(1, d + 1) / d) * self.point

    @property
    def f(self):
        return 0.5 * self.point @ self.gradient


def _started(component, here, **parameters):
    """What stands for `self`. It has the parameters and the state, and nothing of saddlesim."""
    own = SimpleNamespace(d=len(here.x), **parameters)
    return SimpleNamespace(**vars(own), **component.initial_state(own, here))


def plain_run(module, d, rate, run, scatter, nudge=0.0):
    """One run's last x, its steps, whether it was stopped, and its measure, as one vector.

    It starts at a normal draw times `scatter`, around `centre(d)`, and moved by `nudge`.
    """
    x = centre(d) + scatter * RoundedDraws(0, run, START).normal(d) + nudge * np.cos(np.arange(d))
    noise_stream, own_stream = _Stream(0, run, NOISE), _Stream(0, run, OPTIMIZER)
    here = _Here(x, 1.0, own_stream)
    optimizer = _started(module.Method, here, rate=rate, eta=ETA)
    noise = _started(module.Jitter, here, rate=rate / 2)
    stop = _started(module.Rule, here, rate=0.6)
    measure = _started(module.Tally, here, rate=1 - rate)

    steps = 0
    while True:
        here = _Here(x, steps + 1.0, own_stream)
        stopped = module.Rule.met(stop, here)
        if stopped or steps == MAX_STEPS:
            break
        g = here.gradient + module.Jitter.sample(noise, here.x, noise_stream)
        if "step" in vars(module.Method):
            x = x - module.Method.step(optimizer, g, here)
        else:
            x = x - ETA * module.Method.direction(optimizer, g, here)
        module.Tally.observe(measure, here, optimizer)
        steps += 1
    return np.concatenate([x, [steps, stopped], module.Tally.result(measure, np.array([steps]))])


def centre(d):
    return np.sin(np.arange(1, d + 1) ** 2)
