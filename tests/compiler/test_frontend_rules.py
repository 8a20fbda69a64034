"""Each of the front end's rules gives NumPy's values, shape, type, layout and views."""

import operator
import re

import numpy as np
import pytest
from compiler.frontend_cases import assert_alike, assert_as_numpy, is_in_kernel_types, lines, on_numpy, on_traced

from saddlesim.compiler.frontend.array import _METHODS, RULES, Traced
from saddlesim.compiler.frontend.rules import special
from saddlesim.compiler.graph import ELEMENTWISE

# In each case, `a` is each of these in turn, as far as NumPy takes it.
OPERANDS = [
    "s", "k", "q", "np.array(s)", "x", "i", "m", "odd", "x[:0]", "[s, x[1], 2.0]", "A", "I", "M", "A.T", "A[::-1, ::2]",
    "S", "T", "T.transpose(1, 2, 0)", "np.arange(6.0).reshape(2, 3).T",
]  # fmt: skip


def for_each(names, *forms):
    return [form.replace("FUNCTION", name) for name in names.split() for form in forms]


REDUCING = for_each(
    "sum prod max min amax amin any all mean var std ptp count_nonzero median average "
    "nansum nanprod nanmean nanvar nanstd nanmax nanmin",
    "np.FUNCTION(a=a)",
    "np.FUNCTION(a, -1)",
    "np.FUNCTION(a, axis=(0, -1), keepdims=True)",
)
REDUCING += for_each("sum prod any all mean var std", "np.FUNCTION(a, axis=0, where=np.asarray(a) != 0)")
REDUCING += for_each("sum prod mean var std cumsum cumprod", "np.FUNCTION(a, 0, float)")
REDUCING += for_each("argmax argmin", "np.FUNCTION(a), np.FUNCTION(a, keepdims=True)", "np.FUNCTION(a, axis=-2)")
REDUCING += for_each(
    "add multiply maximum fmin logical_and logical_or logical_xor bitwise_or hypot logaddexp",
    "np.FUNCTION.reduce(a), np.FUNCTION.reduce(a, axis=None, keepdims=True)",
    "np.FUNCTION.accumulate(a, axis=-1)",
)
REDUCING += lines("""
    np.max(a, initial=1), np.sum(a, initial=2), np.min(a, initial=9, where=np.asarray(a) > 0)
    np.sum(a, dtype=int), np.sum(a, dtype=bool), np.sum(a, axis=())
    np.var(a, ddof=1), np.std(a, -1, ddof=1), np.nanstd(a, ddof=1)
    np.cumsum(a), np.cumprod(a)
    np.average(a, weights=np.asarray(a) ** 2 + 1.0)
    np.average(a, 0, weights=p + 1, keepdims=True)
    np.trace(a), np.trace(a, 1, -1, 0), np.linalg.trace(a, offset=-1)
    np.linalg.norm(a), np.linalg.norm(x=a, keepdims=True)
    [np.linalg.norm(a, order, -1) for order in (None, 0, 1, 2, 3, -1, np.inf, -np.inf)]
    [np.linalg.norm(a, order, (-1, 0), keep) for order in ("fro", 1, -1, np.inf, -np.inf) for keep in (False, True)]
    np.linalg.vector_norm(a), np.linalg.vector_norm(a, ord=1, keepdims=True)
    np.linalg.matrix_norm(a), np.linalg.matrix_norm(a, ord=1, keepdims=True)
    np.diff(a), np.diff(a, 2, axis=0), np.diff(a, prepend=0, append=a)
    np.ediff1d(a)
    np.gradient(a, s), np.gradient(a, axis=-1)
    np.trapezoid(a), np.trapezoid(a, dx=s, axis=0), np.trapezoid(a, np.cumsum(a, -1))
    np.bincount(p, minlength=4), np.bincount(p, y[:3], 3), np.bincount([0, 2, 2], y[:3]), np.bincount(m, minlength=2)
""")

