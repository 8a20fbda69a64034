"""Eigenvalues and eigenvectors of symmetric matrices on lanes, by Jacobi's rotations."""

from saddlesim.lanes.annotations import Pointer, Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.instructions import absolute, any_lane, copysign, fma, sqrt, where

_MOST_SWEEPS = 30  # convergence is quadratic, and takes about ten


@inline
def _turn(first: Pointer, second: Pointer, stride: int, d: int, cos: Reals, sin: Reals) -> None:
    for k in range(d):
        a, b = first[k * stride], second[k * stride]
        first[k * stride], second[k * stride] = fma(-sin, b, cos * a), fma(sin, a, cos * b)


@routine
def eigh(out: Pointer, work: Pointer, matrix: Pointer, d: int) -> None:
    """d eigenvalues in no order, then a matrix with the eigenvectors as columns.

    A lane that has converged turns by exactly zero, so its neighbours cannot change it.
    """
    vectors = out + d
    for i in range(d):
        for j in range(d):
            work[i * d + j], vectors[i * d + j] = matrix[max(i, j) * d + min(i, j)], 1.0 if i == j else 0.0
    for _ in range(_MOST_SWEEPS):
        turned = False
        for p in range(d):
            for q in range(p + 1, d):
                low, high, off = work[p * d + p], work[q * d + q], work[p * d + q]
                needed = absolute(off) > 2.0**-54 * (absolute(low) + absolute(high))
                if not any_lane(needed):
                    continue
                turned, ratio = True, 0.5 * (high - low) / off
                tan = where(needed, 1.0 / (ratio + copysign(sqrt(fma(ratio, ratio, 1.0)), ratio)), 0.0)
                cos = 1.0 / sqrt(fma(tan, tan, 1.0))
                _turn(work + p, work + q, d, d, cos, cos * tan)
                _turn(work + p * d, work + q * d, 1, d, cos, cos * tan)
                _turn(vectors + p, vectors + q, d, d, cos, cos * tan)
                work[p * d + q] = work[q * d + p] = where(needed, 0.0, off)
        if not turned:
            break
    for i in range(d):
        out[i] = work[i * d + i]
