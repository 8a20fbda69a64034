"""Householder's reflections on lanes, and the QR factorisation.

A *reflector* is a vector u with u'u = 2, or else 0. It stands for the orthogonal matrix I - u u'.
Working matrices are stored by columns here.
"""

from saddlesim.lanes.annotations import Pointer, Reals
from saddlesim.lanes.compact import compact_routine
from saddlesim.lanes.datatypes import routine
from saddlesim.lanes.instructions import absolute, copysign, fma, full, maximum, sqrt, where
from saddlesim.lanes.scaling import normaliser


@compact_routine
def make_reflector(x: Pointer, stride: int, length: int) -> Reals:
    """Replace x by the reflector that takes it to a multiple of e1, and return that multiple.

    The signs are LAPACK's: the multiple is opposite to x[0], unless nothing needs reflecting.
    """
    first, tail = x[0], full(x, 0.0)
    for i in range(1, length):
        tail = maximum(tail, absolute(x[i * stride]))
    scale, norm2 = normaliser(maximum(tail, absolute(first))), full(x, 0.0)
    for i in range(length):
        x[i * stride] *= scale
        norm2 = fma(x[i * stride], x[i * stride], norm2)
    multiple = -copysign(sqrt(norm2), first)
    factor = where(tail == 0.0, 0.0, 1.0 / sqrt(fma(-x[0], multiple, norm2)))
    x[0] -= multiple
    for i in range(length):
        x[i * stride] *= factor
    return where(tail == 0.0, first, multiple / scale)


@compact_routine
def reflect(u: Pointer, u_stride: int, length: int, vectors: Pointer, stride: int, apart: int, count: int) -> None:
    """Apply a reflector to `count` vectors, which start `apart` rows from each other."""
    for j in range(count):
        x, along = vectors + j * apart, full(vectors, 0.0)
        for i in range(length):
            along = fma(u[i * u_stride], x[i * stride], along)
        along = -along
        for i in range(length):
            x[i * stride] = fma(along, u[i * u_stride], x[i * stride])


@compact_routine
def multiply_out(
    q: Pointer, size: int, columns: int, first: Pointer, stride: int, apart: int, skipped: int, count: int
) -> None:
    """The leading columns of a product of reflectors, of which the k-th leaves `skipped` + k coordinates alone."""
    for j in range(columns):
        for i in range(size):
            q[j * size + i] = 1.0 if i == j else 0.0
    for k in range(count - 1, -1, -1):
        corner = skipped + k
        reflect(first + k * apart, stride, size - corner, q + corner * (size + 1), 1, size, columns - corner)


@routine
def tridiagonalise(a: Pointer, off: Pointer, p: Pointer, d: int) -> None:
    """Reduce [g | G], stored by columns of d rows, in place. Column k ends as the k-th reflector."""
    for k in range(d):
        u, norm2 = a + k * d, full(a, 0.0)
        for i in range(k, d):
            norm2 = fma(u[i], u[i], norm2)
        off[k] = -copysign(sqrt(norm2), u[k])
        scale = where(norm2 > 1e-290, 1.0 / sqrt(fma(-u[k], off[k], norm2)), 0.0)
        u[k] -= off[k]
        for i in range(k, d):
            u[i] *= scale
            p[i] = 0.0
        along = full(a, 0.0)
        for j in range(k, d):
            column, uj = a + (j + 1) * d, u[j]
            total = fma(column[j], uj, p[j])
            for i in range(j + 1, d):
                entry = column[i]
                total = fma(entry, u[i], total)
                p[i] = fma(entry, uj, p[i])
            p[j] = total
            along = fma(total, uj, along)
        along *= 0.5
        for j in range(d - 1, k - 1, -1):
            column, uj = a + (j + 1) * d, u[j]
            pj = fma(along, uj, -p[j])
            p[j] = pj
            for i in range(j, d):
                column[i] = fma(u[i], pj, fma(p[i], uj, column[i]))


@compact_routine
def qr(q: Pointer, r: Pointer, work: Pointer, matrices: Pointer, count: int, m: int, n: int, inner: int) -> None:
    """Q of m by `inner`, and R of `inner` by n, for each matrix. `work` has m (n + inner) rows."""
    basis, steps = work + m * n, min(m, n)
    for index in range(count):
        matrix, own_q, own_r = matrices + index * m * n, q + index * m * inner, r + index * inner * n
        for i in range(m):
            for j in range(n):
                work[j * m + i] = matrix[i * n + j]
        for k in range(inner):
            for j in range(n):
                own_r[k * n + j] = 0.0
        for k in range(steps):
            u = work + k * (m + 1)
            own_r[k * n + k] = make_reflector(u, 1, m - k)
            reflect(u, 1, m - k, u + m, 1, m, n - k - 1)
            for j in range(k + 1, n):
                own_r[k * n + j] = work[j * m + k]
        multiply_out(basis, m, inner, work, 1, m + 1, 0, steps)
        for i in range(m):
            for j in range(inner):
                own_q[i * inner + j] = basis[j * m + i]
