"""(G^(1/2) + eps I)^(-1) g on lanes, with no eigenvectors.

Householder reflections take g to a multiple of e1 and G to a tridiagonal T. The function of T is
then a short sum of shifted tridiagonal solves, with the nodes of `quadrature.py`.
"""

from saddlesim.lanes.annotations import Mask, Pointer, Reals
from saddlesim.lanes.datatypes import inline, routine
from saddlesim.lanes.householder import tridiagonalise
from saddlesim.lanes.instructions import any_lane, as_bits, as_real, fma, full, sqrt, where
from saddlesim.lanes.quadrature import CUTOFF, NARROW_LOW, NARROW_NODES, WIDE_LOW, WIDE_NODES


@inline
def _unit(total: Reals) -> Reals:
    """The power of two u that brings u^2 total into [1/4, 1). Scaling by it is exact."""
    return as_real((1534 - (((as_bits(total) >> 52) + 1) >> 1)) << 52)


@inline
def inverse_root_2(out: Pointer, matrix: Pointer, g: Pointer, inside: Reals, outside: Reals) -> None:
    """The closed form for d = 2, where G^(1/2) = (G + s I) / t, s^2 = det G and t^2 = tr G + 2s."""
    a, b, c = matrix[0] + inside, matrix[2], matrix[3] + inside
    unit = _unit(fma(outside, outside, a + c))
    square, eps, g0, g1 = unit * unit, outside * unit, g[0] * unit, g[1] * unit
    a, b, c = a * square, b * square, c * square
    trace, determinant = a + c, fma(a, c, -(b * b))
    singular = fma(eps * eps, trace, determinant) <= 2 * CUTOFF * trace * trace
    s = sqrt(where(singular | (determinant < 0.0), 0.0, determinant))
    t = sqrt(fma(2.0, s, trace))
    shift = fma(eps, t, s)
    divisor = where(singular, t + eps, t * fma(eps, eps, shift))
    scale = where(divisor == 0.0, 0.0, 1.0 / divisor)
    out[0] = scale * where(singular, g0, fma(c + shift, g0, -(b * g1)))
    out[1] = scale * where(singular, g1, fma(a + shift, g1, -(b * g0)))


@routine
def _exceeds(diagonal: Pointer, off: Pointer, d: int, bound: Reals) -> Mask:
    """Whether every eigenvalue of a tridiagonal matrix is above `bound` (Sturm's test)."""
    pivot = diagonal[0] - bound
    above = pivot > 0.0
    for i in range(1, d):
        pivot = diagonal[i] - bound - off[i] * off[i] / pivot
        above &= pivot > 0.0
    return above


@inline
def _add_solve(out: Pointer, diagonal: Pointer, off: Pointer, p: Pointer, d: int, shift: Reals, weight: Reals) -> None:
    """out += weight (T + shift I)^(-1) off[0] e1."""
    carried = full(out, 0.0)
    for i in range(d - 1, -1, -1):
        ratio = off[i] / (carried - (diagonal[i] + shift))
        p[i], carried = ratio, -ratio * off[i]
    term = -weight
    for i in range(d):
        term *= p[i]
        out[i] += term


@routine
def inverse_root(
    out: Pointer, work: Pointer, matrix: Pointer, g: Pointer, inside: Reals, outside: Reals, nodes: Pointer, d: int
) -> None:
    """((G + inside I)^(1/2) + outside I)^(-1) g. `work` has d (d + 4) rows."""
    diagonal, off, p = work + d * (d + 1), work + d * (d + 2), work + d * (d + 3)
    trace = full(out, 0.0)
    for i in range(d):
        trace += matrix[i * d + i] + inside
    unit = _unit(fma(outside, outside, trace))
    square, eps = unit * unit, outside * unit
    eps2, cutoff = eps * eps, CUTOFF * d * trace * square
    for j in range(d):
        out[j], work[j], column = 0.0, g[j] * unit, work + (j + 1) * d
        for i in range(j, d):
            column[i] = matrix[j * d + i] * square
        column[j] = fma(inside, square, column[j])
    tridiagonalise(work, off, p, d)

    # A trailing block below the cutoff is rounding error: cut it off instead of amplifying it.
    tail = eps2
    for i in range(d - 1, -1, -1):
        entry = work[(i + 1) * d + i]
        tail += entry
        diagonal[i], off[i] = where(tail <= cutoff, 1.0, entry), where(tail <= cutoff, 0.0, off[i])

    # Well-conditioned lanes need few nodes. Theirs are padded with zero weights, which add nothing.
    narrow = _exceeds(diagonal, off, d, full(out, 2 * NARROW_LOW))
    count, lift = NARROW_NODES, full(out, 0.0)
    if any_lane(~narrow):
        count = WIDE_NODES
        lift = where(_exceeds(diagonal, off, d, 0.25 * cutoff), 0.0, cutoff)
    root_of_eps2 = full(out, 0.0)
    for m in range(count + 1):
        if m < count:
            shift = where(narrow, nodes[4 * m], nodes[4 * m + 2])
            share = where(narrow, nodes[4 * m + 1], nodes[4 * m + 3]) / (shift + eps2)
            root_of_eps2 = fma(share, eps2, root_of_eps2)
            shift, weight = shift + lift, share * shift
        else:
            # Below their range the nodes misjudge sqrt(eps^2). One more solve repays that exactly.
            short = eps2 < where(narrow, NARROW_LOW, WIDE_LOW)
            shift, weight = where(short, lift - eps2, 1.0), where(short, root_of_eps2 - eps, 0.0)
        _add_solve(out, diagonal, off, p, d, shift, weight)

    for k in range(d - 1, -1, -1):
        u, along = work + k * d, full(out, 0.0)
        for i in range(k, d):
            along = fma(out[i], u[i], along)
        for i in range(k, d):
            out[i] = fma(-along, u[i], out[i])
