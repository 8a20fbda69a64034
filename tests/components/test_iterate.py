"""All that `here` offers is in one frame."""

import numpy as np
import pytest
from support import path

import saddlesim as ss
from saddlesim.components.iterate import Iterate
from saddlesim.engine.compiled import CompiledFunction

LANDSCAPE = ss.Formula("(x1 - 1)^2 + 3 * x2^2 + x1 * x2^3 / 10", minimiser=[1, 0])


def method(direction):
    return type("Mine", (ss.Optimizer,), {"direction": lambda self, g, here: direction(here)})(0.05)


@pytest.mark.parametrize(
    ("by_landscape", "by_here"),
    [
        (lambda here: here.landscape.gradient(here.x), lambda here: here.gradient),
        (lambda here: here.landscape.value(here.x) * here.x, lambda here: here.f * here.x),
        (lambda here: here.landscape.hessian_at(here.x) @ here.x, lambda here: here.hessian @ here.x),
        (lambda here: here.landscape.gradient(here.landscape.minimiser), lambda here: 0 * here.x),
    ],
)
def test_the_landscape_is_turned_with_x(by_landscape, by_here):
    ours, expected = (path(LANDSCAPE, method(way), 4, start=[0.5, 1], rotate=30) for way in (by_landscape, by_here))
    np.testing.assert_allclose(ours, expected, atol=1e-13)


def test_a_method_that_cannot_be_turned_is_refused():
    with pytest.raises(ss.InputError, match="profile works in the landscape's own frame"):
        path(ss.DoubleWell(), method(lambda here: here.x * here.landscape.profile(here.x[1])[1]), 1, rotate=30)


class Table(ss.Landscape):
    def value(self, x):
        return np.arange(3.0)[np.floor(x[0]).astype(int)]


@pytest.mark.parametrize(
    "first_read",
    [
        lambda here: ss.when(here.x[1] > 0, lambda: here.f, 0.0),
        lambda here: ss.repeat(here.x[1], lambda total: total + here.f, 0.0),
    ],
)
def test_a_value_that_a_branch_read_first_still_has_its_requirements(first_read):
    def function(_, x):
        here = Iterate(Table().resolve({}), None, None, x)
        return [first_read(here), here.f]

    compiled = CompiledFunction(function, [None], 2)
    assert compiled(np.array([[2.0, 0.0]]))[1] == 2
    with pytest.raises(ss.InputError, match="index"):
        compiled(np.array([[3.0, 0.0]]))
