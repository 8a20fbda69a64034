import numpy as np
import pytest
from support import saddle

import saddlesim as ss
from saddlesim.wording import exact, number, percent, with_interval


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        (number, [0.012345], "0.0123"),
        (number, [999.6], "1,000"),
        (number, [1234567], "1,234,567"),
        (number, [2e9], "2e+09"),
        (number, [np.nan], ""),
        (number, [np.True_], "true"),
        (exact, [0.99999], "0.99999"),
        (exact, [1 / 3], "0.3333"),
        (percent, [0.999], "> 99%"),
        (percent, [0.001], "< 1%"),
        (percent, [1.0], "100%"),
        (with_interval, [512, 480, 560], "512 [480, 560]"),
        (with_interval, [1.002, 1.001, 1.003], "1.002 [1.001, 1.003]"),
        (with_interval, [512, 480, np.inf, 1000], "512 [480, > 1,000]"),
        (with_interval, [np.inf, 480, np.inf, 1000], "> 1,000"),
        (with_interval, [np.inf, 480, np.inf], "> 480"),
        (with_interval, [512, -np.inf, np.inf], "512"),
    ],
)
def test_numbers_as_text(function, arguments, text):
    assert function(*arguments) == text


def test_the_table_holds_each_cells_median_or_its_budget():
    result = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 1e-7]}, runs=33, max_steps=3000)
    quick, slow = result.table().to_dict("records")
    runs = result.runs.query("eta == 0.01")
    median, reached = runs["steps"].median(), (runs["status"] == "reached").mean()
    assert (quick["eta"], quick["runs"], quick["reached"]) == ("0.01", "33", f"{reached:.0%}")
    assert quick["median steps"].startswith(f"{median:,.0f} [")
    assert (slow["reached"], slow["median steps"], slow["restricted mean"]) == ("0%", "> 3,000", "3,000")
