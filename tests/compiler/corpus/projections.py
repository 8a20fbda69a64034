"""Clipping, compression, proximal maps and projections."""

import numpy as np


def clip_by_norm(g):
    return g * np.minimum(1, 2 / (np.linalg.norm(g) + 1e-6))


def clip_by_global_norm(g, G):
    total = np.sqrt(sum(np.sum(np.square(part)) for part in [g, G]))
    for part in [g, G]:
        part *= 4 / np.maximum(total, 4)
    return g, G


def clip_each_sample(G):
    return (G / np.maximum(1, np.linalg.norm(G, axis=1))[:, None]).mean(axis=0)


def adaptive_clipping(W, G):
    allowed = 0.9 * np.linalg.norm(W, axis=0, keepdims=True).clip(min=1e-3)
    norms = np.linalg.norm(G, axis=0, keepdims=True)
    return np.where(norms > allowed, G * allowed / norms, G)


def clip_at_a_percentile(g):
    limit = np.percentile(np.abs(g), 75)
    return np.clip(g, -limit, limit)


def clip_from_one_side(g):
    return np.clip(g, None, 0.5), np.clip(g, 0, None)


def scale_by_the_largest(g):
    return g / np.linalg.norm(g, np.inf)


def top_k_by_argsort(g):
    kept = np.argsort(np.abs(g))[::-1][:2]
    sparse = np.zeros_like(g)
    sparse[kept] = g[kept]
    return sparse


def top_k_by_argpartition(g):
    g[np.argpartition(np.abs(g), -2)[:-2]] = 0
    return g


def top_k_by_threshold(g):
    return g * (np.abs(g) >= np.partition(np.abs(g), -3)[-3])


def top_one_in_each_row(G):
    columns = np.abs(G).argmax(axis=1)[:, None]
    sparse = np.zeros(G.shape)
    np.put_along_axis(sparse, columns, np.take_along_axis(G, columns, axis=1), axis=1)
    return sparse


def scaled_sign_with_error_feedback(g, m):
    corrected = g + m
    sent = np.linalg.norm(corrected, 1) / corrected.size * np.sign(corrected)
    return sent, corrected - sent


def majority_vote(G):
    return np.sign(np.sign(G).sum(axis=0))


def ternary_quantisation(g):
    large = np.abs(g) > 0.7 * np.abs(g).mean()
    return np.abs(g[large]).mean() * np.sign(g) * large


def uniform_quantisation(g):
    width = (g.max() - g.min()) / 15
    levels = np.round((g - g.min()) / width).astype(int)
    return levels, g.min() + levels * width


def stochastic_rounding(g, v):
    low = np.floor(4 * g)
    return (low + (v / 2 < 4 * g - low)) / 4


def nearest_power_of_two(v):
    return np.exp2(np.rint(np.log2(v)))


def nearest_code(g):
    codes = np.array([-1.0, -0.3, 0.2, 1.0])
    return codes[np.abs(np.subtract.outer(g, codes)).argmin(axis=1)]


def coordinate_median(G):
    return np.median(G, axis=0)


def trimmed_mean(G):
    return np.sort(G, axis=1)[:, 1:-1].mean(axis=1)


def soft_threshold(x):
    return np.copysign(np.maximum(np.abs(x) - 0.3, 0.0), x)


def hard_threshold(x):
    x[np.abs(x) < 0.5] = 0.0
    return x


def group_shrinkage(x):
    groups = x.reshape(-1, 2)
    groups *= np.maximum(0, 1 - 0.8 / np.sqrt((groups**2).sum(axis=1, keepdims=True)))
    return x


def scad_threshold(x):
    size = np.abs(x)
    shrunk = np.select([size <= 0.6, size <= 1.1], [np.maximum(size - 0.3, 0), (2.7 * size - 1.1) / 1.7], default=size)
    return np.sign(x) * shrunk


def simplex_by_counting(x):
    ordered = -np.sort(-x)
    excess = ordered.cumsum() - 1
    support = np.count_nonzero(ordered * np.arange(1, 7) > excess)
    return np.maximum(x - excess[support - 1] / support, 0)


def simplex_by_the_last_true_index(x):
    ordered = np.flip(np.sort(x))
    shifts = (np.cumsum(ordered) - 1) / np.arange(1, len(x) + 1)
    last = np.nonzero(ordered > shifts)[0][-1]
    return (x - shifts[last]).clip(min=0)


def simplex_by_bisection(x):
    low, high = x.min() - 1, x.max()
    for _ in range(4):
        middle = (low + high) / 2
        over = np.maximum(x - middle, 0).sum() > 1
        low, high = np.where(over, middle, low), np.where(over, high, middle)
    return np.maximum(x - low, 0)


def reflect_at_the_walls(x, m):
    outside = np.logical_or(x < -1, x > 1)
    m[outside] = -m[outside]
    return np.clip(x, -np.ones(6), np.ones(6)), m


def wrap_into_a_periodic_box(x):
    return np.mod(x + 1, 2) - 1, x - 2 * np.around(x / 2)


def projected_gradient_at_bounds(x, g):
    free = ~(((x <= 0) & (g > 0)) | ((x >= 1) & (g < 0)))
    return np.linalg.norm(g[free])


def longest_feasible_step(v, g):
    return np.min(v / g, where=g > 0, initial=10.0)


def sinkhorn_steps(A):
    plan = np.exp(A)
    for _ in range(2):
        plan /= plan.sum(axis=1)[:, np.newaxis]
        plan /= plan.sum(axis=0)
    return plan


def monotone_envelope(x):
    return np.maximum.accumulate(x)
