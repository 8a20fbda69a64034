"""Every kind of source gives the same examples, and honours or refuses each key."""

import numpy as np
import pandas as pd
import pytest

import saddlesim as ss

FEATURES, LABELS = np.random.default_rng(2).normal(size=(12, 3)), np.arange(12) % 2
FRAME = pd.DataFrame(FEATURES, columns=list("abc"), index=np.arange(12) ** 2).assign(kind=LABELS)


@pytest.fixture
def sources(tmp_path):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    FRAME.to_parquet(tmp_path / "data.parquet")
    np.savez(tmp_path / "data.npz", X=FEATURES, y=LABELS)
    files = {suffix: tmp_path / f"data.{suffix}" for suffix in ("csv", "parquet", "npz")}
    return files | {"frame": FRAME, "pair": (FEATURES, LABELS), "named pair": (FRAME[["a", "b", "c"]], FRAME["kind"])}


def assert_holds(landscape, features):
    np.testing.assert_array_equal(landscape.dataset.features, np.c_[features, np.ones(12)])
    np.testing.assert_array_equal(landscape.dataset.labels, LABELS)


@pytest.mark.parametrize("kind", ["csv", "parquet", "npz", "frame", "pair", "named pair"])
def test_each_source_gives_all_columns_or_those_numbered(kind, sources):
    assert_holds(ss.SoftmaxRegression(sources[kind]), FEATURES)
    assert_holds(ss.SoftmaxRegression(sources[kind], features=[3, 1]), FEATURES[:, [2, 0]])


@pytest.mark.parametrize("kind", ["csv", "parquet", "frame", "named pair"])
def test_columns_are_picked_by_name(kind, sources):
    assert_holds(ss.SoftmaxRegression(sources[kind], features=["C", "a..b"]), FEATURES[:, [2, 0, 1]])


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("pair", {"target": 1}, "`target` does not apply"),
        ("npz", {"decimal": ","}, "`decimal` does not apply"),
        ("frame", {"decimal": ","}, "`decimal` does not apply"),
        ("parquet", {"header": True}, "`header` does not apply"),
        ("pair", {"features": ["a"]}, "no names"),
        ("csv", {"features": [0]}, "from 1 to 4"),
        ("csv", {"features": []}, "one or more"),
        ("csv", {"features": ["a", 1]}, "more than once"),
        ("csv", {"features": ["z"]}, "unknown column 'z'"),
        ("csv", {"features": ["a", "kind"], "target": 4}, "both"),
        ("csv", {"target": True}, "target"),
        ("csv", {"decimal": ";"}, "decimal is ';'"),
    ],
)
def test_a_key_that_cannot_be_honoured_is_refused(kind, keys, message, sources):
    with pytest.raises(ss.InputError, match=message):
        ss.SoftmaxRegression(sources[kind], **keys)


@pytest.mark.parametrize("dtype", ["category", "str", "bool", "Int64", "object"])
def test_a_frames_labels_may_have_any_type(dtype):
    assert_holds(ss.SoftmaxRegression(FRAME.astype({"kind": dtype})), FEATURES)


@pytest.mark.parametrize(("column", "message"), [("b", "row 3, column b"), ("kind", "row 3 has no label")])
def test_a_gap_in_a_frame_names_its_row(column, message):
    frame = FRAME.astype("Float64")
    frame.loc[4, column] = pd.NA
    with pytest.raises(ss.InputError, match=message):
        ss.SoftmaxRegression(frame)


def test_a_number_that_is_also_a_name_is_refused():
    frame = FRAME.set_axis(range(4), axis=1)
    with pytest.raises(ss.InputError, match="the name of one column and the number of another"):
        ss.SoftmaxRegression(frame, target=3)
    assert_holds(ss.SoftmaxRegression(frame, target="3"), FEATURES)


def test_a_later_edit_to_the_frame_changes_nothing():
    frame = FRAME.copy()
    landscape = ss.SoftmaxRegression(frame)
    frame.iloc[0, 0] = 99
    assert_holds(landscape, FEATURES)


def test_one_landscapes_data_serve_another(sources):
    assert_holds(ss.SoftmaxRegression(ss.SoftmaxRegression(sources["csv"]).data), FEATURES)


def test_a_damaged_parquet_file_is_refused(sources):
    sources["parquet"].write_bytes(sources["parquet"].read_bytes()[:-20])
    with pytest.raises(ss.InputError, match="cannot be read as Parquet"):
        ss.SoftmaxRegression(sources["parquet"])


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "data.npz", X=np.array([{}, {}]), y=[0, 1])
    with pytest.raises(ss.InputError, match="plain arrays"):
        ss.SoftmaxRegression(tmp_path / "data.npz")


@pytest.mark.parametrize(
    "labels", [["a", "b", np.nan], ["a", "b", "N/A"], [0, 1, np.inf], np.ma.masked_equal([0, 1, -9], -9)], ids=str
)
def test_a_missing_label_in_a_pair_is_no_class(labels):
    with pytest.raises(ss.InputError, match="example 3 has a missing label"):
        ss.SoftmaxRegression((FEATURES[:3], labels))


def test_a_masked_feature_is_missing():
    masked = np.ma.masked_equal(FEATURES, FEATURES[4, 2])
    with pytest.raises(ss.InputError, match="example 5 has a missing"):
        ss.SoftmaxRegression((masked, LABELS))
    assert_holds(ss.SoftmaxRegression((masked, LABELS), features=[1, 2]), FEATURES[:, :2])


@pytest.mark.parametrize("name", ["label", "kind"])
def test_labels_in_the_index_need_a_target(name):
    frame = FRAME.rename(columns={"kind": name}).assign(c=np.arange(12) // 6).set_index(name)
    with pytest.raises(ss.InputError, match=f'in the index; set target = "{name}"'):
        ss.SoftmaxRegression(frame)
    assert_holds(ss.SoftmaxRegression(frame, target=name), frame)


def test_a_pair_in_two_orders_is_refused():
    features, labels = FRAME[["a", "b", "c"]], FRAME["kind"].sort_values()
    with pytest.raises(ss.InputError, match=r"labels\.loc\[features\.index\]"):
        ss.SoftmaxRegression((features, labels))
    assert_holds(ss.SoftmaxRegression((features, labels.loc[features.index])), FEATURES)
