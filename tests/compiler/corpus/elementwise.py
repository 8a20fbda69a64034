"""Element-wise functions, and integers and booleans."""

import numpy as np


def gelu(x):
    return 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


def elu(x):
    return np.where(x > 0, x, np.expm1(x))


def softplus(x):
    return np.log1p(np.exp(-np.abs(x))) + x.clip(0)


def log_cosh(x):
    return np.log(np.cosh(x)), np.sinh(x)


def relu_slope(x):
    return np.heaviside(x, 0.5)


def signed_power(g):
    return np.sign(g) * np.float_power(np.absolute(g), 0.4)


def cube_root_scaling(g, v):
    return np.cbrt(g) * np.reciprocal(v)


def unconstrained_coordinates(v):
    return np.arctanh(v - 1.02), np.arcsinh(v), np.arccosh(1 + v), np.tan(v / 2)


def angle_in_degrees(g, m):
    cosine = g @ m / np.sqrt((g @ g) * (m @ m))
    return np.degrees(np.arccos(np.clip(cosine, -1.0, 1.0)))


def decibels(v):
    return 10 * np.log10(v)


def sombrero(x):
    return np.sinc(x)


def entropy_with_zeros(x):
    p = np.abs(x) / np.abs(x).sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        return -np.sum(np.nan_to_num(p * np.log(p)))


def replace_what_is_not_finite(x, g):
    ratio = np.log(x) / g
    ratio[~np.isfinite(ratio)] = 0
    return ratio


def nan_spreads_through_maximum_but_not_fmax(x):
    roots = np.sqrt(x)
    return np.maximum(roots, 0.5), np.fmax(roots, 0.5), roots.max(), np.isnan(roots).any()


def infinities(x, g):
    return x / g, np.isinf(1 / g)


def machine_epsilon_as_a_floor(g):
    return g / (np.abs(g) + np.finfo(g.dtype).eps)


def remainders_of_negative_numbers(x):
    return x % 0.7, np.fmod(x, 0.7), x // 0.7


def quotient_and_remainder(t):
    return divmod(t, 4)


def roundings(x):
    return np.trunc(3 * x), np.ceil(x), x.round(1)


def piecewise_penalty(x):
    return np.piecewise(x, [x < 0, x >= 0], [lambda y: y**2, lambda y: 2 * y])


def has_converged(x, g):
    return np.allclose(x, x + 1e-5 * g, atol=1e-5), np.isclose(g, 0, atol=0.3)


def inside_the_box(W):
    return np.all((W > -1.5) & (W < 1.5), axis=1), (W > 1).any(axis=0)


def accuracy(W):
    return np.mean(np.argmax(W, axis=1) == np.array([0, 3, 1]))


def count_sign_changes(g, m):
    return np.sum(np.signbit(g) ^ np.signbit(m))


def signs_from_booleans(g):
    return 2 * (g > 0) - 1, (g > 0).astype(int) - (g < 0), np.where(g > 0, 1, -1)


def booleans_add_as_or_and_multiply_as_and(x, g):
    return (x > 0) + (g > 0), (x > 0) * (g > 0)


def logical_functions_of_numbers(x, g):
    return np.logical_and(x, g > 0), np.logical_not(g), np.logical_xor(x > 0, g > 0), g.astype(bool)


def counters_of_agreement(g, m):
    counts = np.zeros(6, dtype=int)
    counts += g * m > 0
    counts[g > 1] += 2
    return counts


def flags_that_accumulate(x, g):
    seen = np.zeros(6, bool)
    seen |= x > 1
    seen[:3] &= g[:3] > -1
    return seen


def an_integer_array_truncates(x):
    cells = np.zeros_like(np.arange(6))
    cells[:] = 3 * x
    return cells


def integer_arithmetic(x):
    n = (5 * x).astype(np.int64)
    return n // 3, n % 3, n / 2, n**2, abs(n), n.mean()


def parity_by_bits(t):
    n = t.astype(int)
    return n & 1, n >> 1, (-1) ** n


def place_among_the_kept(g):
    return np.cumsum(g > 0) - 1


def bin_of_each_coordinate(x):
    return np.digitize(x, [-1, 0.1, 1])


def single_precision_mask(g):
    return (g > 0).astype(np.float32) * g
