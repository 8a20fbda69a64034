"""Dask, with real worker processes."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import dask.config
import numpy as np
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from support import ROOT, SMALL, assert_same_rows, command, saddle

import saddlesim as ss
from saddlesim.errors import InputError
from saddlesim.lanes.processor import description
from saddlesim.running import cluster, remote
from saddlesim.running.backlog import Backlog
from saddlesim.running.journal import Journal

ANY_PORT = "127.0.0.1:0"
ENDLESS = {"stop": ss.SecondOrder(0), "max_steps": 1e14}
ONE_ENDLESS_CELL = {"optimizer": ss.RMSProp("eta"), "sweep": {"eta": [0.01, 0]}, "max_steps": 1e14}


@contextmanager
def local_client(workers):
    options = {
        "n_workers": workers,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": ANY_PORT,
        "scheduler_kwargs": {"dashboard": False},
    }
    # With no failures allowed, each lost worker makes Dask give up on its tasks.
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}):
        local = LocalCluster(**options)
    with local, Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def two_workers():
    with local_client(2) as client:
        yield client


@pytest.fixture
def client(two_workers):
    two_workers.wait_for_workers(2, timeout=120)
    return two_workers


@pytest.fixture
def empty():
    with local_client(0) as client:
        yield client


@pytest.fixture
def after_each_slice(monkeypatch):
    """Takes a function, to be called with each slice that comes back."""
    note = Journal.note

    def install(action):
        def note_and_act(journal, done):
            note(journal, done)
            action(done)

        monkeypatch.setattr(Journal, "note", note_and_act)

    return install


class Enough(Exception):
    """Ends an endless job."""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def process(*arguments, **options):
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as child:
        try:
            yield child
        finally:
            child.kill()


def worker_process(address, folder):
    """A worker that imports from this folder first."""
    options = ["--nthreads=1", "--no-nanny", "--host=127.0.0.1", "--no-dashboard", f"--dashboard-address={ANY_PORT}"]
    return process("-m", "distributed.cli.dask_worker", address, *options, cwd=folder, stderr=subprocess.DEVNULL)


def copy_with_edit(folder, name):
    shutil.copytree(ROOT / "saddlesim", folder / "saddlesim")
    with (folder / "saddlesim" / name).open("a") as file:
        file.write("\nEDITED = True\n")


def test_a_users_component_and_formula_give_the_rows_of_threads(client):
    unpicklable = threading.Lock()

    class Sign(ss.Optimizer):
        def direction(self, g, here):
            with unpicklable:
                return np.sign(g)

    keys = {"landscape": ss.Formula("x1^2/2 - x2^2/20 + sum(x^10)", d=2), "trace": {"runs": 5}}
    local = saddle(Sign(0.003), **keys)
    on_cluster = saddle(Sign(0.003), **keys, threads=None, scheduler=client)
    assert_same_rows(on_cluster.runs, local.runs)
    assert on_cluster.tables.traces.equals(local.tables.traces)


def test_leaps_give_the_rows_of_threads(client):
    keys = {"leap": 0.03, "max_steps": 10**10, "runs": 8}
    assert_same_rows(
        saddle(ss.SGD(1e-7), scheduler=client, threads=None, **keys).runs, saddle(ss.SGD(1e-7), **keys).runs
    )


def test_the_command_takes_an_address(client, scenario, tmp_path):
    done = command("run", scenario, "--out", tmp_path / "out", "--scheduler", client.scheduler.address)
    assert (done.returncode, done.stderr) == (0, "")
    assert_same_rows(ss.load(tmp_path / "out").runs, ss.run(scenario).runs)


def test_the_manifest_names_the_processors_that_did_the_work(client, monkeypatch, tmp_path):
    theirs = description()
    for module in ("storage.manifest", "running.slices"):
        monkeypatch.setattr(f"saddlesim.{module}.description", lambda: "the client's")
    saddle(out=tmp_path, threads=None, scheduler=client)
    saddle(out=tmp_path, runs=33)
    history = ss.load(tmp_path).tables.manifest["history"]
    assert [run["processor"] for run in history] == [theirs, "the client's"]


def test_a_workers_error_is_one_message(client, monkeypatch):
    monkeypatch.setattr(remote, "Task", lambda *arguments: None)
    with pytest.raises(OSError, match=r"failed at a task \(AttributeError: .*\)$"):
        saddle(threads=None, scheduler=client)


def test_data_go_once_to_each_worker_and_outlive_lost_and_retired_workers(empty, after_each_slice, monkeypatch):
    client = empty
    client.cluster.scale(2)
    client.wait_for_workers(2, timeout=120)
    random = np.random.default_rng(0)
    features = random.normal(size=(2000, 6))
    landscape = ss.SoftmaxRegression(data=(features, random.integers(3, size=len(features))), batch=2)
    keys = {"landscape": landscape, "noise": None, "stop": None, "runs": 64, "max_steps": 2}
    expected = saddle(**keys)

    task_sizes, fetches = [], []
    submit = client.submit
    handlers = client.cluster.scheduler.handlers
    get_dataset = handlers["publish_get"]
    monkeypatch.setattr(client, "submit", lambda f, call, **k: task_sizes.append(len(call)) or submit(f, call, **k))
    monkeypatch.setitem(handlers, "publish_get", lambda **names: fetches.append(names) or get_dataset(**names))
    monkeypatch.setattr(cluster, "_LONGEST_SLICE_SECONDS", 1e-9)  # so that a slice is a step or two
    pids = client.run(os.getpid)

    def remove_both_workers_once_they_have_the_data(done):
        if len(fetches) == 2 and pids:
            client.retire_workers([pids.popitem()[0]])
            os.kill(pids.popitem()[1], signal.SIGKILL)

    after_each_slice(remove_both_workers_once_they_have_the_data)
    assert_same_rows(saddle(**keys, threads=None, scheduler=client).runs, expected.runs)
    assert not pids
    assert len(task_sizes) > 10
    assert max(task_sizes) < features.nbytes / 2
    assert len(fetches) == 3  # the killed worker is restarted
    assert not client.list_datasets()
    assert not any(client.run(lambda: list(remote._fetched)).values())


def test_a_task_that_kills_its_workers_is_one_message_and_finished_runs_stay(
    client, after_each_slice, monkeypatch, tmp_path
):
    finished = []
    call = cluster.pickled_call
    after_each_slice(lambda done: finished.extend(done.finished.runs))
    monkeypatch.setattr(cluster, "pickled_call", lambda *usual: call(os._exit, 1) if finished else call(*usual))
    monkeypatch.setattr(cluster, "_MOST_DEATHS", 2)
    with pytest.raises(OSError, match="2 Dask workers in a row died"):
        saddle(**ONE_ENDLESS_CELL, out=tmp_path, threads=None, scheduler=client)
    assert len(ss.load(tmp_path).runs) == len(finished) > 0


def test_finished_runs_are_saved_while_no_slice_comes_back(client, monkeypatch, tmp_path):
    finished = []
    submit, attend = cluster._ClusterWorkers.submit, cluster._ClusterWorkers.attend
    deadline = time.monotonic() + 120

    def attend_until_they_are_saved(workers, usable_threads):
        attend(workers, usable_threads)
        assert time.monotonic() < deadline
        if finished and len(ss.load(tmp_path).runs) == len(finished):
            raise Enough

    def finish_with_a_save_just_made(journal, done):
        note(journal, done)
        journal._last_saved = time.monotonic()
        finished.extend(done.finished.runs)

    note = Journal.note
    monkeypatch.setattr(Journal, "note", finish_with_a_save_just_made)
    monkeypatch.setattr(cluster._ClusterWorkers, "submit", lambda *usual: Future() if finished else submit(*usual))
    monkeypatch.setattr(cluster._ClusterWorkers, "attend", attend_until_they_are_saved)
    with pytest.raises(Enough):
        saddle(**ONE_ENDLESS_CELL, out=tmp_path, threads=None, scheduler=client)


def test_a_client_that_closes_between_slices_leaves_a_whole_checkpoint(client, monkeypatch, tmp_path):
    own = Client(client.scheduler.address, set_as_default=False)
    give_back = Backlog.give_back
    monkeypatch.setattr(Backlog, "give_back", lambda *usual: (own.close(), give_back(*usual))[1])
    with pytest.raises(OSError, match="lost the connection"):
        saddle(**ENDLESS, runs=1, out=tmp_path, threads=None, scheduler=own)
    assert pq.read_table(max(tmp_path.glob("progress/checkpoint-*"))).num_rows == 1


def test_an_empty_cluster_gets_a_note_and_a_late_worker_with_other_code_is_refused(empty, tmp_path, caplog):
    copy_with_edit(tmp_path, "lanes/roots.py")
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(saddle, threads=None, scheduler=empty)
        wait_until(lambda: "has no workers" in caplog.text or job.done())
        with (
            worker_process(empty.scheduler.address, tmp_path),
            pytest.raises(InputError, match=r"worker at tcp://\S+ has saddlesim .* but this machine has saddlesim"),
        ):
            job.result(120)
    assert caplog.text.count("has no workers") == 1


def test_a_worker_without_saddlesim_is_refused_when_it_joins_and_from_then_on(empty, tmp_path):
    (tmp_path / "saddlesim.py").write_text("raise ModuleNotFoundError(\"No module named 'saddlesim'\")")
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(saddle, threads=None, scheduler=empty)
        wait_until(lambda: empty.cluster.scheduler.tasks or job.done())
        with worker_process(empty.scheduler.address, tmp_path):
            with pytest.raises(InputError, match="lacks saddlesim"):
                job.result(120)
            with pytest.raises(InputError, match="lacks saddlesim"), cluster.open_cluster(empty):
                pass


def test_another_numba_is_refused(client, monkeypatch):
    monkeypatch.setattr("numba.__version__", "0.1")
    with pytest.raises(InputError, match=r"this machine has .* Numba 0\.1,"), cluster.open_cluster(client):
        pass


def test_an_adaptive_cluster_grows_from_nothing_and_is_left_with_no_tasks(empty, after_each_slice):
    scheduler = empty.cluster.scheduler
    empty.cluster.adapt(minimum=0, maximum=2, interval="100ms", wait_count=100)
    slices = []

    def stop_once_two_have_worked(done):
        slices.append(done)
        assert len(slices) < 60
        if sum(count > 0 for count in empty.run(lambda dask_worker: dask_worker.state.executed_count).values()) == 2:
            raise Enough

    after_each_slice(stop_once_two_have_worked)
    with pytest.raises(Enough):
        saddle(**ENDLESS, runs=96, threads=None, scheduler=empty)
    wait_until(lambda: not scheduler.tasks)


def test_a_dead_scheduler_is_one_line_and_finished_runs_stay(tmp_path):
    # The second cell never ends.
    (tmp_path / "endless.toml").write_text(SMALL.replace("[0.01, 0.003]", "[0.01, 1e-15]").replace("1e5", "1e14"))
    copy_with_edit(tmp_path / "worker", "optimizers/adam.py")  # which a worker never runs
    file = tmp_path / "scheduler.json"
    options = ["--host=127.0.0.1", "--port=0", "--no-dashboard", f"--dashboard-address={ANY_PORT}"]
    with process("-m", "distributed.cli.dask_scheduler", *options, "--scheduler-file", file) as scheduler:
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            address = client.scheduler.address
        arguments = ["-m", "saddlesim", "run", "endless.toml", "--out", "out", "--scheduler", address]
        with (
            worker_process(address, tmp_path / "worker"),
            process(*arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as child,
        ):
            wait_until(lambda: list(tmp_path.glob("out/progress/checkpoint-*")) or child.poll() is not None)
            scheduler.kill()
            errors = child.communicate(timeout=120)[1]
    assert child.returncode == 1
    (message,) = [line for line in errors.splitlines() if "has no workers" not in line]
    assert "lost the connection" in message
    saved = ss.load(tmp_path / "out")
    assert len(saved.runs) == 32
    assert saved.tables.manifest["processor"] == description()


@pytest.mark.parametrize("scheduler", [7, "", True])
def test_what_is_no_scheduler_is_refused(scheduler):
    with pytest.raises(InputError, match="must be a Dask client"):
        saddle(threads=None, scheduler=scheduler)
