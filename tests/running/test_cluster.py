import os
import signal
import threading

import numpy as np
import pytest
from distributed import Client, LocalCluster
from support import assert_same_rows, command, saddle

import saddlesim as ss


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_users_component_and_formula_give_the_rows_of_threads(client):
    unpicklable = threading.Lock()

    class Sign(ss.Optimizer):
        def direction(self, g, here):
            with unpicklable:
                return np.sign(g)

    keys = {"landscape": ss.Formula("x1^2/2 - x2^2/20 + sum(x^10)", d=2), "trace": {"runs": 5}}
    remote = saddle(Sign(0.003), **keys, threads=None, scheduler=client)
    local = saddle(Sign(0.003), **keys)
    assert_same_rows(remote.runs, local.runs)
    assert remote.tables.traces.equals(local.tables.traces)


def test_the_command_takes_an_address(client, scenario, tmp_path):
    done = command("run", scenario, "--out", tmp_path / "out", "--scheduler", client.scheduler.address)
    assert done.returncode == 0, done.stderr
    assert_same_rows(ss.load(tmp_path / "out").runs, ss.run(scenario).runs)


def test_a_worker_is_killed_while_it_holds_runs(client):
    keys = {"stop": ss.SecondOrder(0), "max_steps": 2e7}
    pids = client.run(os.getpid)
    killed = []
    over = threading.Event()

    def kill_a_busy_worker():
        while not over.wait(0.05):
            busy = [address for address, tasks in client.processing().items() if tasks]
            if busy:
                killed.append(pids[busy[0]])
                os.kill(killed[0], signal.SIGKILL)
                return

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        remote = saddle(**keys, threads=None, scheduler=client)
    finally:
        over.set()
        killer.join()
    assert killed
    assert killed[0] not in client.run(os.getpid).values()
    assert_same_rows(remote.runs, saddle(**keys).runs)
