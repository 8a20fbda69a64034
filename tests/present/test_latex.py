import subprocess
import unicodedata
from itertools import product

import pandas as pd
import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from pypdf import PdfReader
from support import program, saddle

import saddlesim as ss
from saddlesim.present import export, latex, latex_maths


def compiled(body, folder):
    """The text of each page."""
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (folder / "table.tex").write_text(source, encoding="ascii")
    arguments = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "table.tex"]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    assert r"Overfull \vbox" not in done.stdout
    return PdfReader(folder / "table.pdf").pages


def table_of(labels):
    return export.latex(pd.DataFrame({"optimizer": labels, "runs": labels}), left=["optimizer"])


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("τ⁻³", r"$\tau$\textsuperscript{$-$3}"),
        ("β₂ ≤ 1", r"$\beta$\textsubscript{2} $\leq$ 1"),
        ("Erdős, naïve", r"Erd\H{o}s, na\"{\i}ve"),
        ("v\u0302", r"\^{v}"),
        ("η\u0302", r"$\hat{\eta}$"),
        ("中\x00", "{[}U+4E2D{]} "),
        ("a--b", "a-{}-b"),
        (r"step $\eta_t^2$", r"step $\eta_t^2$"),
        (r"$\left(\text{lr}\right)$", r"$(\mathrm{lr})$"),
        (r"$\left(x\right.$", "$(x{}$"),
        (r"$\left .f\right|_0$", "${}f|_0$"),
        (r"$\mathbb{E}$", r"$\mathbf{E}$"),
        (r"$\boldsymbol{\eta}_t$", r"$\mbox{\boldmath${\eta}$}_t$"),
        ("$5 to $10", r"\$5 to \$10"),
        (r"$\mathfrak{a}$", r"\$\textbackslash{}mathfrak\{a\}\$"),
        (r"$\input{x}$", r"\$\textbackslash{}input\{x\}\$"),
    ],
)
def test_labels(text, written):
    assert latex.label(text) == written


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("1e-05", "$10^{-5}$"),
        ("-2.5e+09", r"$-2.5\times10^{9}$"),
        ("> 1,000", r"${>}\,1{,}000$"),
        ("1,200 [-3, inf]", r"1,200 [$-3$, $\infty$]"),
        ("< 1%", r"${<}\,1$\%"),
        ("1e-05 (no interval)", "$10^{-5}$ (no interval)"),
        ("1e-05_a", r"1e-05\_a"),
    ],
)
def test_numbers(text, written):
    assert latex.entry(text) == written


def test_every_character_compiles(tmp_path):
    decomposed = [code for code in range(0x1D800) if code < 0x3400 or unicodedata.decomposition(chr(code))[:1] == "<"]
    codes = sorted({*get_builtin_uni2latex_dict(), *decomposed, 0x4E2D, 0x1F600, 0xFE0F, 0xD800})
    known = [chr(code) for code in codes if "U+" not in latex.label(chr(code)) or code % 50 == 0]
    labels = ["".join(known[first : first + 20]) for first in range(0, len(known), 20)]
    labels += [base + mark for base in "aη≠5 \\" for mark in "\u0302\u0328\u20d7"] + ["[a]", "*", "\u0301", "a\n\nb"]
    assert compiled(table_of(labels), tmp_path)


def test_every_formula_that_passes_for_sound_compiles(tmp_path):
    pieces = ["x", "^", "_", "'", "{", "}", r"\hat ", r"\frac ", r"\log ", r"\sqrt ", "{y}", r"\eta "]
    formulas = ["".join(chosen) for length in (1, 2, 3, 4) for chosen in product(pieces, repeat=length)]
    commands = f"{latex_maths._LETTERS} {latex_maths._SYMBOLS} {latex_maths._WITH_ARGUMENT}".split()
    formulas += [rf"\{name} x" for name in commands]
    formulas += [rf"x_\{name}" for name in latex_maths._LETTERS.split()] + ["a%b", "a#b", "a&b", r"a\\b", "a^^5c"]
    sound = [f"${formula}$" for formula in formulas if latex_maths.checked_maths(formula)]
    assert 1000 < len(sound) < len(formulas) / 4
    assert compiled("\n\n".join(sound), tmp_path)


def test_a_bold_greek_letter_is_set_in_a_bold_font(tmp_path):
    formulas = [r"\boldsymbol\eta", r"x_{\boldsymbol{\hat{\eta}}} \boldsymbol {a\boldsymbol b}^2"]
    (page,) = compiled(" ".join(f"${latex_maths.checked_maths(formula)}$" for formula in formulas), tmp_path)
    fonts = []
    page.extract_text(visitor_text=lambda text, _, __, font, ___: "η" in text and fonts.append(font["/BaseFont"]))
    assert len(fonts) == 2 and all("CMMIB" in font for font in fonts)


def test_everyday_formulas_are_set_and_others_are_noted(tmp_path, caplog):
    everyday = r"""
        $a\le{b}\ge{c}$ $\frac12+\tfrac{a}{b}$ $\sqrt2$ $\lVert\nabla{f}\rVert^2$ $\lvert{x}\rvert$ $\bm{\eta}$
        $\textrm{lr}$ $a\implies{b}$ $\|g\|_\infty$ $\eta\le1$
    """
    written = [latex.label(formula) for formula in everyday.split()]
    assert [text for text in written if "textbackslash" in text] == [] and not caplog.messages
    assert compiled(" ".join(written), tmp_path)
    latex.label(r"$\mathfrak{b}$")
    assert "written as text in LaTeX" in caplog.text


def test_a_long_table_goes_on_over_pages(tmp_path):
    pages = compiled(table_of([f"row{number}." for number in range(130)]), tmp_path)
    assert len(pages) == 4 and all("optimizer" in page.extract_text() for page in pages)
    assert "row129." in pages[-1].extract_text()


def test_a_result_with_chosen_columns(tmp_path):
    result = saddle(ss.RMSProp("eta", label="β² & τ"), sweep={"eta": [0.01, 1e-7]}, max_steps=3000)
    text = result.to_latex({"optimizer": "method", "eta": r"$\eta$", "median": "steps"}, digits=2)
    assert r"$\beta$\textsuperscript{2} \& $\tau$ & $10^{-7}$ & ${>}\,3{,}000$ \\" in text
    (page,) = compiled(text, tmp_path)
    assert "β" in page.extract_text() and "η" in page.extract_text()
