import numpy as np
import pytest
from support import saddle

import saddlesim as ss


def test_a_variable_is_crossed_only_with_the_cells_that_use_it():
    sweep = {"eta": [0.01, 0.02], "C": [0.3, 1], "init": ["zero", 0.5]}
    result = saddle(
        [ss.SGD("eta"), ss.RMSProp("eta / 2", beta="1 - C * eta", init="init")],
        sweep=sweep,
        where="C > 0.5",
        runs=1,
        max_steps=1,
    )
    assert result.runs["optimizer"].tolist() == ["sgd"] * 2 + ["rmsprop"] * 4
    np.testing.assert_array_equal(result.runs["C"], [np.nan] * 2 + [1] * 4)
    np.testing.assert_allclose(result.runs["optimizer.beta"][2:], [0.995, 0.995, 0.99, 0.99])  # the sibling eta wins
    assert result.runs["init"][2:].tolist() == ["zero", "0.5"] * 2
    assert list(result.runs)[:13] == [
        "landscape",
        "noise",
        "optimizer",
        *sweep,
        "run",
        "status",
        "steps",
        "f",
        "grad_norm",
        "lambda_min",
        "x",
    ]


def large_saddle(**keys):
    return saddle(**{"landscape": ss.Staib(d=300), "noise": ss.Gaussian(), "runs": 1, "max_steps": 2, **keys})


def test_above_the_dense_limit_there_is_no_lambda_min():
    assert large_saddle().runs["lambda_min"].isna().tolist() == [True]


@pytest.mark.parametrize(
    "keys", [{"optimizer": ss.FullRMSProp()}, {"rotate": 10}, {"landscape": ss.PhaseRetrieval(d=300)}], ids=str
)
def test_above_the_dense_limit_what_needs_a_matrix_is_refused(keys):
    with pytest.raises(ss.InputError, match="above the limit of 256"):
        large_saddle(**keys)
