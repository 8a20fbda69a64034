"""Holds every operation to NumPy, and its derivatives to finite differences.

The element-wise functions are found from the compiler's own tables. Every other operation has a row in `ROWS`.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pytest
from reference import Draws
from scipy import linalg, sparse, special
from support import compiled

from saddlesim.compiler import graph
from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.graph import BOOLEAN, DTYPES, INTEGER, REAL, Node, Operation, apply, constant, in_order, parts
from saddlesim.compiler.operations import functions, leaves
from saddlesim.compiler.operations.control import Carried, for_each_row, repeat_nodes, when_nodes
from saddlesim.compiler.operations.draws import DistinctIndices, IntegersBelow, Normals, Uniforms
from saddlesim.compiler.operations.elementwise import CASTS, SAME_BITS, Map, cast
from saddlesim.compiler.operations.elimination import Cholesky, Determinant, LogDeterminant, Solve
from saddlesim.compiler.operations.indexing import Scatter, concatenate, gather, rearranged, reshape
from saddlesim.compiler.operations.leaves import variable
from saddlesim.compiler.operations.matrices import EigenvaluesAtLeast, InverseRoot
from saddlesim.compiler.operations.orthogonal import QR, SVD, Eigh, SingularValues
from saddlesim.compiler.operations.reductions import CumulativeSum, SumOfProducts, reduce
from saddlesim.compiler.operations.routines import ArgSort, MatrixProduct, TakeRows, WideMap
from saddlesim.compiler.operations.softmax import CrossEntropy
from saddlesim.compiler.operations.stacks import part, times, transposed
from saddlesim.compiler.passes.corners import on_corner
from saddlesim.compiler.passes.differentiation import pullback
from saddlesim.compiler.passes.evaluation import evaluate
from saddlesim.errors import InputError
from saddlesim.lanes import quadrature

WIDTHS = (1, 4)
STEP = 1e-6  # of the finite differences


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def assert_agree(found, expected, points, tolerance, floor=0.0):
    """One answer for each point. Infinities and NaN must agree too."""
    assert (found.shape, found.dtype.kind) == (expected.shape, expected.dtype.kind)
    if expected.dtype == REAL:
        agrees = np.isclose(found, expected, rtol=tolerance, atol=floor, equal_nan=True)
    else:
        agrees = found == expected
    wrong = np.flatnonzero(~agrees.reshape(len(agrees), -1).all(axis=1))
    assert not wrong.size, "\n".join(f"at {points[k]}: {found[k]}, not {expected[k]}" for k in wrong[:4])


def at_each(node, argument, points):
    return np.stack([evaluate([node], {argument: point})[0] for point in points])


# The element-wise functions

SIZES = [
    0.0,
    5e-324,
    1e-300,
    1e-9,
    0.1,
    0.5,
    1,
    1.5,
    2,
    2.5,
    3,
    7,
    100.3,
    800,
    2.0**53,
    2.0**63,
    1e200,
    1.7e308,
    np.inf,
]
COUNTS = [1, 2, 3, 7, 63, 64, 65, 1074, 2100, 2**32, 2**53 + 1, 2**63 - 1]
SPECIAL = {
    REAL: np.array([*SIZES, *(-np.array(SIZES)), np.nan]),
    INTEGER: np.array([0, *COUNTS, *(-np.array(COUNTS)), -(2**63)]),
    BOOLEAN: np.array([False, True]),
}


@dataclass(frozen=True)
class Elementwise:
    """One function, for one choice of its arguments' types."""

    name: str
    on_numpy: Callable
    on_nodes: Callable
    dtypes: tuple

    def __str__(self):
        return "-".join([self.name, *(dtype.name for dtype in self.dtypes)])


def accepted_dtypes(function):
    """The arguments' types for which NumPy gives a result that kernels can hold."""
    for dtypes in product(DTYPES, repeat=3 if function is np.where else function.nin):
        try:
            result = function(*(np.ones(1, dtype) for dtype in dtypes))
        except TypeError:
            continue
        # From booleans SciPy computes in float32, and NumPy in float16.
        if result.dtype == REAL or result.dtype.kind != "f":
            yield dtypes


