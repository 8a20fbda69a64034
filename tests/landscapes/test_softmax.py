import numpy as np
import pytest
from reference import MINIBATCH, Draws
from scipy.special import log_softmax, softmax
from support import path

import saddlesim as ss
from saddlesim.datasets.sources import read_dataset

RANDOM = np.random.default_rng(0)
FEATURES, LABELS = RANDOM.normal(size=(40, 4)) * (RANDOM.random((40, 4)) < 0.6), RANDOM.integers(0, 3, 40)
CLEAN = "a,b,label\n1.5,2,cat\n-3,0.25,dog\n0,1,cat\n"


def test_minibatch_steps_match_numpy():
    landscape, X = ss.SoftmaxRegression((FEATURES, LABELS), batch=5, l2=0.1), np.c_[FEATURES, np.ones(40)]
    W, draws = np.zeros((5, 3)), Draws(0, 1, MINIBATCH)
    for found in path(landscape, ss.SGD(0.5), 30, run=1)[1:]:
        chosen = (40 * draws.uniform(5)).astype(int)
        W -= 0.5 * (X[chosen].T @ (softmax(X[chosen] @ W, axis=1) - np.eye(3)[LABELS[chosen]]) / 5 + 0.1 * W)
        np.testing.assert_allclose(found, W.ravel(), atol=1e-13)
    row = ss.simulate(landscape, ss.SGD(0.5), runs=2, max_steps=30).runs.iloc[1]
    assert row["f"] == pytest.approx(-log_softmax(X @ W, axis=1)[np.arange(40), LABELS].mean() + 0.05 * np.sum(W**2))
    assert row["lambda_min"] == pytest.approx(0.1)  # adding one vector to every class changes only the penalty


def test_a_data_path_counts_from_the_scenario(tmp_path):
    np.savez(tmp_path / "my data.npz", X=FEATURES, y=LABELS)
    (tmp_path / "s.toml").write_text(
        'runs = 1\nmax_steps = 9\noptimizer = "sgd"\nlandscape = { name = "softmax_regression", data = "my data.npz" }'
    )
    direct = ss.simulate(ss.SoftmaxRegression((FEATURES, LABELS)), ss.SGD(), runs=1, max_steps=9)
    assert ss.run(tmp_path / "s.toml").runs["f"][0] == direct.runs["f"][0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "My data\n\n" + CLEAN + "\n,,\n",
        CLEAN.partition("\n")[2],
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("cat", '"cat, tame"'),
        "Label,a,b\ncat,1.5,2\ndog,-3,0.25\ncat,0,1",
        ",a,b,y\n0,1.5,2,1\n1,-3,.25,2.0\n2,0,1,1",
        "0,1,2\n1.5,2,7\n-3,0.25,10\n0,1,7",
        "# a note\n" + CLEAN,
        CLEAN.replace("-3", "\u22123"),
    ],
    ids=ascii,
)
def test_csv_files_as_people_save_them(text, tmp_path):
    (tmp_path / "data.csv").write_bytes(text.encode())
    data = read_dataset(tmp_path / "data.csv")
    assert data.features.tolist() == [[1.5, 2, 1], [-3, 0.25, 1], [0, 1, 1]]
    assert data.labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.25", "").encode(), "line 3, column b"),
        (CLEAN.replace("0.25", "NaN").encode(), "line 3, column b"),
        (CLEAN.replace(",0.25", "").encode(), "line 3 has 2 cells"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (b"", "no table"),
        (CLEAN.replace("1.5", "#DIV/0!").encode(), "line 2, column a"),
        (CLEAN.replace("1,cat", "1,Cat").encode(), "line 4: is 'Cat' the same class as 'cat'"),
        (b"NaN,2,cat\n1,2,dog\n3,4,cat", "line 1, column 1"),
        (b"a;b;y\n1,5;1.234;0\n2;3;1", "line 2, column b"),
        (b"kind,a,b\ncat,1,2\ndog,3,4", "name the right one"),
        (CLEAN.replace("dog", "cat").encode(), "1 classes"),
        (CLEAN.replace("0.25", '"1,250"').encode(), "not a number"),
    ],
)
def test_a_faulty_csv_names_its_fault(content, message, tmp_path):
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(ss.InputError, match=message):
        read_dataset(tmp_path / "data.csv")


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "data.npz", X=np.array([{}, {}]), y=[0, 1])
    with pytest.raises(ss.InputError, match="plain arrays"):
        read_dataset(tmp_path / "data.npz")


def test_a_subclass_may_call_super():
    class Penalised(ss.SoftmaxRegression):
        def value(self, x):
            return super().value(x) + 0.05 * (x @ x)

        def batch_value(self, x, batch):
            return super().batch_value(x, batch) + 0.05 * (x @ x)

    random = np.random.default_rng(3)
    data = random.normal(size=(20, 2)), random.integers(0, 3, 20)
    ours, built_in = (
        ss.simulate(landscape, ss.SGD(0.1), runs=2, max_steps=20).runs
        for landscape in (Penalised(data, batch=4), ss.SoftmaxRegression(data, batch=4, l2=0.1))
    )
    np.testing.assert_allclose(ours["x"][1], built_in["x"][1], atol=1e-13)
    np.testing.assert_allclose(ours[["f", "lambda_min"]], built_in[["f", "lambda_min"]], atol=1e-12)


def test_a_subclass_that_changes_only_f_cannot_keep_the_batches():
    class Shifted(ss.SoftmaxRegression):
        def value(self, x):
            return super().value(x) + 1

    data = np.eye(4), [0, 1, 0, 1]
    assert ss.simulate(Shifted(data, batch=0), ss.SGD(0), runs=1, max_steps=1).runs["f"][0] == pytest.approx(
        1 + np.log(2)
    )
    with pytest.raises(ss.InputError, match="batch_value"):
        ss.simulate(Shifted(data, batch=2), ss.SGD(0), runs=1, max_steps=1)
