"""What can be said of a cell before it runs."""

from dataclasses import dataclass, field

import numpy as np

from saddlesim.arrays import Array
from saddlesim.components.cell import Cell
from saddlesim.components.iterate import Iterate
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.limits import MAX_DENSE_D
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.theory import laws
from saddlesim.theory.local import Local
from saddlesim.theory.passage import Prediction, passage_time, rule_at
from saddlesim.wording import exact, number, spectrum

_BUDGET_MARGIN = 2  # a budget should allow this many times the predicted mean


@dataclass
class Diagnosis:
    """What holds at a cell's start. Whatever cannot be worked out is None.

    Attributes
    ----------
    f, grad_norm
        f, and the norm of its gradient.
    hessian
        The Hessian's eigenvalues, rising.
    noise
        The deviations along the noise's own axes, rising.
    preconditioner
        The eigenvalues of A, rising, where the method is taken as x <- x - eta A g.
    gamma, nu
        E|Ag|^2, and the least eigenvalue of A G A'.
    beta, eps_window
        For an adaptive method: the suggested decay, and the range that eps should lie in.
    predictions
        The mean time to the stop rule and to each milestone, by the column that it predicts.
    remarks
        Sentences on what looks wrong.
    """

    f: float
    grad_norm: float
    hessian: Array | None = None
    noise: Array | None = None
    preconditioner: Array | None = None
    gamma: float | None = None
    nu: float | None = None
    beta: float | None = None
    eps_window: tuple[float, float] | None = None
    predictions: dict[str, Prediction] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def facts(self) -> list[str]:
        """All but the remarks, as `saddlesim explain` prints them. `print(diagnosis)` shows both."""
        lines = [f"start: f = {number(self.f)}, gradient norm {number(self.grad_norm)}"]
        if self.hessian is not None:
            lines.append(f"Hessian's eigenvalues: {spectrum(self.hessian)}")
        if self.noise is not None:
            lines.append(f"noise deviations: {spectrum(self.noise)}")
        if self.preconditioner is not None:
            constants = f"Gamma = {number(self.gamma)}, nu = {number(self.nu)}"
            lines.append(f"{constants}, eigenvalues of A: {spectrum(self.preconditioner)}")
        if self.beta is not None:
            lines.append(_suggestion(self.beta, self.eps_window))
        for column, (steps, withheld) in self.predictions.items():
            value = f"withheld, because {withheld}" if withheld else number(steps)
            lines.append(f"predicted mean {column}: {value}")
        return lines

    def __str__(self) -> str:
        return "\n".join([*self.facts(), *self.remarks])


def _suggestion(beta: float, eps_window: tuple[float, float] | None) -> str:
    line = f"suggested: beta = {exact(beta)}"
    if eps_window is None:
        return line
    low, high = eps_window
    if low < high:
        return f"{line}, eps between {number(low)} and {number(high)}"
    return f"{line}; at this eta no eps both settles and escapes fast"


def rules(cell: Cell) -> dict[str, Stop]:
    """The stop rule and the milestones, by the column that each fills."""
    by_column = {} if cell.stop is None else {"steps": cell.stop}
    for milestone in cell.milestones:
        by_column[f"steps_{milestone.label}"] = milestone
    return by_column


def _add_suggestions(found: Diagnosis, optimizer: Adaptive, here: Iterate) -> None:
    eta = float(optimizer.ordinary_eta)
    found.beta = laws.suggested_beta(eta)
    curvatures, axes = np.linalg.eigh(here.hessian)
    least, largest, way_out = curvatures[0], curvatures[-1], axes[:, 0]
    deviation = np.sqrt(max(float(way_out @ here.covariance @ way_out), 0))
    if least < 0 < largest and deviation > 0:
        found.eps_window = laws.eps_window(eta, float(largest), float(deviation), optimizer.eps_inside)


def _add_preconditioner(found: Diagnosis, start: Local, is_adaptive: bool) -> None:
    G = np.outer(start.here.gradient, start.here.gradient) + start.covariance
    if not G.any():
        found.remarks.append("Nothing can move the start: its gradient is zero and there is no noise.")
    if not np.isfinite(start.A).all():
        return
    whitened = start.A @ G @ start.A.T
    found.preconditioner = np.sort(np.linalg.eigvals(start.A).real)
    found.gamma = float(np.trace(whitened))
    found.nu = max(float(np.linalg.eigvalsh(whitened)[0]), 0.0)
    rates, _ = start.modes
    stiffest, limit = rates[-1], start.method.stability_limit
    if stiffest > limit and G.any():
        outcome = "hop about instead of settling" if is_adaptive else "diverge"
        found.remarks.append(
            f"The step is unstable: eta A H has the eigenvalue {stiffest:.3g}, above {limit:.3g}, so runs will "
            f"{outcome}."
        )


def _add_noise_and_method(found: Diagnosis, cell: Cell, here: Iterate) -> None:
    found.noise = np.sqrt(np.maximum(np.linalg.eigvalsh(here.covariance), 0))
    optimizer = cell.optimizer.at(1.0, here.x)
    if isinstance(optimizer, Adaptive):
        _add_suggestions(found, optimizer, here)
    start = Local.of(cell, here.x)
    if start is not None:
        _add_preconditioner(found, start, is_adaptive=isinstance(optimizer, Adaptive))


def diagnose(cell: Cell, *, predict: bool = True) -> Diagnosis:
    """All that can be said of a cell without running it. `saddlesim.explain` does this for a whole scenario.

    Predictions take most of the time, and are left out unless `predict`.
    """
    here = cell.first_iterate()
    with np.errstate(all="ignore"):
        found = Diagnosis(float(here.f), float(np.sqrt(here.grad_norm_squared)))
        if not np.isfinite(found.f + found.grad_norm):
            found.remarks.append("f or its gradient is not finite at the start, so every run diverges at once.")
            return found
        if cell.d <= MAX_DENSE_D and not here.own_frame.has_derivatives():
            found.remarks.append("The start is on a corner of f, where its derivatives could not be computed.")
        elif cell.d <= MAX_DENSE_D and np.isfinite(here.hessian).all():
            found.hessian = np.linalg.eigvalsh(here.hessian).astype(float)
            try:
                _add_noise_and_method(found, cell, here)
            except InputError as gap:
                found.remarks.append(f"No more can be said: {gap}.")
        if cell.stop is not None and rule_at(cell, cell.stop)(here.x):
            found.remarks.append("The start already meets the stop rule, so every run takes 0 steps.")
    if not predict:
        return found
    found.predictions = {column: passage_time(cell, rule) for column, rule in rules(cell).items()}
    longest = max((steps for steps, withheld in found.predictions.values() if not withheld), default=0)
    if cell.max_steps < _BUDGET_MARGIN * longest:
        found.remarks.append(
            f"The budget looks too small: max_steps is {cell.max_steps:,.0f}, and a run needs about {longest:,.0f}."
        )
    return found
