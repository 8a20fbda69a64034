import pytest
from support import saddle

import saddlesim as ss
from saddlesim.storage import columns


def test_no_sweep_variable_can_take_the_name_of_a_column():
    result = saddle(milestones=ss.ValueBelow(-0.005), figures={"y": "predicted_steps", "x": "d"})
    names = {*result.runs, *result.summary(quantiles=[0.1, 0.99]), *result.tables.cells}
    # A sweep over `d` sets the landscape's dimension, so the two columns are one.
    assert {name for name in names if name.isidentifier() and not columns.is_reserved(name)} == {"d", "leap"}


@pytest.mark.parametrize("name", ["eta", "q", "q_max", "stepsize", "f0", "median_of_means"])
def test_names_that_only_resemble_a_column_are_free(name):
    assert not columns.is_reserved(name)
