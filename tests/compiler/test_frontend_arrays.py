"""Traced arrays are viewed, written and masked as NumPy's are, and what cannot be done is refused at its line."""

import math
import threading

import numpy as np
import pytest
import scipy.linalg
import scipy.special
from compiler.frontend_cases import Fault, assert_alike, assert_as_numpy, lines, on_numpy, on_traced
from numpy import zeros

from saddlesim.compiler.blame import blamed
from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.interception import tracing
from saddlesim.compiler.operations.leaves import variable
from saddlesim.errors import InputError

VIEWS = lines("""
    v = x[1:5]; v[::2] += y[:2]; x[3] = 7; v
    v = A.T; v[1] = p; v *= 2; v
    A.reshape(2, 6)[1] = x; A.T.reshape(2, 6)[1] = y; A[:, :2].ravel()[0] = s; A.T.ravel("F")[1] = 9; 0
    B = A.T * 2; B.ravel()[0] = s; B.T.ravel()[1] = s; B
    B = np.zeros((2, 3)).T + 1; B.ravel()[0] = s; B.T.ravel()[1] = s; B
    B = A[:, p]; B.ravel()[0] = s; B.T.ravel()[1] = s; B
    d = S.diagonal(); b = np.broadcast_to(x, (2, 6)); S += 1; x[0] = 5; d, b
    np.einsum("ii->i", S)[:] = 0; S.flat[1::4] += p[:2]; A.T.flat[k] = 3; A.T.flat[2:4][0] = 9; 0
    row = A[k]; row += 1; A[:, 0] = s; row[k] = 4; row
    column = A[:, k]; column.ravel()[0] = 9; column[1] = 8; A[k - 2, ::-1][:2] = 0; column
    A[np.array(k)][0] = 9; A[np.array(1)][0] = 9; A[p][0] = 9; x[k, ...][...] = 9; T[k][k + 1][k] = 9; 0
    T[k, :, p], T[:, p, k], T[..., p[:, None], [0, 1]], x[i], A[-k, None]
    T[k, 1], A[[True, False, True], k]
    x[1:] = x[:-1]; y[::-1] += y; S += S.T; A[[0, 0], 1] = [s, 2]; i[:] = y; m[p] = x[:3]; 0
    x[0], x[1] = x[1], x[0]; A[0], A[1] = A[1], A[0]; y[p // 2] += 1; 0
    left, right = np.split(x, 2); left += right; left
""")

MASKS = lines("""
    x[m] *= 2; y[x > 0] = x[x > 0] / 2; A[M] = s; i[m] = -x[m]; S[S < 0] **= 2; 0
    A[m[:3]] = 0; I[:, m[:4]] += 1; T[0, :, m[:4]] = s; T[..., M] *= 2; S[1:, m[:3]] = 7; x[q] = 1; 0
    [f(x[m]) for f in (np.sum, np.prod, np.mean, np.var, np.std, np.max, np.min, np.any, np.all, np.linalg.norm)]
    i[m].sum(), m[i > 0].sum(), x[m].size, A[m[:3]].size, A[m[:3]].mean(), np.count_nonzero(x[m]), x[m][1], x[m][-1]
    x[m] @ y[m], np.dot(m[i > 0], m[i > 0]), np.vecdot(x[m], i[m]), x[m].astype(int).copy().sum()
    np.where(x[m] > 1, y[m], 0).sum(), np.clip(x[m], None, s).sum(), x[m].clip(1).sum(), np.round(y[m], 1).sum()
    picked = x[m]; x += 1; picked *= 2; picked.sum()
    (2 ** i[i >= 0]).sum(), np.log(x[x > 0]).sum(), odd[np.isfinite(odd)].max(), x[x > 9].sum()
    where = np.where(M); A[where] = 0; x[np.flatnonzero(m)] += 1; 0
""")

SINGLE_NUMBERS = lines("""
    a = x[0]; b = a; b += 1; a, b
    a = np.array(s); b = a; b += 1; a[...] *= 2; a, b, a[()], a + 1
    a = x.sum(); b = a; b += x; a, b
    a = np.where(q, s, 0); b = a; b += 1; a
    a = np.zeros(()); a += s; v = a.reshape(1); v[0] += 1; a
    total = 0; total += k; total /= 2; total, sum(x), sum(x.flat)
""")