ORDERING = lines("""
    np.sort(a), np.sort(a, 0), np.sort(a, axis=None, kind="stable")
    np.argsort(a, kind="stable"), np.argsort(a, 0, stable=True), np.argsort(a, None, "stable")
    np.partition(a, 1)[..., 1], np.take_along_axis(np.asarray(a), np.argpartition(a, 1, axis=0), 0)[1].copy()
    np.quantile(a, 0.3), np.quantile(a, s, axis=-1), np.quantile(a, [0.25, 1], axis=0, keepdims=True)
    np.quantile(I, 1), np.quantile(T, 0.4, (0, 2), method="linear")
    np.percentile(A, [10, 90], 1), np.percentile(i, 100)
    np.searchsorted(np.sort(x), a), np.searchsorted(np.sort(odd), a, side="right")
    np.digitize(a, [-1, 0, 1]), np.digitize(a, np.sort(x)[::-1], right=True)
    np.interp(a, [-1, 0, 1], y[:3]), np.interp(a, np.sort(x), y, left=s, right=2)
    np.isin(a, i), np.isin(a, [0, 1], invert=True)
""")

ARRANGING = for_each(
    "ravel squeeze copy real imag transpose matrix_transpose linalg.matrix_transpose diagonal linalg.diagonal flip "
    "fliplr flipud rot90 atleast_1d atleast_2d atleast_3d diag diagflat tril triu",
    "np.FUNCTION(a)",
)
ARRANGING += for_each(
    "concatenate stack hstack vstack dstack column_stack", "np.FUNCTION([a, a * 1])", "np.FUNCTION(a)"
)
ARRANGING += for_each("split array_split hsplit vsplit dsplit", "np.FUNCTION(a, [1, 2])")
ARRANGING += lines("""
    np.reshape(a, -1), np.reshape(a, (-1, 1), order="F"), np.ravel(a, "K"), np.ravel(a=a, order="F")
    np.flip(m=a, axis=0), np.tril(m=a, k=1), np.stack(arrays=[a, a], axis=-1)
    np.array_split(ary=a, indices_or_sections=2)
    np.expand_dims(a, (0, -1)), np.broadcast_to(np.asarray(a), (2, *np.shape(a))), np.resize(a, (2, 5))
    np.swapaxes(a, 0, -1), np.moveaxis(a, 0, -1), np.rollaxis(a, -1), np.transpose(a, range(np.ndim(a)))
    np.diag(a, -1), np.diagflat(a, 1)
    np.lib.stride_tricks.sliding_window_view(a, 2, axis=0)
    np.roll(a, 1), np.roll(a, -k), np.roll(a, k + 7, axis=-1), np.roll(a, (1, 2), (0, -1))
    np.tile(a, (2, 1)), np.repeat(a, 2), np.repeat(a, np.array([2]), axis=0), np.delete(a, [0, 1], 0)
    np.atleast_2d(a, s), np.concatenate([a, a], axis=None, dtype=float)
    np.append(a, s), np.append(a, a, axis=0), np.insert(a, 1, s), np.insert(a, [0, 1], 1, axis=-1)
    np.block([[A, I], [S, np.zeros((3, 5))]]), np.block([s, x])
    np.pad(a, 1), np.pad(a, np.array([2, 1]), constant_values=(s, k))
    [np.pad(a, (1, 2), mode) for mode in ("edge", "wrap", "reflect", "symmetric")]
    np.broadcast_arrays(a, np.zeros((1, 1)))
    np.meshgrid(x, p), np.meshgrid(x, [1, 2], p, indexing="ij", sparse=True)
    np.apply_along_axis(lambda v: v.sum() * s, 0, T), np.apply_along_axis(np.cumsum, -1, I)
    np.apply_along_axis(np.diag, 0, S).copy()
    np.r_[x, 1, s, 0:3], np.r_[i, k], np.c_[x, i], np.r_["0,2", x, y], np.r_[1:4, 0.5]
""")

