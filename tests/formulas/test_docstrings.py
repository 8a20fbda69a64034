import doctest
import importlib
import pkgutil

import pytest

from saddlesim import formulas

MODULES = [f"{formulas.__name__}.{module.name}" for module in pkgutil.iter_modules(formulas.__path__)]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0