MADE_INSIDE = lines("""
    a = np.zeros(3); b = a; a[0] = s; a[1:] += x[:2]; b
    a = np.array([1.0, 2.0]); a[k] = s; e = np.eye(3); e[p, k] = x[:3]; a, e, np.eye(3)[k], np.arange(3.0)[p]
    a = np.empty(6); a[m] = 1; a[~m] = x[~m]; a
    a = np.ones(2, int); a[0] = s * 5; b = np.full(2, False); b[1] = s; a, b
    a = 2 * np.linspace(0, 1, 3) + 1; a[1] = s; a, np.array([[s, 1], x[:2]]), np.sum([x[0], x[1]]), np.exp([s, k])
    a = np.r_[x, 1]; b = a; a[0] = s; a *= 2; b, np.r_[x, y] > 0
    n = np.array([2, 3]); np.zeros(n) + s, x.reshape(n), x[: n[0]], [j for j in range(n[1])]
    n = np.array([2, 3]); 3 in n, f"{n[0]:.1f}" == "2.0"
    a = np.zeros(2); a[0] = 1; bool(a[0]), float(a.sum()), np.linalg.inv(np.diag(a + 1)) @ x[:2]
""")


@pytest.mark.parametrize("code", VIEWS + MASKS + SINGLE_NUMBERS + MADE_INSIDE)
def test_arrays_behave_as_numpys(code):
    assert_as_numpy(code)


def test_a_creator_that_is_imported_by_name_makes_traced_arrays():
    code = "a = zeros(2); a[0] = s; a"
    assert_alike(on_traced(code, zeros=zeros), on_numpy(code, zeros=zeros))


@pytest.mark.parametrize(
    "code",
    lines("""
        S.diagonal()[0] = 1
        np.broadcast_to(x, (2, 6))[0] = 1
        np.broadcast_to(x, (2, 6))[k][0] = 1
        np.broadcast_to(x, (2, 6)).flat[0] = 1
        i += x
        x[:2] = y
        x[6] = 1
        x[m[:3]] = 1
        s[...] = 1
        np.max(x[:0])
        A @ A
    """),
)
def test_what_numpy_rejects_raises_the_same_kind_of_error(code):
    with pytest.raises((ValueError, TypeError, IndexError)) as expected:
        on_numpy(f"{code}; 0")
    kind = next(kind for kind in (ValueError, TypeError, IndexError) if isinstance(expected.value, kind))
    with pytest.raises(kind):
        on_traced(f"{code}; 0")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x[k + 5]", "outside an axis of length 6"),
        ("x[-k - 6] = 1; 0", "outside an axis of length 6"),
        ("A[0, i]", "outside an axis of length 4"),
        ("x[x > 9].max()", "picks nothing"),
        ("x[m][3]", "too few entries"),
        ("2**i", "negative integer powers"),
        ("np.bincount(i, minlength=9)", "must not be negative"),
        ("np.quantile(x, s + 1)", "from 0 to 1"),
        ("np.choose(p, [1, 2])", "outside the list"),
        ("np.unravel_index(k + 11, (3, 4))", "outside an array"),
    ],
)
def test_what_only_a_run_can_find_out_ends_that_run(code, message):
    with pytest.raises((ValueError, IndexError)):
        on_numpy(code)
    with pytest.raises(Fault, match=f"<case>, line 1.*{message}"):
        on_traced(code)


