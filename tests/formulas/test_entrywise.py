"""A formula in i gives the same values for all i at once as for one at a time."""

import numpy as np
import pytest

from saddlesim.components import parameters as declare
from saddlesim.errors import InputError
from saddlesim.formulas.entrywise import for_every_i
from saddlesim.formulas.folding import evaluate_or_defer
from saddlesim.formulas.operations import FUNCTIONS

D = 1500
VARIABLES = {"d": D, "a": 0.37, "w": np.linspace(0.1, 3, D), "on": True}
POWERS = [f"(a * i)^{exponent}" for exponent in ("2", "0.5", "-1", "3", "a", "(i / d)")]
CALLS = [f"{name}({', '.join(['i / (d + 1)', 'a'][: function.fewest])})" for name, function in FUNCTIONS.items()]
OTHERS = ["-0.1 if i == d else 1", "w[i + 1] if i < d else pi", "i % 7 + i // a", "[2, a][1 + i % 2]", "(i > 3) * a^i"]


@pytest.mark.parametrize("formula", POWERS + CALLS + OTHERS)
def test_the_values_are_those_of_one_entry_at_a_time(formula):
    """With AVX-512, NumPy may take other routines for arrays than for numbers, so the last bits may differ."""
    one_at_a_time = [evaluate_or_defer(formula, {**VARIABLES, "i": i}) for i in range(1, D + 1)]
    np.testing.assert_allclose(for_every_i(formula, VARIABLES, D), one_at_a_time, rtol=2e-15, atol=1e-300)


@pytest.mark.parametrize("formula", ["sum(1 / i, 1, i)", "i > 2", "true if i > 2 else 1", "on * i", "x[i]", "w[i + 1]"])
def test_what_a_column_would_change_is_left_alone(formula):
    assert for_every_i(formula, VARIABLES, D) is None


@pytest.mark.parametrize("given", ["3 - i", np.array([2, 1, 0, -1])])
def test_the_first_wrong_entry_is_named(given):
    with pytest.raises(InputError, match=r"^entry 3: is 0, but must be in \(0, inf\)$"):
        declare.vector(None, within=declare.POSITIVE).resolve(given, {"d": 4})
