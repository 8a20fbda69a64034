"""Tiles, whole rows and wide maps are only faster ways to the bits of the plain loops."""

import numpy as np
import pytest
from support import compiled

from saddlesim.compiler.frontend.conversions import traced
from saddlesim.compiler.operations import routines
from saddlesim.compiler.passes import outer_products, row_gathers, widening
from saddlesim.engine.compiled import CompiledFunction

RANDOM = np.random.default_rng(0)
DATA, POINTS = RANDOM.normal(size=(9, 2, 7)), RANDOM.normal(size=(11, 2000))


def answers(x, data):
    def matrix(*shape):
        return x[: np.prod(shape)].reshape(shape)

    rows = np.argsort(x[:9])
    return [
        matrix(7, 131) @ matrix(131, 13),  # more than one panel, and an edge in both directions
        matrix(11, 5).T @ matrix(6, 11)[::-1].T,
        matrix(2, 9, 8) @ matrix(2, 8, 3),
        matrix(30, 9) @ x[:9],
        data.reshape(18, 7) @ matrix(7, 5),
        matrix(5, 9) @ data.reshape(9, 14),
        data[rows[:5]],
        data[rows[:6].reshape(2, 3), 1, 2:],
        data[rows[0]],
        data[rows[:4], 0, ::2],
        data[rows[:4], 1, 3],
        np.tanh(x[:67]),
        matrix(6, 1) @ matrix(1, 7) + matrix(6, 7),
        np.exp(matrix(9, 9).T),
    ]


def traced_answers(x):
    return answers(x, traced(DATA))


@pytest.fixture(scope="module")
def by_plain_loops():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routines, "tile_for", lambda *_: None)
        patch.setattr(row_gathers, "_SHORTEST_ROW", np.inf)
        patch.setattr(widening, "_FEWEST_ENTRIES", np.inf)
        patch.setattr(outer_products, "_unstacked", lambda node: node)
        return compiled(traced_answers, POINTS)


@pytest.mark.parametrize("width", [1, 8])
def test_every_width_gives_the_bits_of_the_plain_loops(width, by_plain_loops):
    function = CompiledFunction(lambda _, x: traced_answers(x), [None], POINTS.shape[1], width)
    assert all(name in function._kernel.source.text for name in ("tiled_matmul", "take_rows"))
    assert width > 4 or "stretch_of" in function._kernel.source.text
    for found, plain, numpys in zip(function(POINTS), by_plain_loops, answers(POINTS[-1], DATA), strict=True):
        assert found.tobytes() == plain.tobytes()
        np.testing.assert_allclose(found[-1], numpys, atol=1e-12)
