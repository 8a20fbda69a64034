import os
from itertools import combinations

import numpy as np
import pytest
from support import compiled, script

from saddlesim.compiler.graph import in_order
from saddlesim.compiler.operations.indexing import gather
from saddlesim.compiler.operations.leaves import variable
from saddlesim.compiler.passes.corners import directions
from saddlesim.compiler.passes.evaluation import evaluate
from saddlesim.compiler.passes.rolling import rolled

RANDOM = np.random.default_rng(0)


def long_sum(x):
    total = 1.0
    for i in range(len(x) - 1):
        total = total + (i + 2) * x[i] ** 2 - (np.sin(x[i]) * x[i + 1] - x[i] ** 3)
    return total


def long_product(x):
    total = x[0]
    for entry in x:
        total = total * (1 + 0.1 * np.cos(entry))
    return total


def sum_with_a_shared_part(x):
    part = sum(entry**2 for entry in x[:6])
    return part + sum(np.where(entry > 0, entry, part) for entry in x) - np.exp(-part)


def written_out(function, d):
    x = variable((d,))
    return x, function([gather(x, i) for i in range(d)])


@pytest.mark.parametrize("function", [long_sum, long_product, sum_with_a_shared_part])
@pytest.mark.parametrize("d", [3, 7, 40])
def test_rolling_keeps_the_value(function, d):
    x, output = written_out(function, d)
    point = RANDOM.uniform(-1, 1, d)
    assert evaluate([rolled(output)], {x: point})[0] == pytest.approx(function(point), rel=1e-12)


def count_rolled(function, d):
    return len(in_order([rolled(written_out(function, d)[1])]))


def test_a_rolled_sum_has_the_same_nodes_for_any_number_of_terms():
    assert count_rolled(long_sum, 10) == count_rolled(long_sum, 300)


def test_a_rolled_product_grows_with_the_logarithm_of_its_length():
    assert count_rolled(long_product, 256) <= 2 * count_rolled(long_product, 16)


@pytest.mark.parametrize("d", [1, 4, 128, 300])
def test_the_probes_come_in_opposite_pairs_and_part_equal_coordinates(d):
    rows = directions(d)
    assert np.array_equal(rows[1::2], -rows[::2])
    assert all(len(set(np.abs(row))) == d for row in rows)


def test_the_probes_enter_every_orthant_of_four_coordinates_and_every_quadrant_of_two():
    assert len({tuple(signs) for signs in directions(4) > 0}) == 16
    for first, second in combinations((directions(128) > 0).T.tolist(), 2):
        assert len(set(zip(first, second, strict=True))) == 4


def test_equal_products_cancel_exactly():
    def differences(row):
        v, g, same = row
        return [v - g * g, g * g - v, v - g**2, g**2 - same**2, -(g**2) + same**2, 0.3 * g - 0.3 * same]

    g = RANDOM.normal(size=100)
    for difference in compiled(differences, np.column_stack([g * g, g, g])):
        assert not difference.any()


def test_powers_as_products_keep_their_values():
    exponents = np.arange(-17, 17.5, 0.5).tolist()
    x = np.r_[RANDOM.uniform(-3, 3, 100), 0, 1, -1, np.inf, np.nan]
    for exponent, found in zip(exponents, compiled(lambda row: [row[0] ** k for k in exponents], x), strict=True):
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(found, np.power(x, exponent), rtol=4e-15, err_msg=f"x ** {exponent}")


DIGESTS = """
import numpy as np
from saddlesim.compiler.graph import constant
from saddlesim.compiler.operations.control import for_each_row
from saddlesim.compiler.operations.leaves import variable
from saddlesim.compiler.operations.reductions import reduce
from saddlesim.compiler.passes.identity import graph_digest

for scale in (2.0, 2.0, np.nextafter(2.0, 3.0)):
    x = variable((3,))
    (sums,) = for_each_row(constant(np.eye(3)), lambda row: [reduce(np.add, np.where(x > 0, x**row, scale))])
    print(graph_digest([sums]))
"""


def test_a_digest_depends_on_the_constants_and_not_on_the_process(tmp_path):
    first, second = (script(DIGESTS, tmp_path, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    digest, again, with_another_constant = first.split()
    assert digest == again != with_another_constant
