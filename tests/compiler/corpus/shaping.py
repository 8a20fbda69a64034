"""Shaping, joining, splitting and indexing."""

import numpy as np
from compiler.corpus.inputs import FEATURES


def flatten_all_layers(W, A, x):
    return np.concatenate([layer.ravel() for layer in (W, A, x)])


def join_without_an_axis(W, x):
    return np.concatenate((W, x), axis=None)


def unflatten_by_sizes(x):
    first, second, third = np.split(x, np.cumsum([2, 3]))
    return first, np.reshape(second, (1, 3)), third


def reshape_in_fortran_order(W):
    return W.reshape((2, 6), order="F"), W.flatten("F")


def add_a_bias_column(W):
    return np.hstack([W, np.ones((W.shape[0], 1))])


def append_to_a_history(W, g):
    return np.vstack((W[1:], g[:4]))


def columns_from_vectors(x, g):
    return np.column_stack([x, g]), np.stack((x, g), axis=-1)


def join_with_r_and_c(x, g):
    return np.r_[0, x, g[0]], np.c_[x, g]


def append_a_number(x, g):
    return np.append(x[1:], g.sum())


def leave_one_out(x):
    return np.array([np.prod(np.delete(x, i)) for i in range(3)])


def insert_a_fixed_coordinate(x):
    return np.insert(x, 2, 1.0)


def block_matrix(A, W):
    return np.block([[A, W], [W.T, np.zeros((4, 4))]])


def halves_of_a_matrix(W):
    left, right = np.hsplit(W, 2)
    return left * right


def rotation_from_nested_lists(x):
    c, s = np.cos(x[0]), np.sin(x[0])
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]) @ x[3:]


def one_rate_for_each_block(v, g):
    return np.repeat(v[:3], 2) * g, v[:2].repeat([4, 2])


def broadcast_to_a_batch(x):
    return np.broadcast_to(x, (2, 6)) - FEATURES[:2]


def at_least_a_batch(x):
    batch = np.atleast_2d(x)
    return np.squeeze(np.sum(batch**2, axis=1))


def move_and_swap_axes(W):
    cube = W.reshape(3, 2, 2)
    return np.moveaxis(cube, 0, -1), cube.swapaxes(1, 2), np.transpose(cube, (1, 0, 2))


def mirror_a_matrix(W):
    return np.fliplr(W) + np.flipud(W)


def periodic_laplacian(W):
    return np.roll(W, 1, axis=0) + np.roll(W, -1, axis=0) + np.roll(W, 1, 1) + np.roll(W, -1, 1) - 4 * W


def smooth_with_repeated_edges(g):
    padded = np.pad(g, (1, 1), mode="edge")
    return (padded[:-2] + padded[2:]) / 2


def grid_of_two_vectors(x, g):
    across, down = np.meshgrid(x[:3], g[:2])
    return across * down


def banded_from_diagonals(x, v):
    return np.diag(v) + np.diag(x[1:], k=1) + np.diag(x[1:], -1)


def read_diagonals(A):
    return A.diagonal(), np.diagonal(A, offset=1), np.diag(A)


def symmetric_from_a_triangle(A):
    return np.tril(A) + np.triu(A.T, 1)


def off_diagonal_entries(A):
    return A[~np.eye(3, dtype=bool)]


def a_fixed_permutation(x):
    return x[[3, 0, 5, 1, 1, -2]]


def a_submatrix(W):
    return W[np.ix_([0, 2], [1, 3])]


def a_slice_beside_a_list(W):
    return W[1:, [3, 0]], W[..., -1]


def take_columns(W):
    return np.take(W, [2, 0], axis=1), W.take([1, 7])


def the_row_of_data_that_fits_worst(x):
    return FEATURES[np.argmax(np.abs(FEATURES @ x))]


def position_of_the_largest_entry(W):
    row, column = np.unravel_index(np.argmax(W), W.shape)
    return row, column, W[row, column]


def one_hot_of_predictions(W):
    return np.eye(4)[W.argmax(1)]


def the_positive_entries(x):
    return x[x > 0].sum()


def sliding_windows(x):
    return np.lib.stride_tricks.sliding_window_view(x, 3).mean(axis=-1)


def rows_one_at_a_time(W):
    return np.apply_along_axis(lambda row: row @ row, 1, W)


def sizes_as_numbers(W):
    return W.sum() / np.prod(W.shape) + np.size(W) + np.ndim(W) + np.shape(W)[1]
