import pytest
from support import SMALL, assert_same_rows

import saddlesim as ss


def edited(scenario, old, new):
    assert old in SMALL
    scenario.write_bytes(SMALL.replace(old, new).encode())
    return scenario


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1e5", "100_000"),
        ("1e5", '"10**5"'),
        ("1e5", '"1/1e-5"'),
        ("runs = 32", "runs = 32.0"),
        ("tau = 1e-3", 'tau = "1e-3"'),
        ("**", "^"),
        ('"rmsprop"', '"RMSProp"'),
        ('"second_order"', '"Second-Order"'),
        ("\n", "\r\n"),
        ("title", "\ufefftitle"),
        ("Small", "Χρόνος για τ"),
        ("[[optimizer]]", "[optimizer]"),
        ("[landscape]", "[[landscape]]"),
        ("[0.01, 0.003]", '["1e-2", "3/1000"]'),
        ("std = [1, 0.1]", 'std = "1 if i == 1 else 0.1"'),
        ("std = [1, 0.1]", "cov = [[1, 0], [0, 0.010000000000000002]]"),
        ("1 - eta", "1 \u2212 eta"),
    ],
    ids=ascii,
)
def test_variants_give_the_same_rows(old, new, scenario):
    expected = ss.run(scenario).runs
    assert_same_rows(ss.run(edited(scenario, old, new)).runs, expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("runs = 32", "runs = 2.5", "runs: is 2.5, but must be a whole number"),
        ("runs = 32", "runs = 0", "runs: is 0"),
        ("runs = 32", "runs = true", "runs: is True"),
        ("runs = 32", "seed = -1", "seed: is -1, but must be greater than or equal to 0"),
        ("1e5", "inf", "max_steps: is inf"),
        ('eta = "eta"', "lr = 0.01", "unknown key 'lr'; did you mean 'eta'"),
        ("beta =", "bta =", "did you mean 'beta'"),
        ("[[optimizer]]", "[optimiser]", "did you mean 'optimizer'"),
        ('"rmsprop"', '"rmsprob"', "did you mean 'rmsprop'"),
        ('"1 - eta**(2/3)"', "1", r"beta: is 1, but must be in \[0, 1\)"),
        ('"1 - eta**(2/3)"', "nan", "beta: is nan"),
        ('"1 - eta**(2/3)"', '"0.5 - 100*eta"', r"optimizer RMSProp: beta: is -0.5.*cell.*eta = 0.01"),
        ('"1 - eta**(2/3)"', '"t / 500"', "beta: is 200 at t = 100000"),
        ('eta = "eta"', 'eta = "eta * beta"', "defined by each other"),
        ("std = [1, 0.1]", "cov = [[1, 2], [2, 1]]", "cov: must be positive semi-definite"),
        ("std = [1, 0.1]", "cov = [[1, 0], [0.5, 1]]", "symmetric"),
        ("[1, 0.1]", "[1, 0.1, 3]", "std: has 3 entries, but d = 2"),
        ("[1, 0.1]", "[1, -1]", "entry 2: is -1"),
        ("[sweep]", "[sweep]\nC = [1, 2]", "nothing uses C"),
        ("[sweep]", "[sweep]\nsteps = [1, 2]", "belongs to a column"),
        ("[0.01, 0.003]", "[0.01, 1e-2]", "same value twice"),
        ("[0.01, 0.003]", "[]", "no values"),
        ("[stop]", '[[optimizer]]\nname = "sgd"\nlabel = "RMSProp"\n[stop]', "2 are called 'RMSProp'"),
        ("tau = 1e-3", "tau = 1e-3\nruns = 5", "belongs at the top"),
        ("tau = 1e-3", "", "tau is missing"),
        ('name = "staib"', "", "name is missing"),
        ("runs = 32", "where = \"optimizer == 'RMSprop'\"", "did you mean 'RMSProp'"),
        ("runs = 32", 'where = "eta > 1"', "no cell is left"),
        ("runs = 32", 'where = "eta"', "true or false"),
        ('"staib"', "“staib”", "straight quotes"),
        ("[stop]", "[noise]", "double brackets"),
        ("[0.01, 0.003]", "{ from = 1, to = 2, points = 1e9 }", "1,000,000,000 points; the limit is"),
        ("[0.01, 0.003]", "{ from = 0.1, to = 0.2, points = 200000 }", "200,000 cells; the limit is 100,000"),
        ("[0.01, 0.003]", "{ from = 0, to = 1, per_decade = 2 }", "above 0"),
        ("[0.01, 0.003]", "{ from = 1, to = 2, step = 1 }", "unknown key 'step'"),
        ("runs = 32", "runs = 1000\ntrace = { points = 100000 }", r"trace: it would hold [\d,]+ numbers; the limit is"),
        ("runs = 32", "runs = 2e7", "40,000,000 in all"),
        ('"staib"', '"staib"\nd = 1e9', "d: is 1000000000"),
        ("beta =", 'init = "exakt"\nbeta =', "did you mean 'exact'"),
        ("beta =", 'init = "exact"\nburn_in = 5\nbeta =', "give one of them"),
        ("beta =", "large_step = 1\nbeta =", "large_step_every"),
        ("beta =", "eps_inside = 1\nbeta =", "true or false"),
        ("runs = 32", "start = [1, 2, 3]", "start: has 3 entries"),
        ("runs = 32", 'rotate = "randm"', "did you mean 'random'"),
        ('eta = "eta"', 'eta = ["eta"]', "one number"),
        ('eta = "eta"', 'eta = "eta"\neps = 2020-01-01', "one number"),
    ],
    ids=ascii,
)
def test_faults_are_refused_by_name(old, new, message, scenario, tmp_path):
    with pytest.raises(ss.InputError, match=f"small.toml: .*{message}"):
        ss.run(edited(scenario, old, new), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_file_that_is_not_utf_8(scenario):
    scenario.write_bytes(SMALL.encode("utf-16"))
    with pytest.raises(ss.InputError, match="save it as UTF-8"):
        ss.run(scenario)
