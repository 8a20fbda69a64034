import numpy as np

import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.running.progress import Forecast
from saddlesim.scenario.schema import Scenario

FIRST_CELL = np.array([0])


def forecast_of_ten_runs(**keys):
    scenario = {"landscape": ss.Staib(), "noise": ss.Gaussian([1, 0.1]), "optimizer": ss.RMSProp(0.003), **keys}
    return Forecast(prepare(Scenario.read(scenario)), runs=np.array([10]))


def test_without_a_stop_rule_the_work_left_is_the_rest_of_the_budget():
    forecast = forecast_of_ten_runs(max_steps=1000)
    forecast.add(FIRST_CELL, steps=2500, finished=0)
    assert forecast.left() / forecast.done() == 3


def test_finished_runs_tell_how_long_the_others_will_take():
    forecast = forecast_of_ten_runs(stop=ss.SecondOrder(1e-3))
    forecast.add(FIRST_CELL, steps=600, finished=2)
    assert forecast.left() / forecast.done() == 4
    forecast.add(FIRST_CELL, steps=5000, finished=8)
    assert forecast.left() == 0
