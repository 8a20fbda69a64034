"""One step of an optimizer."""

import numpy as np
from numpy import linalg as LA


def adam_in_place(x, g, m, v, t):
    m *= 0.9
    m += 0.1 * g
    v *= 0.999
    v += 0.001 * g**2
    x -= 1e-3 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return x, m, v


def adam_over_a_dict_of_layers(x, g, W, G):
    weights, gradients = {"bias": x, "kernel": W}, {"bias": g, "kernel": G}
    squares = {name: np.zeros(value.shape) for name, value in weights.items()}
    for name in weights:
        squares[name] += 0.01 * (gradients[name] ** 2 - squares[name])
        weights[name] -= 0.1 * gradients[name] / (np.sqrt(squares[name]) + 1e-7)
    return x, W


def amsgrad(g, m, v):
    np.maximum(v, 0.9 * v + 0.1 * g * g, out=v)
    return m / np.sqrt(v), v


def adamax(g, m, v, t):
    largest = np.max(np.stack([0.999 * v, np.abs(g)]), axis=0)
    return m / largest / (1 - np.power(0.9, t))


def nadam(g, m, v, t):
    now, later = (0.9 * (1 - 0.5 * 0.96 ** (0.004 * step)) for step in (t, t + 1))
    return (later * m + (1 - now) * g) * v**-0.5


def radam(m, v, t):
    limit = 2 / (1 - 0.9) - 1
    length = limit - 2 * t * 0.9**t / (1 - 0.9**t)
    gain = np.sqrt((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length))
    return np.where(length > 5, gain * m / np.sqrt(v), m)


def adabelief(g, m, v):
    surprise = np.subtract(g, m)
    return np.divide(m, np.sqrt(np.add(0.99 * v, 0.01 * np.multiply(surprise, surprise))))


def yogi(g, v):
    return v - 0.01 * np.sign(v - g**2) * g**2


def adabound(m, v, t):
    rates = np.full_like(v, 0.1)
    rates /= np.sqrt(v)
    return rates.clip(0.1 - 0.1 / (t + 1), 0.1 + 0.1 / t) * m


def lamb(x, m, v):
    update = m / (np.sqrt(v) + 1e-6) + 0.01 * x
    weight_norm, update_norm = LA.norm(x), LA.norm(update)
    return np.where((weight_norm > 0) & (update_norm > 0), np.clip(weight_norm, 0, 10) / update_norm, 1.0) * update


def lars_by_layer(x, g):
    steps = []
    for weights, gradient in zip(np.array_split(x, 4), np.array_split(g, 4), strict=True):
        steps.append(gradient * LA.norm(weights) / (LA.norm(gradient) + 0.1 * LA.norm(weights) + 1e-9))
    return np.concatenate(steps)


def adafactor(G):
    squares = G**2 + 1e-30
    rows, columns = squares.mean(axis=-1), squares.mean(axis=-2)
    update = G / np.sqrt(np.expand_dims(rows / rows.mean(), -1) * np.expand_dims(columns, 0))
    return update / np.maximum(1.0, np.sqrt(np.mean(update**2)))


def lion(x, g, m):
    x *= 1 - 1e-3
    x -= 1e-2 * np.sign(0.9 * m + 0.1 * g)
    m[:] = 0.99 * m + 0.01 * g
    return x, m


def sophia(m, v):
    return np.sign(m) * np.minimum(np.abs(m) / (2 * v + 1e-15), 1)


def novograd(x, g, m, v, t):
    second = np.where(t == 1, np.sum(g * g), 0.25 * v[0] + 0.75 * np.sum(g * g))
    return 0.95 * m + g / (second**0.5 + 1e-8) + 0.01 * x


def sm3(G, v):
    squares = np.minimum(v[:3, None], v[None, 2:]) + G**2
    return G / np.sqrt(squares), np.amax(squares, axis=1), np.amax(squares, axis=0)


def rprop(g, m, v):
    agreement = g * m
    v[agreement > 0] *= 1.2
    v[agreement < 0] *= 0.5
    g[agreement < 0] = 0
    return np.sign(g) * np.clip(v, a_min=1e-6, a_max=1.5)


def gains_as_in_tsne(g, m, v):
    flipped = (g > 0) != (m > 0)
    gains = (v + 0.2) * flipped + 0.8 * v * np.invert(flipped)
    np.clip(gains, 0.1, np.inf, out=gains)
    return gains


def cautious_mask(g, m):
    mask = (m * g > 0).astype(g.dtype)
    return m * mask * (mask.size / (mask.sum() + 1))


