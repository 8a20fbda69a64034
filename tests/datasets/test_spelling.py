"""A mark that may separate thousands or decimals is settled by other cells, or by `decimal`."""

import pytest

import saddlesim as ss


def first_column(tmp_path, cells, delimiter, **keys):
    rows = [f"{cell}{delimiter}{'ab'[k % 2]}\n" for k, cell in enumerate(cells)]
    (tmp_path / "data.csv").write_text(f"size{delimiter}label\n" + "".join(rows), encoding="utf-8")
    return ss.SoftmaxRegression(tmp_path / "data.csv", **keys).dataset.features[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "delimiter", "numbers"),
    [
        (["1,234", "2,500"], ";", [1.234, 2.5]),
        (["1.234", "2.500"], ",", [1.234, 2.5]),
        (["1,234", "0,5"], "\t", [1.234, 0.5]),
        (["1,234", "1,234,567"], "\t", [1234, 1234567]),
        (["1.234", "1.234,5"], ";", [1234, 1234.5]),
        (["1\u202f234,5", "1'000"], ";", [1234.5, 1000]),
        (["7"] * 200 + ["0,5"], "\t", [7] * 200 + [0.5]),
    ],
)
def test_the_cells_show_the_spelling(cells, delimiter, numbers, tmp_path):
    assert first_column(tmp_path, cells, delimiter) == numbers


@pytest.mark.parametrize(
    ("cells", "delimiter", "with_a_point", "with_a_comma"),
    [
        (["2,500", "1,234"], "\t", 1234, 1.234),
        (['"2,500"', '"1,234"'], ",", 1234, 1.234),
        (["2.500", "1.234"], ";", 1.234, 1234),
        (["998", "1,002"], ";", 1002, 1.002),
        (["998", "12,500", "750", "45,000"], ";", 45000, 45),
        (["75", "12,500"], ";", 12500, 12.5),
        (["998"] * 200 + ["1,002"], ";", 1002, 1.002),
    ],
)
def test_a_doubt_is_refused_and_the_key_settles_it(cells, delimiter, with_a_point, with_a_comma, tmp_path):
    with pytest.raises(ss.InputError, match=r"line \d+, column size: is .* decimal = "):
        first_column(tmp_path, cells, delimiter)
    assert first_column(tmp_path, cells, delimiter, decimal=".")[-1] == with_a_point
    assert first_column(tmp_path, cells, delimiter, decimal=",")[-1] == with_a_comma


def test_a_cell_that_contradicts_the_key_is_refused(tmp_path):
    with pytest.raises(ss.InputError, match="line 3, column size: '1,5'"):
        first_column(tmp_path, ["2", "1,5"], ";", decimal=".")


@pytest.mark.parametrize(
    ("names", "keys"), [("host,size,label", {"features": ["size"]}), (",size,label", {}), ("label,size", {})]
)
def test_only_the_features_show_the_spelling(names, keys, tmp_path):
    end = ",a" if names.endswith("label") else ""
    rows = [f"192.168.100.200,4.236{end}", f"local,1.125{end.replace('a', 'b')}"]
    (tmp_path / "data.csv").write_text("\n".join([names, *rows]))
    assert ss.SoftmaxRegression(tmp_path / "data.csv", **keys).dataset.features[:, 0].tolist() == [4.236, 1.125]


def test_two_spellings_of_a_fraction_are_not_merged_into_one_class(tmp_path):
    (tmp_path / "data.csv").write_text("a,label\n1,1.1\n2,1.2\n3,1.10\n")
    with pytest.raises(ss.InputError, match=r"line 4: is '1\.10' the same class as '1\.1'"):
        ss.SoftmaxRegression(tmp_path / "data.csv")
