"""Generators of random programs, components and formulas, each with its own plain evaluation.

SADDLESIM_FUZZ multiplies the number of cases, and SADDLESIM_FUZZ_SEED is the first seed. A case depends
on its seed alone, so setting SADDLESIM_FUZZ_SEED to the seed that a failure prints replays it.
"""