def every_elementwise():
    known = [function.meaning for function in functions.PRIMITIVES] + list(functions.COMPOSITES)
    known += [getattr(special, name) for name in functions.SCIPY_COMPOSITES]
    with np.errstate(all="ignore"):
        for function in known:
            for dtypes in accepted_dtypes(function):
                yield Elementwise(function.__name__, function, functions.elementwise_rule(function), dtypes)
    for old, new in product(DTYPES, CASTS):
        meaning = CASTS[new].meaning
        yield Elementwise(meaning.__name__, meaning, lambda node, new=new: cast(node, new), (old,))


ELEMENTWISE = list(every_elementwise())
# Mixed types add only casts, so kernels take the others.
IN_KERNELS = [each for each in ELEMENTWISE if len(set(each.dtypes[-2:])) == 1 or each.name == "ldexp"]
OF_REALS = [each for each in ELEMENTWISE if set(each.dtypes) == {REAL}]


def special_arguments(dtypes):
    """Every combination of the special values, as one vector for each argument."""
    return [grid.ravel() for grid in np.meshgrid(*(SPECIAL[dtype] for dtype in dtypes))]


def is_defined(each, arguments):
    """Elsewhere NumPy raises an error, or its result depends on the processor."""
    if each.name == "power" and REAL not in each.dtypes:
        return arguments[1] >= 0
    if each.name == "reciprocal" and REAL not in each.dtypes:
        return arguments[0] != 0
    if each.name == "to_integer":
        return np.abs(arguments[0]) < 2.0**63
    return np.full(len(arguments[0]), True)


def assert_is_numpys(each, found, arguments):
    expected = each.on_numpy(*arguments)
    points = [f"{each.name}{point}" for point in zip(*(values.tolist() for values in arguments), strict=True)]
    assert_agree(found, expected, points, tolerance=1e-15, floor=5e-324)
    # Which of 0 and -0 is the greater depends on the processor.
    if expected.dtype == REAL and each.name not in ("maximum", "minimum", "fmax", "fmin"):
        assert_agree(np.signbit(found) & (expected == 0), np.signbit(expected) & (expected == 0), points, 0)


@pytest.mark.parametrize("name", dict.fromkeys(each.name for each in ELEMENTWISE))
def test_graphs_of_elementwise_functions_mean_what_numpy_does(name):
    for each in ELEMENTWISE:
        if each.name == name:
            arguments = special_arguments(each.dtypes)
            arguments = [values[is_defined(each, arguments)] for values in arguments]
            assert_is_numpys(each, each.on_nodes(*map(constant, arguments)).known, arguments)


def elementwise_in_a_kernel(width):
    """Each function's arguments and answers. A row holds three arguments of each type."""
    count = len(SPECIAL[REAL]) ** 2
    columns = {}
    for dtype in DTYPES:
        first, second = (np.resize(values, count) for values in special_arguments([dtype, dtype]))
        columns[dtype] = [first, second, np.resize(SPECIAL[dtype][::-1], count)]
    rows = np.column_stack([*columns[REAL], *(values.view(REAL) for values in columns[INTEGER]), *columns[BOOLEAN]])

    def answers(row):
        entries = [node_of(entry) for entry in row]
        nodes = {
            REAL: entries[:3],
            INTEGER: [apply(Map(SAME_BITS, INTEGER), entry) for entry in entries[3:6]],
            BOOLEAN: [entry > 0 for entry in entries[6:]],
        }
        return [each.on_nodes(*(nodes[dtype][k] for k, dtype in enumerate(each.dtypes))) for each in IN_KERNELS]

    return columns, dict(zip(IN_KERNELS, compiled(answers, rows, width), strict=True))


@pytest.mark.parametrize("width", WIDTHS)
def test_elementwise_functions_in_kernels(width):
    columns, answers = elementwise_in_a_kernel(width)
    for each, found in answers.items():
        arguments = [columns[dtype][k] for k, dtype in enumerate(each.dtypes)]
        defined = is_defined(each, arguments)
        assert_is_numpys(each, found[defined], [values[defined] for values in arguments])


def in_argument(values, k, step):
    """The arguments, with argument k moved."""
    return values + step * (np.arange(len(values)) == k)[:, None]


