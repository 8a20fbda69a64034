import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from saddlesim.present.terminal.table_layout import table_lines
from saddlesim.present.terminal.wrapping import paragraph, wrapped
from saddlesim.wording import number, with_interval

NUMBER = re.compile(r"-?\d[\d,.]*\d(?:e[-+]\d+)?")


def laid_out(table, width=80, keys=("landscape", "optimizer", "eta")):
    return [line.plain for line in table_lines(pd.DataFrame(table), width, keys)]


def test_a_narrow_table_is_left_as_it_is():
    assert laid_out({"optimizer": ["SGD", "RMSProp"], "runs": ["8", "8"], "median": ["1,200", "35"]}) == [
        "optimizer  runs  median",
        "───────────────────────",
        "SGD           8   1,200",
        "RMSProp       8      35",
    ]


def test_a_wide_table_says_constants_once_and_groups_its_rows():
    table = {
        "landscape": ["a long landscape"] * 2 + ["another"] * 2,
        "eta": ["0.1", "0.2"] * 2,
        "runs": ["64"] * 4,
        "median": ["1,000 [900, 1,100]", "2", "3", "4"],
    }
    assert laid_out(table, 40) == [
        "In every row: runs = 64",
        "eta              median",
        "───────────────────────",
        "a long landscape:",
        "0.1  1,000 [900, 1,100]",
        "0.2                   2",
        "another:",
        "0.1                   3",
        "0.2                   4",
    ]


def test_variables_that_few_rows_use_share_a_column():
    table = {name: ["0.001" if row == column else "" for row in range(5)] for column, name in enumerate("abcde")}
    lines = laid_out({**table, "median": [f"1,00{row} [900, 1,100]" for row in range(5)]}, 40, keys=list(table))
    assert lines[2:4] == ["a = 0.001  1,000 [900, 1,100]", "b = 0.001  1,001 [900, 1,100]"]


estimates = st.builds(
    lambda value, spread: with_interval(value, value - spread, value + spread),
    st.floats(-1e12, 1e12),
    st.floats(1e-9, 1e3),
)


@settings(max_examples=60)
@given(
    width=st.integers(40, 120),
    labels=st.lists(st.text("ab η中 ", min_size=1, max_size=150), min_size=1, max_size=3, unique=True),
    measures=st.lists(st.text("median_ ", min_size=1, max_size=90), min_size=1, max_size=9, unique=True),
    data=st.data(),
)
def test_any_table_fits_and_keeps_every_number_and_letter(width, labels, measures, data):
    table = {"optimizer": [label for label in labels for _ in range(2)], "eta": ["1.5e-05", "0.25"] * len(labels)}
    for measure in measures:
        table[measure] = [data.draw(estimates) for _ in table["eta"]]
    lines = laid_out(table, width)
    assert max(map(cell_len, lines)) <= width
    text = "\n".join(lines)
    given_numbers = {found for entries in table.values() for entry in entries for found in NUMBER.findall(entry)}
    assert set(NUMBER.findall(text)) == given_numbers
    for letter in "η中":
        assert text.count(letter) >= sum(label.count(letter) for label in labels)


@pytest.mark.parametrize("whole", ["[1,200, > 3,000]", "eta = 1e-05", "> 99%", "`saddlesim show results --all`"])
def test_what_belongs_together_stays_on_one_line(whole):
    for padding in range(1, 45):
        assert any(whole in line for line in wrapped(f"{'x' * padding} and {whole} and so on", 40))


def test_a_word_longer_than_a_line_is_broken_beside_its_numbers():
    for padding in range(25, 45):
        lines = wrapped(f"{'x' * padding}={number(1.234e-12)};{'y' * 30}", 40)
        assert max(map(len, lines)) <= 40 and any("1.23e-12" in line for line in lines)


def test_control_codes_become_spaces():
    assert [line.plain for line in paragraph("a\x1b[31m\nb", 80)] == ["a [31m b"]
