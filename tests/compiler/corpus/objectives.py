"""Test functions and losses. Each gives one number from x, and its gradient is tested too."""

import itertools

import numpy as np
from compiler.corpus.inputs import FEATURES, LABELS, SIGNS, TARGETS

_WELLS = np.random.default_rng(2).uniform(size=(4, 6))
_WIDTHS = np.random.default_rng(3).uniform(0.05, 1, size=(4, 6))
_TRIANGLE = np.array([[0, 0], [1.1, 0], [0.5, 1]])


def rosenbrock(x):
    return np.sum(100.0 * (x[1:] - x[:-1] ** 2.0) ** 2.0 + (1 - x[:-1]) ** 2.0)


def rosenbrock_in_pairs(x):
    return sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in zip(x[::2], x[1::2], strict=True))


def ackley(x):
    spread = np.sqrt(np.mean(np.square(x)))
    return 20 + np.e - 20 * np.exp(-0.2 * spread) - np.exp(np.cos(2 * np.pi * x).mean())


def griewank(x):
    return 1 + x.dot(x) / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, x.size + 1))))


def rastrigin(x):
    x = np.asarray(x, dtype=float)
    return 10 * len(x) + (x**2 - 10 * np.cos(2 * np.pi * x)).sum()


def levy(x):
    w = 1 + (x - 1) / 4
    middle = (w[:-1] - 1) ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2)
    return np.sin(np.pi * w[0]) ** 2 + middle.sum() + (w[-1] - 1) ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)


def michalewicz(x):
    i = np.arange(x.shape[0]) + 1
    return -np.sum(np.sin(x) * np.power(np.sin(i * x**2 / np.pi), 20))


def zakharov(x):
    weighted = np.dot(0.5 * np.arange(1, 7), x)
    return np.linalg.norm(x) ** 2 + weighted**2 + weighted**4


def hartmann(x):
    depths = np.array([1.0, 1.2, 3.0, 3.2])
    return -depths @ np.exp(-np.sum(_WIDTHS * (x - _WELLS) ** 2, axis=1))


def shekel(x):
    gaps = np.tile(x, (4, 1)) - _WELLS
    return -np.sum(1 / (np.einsum("ij,ij->i", gaps, gaps) + np.array([0.1, 0.2, 0.2, 0.4])))


def langermann(x):
    squares = ((x[np.newaxis, :] - _WELLS) ** 2).sum(-1)
    return np.inner([1, 2, 5, 2], np.exp(-squares / np.pi) * np.cos(np.pi * squares))


def schwefel(x):
    z = 100 * x
    return 418.9829 * z.size - np.sum(z * np.sin(np.sqrt(np.fabs(z))))


def rotated_ellipsoid(x):
    return np.sum(np.cumsum(x) ** 2)


def largest_coordinate(x):
    return np.abs(x).max()


def sum_and_product_of_sizes(x):
    return abs(x).sum() + abs(x).prod()


def ill_conditioned_ellipsoid(x):
    return np.logspace(0, 3, len(x)) @ x**2


def different_powers(x):
    return np.sqrt(np.sum(np.abs(x) ** np.linspace(2, 6, x.size)))


def dixon_price(x):
    total = (x[0] - 1) ** 2
    for i in range(1, len(x)):
        total += (i + 1) * (2 * x[i] ** 2 - x[i - 1]) ** 2
    return total


def styblinski_tang(x):
    return np.polyval([0.5, 0, -8, 2.5, 0], x).sum()


def beale(x):
    a, b = x[:2]
    return np.sum((np.array([1.5, 2.25, 2.625]) - a * (1 - b ** np.arange(1, 4))) ** 2)


def powell(x):
    a, b, c, d, *_ = x
    return (a + 10 * b) ** 2 + 5 * (c - d) ** 2 + pow(b - 2 * c, 4) + 10 * pow(a - d, 4)


def helical_valley(x):
    turn = np.arctan2(x[1], x[0]) / (2 * np.pi)
    return 100 * ((x[2] - 10 * turn) ** 2 + (np.hypot(x[0], x[1]) - 1) ** 2) + x[2] ** 2


def shubert(x):
    j = np.arange(1, 6)
    return np.prod([np.sum(j * np.cos((j + 1) * coordinate + j)) for coordinate in x[:2]])


def weierstrass(x):
    k = np.arange(3)[:, None]
    return np.sum(0.5**k * np.cos(2 * np.pi * 3**k * (x + 0.5)))


def ring_of_springs(x):
    return 0.5 * np.sum((np.roll(x, -1) - x) ** 2) + np.sum(1 - np.cos(x))