def ftrl(m, v):
    return np.where(np.abs(m) <= 0.5, 0, (np.sign(m) * 0.5 - m) / ((1 + np.sqrt(v)) / 0.1))


def lookahead(x, m, t):
    return np.where(t % 5 == 0, m + 0.5 * (x - m), x)


def warm_up_then_cosine(t):
    return np.minimum(t / 4, 0.5 * (1 + np.cos(np.pi * np.clip((t - 4) / 6, 0, 1))))


def halving_schedule(t):
    return 0.1 * 0.5 ** (t // 3)


def triangular_schedule(t):
    cycle = np.floor(1 + t / 8)
    return np.maximum(0, 1 - np.abs(t / 4 - 2 * cycle + 1))


def schedule_from_a_table(t):
    return np.array([0.1, 0.03, 0.01])[np.searchsorted([3, 8], t)]


def interpolated_schedule(t):
    return np.interp(t, [0, 3, 10], [0, 0.1, 0.01])


def barzilai_borwein(x, g):
    return np.clip(np.abs(x.T @ g) / (g.T @ g), 1e-3, 1e3)


def polak_ribiere(g, m, x):
    return -g + np.fmax(0, g.dot(g - m) / m.dot(m)) * x


def bfgs(A, x, g):
    s, y = x[:3].reshape(-1, 1), g[:3].reshape(-1, 1)
    rho = 1 / (y.T @ s)
    left = np.identity(3) - rho * s @ y.T
    return left @ (A @ A.T) @ left.T + rho * np.dot(s, s.T)


def symmetric_rank_one(A, x, g):
    miss = g[:3] - A.dot(x[:3])
    A += np.outer(miss, miss) / np.inner(miss, x[:3])
    return A


def lbfgs_two_loop(W, G, g):
    q, alphas = g[:4].copy(), np.empty(3)
    rho = 1.0 / np.sum(W * G, axis=1)
    for i in reversed(range(3)):
        alphas[i] = rho[i] * np.dot(W[i], q)
        q -= alphas[i] * G[i]
    q *= np.dot(W[-1], G[-1]) / np.dot(G[-1], G[-1])
    for s, y, r, alpha in zip(W, G, rho, alphas, strict=True):
        q += s * (alpha - r * y.dot(q))
    return -q


def conjugate_gradient_steps(A, g):
    matrix = A.T @ A + np.eye(3)
    solution, residual = np.zeros(3), g[:3].copy()
    direction = np.copy(residual)
    for _ in range(2):
        before = residual @ residual
        length = before / (direction @ matrix @ direction)
        solution += length * direction
        residual -= length * (matrix @ direction)
        direction = residual + (residual @ residual) / before * direction
    return solution


def newton_schulz(G):
    X = G / (LA.norm(G, ord="fro") + 1e-7)
    for _ in range(3):
        gram = X @ X.T
        X = 3.4 * X + (-4.8 * gram + 2.0 * gram @ gram) @ X
    return X


def shampoo_statistics(G):
    return np.tensordot(G, G, axes=([1], [1])), np.tensordot(G, G, axes=(0, 0))


def power_iteration(A):
    u = np.ones(len(A))
    for _ in range(3):
        u = A.T @ (A @ u)
        u /= LA.norm(u)
    return u


def gram_schmidt(W):
    Q = np.zeros_like(W)
    for i, row in enumerate(W):
        rest = row - Q[:i].T @ (Q[:i] @ row)
        Q[i, :] = rest / LA.norm(rest)
    return Q


def gradient_centralisation(G):
    G -= G.mean(axis=tuple(range(1, G.ndim)), keepdims=True)
    return G


def tangent_of_the_stiefel_manifold(W, G):
    product = G @ W.transpose()
    return G - 0.5 * (product + product.T) @ W


def exponentiated_gradient(g, v):
    v *= np.exp(-0.1 * g)
    v /= v.sum()
    return v


def frank_wolfe_vertex(g):
    vertex = np.zeros(g.shape)
    i = np.argmax(np.abs(g))
    vertex[i] = -np.sign(g[i])
    return vertex


def greedy_coordinate_step(x, g, v):
    i = (g**2 / v).argmax()
    x[i] -= g[i] / v[i]
    return x


def cyclic_coordinate_step(g, t):
    return g * (np.arange(len(g)) == t % len(g))


def best_of_several_step_sizes(x, g):
    sizes = np.geomspace(0.01, 1, 4)
    return sizes[np.argmin([np.sum((x - size * g) ** 4) for size in sizes])]


def nelder_mead_reflection(W):
    simplex = W.T
    simplex = simplex[np.argsort((simplex**2).sum(1))]
    return 2 * simplex[:-1].mean(0) - simplex[-1]