CREATING = lines("""
    np.zeros_like(a), np.ones_like(a=a, dtype=int), np.empty_like(a).shape, np.zeros_like(a, shape=(2, 2))
    np.shape(a), np.ndim(a), np.size(a), np.isrealobj(a), np.iscomplexobj(a), np.isscalar(a), np.iterable(a)
    np.result_type(float, A) == float, np.result_type(I, M) == int, np.size(A, 1), np.isscalar(np.array(1.0))
    np.diag_indices_from(S), np.tril_indices_from(S), np.triu_indices_from(A, k=1)
    np.array(a), np.array(a, int), np.array(object=a, ndmin=2, order="F"), np.array([a, a], dtype=bool)
    np.asarray(a), np.asarray(a, float), np.asanyarray(a), np.ascontiguousarray(a), np.asfortranarray(a)
    np.astype(A.T, int), np.astype(A, float, copy=False)
    np.full((2, *np.shape(a)), a), np.full(3, s, int), np.full_like(a, s), np.full_like(a, k, float, shape=2)
    np.linspace(a, 2, 4), np.linspace(s, a, 3, endpoint=False), np.linspace(0, s, 1), np.logspace(s, k, 3, base=2.0)
    np.vander(x), np.vander(i, 3, increasing=True)
""")

INDEXING = lines("""
    np.take(a, k), np.take(a, [[0, 1]], axis=-1), np.take(a, m[:2], 0), np.take(a, i, mode="wrap")
    np.take(a, i, axis=0, mode="clip"), np.take([1.0, 2.0, 3.0], p)
    np.take_along_axis(A, np.argsort(A, 0), 0), np.take_along_axis(A, p, None), np.take_along_axis(A, p[:, None], -1)
    np.choose(k, [s, 2]), np.choose(m, [x, i]), np.choose(i, [x, y, 0], mode="clip"), p.choose(S)
    np.unravel_index(np.argmax(A), A.shape), np.stack(np.unravel_index(p + 9, (2, 3, 4)))
    A[np.ix_(p, [0, 2])], np.ix_(p, i)
    x[np.nonzero(m)].sum(), A[np.where(M)].max(), x[np.flatnonzero(i)].mean(), np.flatnonzero(~m)[0], m.nonzero()[0][-1]
    np.put_along_axis(A, p[:, None], s, 1); np.put(x, p, [s, 2]); np.put(y, i + 6, 1, mode="wrap"); S.put(k, 5); 0
    np.putmask(A, M, x); np.copyto(x, i, where=m); np.copyto(y, s); np.fill_diagonal(S, p); np.fill_diagonal(I, s); 0
    np.add.at(x, [0, 0, 1], y[:3]); np.subtract.at(A, (p, k), m[:3]); np.add.at(i, p // 2, k); np.add.at(m, p, q); 0
    np.maximum.at(x, p // 2, y[:3]); np.multiply.at(A.T, [1, 1], s); np.add.at(i, [0, 0], -s); 0
""")

POINTWISE = lines("""
    np.where(a, a, 1), np.where(np.asarray(a) > 0, s, a), np.where(q, a, False)
    np.select([np.asarray(a) > 1, np.asarray(a) > 0], [a, s]), np.select([m], [i], default=k)
    np.piecewise(x, [x < 0, x > 1], [np.sin, s, lambda v: v * v]), np.piecewise(i, i > 0, [1.5])
    np.piecewise(A, np.array([A < 0, A > 1]), [-1, 1])
    np.clip(a, -s, 1), np.clip(a, None, k), np.clip(a, a_min=0, a_max=None), np.clip(s, a, 2)
    np.fix(a)
    np.nan_to_num(a), np.nan_to_num(a, nan=s, posinf=1, neginf=-1)
    np.nan_to_num(odd, copy=False)
    np.isposinf(a), np.isneginf(a)
    np.isclose(a, np.add(a, 1e-7)), np.isclose(a, a, equal_nan=True), np.allclose(a, 0, atol=s, rtol=0)
    np.array_equal(a, a), np.array_equal(a, x), np.array_equal(a, a, equal_nan=True)
    np.polyval(p, a), np.polyval([1.5, 0, s], a)
    np.sinc(np.nan_to_num(a, posinf=1, neginf=0.01))
    np.divmod(np.multiply(a, 3), 2), divmod(7, s), np.modf(np.multiply(a, 1.0))
    np.add(a, 1, dtype=float), np.less(a, 0.5, dtype=bool), np.multiply.outer(a, x), np.subtract.outer(s, a)
    np.divide(x, i, out=y, where=i != 0), np.add(A, 1, A), np.add(s, 1, out=i, casting="unsafe"), np.sum(T, 0, out=A)
""")

