"""Random formulas have the value, the gradient and the least curvature that mpmath finds."""

import numpy as np
import pytest
from compiler.comparison import TOLERANCE
from compiler.fuzz import cases
from compiler.fuzz.formulas import START, random_formula, start

import saddlesim as ss

STEP_SIZE = 2.0**-10


def assert_agreement(text, formula, starts):
    """A step of size 0 leaves the start to be measured, and a step of another size shows the whole gradient."""
    table = ss.simulate(
        ss.Formula(text, d=formula.d, **formula.parameters),
        ss.SGD("eta"),
        start=START,
        sweep={"k": starts, "eta": [0, STEP_SIZE]},
        runs=1,
        max_steps=1,
        threads=1,
    ).runs.set_index(["k", "eta"])
    for k in starts:
        still, moved, point = table.loc[k, 0], table.loc[k, STEP_SIZE], start(k, formula.d)
        f, gradient, hessian = formula.derivatives(point)
        slope, curvatures = np.linalg.norm(gradient), np.linalg.eigvalsh(hessian)
        assert still["status"] == "completed"
        assert_close("x", still["x"], point, scale=1)
        assert_close("f", still["f"], f, scale=abs(f))
        assert_close("grad_norm", still["grad_norm"], slope, scale=slope)
        assert_close("the gradient", (still["x"] - moved["x"]) / STEP_SIZE, gradient, scale=slope)
        assert_close("lambda_min", still["lambda_min"], curvatures[0], scale=np.abs(curvatures).max())


def assert_close(name, found, expected, scale):
    np.testing.assert_allclose(found, expected, rtol=0, atol=TOLERANCE * (1 + scale), err_msg=f"{name} differs")


@pytest.mark.parametrize("seed", cases.seeds(3))
def test_short_formulas(seed):
    formula = random_formula(seed)
    with cases.reported(seed, f"{formula.text}\nwith d = {formula.d} and {formula.parameters}"):
        assert_agreement(formula.text, formula, formula.starts())


@pytest.mark.parametrize("seed", cases.seeds(1))
def test_long_formulas_that_are_written_out(seed):
    formula = random_formula(seed, long=True)
    with cases.reported(seed, f"{formula.text}\nwith d = {formula.d} and {formula.parameters}"):
        assert_agreement(formula.text, formula, formula.starts()[:4])


def test_a_wrong_curvature_alone_is_caught():
    formula = random_formula(0)
    k = formula.starts()[0]
    bowl = " + ".join(f"(x{n} - {float(value)!r})^2" for n, value in enumerate(start(k, formula.d), 1))
    with pytest.raises(AssertionError, match="lambda_min differs"):
        assert_agreement(f"{formula.text} + 0.001 * ({bowl})", formula, [k])
