"""Holds the bits of some runs to a record, so that they cannot change while a cell's identity stays the same.

If the bits have changed on purpose, raise `NUMERICS` and say so in the changelog. That changes every identity.
After any change of identity, record again with `python tests/engine/test_numerics.py`.
"""

import hashlib
import json
import platform
from pathlib import Path

import numpy as np
import pytest

import saddlesim as ss
from saddlesim.formulas.operations import FUNCTIONS

RECORD = Path(__file__).with_name("recorded_bits.json")

_ONE_ARGUMENT = sorted(FUNCTIONS.keys() & {name for name in dir(np) if getattr(getattr(np, name), "nin", 0) == 1})
_EVERY_FUNCTION = " + ".join(f"{name}(0.5 + x1 / 9 + {int(name == 'arccosh')})" for name in _ONE_ARGUMENT)
_EXAMPLES = ([[k % 3, k % 5, 0] for k in range(12)], [k % 3 for k in range(12)])
CASES = {
    "the paper's saddle": {"optimizer": ss.RMSProp(0.003), "stop": ss.SecondOrder(1e-3), "max_steps": 3000},
    "a full matrix": {
        "landscape": ss.Staib(d=5),
        "optimizer": ss.FullRMSProp(0.003, burn_in=10),
        "start": {"radius": 0.125},
        "measures": "estimation_error",
    },
    "schedules and heavy tails": {"optimizer": ss.Adam("0.01 * t^-0.6", beta1="0.9 * 0.99^t"), "noise": ss.StudentT()},
    "signs": {"landscape": ss.Staib(d=70), "noise": ss.Rademacher()},
    "every function": {"landscape": ss.Formula(f"(x1 * x2 + {_EVERY_FUNCTION}) / 100 + x1^2"), "noise": ss.Sphere()},
    "data": {"landscape": ss.SoftmaxRegression(_EXAMPLES, batch=2), "noise": []},
}


def measured(case):
    keys = {"landscape": ss.Staib(), "optimizer": ss.SGD(0.01), "noise": ss.Gaussian(), "max_steps": 200} | CASES[case]
    result = ss.simulate(**keys, runs=4, threads=1)
    runs = result.runs
    assert "diverged" not in set(runs["status"])
    numbers = np.concatenate([*runs["x"], runs["f"], runs["grad_norm"], runs["steps"]])
    return {"identity": result.tables.cells["cell.identity"].item(), "bits": hashlib.sha256(numbers).hexdigest()[:32]}


def assert_bits_follow_the_identity(case, now, recorded):
    if now["identity"] == recorded["identity"]:
        assert now["bits"] == recorded["bits"], f"{case}: the same cell gives other bits, so raise NUMERICS"


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="recorded on x86")
@pytest.mark.parametrize("case", CASES)
def test_the_bits_are_as_recorded(case):
    now, recorded = measured(case), json.loads(RECORD.read_text())[case]
    assert_bits_follow_the_identity(case, now, recorded)
    assert now == recorded, "with another identity, saved cells are computed again; record it if that is meant"


if __name__ == "__main__":
    before, after = json.loads(RECORD.read_text()), {case: measured(case) for case in CASES}
    for case in before.keys() & after.keys():
        assert_bits_follow_the_identity(case, after[case], before[case])
    RECORD.write_text(json.dumps(after, indent=2) + "\n")
