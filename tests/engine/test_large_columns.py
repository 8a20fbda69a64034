"""A group holds no large column for each of its cells, and a kernel's block stays within a bound."""

import tracemalloc

import numpy as np
import pytest
from support import assert_same_rows, saddle

import saddlesim as ss
from saddlesim import api
from saddlesim.engine import parameters, templates, widths
from saddlesim.engine.group import Group
from saddlesim.scenario.grid import expand


def cells(landscape, optimizer, **keys):
    return [entry.cell for entry in expand(api._scenario(landscape=landscape, optimizer=optimizer, **keys)).entries]


def peak_bytes_of_group(cells):
    tracemalloc.start()
    try:
        Group(cells, seed=0)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("optimizer", "keys"), [(ss.FullRMSProp("a"), {}), (ss.SGD(0.1), {"rotate": "a"})], ids=["state", "parameter"]
)
def test_a_group_holds_no_matrix_for_each_cell(optimizer, keys):
    many = cells(ss.Staib(d=64), optimizer, sweep={"a": range(1, 203)}, **keys)
    Group(many[:2], seed=0)  # so that imports do not count
    growth = peak_bytes_of_group(many) - peak_bytes_of_group(many[:2])
    assert growth < 200 * 64**2 * 8 / 10


def test_columns_that_are_made_when_needed_give_the_same_bits(monkeypatch):
    keys = {"noise": ss.Gaussian([1, "s"]), "sweep": {"s": [0.3, 0.1, 0.2]}, "start": ["s", 0], "max_steps": 500}
    kept = saddle(**keys).runs
    for module in (parameters, templates):
        monkeypatch.setattr(module, "MOST_ROWS_KEPT", 0)
    assert_same_rows(saddle(**keys).runs, kept)


@pytest.mark.parametrize(("d", "is_narrowed"), [(10, False), (100_000, True)])
def test_only_a_very_large_kernel_gets_fewer_lanes(d, is_narrowed):
    step = Group(cells(ss.Staib(d=d), ss.RMSProp(0.1), noise=ss.Gaussian()), seed=0).kernels(32).step
    assert (step.width < 32) == is_narrowed
    assert step.width * step.source.rows <= 2**24


def test_a_narrowed_kernel_gives_the_same_bits(monkeypatch):
    wide = saddle(max_steps=500).runs
    monkeypatch.setattr(widths, "_FLOATS_IN_ANY_BLOCK", 0)
    assert_same_rows(saddle(max_steps=500).runs, wide)


def test_a_rotated_start_is_in_the_frame_of_its_own_cell():
    swept = cells(ss.Staib(), ss.SGD(0.1), sweep={"a": [90, 180]}, rotate="a", start=[1, 0])
    group = Group(swept, seed=0)
    x = group.columns(np.array([1, 0]), np.array([0, 0]))[:, group.layout.x.rows]
    np.testing.assert_allclose(x, [[-1, 0], [0, 1]], atol=1e-15)
