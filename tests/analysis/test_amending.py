"""A key that is given to `plot` changes only that key, and whatever it would make false."""

import pytest
from support import saddle

import saddlesim as ss
from saddlesim.analysis.amending import chosen_figure
from saddlesim.scenario.queries import FigureKeys, FigureRequest

FIRST = {
    "x": "1 / eta", "x_label": "time", "y_label": "median time", "title": "Escape", "panels": "optimizer",
    "slope": 1, "slope_label": "linear", "lines": {"here": 200}, "size": "page",
}  # fmt: skip
PAIR = [{"name": "pair", "kind": "trace", "legend": False}, {"name": "pair", "kind": "paths"}]


@pytest.fixture(scope="module")
def tables():
    keys = {"sweep": {"eta": [0.003, 0.01]}, "trace": True, "figures": [FIRST, *PAIR]}
    return saddle([ss.SGD("eta"), ss.RMSProp("eta")], **keys).tables


def parts(tables, **keys):
    return [part.model_dump(exclude_defaults=True) for part in chosen_figure(tables, keys)[1]]


@pytest.mark.parametrize(
    ("keys", "lost"),
    [
        ({"y_label": "Steps"}, []),
        ({"size": "column", "legend": "best"}, []),
        ({"where": ["eta > 0"]}, []),
        ({"x": "1 / eta"}, []),
        ({"x": "eta"}, ["x_label", "lines", "slope", "slope_label"]),
        ({"y": "grad_norm"}, ["y_label", "slope", "slope_label"]),
        ({"statistic": "mean"}, ["y_label"]),
        ({"panels": "eta"}, ["x", "x_label", "lines", "slope", "slope_label"]),
        ({"slope": 2}, ["slope_label"]),
        ({"kind": "slopes"}, ["y_label", "slope", "slope_label"]),
        ({"kind": "survival"}, ["x", "x_label", "y_label", "lines", "slope", "slope_label"]),
    ],
    ids=str,
)
def test_the_other_keys_stay(tables, keys, lost):
    assert parts(tables, **keys) == [{key: value for key, value in FIRST.items() if key not in lost} | keys]


def test_a_key_with_its_present_value_changes_nothing(tables):
    assert len(parts(tables, name="pair", y=None)) == 2


def test_a_value_that_was_not_run_is_noted(tables, notes):
    parts(tables, where="eta == 0.0031")
    assert notes() == ["saddlesim: where: no cell has eta = 0.0031; the nearest value is 0.003"]


def test_none_restores_a_default(tables):
    assert parts(tables, panels=None) == [{key: value for key, value in FIRST.items() if key != "panels"}]


def test_a_name_or_a_kind_picks_another_figure(tables):
    assert [part["kind"] for part in parts(tables, name="pair", title="T") if part["title"] == "T"] == [
        "trace",
        "paths",
    ]
    assert parts(tables, kind="paths") == [{"name": "pair", "kind": "paths", "legend": False}]


def test_keys_that_the_kind_cannot_use_make_it_a_scaling_figure(tables):
    assert parts(tables, name="pair", x="eta") == [{"name": "pair", "x": "eta", "legend": False}]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"y_lable": "a"}, "did you mean 'y_label'"),
        ({"kind": "survivl"}, "did you mean 'survival'"),
        ({"size": "wide"}, '"column", "page", or the width'),
        ({"size": [325, 240]}, "from 1 to 50 inches"),
        ({"legend": "top left"}, "unknown place"),
        ({"style": "gplot"}, "did you mean 'ggplot'"),
        ({"style": "mine.mplstyle"}, "no such file"),
        ({"style": {"font": {"sise": 8}}}, "'font.sise' is not one of"),
        ({"style": {"font.size": "big"}}, "font.size"),
        ({"fit": True, "x_scale": "linear"}, "fit needs logarithmic axes"),
        ({"fit": [2, 1]}, r"\[low, high\]"),
    ],
    ids=str,
)
def test_a_wrong_key_is_named(tables, keys, message):
    with pytest.raises(ss.InputError, match=message):
        chosen_figure(tables, keys)


def test_parts_of_one_file_cannot_differ_in_its_size():
    with pytest.raises(ss.InputError, match=r"figure a: .* cannot differ in size"):
        saddle(figures=[{"name": "a", "kind": "survival", "size": size} for size in ("page", "column")])


def test_editors_are_shown_every_key():
    assert set(FigureKeys.__annotations__) == set(FigureRequest.model_fields)