def on_rows(each, matrix):
    """The function of the rows of a matrix node, as reals."""
    rows = [rearranged(matrix, lambda positions, k=k: positions[k]) for k in range(matrix.shape[0])]
    return cast(each.on_nodes(*rows), REAL)


@pytest.mark.parametrize("each", OF_REALS, ids=str)
def test_elementwise_derivatives_at_first_and_second_order(each):
    def numpys(values):
        return each.on_numpy(*values).astype(float)

    def slope(function, values, k):
        return (function(in_argument(values, k, STEP)) - function(in_argument(values, k, -STEP))) / (2 * STEP)

    arity = len(each.dtypes)
    random = np.random.default_rng(0)
    candidates = random.uniform(0.1, 3, (arity, 200)) * random.choice([-1, 1], (arity, 200))
    in_domain = np.isfinite(numpys(candidates - 0.05) + numpys(candidates) + numpys(candidates + 0.05))
    values = candidates[:, in_domain]
    assert values.shape[1] > 10

    # Weights, so that a rule that ignores its cotangent fails.
    weights = np.linspace(0.5, 2, values.shape[1])
    x = variable(values.shape)
    gradient = pullback(on_rows(each, x), x, constant(weights))

    def first_order(values):
        return evaluate([gradient], {x: values})[0]

    for k in range(arity):
        assert_agree(first_order(values)[k], weights * slope(numpys, values, k), values.T, 1e-5, floor=1e-7)
        row_of_hessian = pullback(gradient, x, constant(in_argument(np.zeros(values.shape), k, 1.0)))
        (second_order,) = evaluate([row_of_hessian], {x: values})
        assert_agree(second_order.T, slope(first_order, values, k).T, values.T, 1e-5, floor=1e-7)


@pytest.mark.parametrize("each", OF_REALS, ids=str)
def test_elementwise_corners_are_where_numpy_jumps_or_bends_sharply(each):
    arity = len(each.dtypes)
    grid = np.array(list(product([-2, -1, -0.5, 0, 1, 1.5, 3], repeat=arity)), float).T
    here = each.on_numpy(*grid).astype(float)
    is_rough = np.zeros(grid.shape[1], bool)
    for k in range(arity):
        ahead, behind = (each.on_numpy(*in_argument(grid, k, step)) - here for step in (STEP, -STEP))
        slopes_differ = np.abs(ahead + behind) > 0.1 * STEP
        is_steep = np.fmax(np.abs(ahead), np.abs(behind)) > 0.5 * np.sqrt(STEP)  # as at the foot of a root
        is_rough |= slopes_differ | is_steep
    is_rough &= np.isfinite(here)

    x = variable((arity,))
    corner = on_corner(on_rows(each, x), x)
    ties = grid.T[is_rough]
    if len(ties):
        assert_agree(at_each(corner, x, ties), np.full(len(ties), True), ties, 0)
    beside = grid.T + np.random.default_rng(0).uniform(-1e-9, 1e-9, grid.T.shape)
    assert not at_each(corner, x, beside[:: arity**2]).any()


# The other operations

SIZE = 12
RANDOM = np.random.default_rng(0)
ORDINARY = RANDOM.uniform(-2, 2, (7, SIZE))
TIED = RANDOM.integers(-2, 3, (9, SIZE)).astype(float)
NOT_FINITE = RANDOM.choice([-1.0, -0.0, 0.0, 2.0, np.inf, -np.inf, np.nan], (21, SIZE))
EVERY_KIND = np.vstack([ORDINARY, TIED, NOT_FINITE])


@dataclass(frozen=True)
class Row:
    """One use of an operation, as a function of a vector: as a graph, and in NumPy that shares no code with it."""

    on_nodes: Callable[[Node], Node]
    on_numpy: Callable[[np.ndarray], object]
    has_derivative: bool = True
    only_finite: bool = False
    is_tied: Callable[[np.ndarray], bool] | None = None
    kernel: str = "shared"
    tolerance: float = 1e-10


def picked(x, positions):
    """`x[positions]`, for a node or an array."""
    return gather(x, positions) if isinstance(x, Node) else x[positions]


