"""Closed forms."""

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import integrate, special  # slow to import, and seldom needed


def exit_time(rate: float, spread: float, radius: float) -> float:
    """The mean number of steps to |x| = radius, from 0, when x <- (1 + rate) x + spread z.

    Parameters
    ----------
    rate
        eta a c, along a direction with the curvature -c and the preconditioner's entry a.
    spread
        eta a s, where s is the noise's deviation along that direction.
    radius
        The distance that counts as having left.

    Examples
    --------
    >>> round(exit_time(rate=1e-3, spread=1e-3, radius=0.2), -1)
    2820.0
    """
    end = np.arcsinh(radius * np.sqrt(rate) / spread)
    integral, _ = integrate.quad(lambda u: special.dawsn(np.sinh(u)) * np.cosh(u), 0, end)
    return 2 / rate * integral


def oscillation_floor(curvatures: ArrayLike, eta: float, eps: float, eps_inside: bool = False) -> float:
    """f - f* where RMSProp with exact gradients ends up, hopping across a minimum.

    Parameters
    ----------
    curvatures
        The diagonal of the Hessian at the minimum.
    eta, eps, eps_inside
        As for `RMSProp`.

    Examples
    --------
    >>> f"{oscillation_floor([1], eta=1e-3, eps=1e-4):.1e}"
    '8.0e-08'
    """
    L = np.asarray(curvatures, dtype=float)
    if eps_inside:
        squared_amplitude = np.maximum(eta**2 / 4 - eps / L**2, 0)
    else:
        squared_amplitude = np.maximum(eta / 2 - eps / L, 0) ** 2
    return float(np.sum(L / 2 * squared_amplitude))


def eps_window(eta: float, curvature: float, deviation: float, eps_inside: bool = False) -> tuple[float, float]:
    """The range for RMSProp's eps. Below it RMSProp cannot settle; above it, it escapes no faster than SGD.

    Parameters
    ----------
    eta, eps_inside
        As for `RMSProp`.
    curvature
        The Hessian's largest eigenvalue.
    deviation
        The noise's deviation along the way out.

    Examples
    --------
    >>> eps_window(eta=1e-3, curvature=1.0, deviation=0.1)
    (0.0005, 0.1)
    """
    power = 2 if eps_inside else 1
    return (eta * curvature / 2) ** power, deviation**power


def suggested_beta(eta: float) -> float:
    """1 - eta^(2/3), the decay that balances a moving average's noise against its lag at the step size eta.

    Examples
    --------
    >>> round(suggested_beta(1e-3), 6)
    0.99
    """
    return max(1 - eta ** (2 / 3), 0.0)