# Older releases of NumPy round integers by returning the array itself, where the rule always gives a copy.
POINTWISE += ["b = np.multiply(a, 7); np.round(b), np.around(b, 1), np.round(b, decimals=-1), b.round(2)"]

PRODUCTS = for_each(
    "matmul linalg.matmul dot", "np.FUNCTION(a, np.transpose(a))", "np.FUNCTION(p, a)", "np.FUNCTION(a, A.T)"
)
PRODUCTS += for_each(
    "inner vdot vecdot linalg.vecdot outer linalg.outer kron", "np.FUNCTION(a, a)", "np.FUNCTION(a, x)"
)
PRODUCTS += for_each(
    "convolve correlate",
    "[np.FUNCTION(a, y[:n], mode) for n in (1, 2, 3, 4, 6) for mode in ('full', 'same', 'valid')]",
)
PRODUCTS += lines("""
    T @ T.mT, np.dot(T, T.mT), np.dot(s, A), np.vecdot(A, I, axis=0), [1, 2, 3] @ A
    np.einsum("...", a), np.einsum("...,...", a, a), np.einsum("...->...", a)
    np.einsum("ii->i", S), np.einsum("ii", S), np.einsum("ji", A), np.einsum("ij->", M), np.einsum("i,i", x, i)
    np.einsum("ij,kj->ik", A, I), np.einsum("ij,j", S, p, optimize=True)
    np.einsum("i,ij,j", p, S, p), np.einsum("...ij,...kj", T, A)
    np.tensordot(T, A), np.tensordot(A, A, (0, 0)), np.tensordot(x, p, 0)
    np.linalg.tensordot(A, A, axes=([1, 0], [1, 0]))
    np.cross(S, p), np.cross(A, I, axis=0), np.linalg.cross(x[:3], y[:3])
    np.linalg.multi_dot([p, S, A]), [np.linalg.matrix_power(S, n) for n in range(4)]
    np.linalg.matrix_power(2 * np.eye(2), -1)
    np.cov(A), np.cov(A, rowvar=False, bias=True), np.cov(x, ddof=0), np.cov(x, i), np.corrcoef(x, y), np.corrcoef(A.T)
""")

FACTORISING = lines("""
    np.linalg.solve(S, p), np.linalg.inv(S), np.linalg.det(S), np.linalg.slogdet(S), np.linalg.cholesky(S @ S.T)
    np.linalg.eigh(S), np.linalg.eigvalsh(S), np.linalg.svd(A.T), np.linalg.svdvals(A), np.linalg.qr(A)
    np.linalg.pinv(A), np.linalg.lstsq(A, p)[0], np.linalg.cond(S), np.linalg.matrix_rank(A)
""")

