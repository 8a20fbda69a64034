import codecs

import pandas as pd

from saddlesim.storage.csv_files import write_csv


def test_excel_is_told_of_greek_letters_and_plain_files_stay_plain(tmp_path):
    for label, marked in (("β = 0.9", True), ("beta", False)):
        write_csv(tmp_path / "a.csv", pd.DataFrame({"optimizer": [label]}))
        assert (tmp_path / "a.csv").read_bytes().startswith(codecs.BOM_UTF8) == marked
        assert pd.read_csv(tmp_path / "a.csv")["optimizer"].tolist() == [label]
