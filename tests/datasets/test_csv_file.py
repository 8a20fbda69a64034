"""A CSV file gives the bits of the same arrays, however it was saved, or a message that names its fault."""

import numpy as np
import pandas as pd
import pytest

import saddlesim as ss

CLEAN = "a,b,label\n1.5,2,cat\n-3,0.25,dog\n0,1,cat\n"
RANDOM = np.random.default_rng(0)
# More rows than the dialect and the types are found from.
FEATURES = RANDOM.normal(size=(300, 3)) * 10.0 ** RANDOM.integers(-30, 30, (300, 3))
LABELS = np.arange(300) % 3
FRAME = pd.DataFrame(FEATURES, columns=list("abc")).assign(kind=LABELS)
TEXT = FRAME.to_csv(index=False, lineterminator="\n")


def with_line(number, line):
    lines = TEXT.splitlines()
    lines.insert(number - 1, line)
    return "\n".join(lines)


def assert_same_examples(path, **keys):
    data = ss.SoftmaxRegression(path, **keys).dataset
    np.testing.assert_array_equal(data.features[:, :-1], FEATURES)
    np.testing.assert_array_equal(data.labels, LABELS)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "My data\n\n" + CLEAN + "\n,,\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("cat", '"cat, tame"'),
        "Label,a,b\ncat,1.5,2\ndog,-3,0.25\ncat,0,1",
        ",a,b,y\n0,1.5,2,1\n1,-3,.25,2.0\n2,0,1,1",
        "# a note\n" + CLEAN,
        CLEAN.replace("-3", "\u22123"),
    ],
    ids=ascii,
)
def test_csv_files_as_people_save_them(text, tmp_path):
    (tmp_path / "data.csv").write_bytes(text.encode())
    data = ss.SoftmaxRegression(tmp_path / "data.csv").dataset
    assert data.features.tolist() == [[1.5, 2, 1], [-3, 0.25, 1], [0, 1, 1]]
    assert data.labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.25", "").encode(), "line 3, column b"),
        (CLEAN.replace("0.25", "NaN").encode(), "line 3, column b"),
        (CLEAN.replace(",0.25", "").encode(), "line 3 has 2 cells"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN.encode("utf-16-le"), "UTF-8"),
        (b"", "no table"),
        (b"1.5 2 0\n3.5 4 1\n", 'delimiter = " "'),
        (CLEAN.replace("2,cat", '2,"cat').encode(), "line 2 opens a quote"),
        (CLEAN.replace("1.5", "#DIV/0!").encode(), "line 2, column a"),
        (CLEAN.replace("1,cat", "1,Cat").encode(), "line 4: is 'Cat' the same class as 'cat'"),
        (b"NaN,2,cat\n1,2,dog\n3,4,cat", "line 1, column 1"),
        (b"a;b;y\n1,5;1.234;0\n2;3;1", "line 2, column b"),
        (b"kind,a,b\ncat,1,2\ndog,3,4", "name the right one"),
        (CLEAN.replace("dog", "cat").encode(), "`target`, column label, holds 1 class,"),
        (CLEAN.encode() + b"Source: me", "line 5 has 1 cell,"),
        (b"a,label\n1.5,2,cat\n3,4,dog", "line 1 is one cell short"),
        (CLEAN.replace("0.25", '"1,250"').encode(), "not a number"),
    ],
)
def test_a_faulty_csv_names_its_fault(content, message, tmp_path):
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(ss.InputError, match=message):
        ss.SoftmaxRegression(tmp_path / "data.csv")


LONG_FILES = {
    "plain": TEXT,
    "no header": FRAME.to_csv(index=False, header=False),
    "an index": FRAME.to_csv(),
    "columns that pandas numbered": FRAME.set_axis(range(4), axis=1).to_csv(index=False),
    "R's row numbers": FRAME.set_axis(range(1, 301)).to_csv(index_label=False, quoting=2),
    "R's row names": FRAME.rename(index="bird {}".format).to_csv(index_label=False),
    "a title, no header": "Survey,,,\n" + FRAME.to_csv(index=False, header=False),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "decimal commas, no header": FRAME.to_csv(index=False, header=False, sep=";", decimal=","),
    "decimal commas in quotes": FRAME.to_csv(index=False, decimal=","),
    "every cell in quotes": FRAME.to_csv(index=False, quoting=1),
    "bars, declared": "sep=|\n" + TEXT.replace(",", "|"),
    "other delimiters in the labels": FRAME.assign(kind=[f"a;b|c,{k}" for k in LABELS]).to_csv(index=False),
    "two titles": "Survey\nExported on,3 May\n\n" + TEXT,
    "a late note": with_line(250, "# calibrated, again"),
    "a late empty row": with_line(250, ",,,"),
    "a late short empty row": with_line(250, " ,"),
    "a late typeset minus": TEXT[:-500] + TEXT[-500:].replace("-", "\u2212"),
}


