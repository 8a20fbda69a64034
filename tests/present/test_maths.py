import pytest

from saddlesim.present.maths import Span, spans


def test_formulas_are_told_from_the_text_around_them():
    assert spans(r"step $\eta_t$, decay $\beta$") == [
        Span("step ", False),
        Span(r"\eta_t", True),
        Span(", decay ", False),
        Span(r"\beta", True),
    ]


@pytest.mark.parametrize(
    "label", ["$5 to $10", "$5-$10", "US$ or CA$", r"$\frac$", r"$\input{a}$", r"\$x\$", "$$", "one $", "$a\nb$"]
)
def test_anything_else_stays_text(label):
    assert spans(label) == [Span(label, False)]


def test_everyday_tex_is_respelt_for_matplotlib():
    assert spans(r"$\left(a \le \frac12\right)$") == [Span(r"\left(a \leq \frac{1}{2}\right)", True)]
    assert spans(r"$\bm\eta \sqrt2$") == [Span(r"\boldsymbol{\eta} \sqrt{2}", True)]


def test_a_formula_that_cannot_be_set_is_noted_once(notes):
    spans(r"$a \unheardof b$ or $a \unheardof b$")
    (line,) = notes()
    assert line.endswith(r"Unknown symbol: \unheardof")