def block(x, *shape, first=0):
    """Some entries of x in this shape. It goes round x as often as needed."""
    return picked(x, (first + np.arange(np.prod(shape, dtype=int)).reshape(shape)) % SIZE)


def own_positions(x):
    """Five positions that differ between runs, and often repeat."""
    return np.where(block(x, 5) > 0, [1, 7, 7, 0, 11], [7, 7, 3, 1, 0])


def as_type(x, dtype):
    if dtype == INTEGER:
        return np.where(x > 0, 2**62 + 3, -5)  # sums of these overflow
    return x > 0 if dtype == BOOLEAN else x


def gather_row(positions):
    return Row(lambda x: gather(x, positions(x)), lambda x: x[positions(x)])


def scatter_row(positions, adds):
    def on_numpy(x):
        result = x.copy()
        for position, value in zip(positions(x), block(x, 5, first=2), strict=True):
            result[position] = result[position] + value if adds else value
        return result

    return Row(lambda x: apply(Scatter(adds), x, graph.as_node(positions(x)), block(x, 5, first=2)), on_numpy)


def reduce_row(ufunc, axes, dtype=REAL):
    def is_tied(x):
        array = block(x, 2, 3, 2)
        return np.any(np.sum(array == ufunc.reduce(array, axes, keepdims=True), axes) > 1)

    return Row(
        lambda x: reduce(ufunc, as_type(block(x, 2, 3, 2), dtype), axes),
        lambda x: ufunc.reduce(as_type(block(x, 2, 3, 2), dtype), axes, dtype),
        has_derivative=dtype == REAL,
        is_tied=is_tied if dtype == REAL and ufunc is not np.add else None,
    )


def argsort_row(length):
    def keys(x):
        return picked(x, np.arange(2 * length).reshape(2, length) * 5 % SIZE)

    def on_numpy(x):
        # Python's sort is stable.
        ranked = [[(np.isnan(key), 0 if np.isnan(key) else key) for key in row] for row in keys(x)]
        return [sorted(range(length), key=row.__getitem__) for row in ranked]

    return Row(
        lambda x: apply(ArgSort(), keys(x)),
        on_numpy,
        has_derivative=False,
        is_tied=lambda x: any(len(set(row)) < length for row in keys(x)),
    )


def symmetric(x, d):
    i, j = np.indices((d, d))
    return picked(x, (i * j + i + j) % SIZE)


def definite(x, d):
    return symmetric(x, d) + (2 * d + 1) * np.eye(d)


def stack_row(on_nodes, on_numpy, rows, columns=None, has_derivative=True):
    """For two matrices that are far from singular. They are not symmetric, so a wrong triangle shows."""

    def stack(x):
        return block(x, 2, rows, columns or rows) + 7 * np.eye(rows, columns)

    return Row(lambda x: on_nodes(stack(x)), lambda x: np.array(on_numpy(stack(x))), has_derivative, only_finite=True)


def sine_by_eigenvectors(stack):
    """V sin(w) V', which does not depend on the signs."""
    both = apply(Eigh(with_vectors=True), stack)
    values, vectors = part(both, np.s_[:, :1]), part(both, np.s_[:, 1:])
    return times(vectors * np.sin(values), transposed(vectors))


def eigh_row(d):
    return stack_row(sine_by_eigenvectors, lambda a: [linalg.sinm(each) for each in np.tril(a) + np.tril(a, -1).mT], d)


def polar_factor(stack):
    _, u, vh = parts(apply(SVD(full_matrices=False), stack))
    return times(u, vh)


def inverse_root_row(d):
    def on_nodes(x):
        nodes = [] if d == 2 else [constant(quadrature.nodes())]
        return apply(InverseRoot(), definite(x, d), block(x, d), constant(0.25), constant(0.5), *nodes)

    def on_numpy(x):
        return linalg.solve(linalg.sqrtm(definite(x, d) + 0.25 * np.eye(d)) + 0.5 * np.eye(d), block(x, d))

    return Row(on_nodes, on_numpy, False, only_finite=True)


