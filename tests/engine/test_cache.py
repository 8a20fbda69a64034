import os
from concurrent.futures import ThreadPoolExecutor

from support import command, saddle, script

import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.scenario.schema import Scenario

EDITED = """
import saddlesim as ss
from helper import scaled

class Mine(ss.Optimizer):
    def direction(self, g, here):
        return scaled(g)

print(ss.simulate(ss.Quadratic([1]), Mine(0.125), start=1, runs=1, max_steps=1).runs["x"][0][0])
"""


def test_two_processes_compile_at_once_and_a_third_compiles_nothing(scenario, tmp_path):
    environment = os.environ | {"SADDLESIM_CACHE": str(tmp_path / "cache"), "NUMBA_DEBUG_CACHE": "1"}

    def run(name):
        return command("run", scenario, "--out", tmp_path / name, env=environment)

    with ThreadPoolExecutor(2) as pool:
        first = list(pool.map(run, "ab"))
    assert [done.returncode for done in first] == [0, 0]
    assert any("data saved" in done.stdout for done in first)
    third = run("c")
    assert "data loaded" in third.stdout and "saved to" not in third.stdout
    assert len({(tmp_path / name / "summary.csv").read_text() for name in "abc"}) == 1


def test_an_edit_in_another_file_runs_the_new_maths(tmp_path):
    for factor, expected in ((2, "0.75"), (4, "0.5")):
        (tmp_path / "helper.py").write_text(f"def scaled(g):\n    return {factor} * g\n")
        assert script(EDITED, tmp_path).strip() == expected


def test_an_edited_formula_runs_the_new_maths():
    assert [
        saddle(ss.SGD(0), landscape=ss.Formula(f), start=[2, 3], runs=1, max_steps=1).runs["f"][0]
        for f in ("x1 * x2", "x1 + x2")
    ] == [6, 5]


def test_a_sweep_is_data_for_one_kernel():
    sweep = {"d": [5, 8, 100], "eta": [0.1, 0.01], "eps": [1e-8, 1], "tau": [0.1, 0.2], "C": [0.5, 1]}
    optimizer = ss.RMSProp("eta / sqrt(t)", beta="1 - C * eta^(2/3)", eps="eps", burn_in="1 / tau")
    keys = {
        "landscape": ss.Staib(d="d"),
        "optimizer": optimizer,
        "noise": ss.Gaussian("tau"),
        "stop": ss.SecondOrder("tau"),
    }
    groups = prepare(Scenario.read({**keys, "sweep": sweep})).groups
    assert len(groups) == 3
    assert len({placed.group.kernels(16)[0].source.text for placed in groups}) == 1
