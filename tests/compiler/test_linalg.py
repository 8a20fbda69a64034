"""`np.linalg` as a user meets it: its signatures, its derivatives, and runs that use it."""

import numpy as np
import pytest
from compiler.comparison import difference, on_numpy
from numpy.linalg import svd
from support import compiled

import saddlesim as ss
from saddlesim.components.point import Point

la = np.linalg


def every_call(x):
    square, tall, stack = x[:9].reshape(3, 3), x[:12].reshape(4, 3), x.reshape(2, 2, 3, 3)
    definite = stack + 9 * np.eye(3)
    wide, whole = tall.T, np.floor(definite[0, 0]).astype(int)
    answers = [la.solve(stack, x[:3]), la.solve(square, stack), la.solve(stack[:, :1], stack[0, :, :, :2])]
    answers += [la.inv(stack), la.inv(whole), la.matrix_power(square, -2), la.det(stack), la.det(square[:2, :2])]
    answers += [*la.slogdet(stack), la.slogdet(square).logabsdet, la.cholesky(definite, upper=True)]
    answers += [la.eigh(stack).eigenvalues, np.abs(la.eigh(square, "U").eigenvectors), la.eigvalsh(stack, UPLO="U")]
    answers += [la.qr(tall).Q, *la.qr(wide), *la.qr(tall, mode="complete"), la.qr(stack, "r"), *la.qr(tall[:1, :1])]
    answers += [*map(np.abs, la.svd(wide)), np.abs(la.svd(tall, full_matrices=False).U), la.svd(tall[:, :1]).S]
    answers += [la.svdvals(stack), la.svd(square, compute_uv=False, hermitian=True)]
    answers += [la.norm(stack, order, (3, 0), keep) for order in (2, -2, "nuc") for keep in (False, True)]
    answers += [la.pinv(wide), la.pinv(stack, rtol=0.3), la.pinv(np.outer(x[:4], x[:3]), 1e-10)]
    answers += [*la.lstsq(tall, x[-4:]), *la.lstsq(wide, square), la.cond(stack), la.cond(square, 1)]
    return [*answers, la.cond(0 * square, 1), la.matrix_rank(np.outer(x[:4], x[:3])), la.matrix_rank(stack, 0.5)]


def test_every_call_gives_numpys_answer():
    points = np.random.default_rng(0).normal(size=(6, 36))
    assert difference(compiled(every_call, points), on_numpy(every_call, points)) is None


def landscape(function, d, **keys):
    class Coded(ss.Landscape):
        def value(self, x):
            return function(x)

    return Coded(d=d, **keys)


def symmetric(x):
    return (x.reshape(3, 3) + x.reshape(3, 3).T) / 2


def through_vectors(x):
    values, vectors = la.eigh(symmetric(x))
    return np.sum((vectors * values**3) @ vectors.T * np.arange(9).reshape(3, 3))


def sum_of_cubes(x):
    return np.trace(la.matrix_power(symmetric(x), 3))


# Each is smooth, though its factorisation is not. The second form needs none.
SMOOTH_AT_A_CORNER = {
    "equal eigenvalues": (lambda x: np.sum(la.eigvalsh(symmetric(x)) ** 3), sum_of_cubes, np.eye(3)),
    "eigenvalues equal up to rounding": (lambda x: np.sum(la.eigvalsh(symmetric(x)) ** 3), sum_of_cubes, np.ones(9)),
    "eigenvalues that stay equal": (
        lambda x: np.sum(la.eigvalsh(np.outer(x, x)) ** 2),
        lambda x: (x @ x) ** 2,
        [1, 2, 3],
    ),
    "zero singular values": (lambda x: np.sum(la.svdvals(x.reshape(2, 3)) ** 2), lambda x: x @ x, [1, 0, 0, 0, 0, 0]),
    "a small singular determinant": (lambda x: la.det(np.diag(x)), np.prod, [0, 0, 2, 3]),
    "a large singular determinant": (lambda x: la.det(np.diag(x)), np.prod, [0, 1, 2, 3, 4]),
}


