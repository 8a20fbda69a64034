"""Random components with nested state take the same steps compiled as in a plain loop."""

import numpy as np
import pytest
from compiler.comparison import agree
from compiler.fuzz import cases
from compiler.fuzz.components import CURVATURE, ETA, MAX_STEPS, centre, plain_run, random_components

import saddlesim as ss

RATES = [0.35, 0.8]
NUDGE = 1e-13
# The dimension, the number of runs and the deviation of the start. Seeds take them in turn.
SETTINGS = [(5, 40, 0.5), (1, 1, 0), (2, 40, 0), (9, 1, 0.5), (1, 40, 0.5), (5, 1, 0), (9, 40, 0), (2, 1, 0.5)]


def simulated(module, d, runs, scatter):
    """A row for each rate and run, with the columns of `plain_run`."""
    point = centre(d).tolist()
    table = ss.simulate(
        ss.Quadratic(curvature=CURVATURE, d=d),
        module.Method(eta=ETA, rate="r"),
        noise=module.Jitter(rate="r / 2"),
        stop=module.Rule(),
        measures=module.Tally(rate="1 - r"),
        start={"around": point, "std": scatter} if scatter else point,
        sweep={"r": RATES},
        runs=runs,
        max_steps=MAX_STEPS,
        threads=1,
    ).runs
    return np.column_stack([np.stack(table["x"]), table["steps"], table["status"] == "reached", table["Tally"]])


def plain(module, d, runs, scatter, nudge=0.0):
    return np.array([plain_run(module, d, rate, run, scatter, nudge) for rate in RATES for run in range(runs)])


def assert_agreement(found, module, setting):
    """Runs whose plain result moves with a tiny change of the start prove nothing, so they must be rare."""
    expected = plain(module, *setting)
    steady = np.ones(len(expected), bool)
    for nudge in (NUDGE, -NUDGE):
        steady &= agree(plain(module, *setting, nudge), expected).all(axis=1)
    assert steady.mean() >= 0.95, "too many runs are ill-conditioned"
    for row in np.flatnonzero(steady):
        assert agree(found[row], expected[row]).all(), f"row {row} is {found[row]}, not {expected[row]}"


@pytest.mark.parametrize("seed", cases.seeds(4))
def test_random_components_take_numpys_steps(seed, tmp_path):
    source, setting = random_components(seed), SETTINGS[seed % len(SETTINGS)]
    with cases.reported(seed, source):
        module = cases.imported(source, tmp_path / f"components_{seed}.py")
        assert_agreement(simulated(module, *setting), module, setting)


def forgetful(source, name):
    """The source, changed so that one class's state is lost after each step."""
    before, header, after = source.partition(f"class {name}(")
    signature = next(line for line in after.splitlines() if "def " in line and "initial_state" not in line)
    return (
        "import copy\n"
        + before
        + header
        + after.replace(signature, f"{signature}\n        self = copy.deepcopy(self)", 1)
    )


@pytest.mark.parametrize("name", ["Method", "Jitter", "Rule", "Tally"])
def test_the_components_would_expose_a_compiler_that_lost_a_state(name, tmp_path):
    setting = (2, 10, 0.5)
    with pytest.raises(AssertionError, match=r"row \d+ is"):
        for seed in range(5):
            source = random_components(seed)
            right = cases.imported(source, tmp_path / f"right_{seed}.py")
            wrong = cases.imported(forgetful(source, name), tmp_path / f"wrong_{seed}.py")
            assert_agreement(plain(wrong, *setting), right, setting)