def eigenvalues_at_least_row(bound=-2.1):
    def on_nodes(x):
        """The verdict, and whether the witness is as promised."""
        given, matrix = block(x, 3), symmetric(x, 3)
        witness, passes = parts(apply(EigenvaluesAtLeast(), given, matrix, constant(bound)))
        form = reduce(np.add, reshape(witness, (3, 1)) * matrix * witness)
        shows_it = form < bound * reduce(np.add, witness * witness)
        return concatenate([passes, np.where(passes, reduce(np.minimum, witness == given), shows_it)])

    return Row(on_nodes, lambda x: [linalg.eigvals(symmetric(x, 3)).real.min() >= bound, True], False, only_finite=True)


def distinct_indices_row():
    def on_nodes(x):
        return cast(apply(DistinctIndices(), cast(block(x, 4) > 0, INTEGER) * 2), REAL)

    def on_numpy(x):
        left = list(range(6))
        return [float(left.pop(2 * (entry > 0))) for entry in x[:4]]

    return Row(on_nodes, on_numpy, False)


def halved_and_added(x):
    total, first = apply(Carried((3,), REAL)), block(x, 3)
    return repeat_nodes(np.where(block(x) > 0, 3.0, 1.0), [total], [first], [0.5 * total + first])[0]


def draw_row(draw, from_words, *parameters, tolerance=1e-10):
    def on_nodes(x):
        state, numbers = parts(apply(draw, apply(Map(SAME_BITS, INTEGER), block(x, 4)), *parameters))
        return concatenate([cast(numbers, REAL), cast(state % 1001, REAL)])

    def on_numpy(x):
        a, b, c, counter = map(int, x[:4].view(np.uint64))
        words = []
        for _ in range(draw.count // draw.numbers_in_a_word):  # SFC64
            words.append((a + b + counter) % 2**64)
            a, b, c, counter = b ^ b >> 11, 9 * c % 2**64, ((c << 24 | c >> 40) + words[-1]) % 2**64, counter + 1
        return np.append(from_words(words), np.array([a, b, c, counter], np.uint64).view(INTEGER) % 1001)

    return Row(on_nodes, on_numpy, False, tolerance=tolerance)


def fractions(words):
    return [(word >> 12) / 2**52 for word in words]


def box_muller(words):
    return Draws.box_muller(np.array(words, np.uint64))


def cross_entropy_row():
    features = np.array([[1, 0, 0.5, 0], [0, 0, 0, 0], [0, -2, 1, 3], [0.25, 0, 0, 1]])
    labels, examples = np.array([2, 0, 1, 2]), np.array([3, 1, 2, 2, 0])
    stored = sparse.csr_array(features)
    data = [examples, stored.indptr, np.column_stack([stored.indices, stored.data]), labels]

    def loss(weights):
        scores = features[examples] @ weights.reshape(4, 3)
        return np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(examples)), labels[examples]])

    def on_numpy(x):
        by_complex_step = [loss(x + 1e-20j * unit).imag / 1e-20 for unit in np.eye(SIZE)]
        return [*by_complex_step, loss(x)]

    def on_nodes(x):
        return apply(CrossEntropy(3), x, *(constant(values.astype(float)) for values in data))

    return Row(on_nodes, on_numpy, False, only_finite=True, kernel="a lone run")


def matrix_product_row(left, right):
    return Row(
        lambda x: apply(MatrixProduct(), left(x), right(x)), lambda x: np.einsum("nij,njk->nik", left(x), right(x))
    )


