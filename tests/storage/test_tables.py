import pandas as pd
import pyarrow as pa

from saddlesim.storage.tables import merged


def test_merging_sorts_by_cell_and_run_keeps_the_later_row_and_drops_other_cells():
    cells = pd.DataFrame(index=[70, 30])
    earlier = pa.table({"cell": [30, 70, 99, 70], "run": [0, 1, 0, 0], "note": ["last", "old", "other", "first"]})
    later = pa.table({"cell": [70], "run": [1], "note": ["new"]})
    assert merged([earlier, None, later], cells)["note"].to_pylist() == ["first", "new", "last"]
