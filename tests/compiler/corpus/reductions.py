"""Sums, statistics, orderings and products of arrays."""

import numpy as np
from compiler.corpus.inputs import FEATURES


def standardise_columns(W):
    return (W - np.mean(W, axis=0)) / (np.std(W, axis=0) + 1e-8)


def layer_normalisation(W):
    return (W - W.mean(-1, keepdims=True)) / np.sqrt(W.var(-1, keepdims=True) + 1e-5)


def unbiased_variance(G):
    return np.var(G, axis=1, ddof=1)


def weighted_average(W, v):
    return np.average(W, axis=0, weights=v[:3])


def range_of_each_row(W):
    return np.ptp(W, axis=1)


def covariance_of_gradients(G):
    return np.cov(G)


def median_absolute_deviation(g):
    return np.median(np.abs(g - np.median(g)))


def sum_over_two_axes(W):
    return W.reshape(2, 3, 2).sum(axis=(0, 2))


def log_sum_exp(x):
    top = np.max(x)
    return top + np.log(np.sum(np.exp(x - top)))


def mean_that_ignores_gaps(x):
    logs = np.log(np.where(x > 0.2, x, np.nan))
    return np.nansum(logs), np.nanmean(np.append(logs, 1.0))


def vector_norms(g):
    return tuple(np.linalg.norm(g, ord=order) for order in (0, 3, -np.inf))


def matrix_norms_by_sums(W):
    return np.linalg.norm(W, 1), np.linalg.norm(W, np.inf), np.linalg.norm(W)


def running_mean(x):
    return np.cumsum(x) / np.arange(1, len(x) + 1)


def discounts(v):
    return np.cumprod(v)


def sums_to_the_end(W):
    return W[:, ::-1].cumsum(axis=1)[:, ::-1]


def second_differences(x, W):
    return np.diff(x, n=2), np.diff(W, axis=0), np.diff(x, prepend=0)


def central_differences(x):
    return np.gradient(x, 0.5)


def area_under_a_curve(v):
    return np.trapezoid(v, dx=0.2)


def moving_average(g):
    return np.convolve(g, np.ones(3) / 3, mode="same")


def sums_by_group(g):
    return np.bincount([0, 0, 1, 2, 2, 2], weights=g)


def reduce_methods_of_ufuncs(x, g, m):
    return np.add.reduce(x), np.maximum.reduce([x, g, m])


def centred_ranks(x):
    return x.argsort().argsort() / (x.size - 1) - 0.5


def margin_between_the_best_two(W):
    ordered = np.sort(W)
    return ordered[:, -1] - ordered[:, -2]


def first_index_that_passes(x):
    return np.argmax(x > 0.5)


def cosine_similarity(g, m):
    return np.dot(g, m) / (np.linalg.norm(g) * np.linalg.norm(m))


def squared_distances_by_the_gram_matrix(W):
    squares = np.einsum("ij,ij->i", W, W)
    return np.add.outer(squares, squares) - 2 * W @ W.T


def quadratic_form_of_each_row(A, W):
    return np.einsum("ni,ij,nj->n", W.T, A, W.T, optimize=True)


def trace_and_diagonal_by_einsum(A):
    return np.einsum("ii", A), np.einsum("ii->i", A)


def outer_products_of_a_batch(W, G):
    return np.einsum("...i,...j->...ij", W, G).mean(axis=0)


def third_order_tensor_on_a_vector(x):
    tensor = np.einsum("ri,rj,rk->ijk", FEATURES[:, :3], FEATURES[:, :3], FEATURES[:, :3])
    return np.einsum("ijk,j,k->i", tensor, x[:3], x[:3])


def batched_matrix_product(W, G):
    return W.reshape(3, 2, 2) @ G.reshape(3, 2, 2).transpose(0, 2, 1)


def frobenius_inner_product(W, G):
    return np.tensordot(W, G), np.trace(W.T @ G), (W @ G.T).trace()


def kronecker_preconditioner(A, x):
    return np.kron(A, np.eye(2)) @ x


def chain_of_products(A, W):
    return np.linalg.multi_dot([W.T, A, W])


def cube_of_a_matrix(A):
    return np.linalg.matrix_power(A, 3)


def angular_momentum(x, m):
    return np.cross(x.reshape(2, 3), m.reshape(2, 3)).sum(axis=0)
