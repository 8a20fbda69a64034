"""Views, and writing into arrays."""

import numpy as np


def _decay(average, value):
    average *= 0.9
    average += 0.1 * value


def rosenbrock_gradient(x):
    slope = np.zeros_like(x)
    slope[:-1] = -400 * x[:-1] * (x[1:] - x[:-1] ** 2) + 2 * (x[:-1] - 1)
    slope[1:] += 200 * (x[1:] - x[:-1] ** 2)
    return slope


def tridiagonal_hessian(x):
    hessian = np.zeros((6, 6))
    i = np.arange(5)
    hessian[i, i + 1] = hessian[i + 1, i] = -400 * x[:-1]
    hessian[np.diag_indices(6)] = 1200 * x**2
    return hessian


def forces_between_pairs(x):
    atoms, forces = x.reshape(3, 2), np.zeros((3, 2))
    for i in range(3):
        for j in range(i):
            pull = atoms[i] - atoms[j]
            forces[i] -= pull
            forces[j] += pull
    return forces.ravel()


def finite_differences_by_nudging(x):
    slope = np.empty_like(x)
    for i in range(x.size):
        before = x[i]
        x[i] = before + 0.01
        upper = np.sum(x**3)
        x[i] = before
        slope[i] = (upper - np.sum(x**3)) / 0.01
    return slope


def layers_as_views_of_one_vector(x, g):
    kernel, bias = x[:4].reshape(2, 2), x[4:]
    kernel -= 0.1 * g[:4].reshape(2, 2)
    bias -= 0.2 * g[4:]
    return x


def a_view_sees_a_later_write(x):
    tail = x[3:]
    x *= 2
    return tail


def a_copy_does_not_see_a_later_write(x):
    before = np.array(x)
    x += 1
    return x - 2 * before


def a_second_name_is_the_same_array(x, g):
    previous = x
    x -= g
    return previous


def ravel_is_a_view_and_flatten_a_copy(W):
    W.ravel()[::5] = 0
    W.flatten()[1] = 7
    return W


def ravel_of_a_transpose_is_a_copy(W):
    flat = W.T.ravel()
    flat[0] = 7
    return W, flat


def write_through_a_transpose(W, x):
    W.T[1] = x[:3]
    return W


def write_with_two_brackets(A, x):
    A[0][2] = x[1]
    return A


def normalise_rows_in_a_loop(W):
    for row in W:
        row /= np.abs(row).sum()
    return W


def update_in_a_helper(g, m):
    average = np.zeros(6)
    _decay(average, g)
    _decay(average[:3], m[3:])
    return average


def shift_a_history(W, g):
    W[1:] = W[:-1]
    W[0] = g[:4]
    return W


def ring_buffer(W, g, t):
    W[t.astype(int) % len(W)] = g[2:]
    return W


def add_an_overlapping_slice(x):
    x[1:] += x[:-1]
    return x


def symmetrise_in_place(A):
    A += A.T
    A /= 2
    return A


def swap_two_elements(x):
    x[0], x[-1] = x[-1], x[0]
    return x


def swap_two_rows(W):
    W[[0, 2]] = W[[2, 0]]
    return W


def interleave(x, g):
    both = np.empty(12)
    both[0::2], both[1::2] = x, g
    return both


def damp_the_diagonal_through_flat(A):
    A.flat[:: len(A) + 1] += 0.1
    return A


def damp_the_diagonal_by_index(A, t):
    A[np.diag_indices_from(A)] *= 1 + 1 / t
    return A


def fill_a_triangle(x):
    lower = np.zeros((3, 3))
    lower[np.tril_indices(3)] = x
    return lower @ lower.T


def fill_blocks(A, x):
    system = np.eye(4)
    system[:3, :3] = A
    system[3, :3] = system[:3, 3] = x[:3]
    return system


def reset_with_fill_and_ellipsis(m, v, g):
    m.fill(0)
    v[...] = g[0]
    return m, v


def chain_of_out_arguments(g, v):
    work = np.empty(6)
    np.multiply(g, g, out=work)
    np.add(work, v, work)
    np.sqrt(work, out=work)
    return np.divide(g, work, out=work)


def products_into_a_buffer(A, x):
    buffer = np.zeros((2, 3))
    np.dot(A, x[:3], out=buffer[0])
    np.sum(A, axis=0, out=buffer[1])
    return buffer


def divide_where_it_is_safe(x, g):
    return np.divide(x, g, out=np.zeros_like(x), where=g != 0)


def copy_where_better(x, g, m):
    np.copyto(m, x, where=g < 0)
    return m


def putmask_for_a_floor(v):
    np.putmask(v, v < 0.5, 0.5)
    return v


def stable_sigmoid_by_masks(x):
    result = np.empty_like(x)
    positive = x >= 0
    result[positive] = 1 / (1 + np.exp(-x[positive]))
    small = np.exp(x[~positive])
    result[~positive] = small / (1 + small)
    return result


def keep_the_better_particles(W, G):
    better = (G**2).sum(axis=1) < (W**2).sum(axis=1)
    W[better] = G[better]
    return W


def zero_where_np_where_says(x, g):
    x[np.where(g < 0)] = 0
    return x


def scatter_add_with_repeats(g):
    totals = np.zeros(3)
    np.add.at(totals, [0, 1, 1, 2, 0, 1], g)
    return totals


def repeated_indices_add_only_once(x):
    x[[0, 0, 3]] += 1
    return x


def softmax_gradient(W):
    p = np.exp(W)
    p /= np.sum(p, axis=-1, keepdims=True)
    p[range(3), [2, 0, 3]] -= 1
    return p


def sort_in_place(x):
    x.sort()
    return x


def powers_and_remainders_in_place(v, x):
    v **= 1.5
    x %= 0.7
    return v, x


def back_substitution(A, g):
    solution = np.zeros(3)
    for i in range(2, -1, -1):
        solution[i] = (g[i] - A[i, i + 1 :] @ solution[i + 1 :]) / A[i, i]
    return solution