@pytest.mark.parametrize("name", LONG_FILES)
def test_numbers_are_read_to_the_bit(name, tmp_path):
    (tmp_path / "data.csv").write_bytes(LONG_FILES[name].encode())
    assert_same_examples(tmp_path / "data.csv")


@pytest.mark.parametrize(
    ("delimiter", "header", "keys"),
    [
        (",", "label,a,b,c", {}),
        ("\t", "Made on Monday\nlabel, a, b, c\n-, cm, cm, kg", {}),
        (",", "kind,a,b,c", {"target": "kind"}),
        (" ", "label a b c", {"delimiter": " "}),
    ],
)
def test_a_note_that_names_every_column_is_the_header(delimiter, header, keys, tmp_path):
    np.savetxt(tmp_path / "data.csv", np.c_[LABELS, FEATURES], delimiter=delimiter, header=header)
    assert_same_examples(tmp_path / "data.csv", **keys)


def test_numbers_for_names_need_the_key_header(tmp_path):
    (tmp_path / "data.csv").write_text(TEXT.replace("a,b,c", "400,410,420"))
    with pytest.raises(ss.InputError, match=r"line 1 .* header = true"):
        ss.SoftmaxRegression(tmp_path / "data.csv")
    assert_same_examples(tmp_path / "data.csv", header=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,NaN,3,0", "line 250, column b: 'NaN'"),
        ("1,,3,0", "line 250, column b: ''"),
        ("1,1e999,3,0", "line 250, column b: '1e999'"),
        ("a,b,c,kind", "line 250"),
        ("1,2,3,", "line 250 has no label"),
        ("1,2,3,O", "line 250 has the label 'O'"),
        ('1,2,3,"0', "line 250 opens a quote"),
        ("1,2,3,0,5", "line 250 has 5 cells"),
    ],
)
def test_a_fault_far_down_names_its_line(line, message, tmp_path):
    (tmp_path / "data.csv").write_text(with_line(250, line))
    with pytest.raises(ss.InputError, match=message):
        ss.SoftmaxRegression(tmp_path / "data.csv")


def test_a_file_of_several_blocks_keeps_its_order(tmp_path):
    header, _, rows = TEXT.partition("\n")
    (tmp_path / "data.csv").write_text(header + "\n" + rows * 300)
    data = ss.SoftmaxRegression(tmp_path / "data.csv").dataset
    np.testing.assert_array_equal(data.features[:, :-1], np.tile(FEATURES, (300, 1)))
    np.testing.assert_array_equal(data.labels, np.tile(LABELS, 300))


def below(first_line, tmp_path):
    """A file with no other header, whose class "rare" has one row."""
    rows = [f"{k}.5,{k % 7}.25,{['cat', 'dog'][k % 2]}" for k in range(20)]
    (tmp_path / "data.csv").write_text("\n".join([first_line, *rows, "1.5,2.5,rare"]))
    return tmp_path / "data.csv"


def test_a_first_example_of_booleans_is_kept(tmp_path):
    data = ss.SoftmaxRegression(below("True,False,cat", tmp_path)).dataset
    assert data.features[0].tolist() == [1, 0, 1]


@pytest.mark.parametrize("header", [None, False])
@pytest.mark.parametrize("line", ["NA,NA,cat", ",,cat", ",,owl", "-,-,cat", "x,NA,cat", "NA,,"])
def test_a_first_example_with_gaps_is_not_dropped(line, header, tmp_path):
    with pytest.raises(ss.InputError, match="line 1, column 1"):
        ss.SoftmaxRegression(below(line, tmp_path), header=header)


@pytest.mark.parametrize("line", ["0,1,cat", "400,410,species"])
def test_a_first_row_that_may_be_either_needs_the_key_header(line, tmp_path):
    path = below(line, tmp_path)
    with pytest.raises(ss.InputError, match="header = true or false"):
        ss.SoftmaxRegression(path)
    assert len(ss.SoftmaxRegression(path, header=True).dataset.labels) == 21
    assert len(ss.SoftmaxRegression(path, header=False).dataset.labels) == 22


@pytest.mark.parametrize("name", ["kind", "label"])
@pytest.mark.parametrize(("number", "line"), [(2, "mm,mm,g,"), (5, "a,b,c,kind"), (250, "a,b,c,kind")])
def test_units_or_a_second_header_are_not_blamed_on_the_target(number, line, name, tmp_path):
    (tmp_path / "data.csv").write_text(with_line(number, line).replace("kind", name))
    with pytest.raises(ss.InputError, match=f"line {number}.*remove") as refusal:
        ss.SoftmaxRegression(tmp_path / "data.csv")
    assert "`target`" not in str(refusal.value)
