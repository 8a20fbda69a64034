"""What can be said of a cell before it runs."""

from dataclasses import dataclass, field

import numpy as np

from saddlesim.components.cell import Cell
from saddlesim.components.stop import Stop
from saddlesim.errors import InputError
from saddlesim.limits import MAX_DENSE_D
from saddlesim.optimizers.adaptive import Adaptive
from saddlesim.theory import laws
from saddlesim.theory.local import Local
from saddlesim.theory.passage import Prediction, passage_time, rule_at


@dataclass
class Diagnosis:
    """All at the start. Spectra rise. What cannot be worked out is None."""

    f: float
    grad_norm: float
    hessian: np.ndarray | None = None
    noise: np.ndarray | None = None  # the deviations along the noise's own axes
    preconditioner: np.ndarray | None = None  # the spectrum of A
    gamma: float | None = None  # E|Ag|^2
    nu: float | None = None  # lambda_min(A G A')
    beta: float | None = None  # suggested
    eps_window: tuple[float, float] | None = None
    predictions: dict[str, Prediction] = field(default_factory=dict)  # by column
    remarks: list[str] = field(default_factory=list)


def rules(cell: Cell) -> dict[str, Stop]:
    """The stop rule and the milestones, by the column that each fills."""
    return ({"steps": cell.stop} if cell.stop else {}) | {f"steps_{rule.label}": rule for rule in cell.milestones}


def _add_method(found: Diagnosis, cell: Cell, start: Local) -> None:
    here, optimizer = start.here, cell.optimizer.at(1.0, start.here.x)
    curvatures, axes = np.linalg.eigh(here.hessian)
    found.noise = np.sqrt(np.maximum(np.linalg.eigvalsh(here.covariance), 0))
    G = np.outer(here.gradient, here.gradient) + start.covariance
    if not G.any() and start.A is not None:
        found.remarks.append("Nothing can move the start: its gradient is zero and there is no noise.")
    if isinstance(optimizer, Adaptive):
        found.beta = laws.suggested_beta(start.eta)
        deviation = np.sqrt(max(axes[:, 0] @ here.covariance @ axes[:, 0], 0))
        if curvatures[0] < 0 < min(curvatures[-1], deviation):
            found.eps_window = laws.eps_window(start.eta, curvatures[-1], deviation, optimizer.eps_inside)
    if start.A is None or not np.isfinite(start.A).all():
        return
    whitened = start.A @ G @ start.A.T
    found.preconditioner = np.sort(np.linalg.eigvals(start.A).real)
    found.gamma, found.nu = np.trace(whitened), max(np.linalg.eigvalsh(whitened)[0], 0)
    stiffest, stable = start.modes[0][-1], optimizer.stability_limit()
    if stiffest > stable and G.any():
        outcome = "hop about instead of settling" if isinstance(optimizer, Adaptive) else "diverge"
        found.remarks.append(
            f"The step is unstable: eta A H has the eigenvalue {stiffest:.3g}, above {stable:.3g}, so runs will "
            f"{outcome}."
        )


def diagnose(cell: Cell) -> Diagnosis:
    here = cell.first_iterate()
    with np.errstate(all="ignore"):
        found = Diagnosis(float(here.f), float(np.sqrt(here.grad_norm_squared)))
        if not np.isfinite(found.f + found.grad_norm):
            found.remarks.append("f or its gradient is not finite at the start, so every run diverges at once.")
            return found
        if cell.d <= MAX_DENSE_D and np.isfinite(here.hessian).all():
            found.hessian = np.linalg.eigvalsh(here.hessian)
            try:
                _add_method(found, cell, Local.of(cell, here.x))
            except InputError as gap:
                found.remarks.append(f"No more can be said: {gap}.")
        if cell.stop and rule_at(cell, cell.stop)(here.x):
            found.remarks.append("The start already meets the stop rule, so every run takes 0 steps.")
    found.predictions = {column: passage_time(cell, rule) for column, rule in rules(cell).items()}
    longest = max((p.steps for p in found.predictions.values() if not p.withheld), default=0)
    if cell.max_steps < 2 * longest:
        found.remarks.append(
            f"The budget looks too small: max_steps is {cell.max_steps:,.0f}, and a run needs about {longest:,.0f}."
        )
    return found
