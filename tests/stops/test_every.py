import numpy as np
import pytest
from support import saddle

import saddlesim as ss
from saddlesim.engine.header import LIMIT, SPENT, STATUS, STEPS
from saddlesim.running.plan import Plan
from saddlesim.scenario.grid import expand
from saddlesim.scenario.schema import Scenario


class ThirdVisit(ss.Stop):
    def initial_state(self, here):
        return {"seen": [np.zeros(1)]}

    def met(self, here):
        self.seen[0] += here.x[0] > 0
        return self.seen[0][0] >= 3


def test_only_each_nth_iterate_is_tested_and_seen():
    keys = {"noise": ss.Gaussian(), "runs": 12, "max_steps": 60, "threads": 1}
    result = ss.simulate(
        ss.Staib(),
        ss.SGD(0.1),
        stop=ThirdVisit(every=4),
        milestone=ss.Distance(0.3, every=3, label="far"),
        trace={"scale": "linear", "points": 61, "paths": 12},
        **keys,
    )
    paths = ss.simulate(ss.Staib(), ss.SGD(0.1), trace={"scale": "linear", "points": 61, "paths": 12}, **keys).paths()
    for run, row in result.runs.iterrows():
        x = paths[paths["run"] == run][["x1", "x2"]].to_numpy()
        visits = 4 * np.flatnonzero(x[::4, 0] > 0)
        assert row["steps"] == (visits[2] if len(visits) > 2 else 60)
        far = 3 * np.flatnonzero(np.linalg.norm(x[: row["steps"] + 1 : 3], axis=1) >= 0.3)
        np.testing.assert_equal(row.filter(like="far").item(), far[0] if len(far) else np.nan)


def test_a_run_waits_until_the_block_is_in_its_phase_and_keeps_its_bits():
    keys = {"landscape": ss.MLP(hidden=2, batch=1), "optimizer": ss.SGD(0.1), "start": 0.1, "max_steps": 100}
    group = Plan(expand(Scenario.read({**keys, "milestone": ss.ValueBelow(0.5, every=10)}))).groups[0].group
    kernel, no_traces = group.kernels(4).step, np.empty((5, 0, 1))
    columns = group.columns(np.zeros(5, int), np.arange(5))
    columns[0, LIMIT] = 3
    out_of_step = columns.copy()
    kernel.drive(columns, no_traces, budget=18)
    assert columns[0, STATUS] == SPENT
    assert columns[1:, STEPS].tolist() == [16, 16, 16, 6]

    kernel.drive(columns, no_traces, budget=1000)
    type(kernel)(kernel.source, kernel.width).drive(out_of_step, no_traces, budget=1000)
    assert columns.tobytes() == out_of_step.tobytes()


def test_a_rule_with_hints_stops_at_the_first_tested_iterate_that_meets_it():
    rule = {"stop": ss.SecondOrder(1e-2, tau_h=0.01, every=7), "optimizer": ss.SGD(0.1), "start": 0.3, "noise": []}
    each = saddle(**{**rule, "stop": ss.SecondOrder(1e-2, tau_h=0.01)}, runs=1).runs["steps"][0]
    assert each % 7 != 0
    assert saddle(**rule, runs=1).runs["steps"][0] == each + -each % 7


def test_leaps_are_refused():
    with pytest.raises(ss.InputError, match="every = 5"):
        saddle(ss.SGD(1e-4), stop=ss.Distance(0.1, every=5), leap=0.01)
