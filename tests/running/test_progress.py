import numpy as np
import pytest
from rich.progress import Progress

import saddlesim as ss
from saddlesim.running.execution import prepare
from saddlesim.running.progress import Forecast, ProgressBar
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


@pytest.mark.parametrize(("max_steps", "text"), [(1000, ", about 0:01:20 left"), (1e15, ", over a year left")])
def test_the_time_left_follows_the_pace_since_compiling_ended(max_steps, text):
    now = 0
    display = Progress(get_time=lambda: now)
    bar = ProgressBar(display, forecast_of_ten_runs(max_steps=max_steps))
    (task,) = display.tasks
    now = 500
    bar.add(FIRST_CELL, steps=1000, finished=0)
    assert task.fields["time_left"] == ", time left unknown"
    now = 510
    bar.add(FIRST_CELL, steps=1000, finished=0)
    assert task.fields["time_left"] == text
