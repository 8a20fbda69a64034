import numpy as np
import pandas as pd
import pytest
from reference import MINIBATCH, Draws
from scipy.special import log_softmax, softmax
from support import path

import saddlesim as ss

RANDOM = np.random.default_rng(0)
FEATURES, LABELS = RANDOM.normal(size=(40, 4)) * (RANDOM.random((40, 4)) < 0.6), RANDOM.integers(0, 3, 40)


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


def test_dense_data_take_the_same_steps_by_matrix_products():
    features = np.random.default_rng(1).normal(size=(40, 9))
    landscape, X = ss.SoftmaxRegression((features, LABELS), batch=12), np.c_[features, np.ones(40)]
    W, draws = np.zeros((10, 3)), Draws(0, 1, MINIBATCH)
    for _ in range(20):
        chosen = (40 * draws.uniform(12)).astype(int)
        W -= 0.5 * X[chosen].T @ (softmax(X[chosen] @ W, axis=1) - np.eye(3)[LABELS[chosen]]) / 12
    row = ss.simulate(landscape, ss.SGD(0.5), runs=2, max_steps=20, threads=1).runs.iloc[1]
    assert landscape.resolve({}).dense
    np.testing.assert_allclose(row["x"], W.ravel(), atol=1e-13)
    assert row["f"] == pytest.approx(-log_softmax(X @ W, axis=1)[np.arange(40), LABELS].mean())


def test_a_data_path_counts_from_the_scenario(tmp_path):
    np.savez(tmp_path / "my data.npz", X=FEATURES, y=LABELS)
    (tmp_path / "s.toml").write_text(
        'runs = 1\nmax_steps = 9\noptimizer = "sgd"\nlandscape = { name = "softmax_regression", data = "my data.npz" }'
    )
    direct = ss.simulate(ss.SoftmaxRegression((FEATURES, LABELS)), ss.SGD(), runs=1, max_steps=9)
    assert ss.run(tmp_path / "s.toml").runs["f"][0] == direct.runs["f"][0]


def test_a_scenario_picks_columns_and_an_edit_to_the_file_is_noticed(tmp_path):
    (tmp_path / "s.toml").write_text(
        'runs = 1\nmax_steps = 9\noptimizer = "sgd"\n[landscape]\nname = "softmax_regression"\n'
        'data = "data.csv"\ntarget = "kind"\nfeatures = ["d", "2..3"]\ndecimal = ","\n'
    )
    for features in (FEATURES, 2 * FEATURES):
        frame = pd.DataFrame(features, columns=list("abcd")).assign(kind=LABELS, remark="seen")
        frame.to_csv(tmp_path / "data.csv", sep=";", decimal=",", index=False)
        direct = ss.simulate(ss.SoftmaxRegression((features[:, [3, 1, 2]], LABELS)), ss.SGD(), runs=1, max_steps=9)
        assert ss.run(tmp_path / "s.toml", out=tmp_path / "out").runs["f"][0] == direct.runs["f"][0]


def test_the_manifest_describes_a_frame_in_a_few_words(tmp_path):
    frame = pd.DataFrame(FEATURES, columns=list("abcd")).assign(label=LABELS)
    landscape = ss.SoftmaxRegression(frame, features=frame.columns[:2])
    ss.simulate(landscape, ss.SGD(), runs=1, max_steps=1, out=tmp_path / "out")
    assert '"40 examples with the digest ' in (tmp_path / "out" / "manifest.json").read_text()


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
