import builtins
import io
import os

import pytest

from saddlesim.running.workers import open_workers

V2 = "/sys/fs/cgroup/cpu.max"
V1 = "/sys/fs/cgroup/cpu/cpu.cfs_{}_us"


@pytest.mark.parametrize(
    ("files", "affinity", "threads"),
    [
        ({V2: "200000 100000"}, 64, 2),
        ({V2: "50000 100000"}, 64, 1),
        ({V2: "max 100000"}, 64, 64),
        ({V2: "800000 100000"}, 2, 2),
        ({V1.format("quota"): "200000", V1.format("period"): "100000"}, 64, 2),
        ({V1.format("quota"): "-1", V1.format("period"): "100000"}, 64, 64),
    ],
)
def test_the_threads_fit_a_containers_share_of_64_cores(files, affinity, threads, monkeypatch):
    exists, open_file = os.path.exists, open
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(affinity)), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path in files if "cgroup" in str(path) else exists(path))
    monkeypatch.setattr(
        builtins, "open", lambda path, *a, **k: io.StringIO(files[path]) if path in files else open_file(path, *a, **k)
    )
    with open_workers() as workers:
        assert workers.count() == threads
