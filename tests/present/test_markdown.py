import re
from itertools import product

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from saddlesim.present import export
from saddlesim.present.markdown import markdown_text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (r"a_b, $\eta_t^2$", r"a\_b, $\eta_t^2$"),
        (r"$\|g\| / |x^*|$", r"$\Vert g\Vert  / \vert x^\ast \vert$"),
        (r"$\sqrt[3]{x}$ $\text{a b}$", r"$\sqrt[3] {x}$ $\text{a b}$"),
        (r"$\text{a|b}$", r"\$\\text{a\|b}\$"),
        ("$5 to $10", r"\$5 to \$10"),
        (r"$\href{a}{b}$", r"\$\\href{a}{b}\$"),
        ("a\rb\nc", "a b c"),
        ("https://www.example.org", r"https\://www\.example.org"),
    ],
)
def test_mathematics_is_kept_and_text_is_escaped(text, written):
    assert markdown_text(text) == written


def test_a_reader_without_mathematics_finds_no_html_no_link_and_no_further_column():
    pieces = ["<b>", "<a:b>", "[a](b)", "![a](b)", "|", r"\|", "`", "*a*", "<", ">", "$x$"]
    labels = [f"${first}{second}$" for first, second in product(pieces, repeat=2)]
    table = export.markdown(pd.DataFrame({"label": labels, "last": "end"}), left=["label", "last"])
    page = MarkdownIt("commonmark").enable("table").render(table)
    assert set(re.findall(r"<(\w+)", page)) == {"table", "thead", "tbody", "tr", "th", "td"}
    assert page.count("<td>end</td>") == len(labels)
