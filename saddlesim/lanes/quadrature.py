"""Shifts s and weights w with sum(w / (z + s)) close to z^(-1/2), from Jacobi's elliptic functions."""

from functools import cache

import numpy as np
lazy import mpmath  # SciPy's elliptic functions give NaN this close to m = 1

CUTOFF = 4 * 2.0**-52  # eigenvalues below CUTOFF * d * trace count as zero
NARROW_LOW, NARROW_NODES = 1e-5, 20  # on [1e-5, 1], with a relative error of 4e-12
WIDE_LOW, WIDE_NODES = 1e-22, 74  # on [1e-22, 1], with a relative error of 6e-12


def _rule(low: float, count: int) -> list[tuple[float, float]]:
    with mpmath.workdps(45):
        m = 1 - mpmath.mpf(low)
        period, nome = mpmath.ellipk(m), mpmath.qfrom(m=m)
        rule = []
        for j in range(count):
            sn = mpmath.ellipfun("sn", (j + 0.5) * period / count, q=nome).real
            weight = 2 * period * mpmath.sqrt(low * (1 - m * sn**2)) / (mpmath.pi * count * (1 - sn**2))
            rule.append((float(low * sn**2 / (1 - sn**2)), float(weight)))
    return rule


@cache
def nodes() -> np.ndarray:
    """One row per node: the narrow rule's shift and weight, then the wide rule's."""
    padding = [(1.0, 0.0)] * (WIDE_NODES - NARROW_NODES)
    return np.hstack([_rule(NARROW_LOW, NARROW_NODES) + padding, _rule(WIDE_LOW, WIDE_NODES)])
