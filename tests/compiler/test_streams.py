from collections import Counter
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from support import compiled

import saddlesim as ss
from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.lanes.seeding import stream_states

STATES = stream_states(0, np.arange(6000), "noise")
P = np.array([0.5, 0, 0.3, 0.15, 0.05, 0])
TABLE = np.arange(12.0).reshape(3, 4)
# Without rejection, the multiples of 3 would be three eighths of these, or a quarter.
AWKWARD_SPAN = 3 * 2**61

DRAWS = {
    "integers": lambda random: random.integers(-2, 5, size=3),
    "endpoint": lambda random: random.integers([0, 10], [[1, 11], [12, 22]], endpoint=True),
    "rejections": lambda random: random.integers(AWKWARD_SPAN, size=2),
    "a drawn bound": lambda random: random.integers(random.integers(1, 3)),
    "normal": lambda random: random.normal([1, -1], 3),
    "uniform": lambda random: random.uniform(2, [3, 6]),
    "columns": lambda random: random.choice(TABLE, 2, axis=1),
    "distinct": lambda random: random.choice(4, 3, replace=False),
    "weighted": lambda random: random.choice(6, p=P),
    "weighted and distinct": lambda random: random.choice(6, 2, replace=False, p=P),
}


@cache
def drawn():
    def all_draws(state):
        stream = Stream(as_integers(state))
        return [draw(stream) for draw in DRAWS.values()]

    return dict(zip(DRAWS, compiled(all_draws, STATES.view(float)), strict=True))


def assert_law(outcomes, probabilities):
    counts = Counter(outcomes)
    assert counts.keys() == probabilities.keys()
    expected = [counts.total() * p for p in probabilities.values()]
    assert stats.chisquare([counts[outcome] for outcome in probabilities], expected).pvalue > 1e-4


def test_kernels_and_plain_streams_agree_and_have_the_shapes_of_numpys_draws():
    for run in range(20):
        stream = Stream(STATES[run].view(np.int64))
        for name, draw in DRAWS.items():
            ours, numpys = draw(stream), np.asarray(draw(np.random.default_rng(0)))
            assert (ours.shape, ours.dtype) == (numpys.shape, numpys.dtype)
            assert drawn()[name][run].tolist() == (
                pytest.approx(ours) if name in ("normal", "uniform") else ours.tolist()
            )


def test_integers_are_uniform():
    assert_law(drawn()["integers"].ravel().tolist(), dict.fromkeys(range(-2, 5), 1 / 7))
    assert_law(drawn()["endpoint"][:, 0, 1].tolist(), {10: 0.5, 11: 0.5})
    assert_law((drawn()["rejections"].ravel() % 3).tolist(), dict.fromkeys(range(3), 1 / 3))
    assert_law(drawn()["a drawn bound"].tolist(), {0: 0.75, 1: 0.25})


def test_normal_and_uniform_have_their_laws():
    assert stats.kstest(drawn()["normal"][:, 1], stats.norm(-1, 3).cdf).pvalue > 1e-4
    assert stats.kstest(drawn()["uniform"][:, 1], stats.uniform(2, 4).cdf).pvalue > 1e-4


def test_choices_have_their_laws():
    possible = np.flatnonzero(P).tolist()
    assert_law(map(tuple, drawn()["columns"][:, :, 0].tolist()), dict.fromkeys(map(tuple, TABLE.T), 1 / 4))
    assert_law(map(tuple, drawn()["distinct"].tolist()), dict.fromkeys(permutations(range(4), 3), 1 / 24))
    assert_law(drawn()["weighted"].tolist(), {k: P[k] for k in possible})
    in_turn = {(j, k): P[j] * P[k] / (1 - P[j]) for j, k in permutations(possible, 2)}
    assert_law(map(tuple, drawn()["weighted and distinct"].tolist()), in_turn)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda random: random.integers(3, 3), "low < high"),
        (lambda random: random.integers(-(2**62), 2**62), "fewer than 2"),
        (lambda random: random.integers(2**63), "fit in int64"),
        (lambda random: random.integers(3, dtype=np.int8), "gives int64"),
        (lambda random: random.normal(0, -1), "scale >= 0"),
        (lambda random: random.normal(np.zeros((2, 3)), size=3), "do not fit"),
        (lambda random: random.uniform(1, 0), "low <= high"),
        (lambda random: random.choice(3, 4, replace=False), "4 of 3"),
        (lambda random: random.choice([]), "nothing to choose"),
        (lambda random: random.choice(2, p=[0.5, 0.6]), "sum to 1"),
        (lambda random: random.choice(2, 2, replace=False, p=[1, 0]), "above 0"),
        (lambda random: random.integers(random.integers(2)), r"test_streams.py, line \d+.*low < high"),
        (lambda random: random.choice(TABLE, 2)[random.integers(10**9)], r"test_streams.py, line \d+.*outside an axis"),
    ],
)
def test_what_cannot_be_honoured_is_refused(draw, message):
    with pytest.raises(ss.InputError, match=message):
        compiled(lambda state: [draw(Stream(as_integers(state)))], STATES[:20].view(float))
