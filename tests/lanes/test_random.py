import numpy as np
import pytest
from reference import NOISE, Draws
from scipy import stats
from support import RoundedDraws, compiled

from saddlesim.compiler.streams import Stream, as_integers
from saddlesim.lanes.seeding import PURPOSES, stream_states


def draw(method, size, runs):
    states = stream_states(7, np.arange(runs), "noise").view(float)
    return compiled(lambda state: [getattr(Stream(as_integers(state)), method)(size)], states)[0]


@pytest.mark.parametrize("seed", [0, 1, 2**32 + 5, 2**63 - 1])
def test_states_equal_numpys(seed):
    runs = np.array([0, 1, 77, 19_999_999])
    for index, purpose in enumerate(PURPOSES):
        expected = [Draws(seed, int(run), index).bits.state["state"]["state"] for run in runs]
        np.testing.assert_array_equal(stream_states(seed, runs, purpose), expected)


def test_bits_equal_numpys_sfc64():
    states = stream_states(7, np.arange(9), "noise").view(float)

    def drawn(state):
        stream = Stream(as_integers(state))
        return [stream.random(1000), stream.state]

    uniforms, after = compiled(drawn, states)
    for run in range(9):
        stream = Draws(7, run, NOISE)
        np.testing.assert_array_equal(uniforms[run], stream.uniform(1000))
        np.testing.assert_array_equal(after[run].view(np.uint64), stream.bits.state["state"]["state"])


def test_normals_have_the_same_bits_in_a_kernel_and_on_numpy():
    for run, ours in enumerate(draw("standard_normal", 20_001, 5)):
        np.testing.assert_array_equal(ours, RoundedDraws(7, run, NOISE).normal(20_001))


def test_normals_are_box_and_mullers_to_the_precision_of_float32():
    """Shifting the words down gives small uniforms, and so radii all the way out."""
    words = np.random.SFC64(0).random_raw((41, 5000))
    words = (words & 2**63 + 2**23 - 1 | (words & 2**63 - 1) >> np.arange(41, dtype=np.uint64)[:, None]).ravel()
    ours, plain = (kind.box_muller(words).reshape(-1, 2) for kind in (RoundedDraws, Draws))
    radius = np.hypot(*plain.T)[:, None]
    # Rounding u to float32 moves the square of the radius by up to 2^-23.
    assert (np.abs(ours - plain) <= 4e-7 * radius + 2.0**-23 / radius).all()
    assert radius.max() == pytest.approx(7.54, abs=0.005)


def test_the_extreme_words_give_finite_normals():
    ours = RoundedDraws.box_muller(np.array([0, 2**63 - 1, 2**63, 2**64 - 1], np.uint64))
    np.testing.assert_allclose(ours, [7.539, 0, 0, 0, -7.539, 0, 0, 0], atol=1e-3)


def faults(z):
    """The tests that these rows of draws fail, each at the level 1e-4."""
    flat, n = z.ravel(), z.size
    pairs = flat.reshape(-1, 2)
    sectors = np.histogram(np.arctan2(*pairs.T), 64, (-np.pi, np.pi))[0]
    p_values = {
        "distribution": stats.kstest(flat[:1_000_000], "norm").pvalue,
        "variance": 2 * stats.norm.sf(abs(np.mean(flat**2) - 1) * np.sqrt(n / 2)),
        "mean": 2 * stats.norm.sf(abs(np.mean(flat)) * np.sqrt(n)),
        "skewness": stats.skewtest(flat).pvalue,
        "kurtosis": stats.kurtosistest(flat).pvalue,
        "pairs": stats.pearsonr(*pairs.T).pvalue,
        "angle": stats.chisquare(sectors).pvalue,
        "steps": stats.pearsonr(z[:, :-1].ravel() ** 2, z[:, 1:].ravel() ** 2).pvalue,
        "runs": stats.pearsonr(z[:-1].ravel(), z[1:].ravel()).pvalue,
        **{
            f"tail {k}": stats.binomtest(int((abs(flat) > k).sum()), n, 2 * stats.norm.sf(k)).pvalue
            for k in (3, 4, 4.5)
        },
    }
    return {name for name, p in p_values.items() if p < 1e-4}


def test_normals_pass_tests_that_wrong_variants_fail():
    z = draw("standard_normal", 2000, 4000)
    assert faults(z) == set()
    assert "tail 4.5" in faults(np.clip(z, -4.4, 4.4))
    unswapped = np.sort(z.reshape(-1, 2), axis=1).reshape(z.shape)
    assert "angle" in faults(unswapped)
    assert "variance" in faults(1.003 * z)
