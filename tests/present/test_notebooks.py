from support import script

NOTEBOOK = """
import os
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
from IPython.core.interactiveshell import InteractiveShell

shell, shown = InteractiveShell.instance(), []
shell.enable_gui = lambda gui=None: None
shell.display_pub.publish = lambda data, **_: shown.append(data)
shell.run_cell("import saddlesim as ss; ss.simulate(ss.Staib(), ss.SGD('eta'), sweep={'eta': [0.1, 0.2]}).plot();")
before = len(shown)
shell.run_cell("from matplotlib import pyplot; pyplot.plot([1, 2]);")
print("later plots shown:", len(shown) - before)
"""


def test_a_plot_does_not_stop_later_ones_from_showing(tmp_path):
    assert "later plots shown: 1" in script(NOTEBOOK, tmp_path)