METHODS = for_each(
    "all any argmax argmin conj conjugate cumprod cumsum max mean min prod ravel squeeze std sum var "
    "diagonal trace flatten copy tolist item view",
    "a.FUNCTION()",
)
METHODS += lines("""
    a.shape, a.ndim, a.size, a.dtype == float, a.T, a.real, a.imag
    a.mT, len(a), list(a)
    a.astype(int), a.astype(bool), a.astype(float, copy=False), a.copy("F"), a.flatten("F")
    copy.copy(a), copy.deepcopy(a)
    a.reshape(-1, 1), a.reshape((1, -1), order="F"), a.reshape(np.array([1, -1])), a.transpose()
    T.transpose((2, 0, 1)), T.swapaxes(0, 1), A.item(5), A.item(1, 2), A.dot(A.T), A.repeat(2, 1), A.take(p, 1)
    a.clip(0), a.clip(max=s), a.clip(-1, 1), a.sum(axis=-1, keepdims=True), a.argsort(kind="stable")
    np.sort(x).searchsorted(y), y[y.argpartition(2)[2]]
    A.sort(0); x.sort(); y.partition(2); y[:2].sort(); y[3:].sort(); S.fill(s); I.flat = p; A.flat[1:3]
    round(s), round(s, 1), round(k), abs(a), +a, -a, a**2, 2**a, a // 2, a % 2, 1 / a
""")

REDUCING += ["np.cumulative_sum(a, axis=0), np.cumulative_prod(a, axis=-1)"]
PRODUCTS += ["np.matvec(T, A[0]), np.vecmat(p, T)"]

CASES = REDUCING + ORDERING + ARRANGING + CREATING + INDEXING + POINTWISE + PRODUCTS + FACTORISING + METHODS
UFUNCS = [function for function in ELEMENTWISE if isinstance(function, np.ufunc)]


def assert_as_numpy_for_each(code, operands):
    compared = 0
    for operand in operands:
        whole = f"a = {operand}; {code}"
        try:
            expected = on_numpy(whole)
        except ValueError, TypeError, IndexError, AttributeError, ZeroDivisionError:
            continue
        if is_in_kernel_types(expected):
            compared += 1
            try:
                assert_alike(on_traced(whole), expected)
            except Exception as error:
                raise AssertionError(f"with a = {operand}: {error!r}") from error
    assert compared, "NumPy takes none of the operands"


@pytest.mark.parametrize("code", CASES)
def test_rule(code):
    if re.search(r"\ba\b", code):
        assert_as_numpy_for_each(code, OPERANDS)
    else:
        assert_as_numpy(code)


@pytest.mark.parametrize("ufunc", UFUNCS, ids=lambda ufunc: ufunc.__name__)
def test_ufunc(ufunc):
    arguments = "a" if ufunc.nin == 1 else "a, k + 1"
    operands = ["s", "odd", "I + 20", "A.T"]
    if ufunc not in (np.signbit, np.reciprocal):  # for booleans, NumPy uses float16 and divides integers by zero
        operands.append("M")
    assert_as_numpy_for_each(f"np.{ufunc.__name__}({arguments})", operands)


def test_every_rule_has_a_case():
    called = {eval(name) for name in re.findall(r"np\.[\w.]+(?=\()", "\n".join(CASES))}
    called |= {getattr(np.ufunc, f.__name__) for f in called if isinstance(getattr(f, "__self__", None), np.ufunc)}
    spelled_as_syntax = {operator.call, operator.getitem, operator.setitem, np.ufunc.__call__}
    assert not set(RULES) - called - spelled_as_syntax - set(special.registered())  # those have their own tests


def test_every_method_has_a_case():
    methods = {name for name in dir(Traced) if not name.startswith("_") and name in dir(np.ndarray)} | _METHODS
    assert not methods - set(re.findall(r"(?<!np)\.(\w+)", "\n".join(CASES)))


@pytest.mark.parametrize(
    ("written", "meant"),
    [("x + 1e-9", "x + 0"), ("x[:1] + 0", "x[0] + 0"), ("1.0 * i", "1 * i"), ("x.copy()", "x"), ("np.array(s)", "s")],
)
def test_the_comparison_can_fail(written, meant):
    with pytest.raises(AssertionError):
        assert_alike(on_traced(written), on_numpy(meant))
