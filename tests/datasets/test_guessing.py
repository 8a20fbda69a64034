"""Where the columns of labels or features are in doubt, the message names a key, and that key works."""

import re
import tomllib

import numpy as np
import pandas as pd
import pytest

import saddlesim as ss

RANDOM = np.random.default_rng(1)
LABELS = np.arange(90) % 3
MEASURED = pd.DataFrame(RANDOM.normal(size=(90, 6)), columns=list("abcdef"))
RATINGS = pd.DataFrame(RANDOM.integers(0, 7, (90, 6)), columns=list("abcdef"))


@pytest.fixture
def read(tmp_path):
    def saved_and_read(frame, names=True, **keys):
        frame.to_csv(tmp_path / "data.csv", index=False, header=names)
        return ss.SoftmaxRegression(tmp_path / "data.csv", **keys).dataset

    return saved_and_read


def led_by(frame, **columns):
    return pd.DataFrame(columns).join(frame)


def assert_holds(data, features):
    np.testing.assert_array_equal(data.features[:, :-1], features)
    np.testing.assert_array_equal(data.labels, LABELS)


@pytest.mark.parametrize("names", [True, False])
@pytest.mark.parametrize("features", [MEASURED, RATINGS], ids=["measured", "ratings"])
def test_labels_come_last_by_default(features, names, read):
    assert_holds(read(features.assign(kind=LABELS), names), features)


@pytest.mark.parametrize("name", ["label", "Target", "CLASS", "y"])
def test_labels_are_found_by_their_name(name, read):
    assert_holds(read(led_by(RATINGS, **{name: LABELS})), RATINGS)


def test_a_measurement_is_not_taken_for_the_missing_labels(read):
    with pytest.raises(ss.InputError, match=r"column f .* 90 classes have under 3 rows.*`target`"):
        read(MEASURED)
    assert read(MEASURED, target="f").classes == 90


def test_three_rows_for_each_class_are_enough(read):
    assert read(MEASURED[:9].assign(kind=LABELS[:9])).classes == 3
    with pytest.raises(ss.InputError, match="under 3 rows"):
        read(MEASURED[:7].assign(kind=LABELS[:7]))


@pytest.mark.parametrize(("name", "names"), [("digit", True), ("Class label", True), ("digit", False)])
@pytest.mark.parametrize("features", [RATINGS, RATINGS % 2, MEASURED.assign(f=RATINGS["f"] % 2)], ids=list("abc"))
def test_labels_that_come_first_need_a_target(features, name, names, read):
    frame = led_by(features, **{name: LABELS})
    with pytest.raises(ss.InputError, match=f'target = "{name}"' if names else "target = 1"):
        read(frame, names)
    assert_holds(read(frame, names, target=1), features)


def test_labels_that_follow_an_id_need_a_target(read):
    with pytest.raises(ss.InputError, match='target = "digit"'):
        read(led_by(RATINGS, id=np.arange(90), digit=LABELS))


def test_two_columns_named_like_labels_need_a_target(read):
    with pytest.raises(ss.InputError, match='target = "target" or target = "label"'):
        read(MEASURED.assign(target=LABELS % 2, label=LABELS))


@pytest.mark.parametrize(
    ("name", "values", "names"),
    [
        ("PatientId", RANDOM.permutation(1000)[:90], True),
        ("case", RANDOM.permutation(90), True),
        ("case", 1000 + 7 * np.arange(90), True),
        ("case", np.arange(90), False),
    ],
)
def test_an_id_is_refused_and_both_remedies_work(name, values, names, read):
    frame = led_by(MEASURED, **{name: values}).assign(kind=LABELS)
    with pytest.raises(ss.InputError, match="looks like an id") as refusal:
        read(frame, names)
    leave_out, keep = map(tomllib.loads, re.findall(r"features = \[.*?\]", str(refusal.value)))
    assert_holds(read(frame, names, **leave_out), MEASURED)
    assert_holds(read(frame, names, **keep), frame.iloc[:, :-1])


def test_remarks_are_left_out_with_features(read):
    frame = MEASURED.assign(label=LABELS, remark=["seen twice,\nat dusk", "", "5; or 6"] * 30)
    with pytest.raises(ss.InputError, match=r"line 2, column remark.*`features`"):
        read(frame)
    assert_holds(read(frame, features=["a..f"]), MEASURED)


def test_a_row_of_totals_is_no_class(read):
    with pytest.raises(ss.InputError, match="line 91 has the label 'Total'"):
        read(MEASURED.assign(label=[*["cat", "dog"] * 44, "cat", "Total"]))