@pytest.mark.parametrize("name", SMOOTH_AT_A_CORNER)
def test_derivatives_where_a_factorisation_has_none(name):
    *forms, x = SMOOTH_AT_A_CORNER[name]
    x = np.ravel(x).astype(float)
    ours, plain = (Point(landscape(form, len(x)).resolve({}), x) for form in forms)
    np.testing.assert_allclose(ours.gradient, plain.gradient, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(ours.hessian, plain.hessian, rtol=1e-4, atol=1e-4)


def test_through_eigenvectors_of_equal_values_the_gradient_is_right_and_the_curvature_unknown():
    def plain_form(x):
        return np.sum(la.matrix_power(symmetric(x), 3) * np.arange(9).reshape(3, 3))

    ours, plain = (Point(landscape(form, 9).resolve({}), np.eye(3).ravel()) for form in (through_vectors, plain_form))
    np.testing.assert_allclose(ours.gradient, plain.gradient, atol=1e-3)
    assert not ours.has_derivatives()


@pytest.mark.parametrize("function", [lambda x: la.eigvalsh(symmetric(x))[-1], lambda x: la.norm(x.reshape(3, 3), 2)])
def test_the_largest_of_equal_values_is_a_kink(function):
    resolved = landscape(function, 9).resolve({})
    assert not Point(resolved, np.eye(3).ravel()).has_derivatives()
    assert Point(resolved, np.diag([1.0, 2, 3]).ravel()).has_derivatives()


def optimizer(function):
    """A method whose direction is `function(g, total)`, where total is the sum of g g' so far."""

    class Coded(ss.Optimizer):
        def initial_state(self, here):
            return {"total": np.zeros((self.d, self.d))}

        def direction(self, g, here):
            self.total = self.total + np.outer(g, g)
            return function(g, self.total)

    return Coded(0.01)


def simulate(method, **keys):
    return ss.simulate(
        ss.Staib(d=6), method, **{"noise": ss.Gaussian(), "runs": 4, "max_steps": 20, "threads": 1} | keys
    )


def shampoo(g, total):
    values, vectors = la.eigh(total)
    return (vectors * (np.abs(values) + 1e-4) ** -0.25) @ vectors.T @ g


def muon(g, total):
    """The matrix has an exact null space, in which the kernel's basis is not LAPACK's."""
    u, _, vh = svd(np.outer([0, 1, 0], [0, 0, 1]) * g[0] + np.outer([0, 0, 1], [0, 0, 1]) * g[1])
    return (u @ vh)[:2].ravel()


@pytest.mark.parametrize("function", [shampoo, muon])
def test_a_method_that_ignores_the_signs_passes_the_check_from_singular_matrices(function):
    assert "diverged" not in set(simulate(optimizer(function)).runs["status"])


def test_a_method_that_depends_on_the_signs_is_told_so():
    with pytest.raises(ss.InputError, match="depends on the signs of the vectors"):
        simulate(optimizer(lambda g, total: la.eigh(total).eigenvectors[:, -1]))


def test_another_difference_beside_eigenvectors_is_still_refused():
    def two_faced(g, total):
        return shampoo(g, total) * (2 if isinstance(g, np.ndarray) else 1)

    with pytest.raises(ss.InputError, match="differs from NumPy's run"):
        simulate(optimizer(two_faced))


@pytest.mark.parametrize("factorise", [la.cholesky, la.inv])
def test_a_matrix_that_cannot_be_factorised_ends_only_its_run(factorise):
    def function(g, total):
        factorise(np.eye(2) * (g[0] < 1))  # its result is not even used
        return g

    runs = simulate(optimizer(function), runs=32, max_steps=5).runs
    plain = simulate(optimizer(lambda g, total: g * np.where(g[0] < 1, 1, np.nan)), runs=32, max_steps=5).runs
    assert 5 < sum(runs["status"] == "diverged") < 27
    assert runs[["status", "steps"]].equals(plain[["status", "steps"]])


@pytest.mark.parametrize("start", [1.0, -1.0])
def test_a_run_that_leaves_the_domain_of_a_landscape_diverges(start):
    barrier = landscape(lambda x: np.trace(la.cholesky(np.diag(x))), 2, start=[start, 1])
    runs = ss.simulate(barrier, ss.SGD(0.5), runs=4, max_steps=20, threads=1).runs
    assert set(runs["status"]) == {"diverged"}
    x, steps = start, 0
    while x > 0:
        x, steps = x - 0.25 / np.sqrt(x), steps + 1
    assert set(runs["steps"]) == {steps}


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda g, total: la.solve(total, g[:3]), r"\(6, 6\) does not fit a right-hand side of shape \(3,\)"),
        (lambda g, total: la.eigh(total[:2]), r"square matrix .* not the shape \(2, 6\)"),
        (lambda g, total: la.svd(g), r"not an array of shape \(6,\)"),
    ],
)
def test_a_wrong_shape_is_refused_at_the_users_line(function, message):
    with pytest.raises(ss.InputError, match=rf"test_linalg.py, line {function.__code__.co_firstlineno}, .*{message}"):
        simulate(optimizer(function))
