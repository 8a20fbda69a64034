"""Slow, obvious versions of the maths. Nothing here imports saddlesim."""

import numpy as np

NOISE, OPTIMIZER, MINIBATCH, START = range(4)


class Draws:
    """A run's stream, from NumPy's own SFC64."""

    def __init__(self, seed, run, purpose):
        self.bits = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(run, purpose)))

    def uniform(self, n):
        return (self.bits.random_raw(n) >> 12) / 2.0**52

    def normal(self, n):
        return self.box_muller(self.bits.random_raw(-(-n // 2)))[:n]

    @staticmethod
    def box_muller(words):
        """A sign, 40 bits for the radius, and 23 for an angle in a half turn. Each stands for its interval's middle."""
        u = ((words >> 23 & 2**40 - 1) + 0.5) / 2**40
        radius = np.sqrt(-2 * np.log(u)) * np.where(words >> 63, -1, 1)
        angle = np.pi * ((((words & 2**23 - 1) + 0.5) / 2**23 + 0.5) % 1 - 0.5)
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).ravel()


def turn(d, degrees):
    q, (c, s) = np.eye(d), (np.cos(np.radians(degrees)), np.sin(np.radians(degrees)))
    q[0, 0], q[0, -1], q[-1, 0], q[-1, -1] = c, -s, s, c
    return q


def matrix_function(matrix, function):
    values, vectors = np.linalg.eigh(matrix)
    return vectors @ np.diag(function(np.maximum(values, 0))) @ vectors.T


def preconditioner(G, diagonal, eps=1e-8, eps_inside=False, power=0.5):
    def inverse(v):
        return (v + eps) ** -power if eps_inside else 1 / (v**power + eps)

    return np.diag(inverse(np.diag(G))) if diagonal else matrix_function(G, inverse)


def path(
    method,
    gradient,
    cov,
    start,
    steps,
    *,
    draws,
    eta,
    beta=0.99,
    init="zero",
    burn_in=0,
    sigma=0,
    fixed=None,
    large_step=None,
    large_step_every=None,
    diagonal=False,
    **root,
):
    """x <- x - eta A g. `gradient` and `cov` are in the optimizer's frame; cov is a pair of it and a factor.

    `draws` gives the run's stream for a purpose.
    """
    (cov, factor), x, d = cov, np.array(start, float), len(start)
    noise, own = draws(NOISE), draws(OPTIMIZER)

    def true_moment():
        return np.outer(gradient(x), gradient(x)) + cov

    G = true_moment() if init == "exact" else np.eye(d) * (0 if init == "zero" else init)
    for _ in range(burn_in):
        g = gradient(x) + factor @ own.normal(d)
        G = G + np.outer(g, g) / burn_in
    points = [x]
    for t in range(1, steps + 1):
        rate, decay = (value(t) if callable(value) else value for value in (eta, beta))
        g = gradient(x) + factor @ noise.normal(d) + (sigma * own.normal(d) if sigma else 0)
        G = true_moment() if method == "ideal_rmsprop" else decay * G + (1 - decay) * np.outer(g, g)
        if method.endswith("sgd"):
            A = np.eye(d) if fixed is None else fixed
        else:
            A = preconditioner(G, diagonal or method == "rmsprop", **root)
        x = x - (large_step if large_step and t % large_step_every == 0 else rate) * A @ g
        points.append(x)
    return np.array(points)


def differences(function, x, h=1e-5):
    return np.array([(function(x + h * e) - function(x - h * e)) / (2 * h) for e in np.eye(len(x))])
