"""What a user's model on minibatches costs: how many copies of its data, and how many passes over them."""

import numpy as np

import saddlesim as ss
from saddlesim.compiler.graph import eager_inputs, in_order
from saddlesim.running.plan import Plan
from saddlesim.scenario.grid import expand
from saddlesim.scenario.schema import Scenario


class LeastSquares(ss.Landscape):
    sampled = True
    samples: int = 500
    version: float = 0.0
    l2: float = 0.0

    def prepare(self):
        self.X = np.random.default_rng(int(self.version)).normal(size=(self.samples, self.d))

    def draw(self, t, random):
        return random.integers(self.samples, size=8)

    def batch_value(self, x, rows):
        return np.mean((self.X[rows] @ x - 1) ** 2) + self.l2 * x @ x

    def value(self, x):
        return np.mean((self.X @ x - 1) ** 2) + self.l2 * x @ x


def groups(landscape, **keys):
    plan = Plan(expand(Scenario.read({"landscape": landscape, "optimizer": ss.SGD(0.01), **keys})))
    return [placed.group for placed in plan.groups]


def test_cells_that_agree_on_the_data_share_one_copy_and_no_run_holds_any():
    found = groups(LeastSquares(d=5, version="v", l2="c"), sweep={"v": [1, 2], "c": [0, 0.1, 0.2]})
    assert [len({id(cell.landscape.X) for cell in group.cells}) for group in found] == [1, 1]
    assert [[cell.landscape.version for cell in group.cells] for group in found] == [[1, 1, 1], [2, 2, 2]]
    assert all(group.rows < 100 for group in found)


def test_a_step_passes_over_the_data_only_for_a_rule_that_is_due():
    def passes(**keys):
        nodes = in_order(groups(LeastSquares(d=5), **keys)[0].programs.step.outputs, eager_inputs)
        return any(node.size == 500 for node in nodes)

    assert not passes()
    assert not passes(stop=ss.FirstOrder(0.1, every=100), milestone=ss.ValueBelow(0.1, every=50))
    assert passes(stop=ss.FirstOrder(0.1))


def test_a_run_on_batches_diverges_and_large_data_give_lambda_min_only_if_a_rule_tests_it():
    large = LeastSquares(d=100, samples=2000)
    runs = ss.simulate(large, ss.SGD("eta"), sweep={"eta": [1e-3, 10]}, runs=1, max_steps=1000, threads=1).runs
    assert runs["status"].tolist() == ["completed", "diverged"]
    assert runs["steps"][1] < 200
    assert np.isfinite(runs["f"][0])
    assert runs["lambda_min"].isna().all()
    assert groups(large, stop=ss.SecondOrder(0.1, every=1000))[0].reports_curvature
    assert groups(LeastSquares(d=5))[0].reports_curvature
