import doctest

import pytest
from matplotlib import pyplot

from saddlesim import api, result


@pytest.mark.parametrize("module", [api, result], ids=lambda module: module.__name__)
def test_the_examples_give_what_they_show(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    # The methods of Result use the result that the class's own example makes, so all share their names.
    names = {}
    for docstring in doctest.DocTestFinder().find(module):
        docstring.globs = names
        runner.run(docstring, clear_globs=False)
    pyplot.close("all")
    assert runner.tries > 0 and runner.failures == 0