POSITIONS = {
    "strided": lambda x: np.arange(10, 0, -2),
    "from a table": lambda x: np.array([4, 0, 9, 4, 4]),
    "for each run": own_positions,
}
ROWS = {
    **{f"gather {name}": gather_row(positions) for name, positions in POSITIONS.items()},
    "gather transposed": gather_row(lambda x: np.arange(SIZE).reshape(3, 4).T),
    "gather broadcast": gather_row(lambda x: np.broadcast_to([[2], [5]], (3, 2, 4))),
    **{f"write {name}": scatter_row(positions, adds=False) for name, positions in POSITIONS.items()},
    **{f"add {name}": scatter_row(positions, adds=True) for name, positions in POSITIONS.items()},
    "concatenate": Row(
        lambda x: concatenate([block(x, 2, 2, first=5), constant(7.0), block(x), block(x, 0), -x]),
        lambda x: np.r_[x[5:9], 7, x[0], -x],
    ),
    **{
        f"{ufunc.__name__} over {axes}": reduce_row(ufunc, axes)
        for ufunc in (np.add, np.maximum, np.minimum)
        for axes in ((1,), (0, 2), (0, 1, 2))
    },
    **{
        f"{ufunc.__name__} of {dtype}": reduce_row(ufunc, (1,), dtype)
        for ufunc in (np.add, np.maximum, np.minimum)
        for dtype in (INTEGER, BOOLEAN)
    },
    "cumulative sum": Row(lambda x: apply(CumulativeSum(), block(x, 3, 4)), lambda x: x.reshape(3, 4).cumsum(1)),
    "cumulative sum of integers": Row(
        lambda x: apply(CumulativeSum(), as_type(x, INTEGER)), lambda x: as_type(x, INTEGER).cumsum(), False
    ),
    "sum of products": Row(
        lambda x: apply(SumOfProducts(np.add, 1), block(x, 2, 3), block(x, 2, 3, first=6)),
        lambda x: [x[0:3] @ x[6:9], x[3:6] @ x[9:12]],
        has_derivative=False,
    ),
    "matrix product": matrix_product_row(lambda x: block(x, 2, 2, 3), lambda x: block(x, 2, 3, 4, first=1)),
    "matrix product with strides": matrix_product_row(
        lambda x: picked(x, np.arange(SIZE).reshape(3, 2, 2).T), lambda x: picked(x, np.full((2, 3, 1), 4))
    ),
    "outer product": matrix_product_row(lambda x: block(x, 2, 3, 1), lambda x: block(x, 2, 1, 2, first=6)),
    **{f"argsort of {length}": argsort_row(length) for length in (1, 2, 3, 5, 8, 11, 17, 33)},
    **{f"eigh of {d}": eigh_row(d) for d in (1, 2, 5)},
    **{f"inverse root of {d}": inverse_root_row(d) for d in (1, 2, 5)},
    "eigenvalues": stack_row(lambda a: apply(Eigh(False), a), lambda a: np.linalg.eigvalsh(a)[:, None], 3),
    "singular values": stack_row(lambda a: apply(SingularValues(), a), np.linalg.svdvals, 3, 2),
    "polar factor": stack_row(
        polar_factor, lambda a: [linalg.polar(each)[0] for each in a], 4, 3, has_derivative=False
    ),
    "qr": stack_row(lambda a: parts(apply(QR(False), a))[1], lambda a: np.linalg.qr(a).R, 4, 3, has_derivative=False),
    "solve": stack_row(
        lambda a: apply(Solve(), a, part(a * a, np.s_[..., :2])), lambda a: np.linalg.solve(a, a[..., :2] ** 2), 3
    ),
    "cholesky": stack_row(lambda a: apply(Cholesky(), a), np.linalg.cholesky, 3),
    **{
        f"determinant of {d}": stack_row(lambda a: apply(Determinant(), a / 8), lambda a: np.linalg.det(a / 8), d)
        for d in (1, 2, 3, 4, 5)
    },
    "log determinant": stack_row(
        lambda a: apply(LogDeterminant(), -a), lambda a: np.transpose(np.linalg.slogdet(-a)), 3
    ),
    "eigenvalues at least": eigenvalues_at_least_row(),
    "uniforms": draw_row(Uniforms(3), fractions),
    "integers": draw_row(IntegersBelow(3), lambda words: [float(word >> 61) for word in words], constant([8, 8, 8])),
    "take rows": Row(
        lambda x: apply(TakeRows(5), constant(np.arange(9.0)), cast(block(x, 2) > 0, INTEGER) * 4),
        lambda x: 4 * (x[:2, None] > 0) + np.arange(5.0),
        has_derivative=False,
    ),
    "wide map": Row(lambda x: apply(WideMap(graph.ELEMENTWISE[np.tanh], 8), x), np.tanh, has_derivative=False),
    "distinct indices": distinct_indices_row(),
    "normals": draw_row(Normals(4), box_muller, tolerance=1e-4),
    "when": Row(
        lambda x: when_nodes(block(x) > 0, [x * block(x, first=1)], [-x])[0], lambda x: x * x[1] if x[0] > 0 else -x
    ),
    "for each row": Row(
        lambda x: for_each_row(block(x, 4, 3), lambda row: [reduce(np.add, row * -block(x, 3))])[0],
        lambda x: [-(row @ x[:3]) for row in x.reshape(4, 3)],
        has_derivative=False,
    ),
    "repeat": Row(halved_and_added, lambda x: x[:3] * (1.875 if x[0] > 0 else 1.5), has_derivative=False),
    "cross entropy": cross_entropy_row(),
}


