"""`check`: tests a component's derivatives, its moments and its contract with the engine."""

from collections.abc import Callable
from typing import Any

import numpy as np

from saddlesim.arrays import Array
from saddlesim.compiler.backend.cache import can_compile
from saddlesim.compiler.blame import blamed
from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.compiler.values import own_copy
from saddlesim.components.cell import Cell
from saddlesim.components.component import Component
from saddlesim.components.landscape import Landscape
from saddlesim.engine.compiled import CompiledFunction
from saddlesim.engine.layout import STREAMS
from saddlesim.engine.verification import run_plainly, verify
from saddlesim.errors import InputError, located
from saddlesim.lanes.seeding import stream_states
from saddlesim.running.plan import Plan
from saddlesim.scenario.grid import expand
from saddlesim.scenario.schema import Scenario

_PARTNERS = {"landscape": {"name": "staib", "box": [-2, 2]}, "noise": "gaussian", "optimizer": "adam"}
_FEWEST_DRAWS, _MOST_DRAWS = 1000, 200_000
_FLOATS = 10**7  # between those, as many draws as fill this
_MOST_AXES = 50  # finite differences and covariances take no more


def _agree(what: str, ours: Any, reference: Any, tolerance: float | np.ndarray) -> None:
    gaps = np.abs(np.asarray(ours, float) - reference) - tolerance
    if not np.all((gaps <= 0) | (np.isnan(ours) & np.isnan(reference)) | np.equal(ours, reference)):
        worst = np.unravel_index(np.argmax(gaps), np.shape(gaps))
        place = f" in entry {[int(k) + 1 for k in worst]}" if worst else ""
        a, b = (np.broadcast_to(values, np.shape(gaps))[worst] for values in (ours, reference))
        raise InputError(f"{what}{place}: {a:.8g} against {b:.8g}")


def _check_derivative(what: str, derivative: np.ndarray, function: Callable, x: np.ndarray) -> None:
    """Central differences along each axis, or along the first few."""
    h = 1e-5 * max(np.abs(x).max(), 0.1)
    steps = h * np.eye(min(len(x), _MOST_AXES), len(x))
    differences = np.array([(function(x + step) - function(x - step)) / (2 * h) for step in steps])
    rounding = 1e-14 * np.abs(function(x)).max() / h
    _agree(
        f"{what} differs from finite differences",
        derivative[: len(steps)],
        differences,
        1e-6 * np.abs(differences).max() + rounding,
    )


def _check_landscape(cell: Cell, x: np.ndarray) -> None:
    landscape, here = cell.landscape, cell.iterate(x)
    _check_derivative("gradient", here.gradient, landscape.value, x)
    if landscape.d <= _MOST_AXES:
        _check_derivative("hessian_at", here.hessian, lambda x: cell.iterate(x).gradient, x)
    if landscape.sampled:
        batch = landscape.draw(1.0, Stream(stream_states(1, np.arange(1), "minibatch")[0].view(np.int64)))
        _check_derivative(
            "batch_gradient", landscape.batch_gradient(x, batch), lambda x: landscape.batch_value(x, batch), x
        )
    if (least := landscape.f_star()) is not None and here.f < least - 1e-12 * abs(least):
        raise InputError(f"f is {here.f:.8g} at {x}, below its value {least:.8g} at the minimiser")


def _stochastic_gradients(cell: Cell, x: np.ndarray) -> np.ndarray:
    """Many draws at x, for t = 1, 2, ..., as rows."""

    def draw(cell: Cell, t_and_streams: Array) -> list[object]:
        states = as_integers(t_and_streams[1:]).reshape(len(STREAMS), -1)
        streams = {purpose: Stream(state) for purpose, state in zip(STREAMS, states, strict=True)}
        return [cell.iterate(own_copy(x, like=t_and_streams), t_and_streams[0], streams).g]

    draws = np.arange(np.clip(_FLOATS // min(cell.d, _MOST_AXES) // cell.d, _FEWEST_DRAWS, _MOST_DRAWS))
    rows = np.column_stack([draws + 1, *(stream_states(0, draws, purpose).view(float) for purpose in STREAMS)])
    function = CompiledFunction(draw, [cell], rows.shape[1], components=cell.components)
    return np.concatenate([function(rows[chunk])[0] for chunk in function.chunks(len(rows))])


def _check_moments(cell: Cell, x: np.ndarray) -> None:
    """Within six standard errors, which a right component exceeds about once in a billion entries."""
    here = cell.iterate(x)
    try:
        variances = here.variance
    except InputError:
        variances = None
    errors = _stochastic_gradients(cell, x) - here.gradient
    slack = 1e-12 * np.abs(here.gradient).max()
    _agree(
        "the mean of the stochastic gradient is not the gradient",
        errors.mean(axis=0) + here.gradient,
        here.gradient,
        6 * errors.std(axis=0) / len(errors) ** 0.5 + slack,
    )
    if variances is not None and cell.d <= _MOST_AXES:
        products = errors[:, :, None] * errors[:, None, :]
        _agree(
            "covariance differs from that of the draws",
            here.covariance,
            products.mean(axis=0),
            6 * products.std(axis=0) / len(errors) ** 0.5 + 1e-12 * variances.max(),
        )


def _points(landscape: Landscape, start: np.ndarray) -> list[np.ndarray]:
    near = landscape.project(start + 0.2 * np.random.default_rng(0).uniform(-1, 1, (30, landscape.d)))
    points = [x for x in near if np.isfinite(landscape.value(x))][:3]
    if not points:
        raise InputError("f is not finite anywhere near the start")
    return points


def check(component: Component, **scenario: Any) -> list[str]:
    """Test a component's derivatives, its moments, and its compiled code against plain NumPy.

    Its methods also run here on plain arrays, so `print` and a debugger work in them.

    Parameters
    ----------
    component
        A landscape, a noise, an optimizer, a stop rule or a measure.
    **scenario
        Keys such as `landscape=` or `noise=`, which replace the stock partners that it is tried with.

    Returns
    -------
    list of str
        What was tested. The first fault raises `InputError` instead.

    Examples
    --------
    >>> import saddlesim as ss
    >>> ss.check(ss.Adam())
    ['shapes and state', 'compiled code against NumPy']
    """
    kind = component.kind
    partners = {**_PARTNERS, "noise": []} if kind == "landscape" else _PARTNERS
    keys = {**partners, **scenario, "measures" if kind == "measure" else kind: component}
    group = Plan(expand(Scenario.read(keys))).groups[0].group
    cell = group.cells[0]
    tested = ["shapes and state"]
    with located(f"{kind} {component.name}"), np.errstate(all="ignore"), blamed():
        points = _points(cell.landscape, cell.start)
        if kind == "landscape":
            for x in points:
                _check_landscape(cell, x)
            tested.append("derivatives against finite differences")
        is_white_noise = kind == "noise" and not component.defines("initial_state")
        if can_compile() and (is_white_noise or (kind == "landscape" and cell.landscape.sampled)):
            _check_moments(cell, points[0])
            tested.append("moments against draws")
        if can_compile():
            verify(group, group.kernels(width=1))
            tested.append("compiled code against NumPy")
        else:
            run_plainly(group)
    return tested
