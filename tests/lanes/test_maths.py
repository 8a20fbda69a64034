import numpy as np
import pytest
from support import compiled

RANDOM = np.random.default_rng(0)
SPECIAL = np.array(
    [
        0.0,
        5e-324,
        1e-310,
        2.2250738585072014e-308,
        0.5,
        1,
        2,
        3,
        709.78,
        709.79,
        710.4,
        745.1,
        745.2,
        1e9,
        1e308,
        np.inf,
    ]
)
SPECIAL = np.r_[SPECIAL, -SPECIAL, np.nan]
EVERY_FLOAT = RANDOM.integers(0, 2**64, 200_000, dtype=np.uint64).view(float)
ARGUMENTS = np.concatenate(
    [
        SPECIAL,
        EVERY_FLOAT[np.isfinite(EVERY_FLOAT)],
        np.arange(1, 50_000) * np.pi / 2,
        1 + RANDOM.uniform(-1, 1, 20_000) * 10 ** RANDOM.uniform(-16, 0, 20_000),
        *(RANDOM.uniform(-scale, scale, 100_000) for scale in (1e-3, 1, 4, 40, 760, 2e9)),
    ]
)
SPECIAL_PAIRS = np.stack(np.meshgrid(SPECIAL, SPECIAL), -1).reshape(-1, 2)
FIRSTS = RANDOM.choice(ARGUMENTS, 100_000)
with np.errstate(over="ignore"):
    PAIRS = np.vstack(
        [
            SPECIAL_PAIRS,
            RANDOM.choice(ARGUMENTS, (100_000, 2)),
            np.column_stack([FIRSTS, FIRSTS * RANDOM.uniform(-3, 3, len(FIRSTS))]),
            # Whole multiples but for rounding, up to where a quotient stops being exact.
            np.column_stack([FIRSTS * np.rint(2 ** RANDOM.uniform(0, 56, len(FIRSTS))), FIRSTS]),
        ]
    )
FUNCTIONS = [
    np.exp,
    np.expm1,
    np.log,
    np.log1p,
    np.sin,
    np.cos,
    np.tan,
    np.arcsin,
    np.arccos,
    np.arctan,
    np.sinh,
    np.cosh,
    np.tanh,
    np.log2,
    np.log10,
    np.cbrt,
    np.arcsinh,
    np.arccosh,
    np.arctanh,
]


def ulps(ours, theirs):
    """Infinite if they disagree on NaN, on infinity or on the sign of zero."""
    with np.errstate(all="ignore"):
        gap = np.abs(ours - theirs) / np.spacing(np.abs(theirs))
    gap = np.where((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)), 0, np.nan_to_num(gap, nan=np.inf))
    return np.where((theirs == 0) & (np.signbit(ours) != np.signbit(theirs)), np.inf, gap)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_within_four_ulp_of_numpy(function):
    (ours,) = compiled(lambda x: [function(x[0])], ARGUMENTS)
    with np.errstate(all="ignore"):
        gaps = ulps(ours, function(ARGUMENTS))
    assert gaps.max() <= 4, ARGUMENTS[gaps.argmax()]


def test_power_within_four_ulp_of_numpy():
    bases = np.r_[np.abs(RANDOM.choice(ARGUMENTS, 300_000)), RANDOM.uniform(0.5, 2, 200_000)]
    with np.errstate(all="ignore"):
        exponents = RANDOM.uniform(-750, 715, len(bases)) / np.log(bases)  # results from underflow to overflow
        pairs = np.vstack(
            [
                np.column_stack([bases, exponents]),
                np.column_stack([-bases, exponents.round()]),
                SPECIAL_PAIRS,
            ]
        )
        gaps = ulps(compiled(lambda x: [x[0] ** x[1]], pairs)[0], np.power(*pairs.T.copy()))
    assert gaps.max() <= 4, pairs[gaps.argmax()]


@pytest.mark.parametrize(
    ("function", "bound"), [(np.hypot, 4), (np.arctan2, 4), (np.fmod, 0), (np.remainder, 0), (np.floor_divide, 0)]
)
def test_functions_of_two_arguments(function, bound):
    (ours,) = compiled(lambda x: [function(x[0], x[1])], PAIRS)
    with np.errstate(all="ignore"):
        gaps = ulps(ours, function(*PAIRS.T.copy()))
    assert gaps.max() <= bound, PAIRS[gaps.argmax()]


def test_logaddexp_within_four_ulp_of_its_larger_term():
    """It is max(a, b) plus a logarithm, and where these cancel, NumPy's own result is no better."""
    (ours,) = compiled(lambda x: [np.logaddexp(x[0], x[1])], PAIRS)
    with np.errstate(all="ignore"):
        theirs, larger = np.logaddexp(*PAIRS.T.copy()), PAIRS.max(axis=1)
        gaps = np.fmin(ulps(ours, theirs), np.abs(ours - theirs) / np.spacing(np.abs(larger)))
    assert gaps.max() <= 4, PAIRS[gaps.argmax()]


def test_logarithms_of_powers_and_roots_of_cubes_are_exact():
    twos, tens, wholes = np.arange(-1074, 1024), np.arange(-307, 309), np.arange(-5000, 5000)
    assert (compiled(lambda x: [np.log2(x[0])], np.ldexp(1.0, twos))[0] == twos).all()
    assert (compiled(lambda x: [np.log10(x[0])], [float(f"1e{k}") for k in tens])[0] == tens).all()
    assert (compiled(lambda x: [np.cbrt(x[0])], wholes**3)[0] == wholes).all()


def test_the_measure_of_error_can_fail():
    assert ulps(np.exp(np.float32(1.5)).astype(float), np.exp(1.5)) > 4
    assert ulps(np.array(0.0), np.array(-0.0)) == ulps(np.array(np.nan), np.array(1.0)) == np.inf


def test_bits_do_not_depend_on_the_width():
    def mixture(x):
        return [np.tanh(x[0]) * np.sin(x[0]) + np.abs(x[0]) ** 0.3 - np.log1p(np.exp(-x[0]))]

    first, *others = (compiled(mixture, ARGUMENTS[::50], width)[0] for width in (1, 4, 32))
    for other in others:
        np.testing.assert_array_equal(first, other)