@cache
def rows_in_a_kernel(kernel, width):
    names = [name for name, row in ROWS.items() if row.kernel == kernel]
    x = variable((SIZE,))
    results = [ROWS[name].on_nodes(x) for name in names]
    answers = compiled(lambda row: graph.substituted(results, {x: node_of(row)}), EVERY_KIND, width)
    return dict(zip(names, answers, strict=True))


@pytest.mark.parametrize("name", ROWS)
def test_values_by_evaluation_and_in_kernels(name):
    row, x = ROWS[name], variable((SIZE,))
    points = np.vstack([ORDINARY, TIED]) if row.only_finite else EVERY_KIND
    expected = np.array([row.on_numpy(point) for point in points])
    assert_agree(at_each(row.on_nodes(x), x, points), expected, points, row.tolerance, floor=1e-12)
    for width in WIDTHS:
        assert_agree(
            rows_in_a_kernel(row.kernel, width)[name][: len(points)], expected, points, row.tolerance, floor=1e-12
        )


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.has_derivative])
def test_derivatives_at_first_and_second_order(name):
    row, x = ROWS[name], variable((SIZE,))
    result = row.on_nodes(x)
    # The sine makes the cotangent depend on x, so that the rule itself is differentiated.
    weights = np.linspace(0.5, 2, result.size).reshape(result.shape)
    gradient = pullback(np.sin(result), x, constant(weights))
    direction = np.cos(np.arange(SIZE))
    along = pullback(gradient, x, constant(direction))

    def total(point):
        return np.sum(weights * np.sin(row.on_numpy(point)))

    slopes = [[total(point + step) - total(point - step) for step in STEP * np.eye(SIZE)] for point in ORDINARY]
    assert_agree(at_each(gradient, x, ORDINARY), np.array(slopes) / (2 * STEP), ORDINARY, 1e-6, floor=1e-7)
    ahead, behind = (at_each(gradient, x, ORDINARY + step * direction) for step in (STEP, -STEP))
    assert_agree(at_each(along, x, ORDINARY), (ahead - behind) / (2 * STEP), ORDINARY, 1e-6, floor=1e-7)


@pytest.mark.parametrize(
    "name", ["sum of products", "polar factor", "qr", "inverse root of 2", "for each row", "cross entropy"]
)
def test_an_operation_without_a_derivative_says_so(name):
    x = variable((SIZE,))
    with pytest.raises(InputError, match="has no derivative"):
        pullback(ROWS[name].on_nodes(x), x, constant(1.0))


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.is_tied])
def test_corners_are_the_ties(name):
    row, x = ROWS[name], variable((SIZE,))
    points = np.vstack([ORDINARY, TIED])
    expected = np.array([row.is_tied(point) for point in points])
    assert_agree(at_each(on_corner(row.on_nodes(x), x), x, points), expected, points, 0)


def concrete_kinds(kind):
    """The subclasses, at any depth, that have none of their own."""
    subclasses = [each for each in kind.__subclasses__() if each.__module__.startswith("saddlesim.")]
    return set().union(*map(concrete_kinds, subclasses)) if subclasses else {kind}


def test_every_operation_has_a_row():
    x = variable((SIZE,))
    used = {type(node.operation) for node in in_order(row.on_nodes(x) for row in ROWS.values())}
    # The leaves compute nothing.
    computing = {kind for kind in concrete_kinds(Operation) if inspect.getmodule(kind) is not leaves}
    assert computing - used == set()