def broyden_tridiagonal(x):
    padded = np.pad(x, 1)
    residuals = (3 - 2 * x) * x - padded[:-2] - 2 * padded[2:] + 1
    return residuals @ residuals


def residuals_filled_in_one_by_one(x):
    residuals = np.zeros(3)
    residuals[0] = x[0] + x[1] - 3
    residuals[1] = x[2] * x[3] - 1
    residuals[2] = np.exp(-x[4]) + x[5]
    return 0.5 * np.sum(residuals**2)


def penalty_outside_a_box(x):
    penalty = np.zeros_like(x)
    above, below = x > 1, x < -1
    penalty[above] = (x[above] - 1) ** 4
    penalty[below] = (-x[below] - 1) ** 4
    return x @ x + 100 * penalty.sum()


def lennard_jones_over_pairs(x):
    atoms = _TRIANGLE + 0.1 * x.reshape(-1, 2)
    energy = 0.0
    for i, j in itertools.combinations(range(len(atoms)), 2):
        r = np.linalg.norm(atoms[i] - atoms[j])
        energy += 4 * (r**-12 - r**-6)
    return energy


def lennard_jones_by_upper_triangle(x):
    atoms = _TRIANGLE + 0.1 * x.reshape(3, 2)
    squares = np.sum((atoms[:, None, :] - atoms[None, :, :]) ** 2, axis=-1)
    sixth = squares[np.triu_indices(3, k=1)] ** -3
    return 4 * np.sum(sixth * (sixth - 1))


def coulomb_with_an_infinite_diagonal(x):
    charges = _TRIANGLE + 0.1 * x.reshape(3, 2)
    squares = np.square(charges[:, np.newaxis] - charges).sum(axis=2)
    np.fill_diagonal(squares, np.inf)
    return 0.5 * np.sum(1 / np.sqrt(squares))


def thomson_on_the_sphere(x):
    charges = x.reshape(2, 3)
    charges = charges / np.linalg.norm(charges, axis=1, keepdims=True)
    return 1 / np.linalg.norm(charges[0] - charges[1])


def logistic_loss(x):
    return np.logaddexp(0, -SIGNS * (FEATURES @ x)).mean() + 0.01 * x @ x


def cross_entropy_of_a_sigmoid(x):
    p = np.clip(1 / (1 + np.exp(-FEATURES.dot(x))), 1e-6, 1 - 1e-6)
    y = SIGNS > 0
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def softmax_loss(x):
    logits = FEATURES[:, :2] @ x.reshape(2, 3)
    logits -= logits.max(axis=1, keepdims=True)
    log_p = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return -log_p[np.arange(len(LABELS)), LABELS].mean()


def hinge_loss(x):
    return np.maximum(0, 1 - SIGNS * np.matmul(FEATURES, x)).mean()


def huber_loss(x):
    errors = FEATURES @ x - TARGETS
    return np.where(np.abs(errors) <= 1, errors**2 / 2, np.abs(errors) - 0.5).sum()


def lasso(x):
    return np.linalg.norm(FEATURES @ x - TARGETS, 2) ** 2 / 16 + 0.1 * np.linalg.norm(x, ord=1)


def mean_of_the_worst_losses(x):
    return np.sort((FEATURES @ x - TARGETS) ** 2)[-3:].mean()


def total_variation(x):
    return np.abs(np.diff(x)).sum()


def small_tanh_network(x):
    first, second = np.split(x, [4])
    hidden = np.tanh(FEATURES[:, :2] @ first.reshape(2, 2))
    return np.mean((hidden @ second - TARGETS) ** 2)


def small_relu_network(x):
    hidden = FEATURES[:, :2].dot(x[:4].reshape((2, 2)).T)
    hidden[hidden < 0] = 0
    return np.square(hidden.dot(x[4:]) - TARGETS).mean()


def rank_one_factorization(x):
    return 0.25 * np.linalg.norm(np.outer(x[:3], x[3:]) - FEATURES[:3, :3], "fro") ** 2


def rayleigh_quotient(x):
    return np.einsum("i,ij,j", x, FEATURES.T @ FEATURES, x) / np.vdot(x, x)


def sharpe_ratio(x):
    returns = FEATURES @ x
    return -returns.mean() / returns.std(ddof=1)


def gaussian_mixture(x):
    exponents = -0.5 * (TARGETS[:, None] - x[:3]) ** 2 * np.exp(-0.4 * x[3:]) - 0.2 * x[3:]
    return -np.logaddexp.reduce(exponents, axis=1).sum()