MASKED = "use np.where.mask, values, 0. to keep the shape"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 if s > 0 else 2", "use np.where"),
        ("max(s, 0)", "np.maximum"),
        ("s in x", "cannot test a value"),
        ("math.sqrt(s)", "use NumPy's functions, not math's"),
        ("int(s)", "use astype.int."),
        ("range(k)", "cannot set a size"),
        ("x[:k]", "cannot set a size"),
        ("np.zeros(k)", "cannot set a size"),
        ("x.reshape(k, -1)", "cannot set a size"),
        ("TABLE[k]", "index np.array"),
        ("TABLE[0] = s; 0", "assign only into arrays that np.zeros"),
        ("np.exp(x, out=TABLE)", "writes into a plain array"),
        ("np.copyto(TABLE, x)", "writes into a plain array"),
        ("np.asarray(TABLE)[0] = s; 0", "copy that first"),
        ("x[s]", "convert it with astype.int."),
        ("x.astype(np.float32)", "use float, int or bool"),
        ("x * 1j", "complex128 cannot be compiled"),
        ("np.exp(m)", "astype.float. first"),
        ("np.unique(x)", "use np.sort and a mask"),
        ("np.histogram(x)", "histogram cannot be compiled; write it with"),
        ("np.linalg.eig(S)", "use np.linalg.eigh if the matrix is symmetric"),
        ("np.linalg.qr(S, 'raw')", "compiles in the modes"),
        ("np.fft.rfft(x)", "np.fft.rfft cannot be compiled, since kernels have no Fourier transforms"),
        ("np.sort(x, order='name')", "compiles with the arguments a, axis, kind"),
        ("np.subtract.reduce(x)", "write its reduction as a loop"),
        ("np.sqrt(x, where=m)", "unless it is given `out`"),
        ("np.modf(x, out=(x, y))", "one array as `out`"),
        ("np.mean(i, dtype=int)", "leave out dtype"),
        ("np.quantile(x, 0.5, method='lower')", "index np.sort"),
        ("np.pad(x, 1, 'mean')", "in the modes constant"),
        ("np.bincount(p)", "give minlength"),
        ("np.cross(x[:2], y[:2])", "three entries"),
        ("np.gradient(x, y)", "use np.diff"),
        ("np.einsum(x, [0])", "subscripts as text"),
        ("x.strides", "no attribute 'strides'; use"),
        ("len(x[m])", MASKED),
        ("np.sort(x[m])", MASKED),
        ("x[m] + y[x > 0]", MASKED),
        ("x[m] = y[:3]; 0", MASKED),
        ("np.dot(x[m], 2).sum()", MASKED),
        ("np.sum([x[m], y[m]])", MASKED),
        ("np.vecdot(A[m[:3]], A[m[:3]]).sum()", MASKED),
        ("np.divmod(x[m], 2)[0].sum()", MASKED),
        ("A[0, q] = 1; 0", MASKED),
        ("j = np.flatnonzero(m); j += 1; x[j].sum()", MASKED),
    ],
)
def test_a_refusal_names_the_line_and_what_to_write(code, message):
    with pytest.raises(InputError, match=f"^<case>, line 2, .*{message}"), blamed():
        on_traced(f"x + 1\n{code}", math=math, TABLE=np.arange(6.0))


def test_a_plain_array_may_be_updated_under_one_name_and_is_restored():
    table, code = np.arange(6.0), "TABLE += x; TABLE *= s; TABLE - y"
    assert_alike(on_traced(code, TABLE=table), on_numpy(code, TABLE=table.copy()))
    assert table.tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("use", ["TABLE + y", "2 * TABLE[1:].sum() + s", "np.sign(TABLE)", "np.argmax(TABLE)"])
def test_its_other_names_are_refused_and_it_is_restored(use):
    table = np.arange(6.0)
    with pytest.raises(InputError, match="changed in place under another name"):
        on_traced(f"other = TABLE; other += x; {use}", TABLE=table)
    assert table.tolist() == [0, 1, 2, 3, 4, 5]


def test_other_threads_get_numpys_own_functions():
    made = []
    with tracing([globals()]):
        thread = threading.Thread(target=lambda: made.extend([np.zeros(2), zeros(2), np.r_[1, 2]]))
        thread.start()
        thread.join()
        assert isinstance(np.zeros(2), Traced)
        assert isinstance(zeros(2), Traced)
    assert [type(array) for array in made] == [np.ndarray] * 3


def test_libraries_get_numpys_own_functions():
    code = """(
        x + np.random.default_rng(0).normal(size=6),
        np.random.default_rng(0).normal(np.zeros(3), np.ones(3)) @ A,
        np.random.default_rng(0).permutation(np.arange(3)) * p,
        scipy.linalg.expm(np.eye(3)) @ S,
        scipy.linalg.solve(np.eye(3) + 1, np.ones(3)) @ S,
        scipy.special.gamma(np.arange(1.0, 7.0)) * scipy.special.expit(x),
    )"""
    assert_alike(on_traced(code, scipy=scipy), on_numpy(code, scipy=scipy))


def test_numpy_is_restored_after_an_exception():
    before = (type(np), type(np.linalg), np.zeros, zeros)
    with pytest.raises(InputError), tracing([globals()]):
        kept = np.ones
        bool(result(variable(())))
    assert (type(np), type(np.linalg), np.zeros, zeros) == before
    assert type(kept(2)) is np.ndarray
