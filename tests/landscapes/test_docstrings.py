import doctest
import importlib
import pkgutil

import pytest

from saddlesim import formulas, landscapes

MODULES = [
    f"{package.__name__}.{module.name}"
    for package in (formulas, landscapes)
    for module in pkgutil.iter_modules(package.__path__)
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0
