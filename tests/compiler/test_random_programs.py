"""Random functions over arrays compile, and give NumPy's answer."""

from functools import cache

import pytest
from compiler.comparison import batched, compare, difference, listed, on_numpy
from compiler.fuzz import cases
from compiler.fuzz.programs import LENGTH, POINTS, random_program

BATCHES = batched(cases.seeds(24), 4)

program_of = cache(random_program)


@pytest.mark.parametrize("seeds", BATCHES, ids=lambda seeds: f"seeds {seeds[0]} to {seeds[-1]}")
def test_random_programs_give_numpys_answers(seeds, tmp_path):
    sources = {seed: program_of(seed).source for seed in seeds}
    functions = {seed: cases.imported(sources[seed], tmp_path / f"program_{seed}.py").program for seed in seeds}
    findings = compare(functions, POINTS)
    failures = findings.wrong | findings.refused
    assert not failures, listed({seed: text + cases.replay(seed, sources[seed]) for seed, text in failures.items()})


def test_few_statements_are_left_out_as_ill_conditioned():
    programs = [program_of(seed) for seed in range(100)]
    left_out = sum(program.ill_conditioned for program in programs)
    assert 0 < left_out < 0.05 * LENGTH * len(programs)


def test_the_programs_would_expose_a_compiler_that_lost_the_writes_of_helpers(tmp_path):
    caught = 0
    for seed in range(20):
        source = program_of(seed).source
        faulty = source.replace("total += term", "total = total + term").replace("target[...] = value", "pass")
        right = cases.imported(source, tmp_path / f"right_{seed}.py").program
        wrong = cases.imported(faulty, tmp_path / f"wrong_{seed}.py").program
        caught += difference(on_numpy(wrong, POINTS), on_numpy(right, POINTS)) is not None
    assert caught > 0
