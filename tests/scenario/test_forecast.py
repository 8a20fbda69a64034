"""A grid that is past a limit is refused before its cells are made, and one at the limit is not."""

import numpy as np
import pytest

import saddlesim as ss
from saddlesim import api, limits
from saddlesim.scenario.cells import CellMaker
from saddlesim.scenario.grid import expand


def entries(landscape=None, optimizer=None, **keys):
    keys = {"landscape": landscape or ss.Staib(), "optimizer": optimizer or ss.SGD("a"), "runs": 1, **keys}
    return expand(api._scenario(**keys)).entries


def values(count):
    return list(range(1, count + 1))


@pytest.fixture
def cells_made(monkeypatch):
    made = []
    entry = CellMaker.entry

    def counted(maker, choice, point):
        made.append(point)
        return entry(maker, choice, point)

    monkeypatch.setattr(CellMaker, "entry", counted)
    return made


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"runs": 10_001}, "there are 20,002,000 in all.*fewer runs or cells"),
        ({"runs": "10 * a"}, "there are 20,010,000 in all"),
        ({"runs": "max_steps / 2", "max_steps": "20 * a"}, "there are 20,010,000 in all"),
        ({"landscape": ss.Staib(d=100_000), "runs": 3}, "last iterates hold 600,000,000 numbers"),
        ({"landscape": ss.Staib(d="50 * a"), "runs": 10}, "last iterates hold at least"),
        ({"landscape": ss.Staib(d=1000), "trace": True}, "would hold 401,200,000 numbers.*Lower its points"),
    ],
    ids=str,
)
def test_results_that_would_be_too_large_are_refused_before_any_cell_is_made(keys, message, cells_made):
    with pytest.raises(ss.InputError, match=message):
        entries(sweep={"a": values(2000)}, **keys)
    assert cells_made == []


def test_a_variable_with_both_words_and_numbers_is_counted_exactly(monkeypatch, cells_made):
    keys = {
        "optimizer": ss.RMSProp("a", init="init"),
        "sweep": {"a": values(20), "init": ["zero", 0.5]},
        "runs": "1 if init == 0.5 else 9",
    }
    monkeypatch.setattr(limits, "MAX_RUNS", 199)
    with pytest.raises(ss.InputError, match="200 in all"):
        entries(**keys)
    assert cells_made == []
    monkeypatch.setattr(limits, "MAX_RUNS", 200)
    assert len(entries(**keys)) == 40


def test_a_fault_in_one_cell_is_named_and_not_taken_for_a_size():
    with pytest.raises(ss.InputError, match=r"runs: .*a = 1\)"):
        entries(sweep={"a": values(100)}, runs="1e9 / a")


def test_too_many_rotations_are_refused_after_a_few_cells(cells_made):
    with pytest.raises(ss.InputError, match=r"estimated 131,072,000 numbers.*fewer values for what rotate depends on"):
        entries(ss.Staib(d=256), ss.SGD(0.1), sweep={"a": values(2000)}, rotate="a")
    assert len(cells_made) <= 3


def test_the_estimate_tells_large_cells_from_small_ones(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_NUMBERS", 40 * (20**2 + 19**2))
    assert len(entries(ss.Staib(d="n"), ss.SGD(0.1), sweep={"n": [2, 19, 20], "a": values(40)}, rotate="a")) == 120


def test_arrays_that_the_estimate_misses_are_counted_as_they_are_made(monkeypatch, cells_made):
    monkeypatch.setattr(limits, "MAX_CELL_NUMBERS", 450)
    with pytest.raises(ss.InputError, match="at least 500 numbers"):
        entries(ss.Staib(d=10), ss.SGD(0.1), sweep={"a": values(20)}, rotate="a")
    assert len(cells_made) == 6  # the first rotation is free


def test_cells_share_their_start_and_their_rotation(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_NUMBERS", 0)
    first, *others = (entry.cell for entry in entries(ss.Staib(d=64), sweep={"a": values(40)}, rotate="random"))
    assert all(cell.start is first.start and cell.rotation is first.rotation for cell in others)


def test_a_swept_start_is_not_shared():
    np.testing.assert_array_equal(
        [entry.cell.start for entry in entries(sweep={"a": [1, 2]}, start=["a", 0])], [[1, 0], [2, 0]]
    )


def test_a_run_without_a_trace_has_no_path_to_count(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TRACE_VALUES", 10 * (3 + 2))
    assert len(entries(sweep={"a": [1]}, runs=8, trace={"points": 10, "runs": 1, "paths": 8})) == 1
